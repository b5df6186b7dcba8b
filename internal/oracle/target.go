package oracle

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/box"
	"elicit/internal/constraint/solve"
	"elicit/internal/fault"
	"elicit/internal/preference/dominance"
	"elicit/internal/text"
	"elicit/model"
)

// Target returns a simulated oracle that answers from a file: a constraint file, or for preferences
// a CP-net in XML. Workers may share it.
func Target(problem *model.Problem, subject events.Subject, path string) (Oracle, error) {
	data, err := text.ReadFile(path, model.MaxConstraintBytes)
	if err != nil {
		return nil, err
	}
	return ParseTarget(problem, subject, path, data)
}

// ParseTarget is Target for a file's content.
func ParseTarget(problem *model.Problem, subject events.Subject, file string, data []byte) (Oracle, error) {
	if subject == events.Preferences {
		net, err := model.ParseCPNet(file, data)
		if err != nil {
			return nil, err
		}
		if err := checkNet(net, problem); err != nil {
			return nil, fault.Inputf("the net does not fit the problem: %w", err).At(file, 0)
		}
		return Net(net), nil
	}
	constraints, err := problem.ParseConstraints(file, data)
	if err != nil {
		return nil, err
	}
	return Network(problem, constraints), nil
}

// Network returns a simulated oracle that holds these constraints. It rejects a repeat within a partly assigned
// all-different, so that a model answers as the network that it came from.
func Network(problem *model.Problem, constraints []model.Constraint) Oracle {
	void := slices.ContainsFunc(constraints, func(c model.Constraint) bool { return len(c.Scope) == 0 && c.Rejects(nil) })
	return &network{problem: problem, byLast: box.NewNetwork(problem.Pairwise(constraints)), void: void}
}

type network struct {
	problem *model.Problem
	byLast  box.Network
	void    bool // A constraint on no variable is false.
}

func (*network) Kind() Kind { return Simulated }

func (n *network) Ask(ctx context.Context, q events.Question) (Answer, error) {
	var yes bool
	var err error
	switch q.Form {
	case events.Assignment:
		yes, err = n.accepts(q.Values)
	case events.Rule:
		yes, err = n.enforcesAll(ctx, q.Constraints)
	default:
		return Answer{Verdict: events.Skip}, nil
	}
	if ctx.Err() != nil {
		return Answer{}, ctx.Err()
	}
	if err != nil {
		return Answer{}, &Fault{Question: q, Msg: "could not read the question: " + err.Error()}
	}
	if yes {
		return Answer{Verdict: events.Yes}, nil
	}
	return Answer{Verdict: events.No}, nil
}

func (n *network) accepts(values model.Values) (bool, error) {
	assignment, err := n.problem.Assignment(values)
	if err != nil {
		return false, err
	}
	for _, b := range assignment {
		for _, c := range n.byLast[b.Var] {
			if c.Rejects(assignment) {
				return false, nil
			}
		}
	}
	return !n.void, nil
}

// enforcesAll reports whether every way to break a line would be rejected on that line's variables alone.
func (n *network) enforcesAll(ctx context.Context, rule []string) (bool, error) {
	prover := solve.NewProver(n.problem)
	for _, line := range rule {
		c, err := n.problem.ParseConstraint(line)
		if err != nil {
			return false, err
		}
		if neighbours, stated := n.byLast.Neighbours(c); !stated && !n.void {
			if outcome, err := prover.Break(ctx, c, neighbours, solve.Unlimited); outcome != solve.None {
				return false, err
			}
		}
	}
	return true, nil
}

// Net returns a simulated oracle that answers comparisons from a CP-net, and skips where it has no rule.
// Strengths decide if it has them; otherwise outcomes that differ in several attributes go by their ranks.
func Net(net *model.CPNet) Oracle {
	ranks, _ := dominance.New(net) // A net with a cycle has none.
	return preferences{net, ranks}
}

type preferences struct {
	net   *model.CPNet
	ranks *dominance.Net
}

func (preferences) Kind() Kind { return Simulated }

func (p preferences) Ask(_ context.Context, q events.Question) (Answer, error) {
	if q.Form != events.Comparison {
		return Answer{Verdict: events.Skip}, nil
	}
	var outcomes [2]model.Outcome
	for i, values := range []model.Values{q.First, q.Second} {
		outcome, err := p.net.Attributes.Outcome(values)
		if err != nil {
			return Answer{}, &Fault{Question: q, Msg: "could not read the question: " + err.Error()}
		}
		outcomes[i] = outcome
	}
	lead := 0.0
	if _, swap := model.Swapped(outcomes[0], outcomes[1]); p.net.Strengths != nil {
		lead = p.net.Utility(outcomes[0]) - p.net.Utility(outcomes[1])
	} else if !swap && p.ranks != nil {
		lead = p.ranks.Rank(outcomes[0]) - p.ranks.Rank(outcomes[1])
	}
	switch {
	case lead > 0, lead == 0 && p.net.Prefers(outcomes[0], outcomes[1]):
		return Answer{Verdict: events.First}, nil
	case lead < 0, p.net.Prefers(outcomes[1], outcomes[0]):
		return Answer{Verdict: events.Second}, nil
	}
	return Answer{Verdict: events.Skip}, nil
}

// checkNet makes sure, before a session starts, that the net knows every outcome of the problem.
func checkNet(net *model.CPNet, problem *model.Problem) error {
	if len(net.Attributes) != len(problem.Variables) {
		return fault.Inputf("it has %d variables, and the problem %d", len(net.Attributes), len(problem.Variables))
	}
	for _, v := range problem.Variables {
		attribute, err := net.Attributes.Find(v.Name)
		for i := 0; err == nil && i < v.Domain.Len(); i++ {
			value := v.Domain.Literal(v.Domain.At(i)).String()
			net.Admit(attribute, value)
			_, err = net.Attributes[attribute].Find(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
