package dominance

import (
	"context"
	"slices"

	"elicit/internal/constraint/solve"
	"elicit/internal/fault"
	"elicit/model"
)

// Constraints say which outcomes are feasible: those that extend to a solution of a network.
// An attribute is the problem's variable of the same name, and is free if there is none.
// One goroutine uses them at a time.
type Constraints struct {
	// Free lists the attributes that are no variable of the problem.
	Free []int
	// Unranked has one value of each variable whose attribute lacks some. No outcome can take such values.
	Unranked model.Values

	problem *model.Problem
	network []model.Constraint
	solver  *solve.Solver
	links   []*link // By attribute; nil for a free one.
	// solveCost is what a call of the solver takes from a budget.
	solveCost int

	chosen  []model.Interval // By variable: its value, or all of its domain.
	fixed   model.Assignment // The same values, in the order chosen.
	witness model.Assignment // The latest solution.
	box     []model.Interval
}

// A link ties an attribute to its variable.
type link struct {
	v           model.Var
	values      map[int]model.Value // Those of the attribute's values that are in the variable's domain.
	constraints []model.Constraint
}

// Constrain ties the net's attributes to a problem's variables. The problem's known constraints are not added.
func (n *Net) Constrain(problem *model.Problem, network []model.Constraint) (*Constraints, error) {
	c := &Constraints{problem: problem, network: network, solver: solve.New(problem, network), solveCost: len(problem.Variables) + len(network)}
	linkOf := map[model.Var]*link{}
	for a, attribute := range n.Attributes {
		v, found := problem.Lookup(attribute.Name)
		if !found {
			c.Free, c.links = append(c.Free, a), append(c.links, nil)
			continue
		}
		if linkOf[v] != nil {
			return nil, fault.Inputf("two of the net's attributes name the variable %q", problem.Variables[v].Name)
		}
		l, err := c.link(attribute, v)
		if err != nil {
			return nil, err
		}
		linkOf[v], c.links = l, append(c.links, l)
	}
	if len(linkOf) == 0 {
		return nil, fault.Inputf("none of the net's attributes is a variable of the problem").
			WithHint("they are matched by name")
	}
	for _, constraint := range network {
		for _, v := range constraint.Scope {
			if l := linkOf[v]; l != nil {
				l.constraints = append(l.constraints, constraint)
			}
		}
	}
	for v := range problem.Variables {
		c.chosen = append(c.chosen, c.whole(model.Var(v)))
	}
	return c, nil
}

func (c *Constraints) link(attribute model.Attribute, v model.Var) (*link, error) {
	variable := c.problem.Variables[v]
	l, ranked := &link{v: v, values: map[int]model.Value{}}, map[model.Value]bool{}
	for i, text := range attribute.Values {
		if value, ok := variable.Domain.Parse(text); ok {
			l.values[i], ranked[value] = value, true
		}
	}
	if len(ranked) == 0 {
		return nil, fault.Inputf("the net and the problem have no value of %q in common", attribute.Name).
			WithHint("the problem has %s", variable.Domain)
	}
	for i := range variable.Domain.Len() {
		if value := variable.Domain.At(i); !ranked[value] {
			c.Unranked = append(c.Unranked, model.NamedValue{Variable: variable.Name, Value: variable.Domain.Literal(value)})
			break
		}
	}
	return l, nil
}

func (c *Constraints) whole(v model.Var) model.Interval {
	domain := c.problem.Variables[v].Domain
	return model.Interval{Lo: domain.Min(), Hi: domain.Max()}
}

// judge says how an attribute's constraints stand if it takes a value, whatever the open variables take.
func (c *Constraints) judge(attribute, value int) model.Truth {
	l := c.links[attribute]
	if l == nil {
		return model.Always
	}
	candidate, inDomain := l.values[value]
	if !inDomain {
		return model.Never
	}
	truth := model.Always
	for _, constraint := range l.constraints {
		c.box = c.box[:0]
		for _, v := range constraint.Scope {
			interval := c.chosen[v]
			if v == l.v {
				interval = model.Interval{Lo: candidate, Hi: candidate}
			}
			c.box = append(c.box, interval)
		}
		switch constraint.Relation.Over(c.box) {
		case model.Never:
			return model.Never
		case model.Sometimes:
			truth = model.Sometimes
		}
	}
	return truth
}

// choose gives an attribute a value that judge does not rule out. Choices are released in reverse order.
func (c *Constraints) choose(attribute, value int) {
	if l := c.links[attribute]; l != nil {
		c.chosen[l.v] = model.Interval{Lo: l.values[value], Hi: l.values[value]}
		c.fixed = append(c.fixed, model.Binding{Var: l.v, Value: l.values[value]})
	}
}

func (c *Constraints) release(attribute int) {
	if l := c.links[attribute]; l != nil {
		c.chosen[l.v], c.fixed = c.whole(l.v), c.fixed[:len(c.fixed)-1]
	}
}

// witnessed reports whether the latest solution has the chosen values, or still solves the network with them.
func (c *Constraints) witnessed() bool {
	if c.witness == nil {
		return false
	}
	trial := slices.Clone(c.witness)
	for _, binding := range c.fixed {
		trial[binding.Var] = binding
	}
	for _, l := range c.links {
		if l != nil && trial[l.v] != c.witness[l.v] &&
			slices.ContainsFunc(l.constraints, func(k model.Constraint) bool { return k.Rejects(trial) }) {
			return false
		}
	}
	c.witness = trial
	return true
}

// extend looks for a solution with the chosen values.
func (c *Constraints) extend(ctx context.Context) (solve.Outcome, error) {
	fixed := slices.Clone(c.fixed)
	fixed.Sort()
	solution, outcome, err := c.solver.Find(ctx, solve.Options{Fixed: fixed, Hint: c.witness, Prefer: solve.Low})
	if outcome == solve.Found {
		c.witness = solution
	}
	return outcome, err
}
