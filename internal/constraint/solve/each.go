package solve

import (
	"context"
	"math"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

// fewClauses is how many learned clauses outlast a step of a listing. Most are about decisions that never come back.
const fewClauses = 30

// Each yields distinct solutions, and ignores BreakOneOf and Choices. The outcome is None once there are no more,
// Found if yield stopped it, and Unknown if the next one was not found within the budget, which each has afresh.
func (s *Solver) Each(ctx context.Context, o Options, yield func(model.Assignment) bool) (Outcome, error) {
	o.BreakOneOf, o.Choices, o.SATFirst = nil, nil, false
	a, err := s.begin(ctx, o)
	if err != nil {
		return Unknown, err
	}
	full := s.meter
	first, outcome, err := a.find()
	if outcome != Found || !yield(s.assignment(first)) {
		return outcome, err
	}
	for x := range first {
		a.node(model.Var(x))
	}
	// The first descent leads to the solution just given. Each later one assumes the decisions so far,
	// with the last reversed that has not been yet.
	a.hint = first
	a.steer(nil)
	call := cdcl.Call{Assume: a.assumed, Pick: a.pick, Conflicts: math.MaxInt32, Spend: a.spend}
	call.Steer = func() (lits []cdcl.Lit) {
		for x, n := range a.nodes {
			lits = append(lits, a.sat.Is(n.Var, first[x]))
		}
		return lits
	}
	for reversible := []int(nil); ; call.Steer = nil {
		s.meter = full
		a.sat.Forget(len(first) + fewClauses)
		status, decisions := a.sat.Solve(call)
		if status == cdcl.Undecided {
			return Unknown, ctx.Err()
		}
		if status == cdcl.Satisfiable {
			for _, l := range decisions {
				reversible, call.Assume = append(reversible, len(call.Assume)), append(call.Assume, l)
			}
			if more, err := a.offer(yield, call.Steer != nil); !more {
				return Found, err
			}
		}
		if len(reversible) == 0 {
			return None, nil
		}
		last := reversible[len(reversible)-1]
		reversible, call.Assume = reversible[:len(reversible)-1], append(call.Assume[:last], call.Assume[last].Not())
	}
}

// offer checks the engine's solution and yields it, unless it has been already.
func (a *attempt) offer(yield func(model.Assignment) bool, given bool) (more bool, err error) {
	values := a.values()
	if err := a.verify(values); err != nil {
		return false, err
	}
	return given || yield(a.assignment(values)), nil
}
