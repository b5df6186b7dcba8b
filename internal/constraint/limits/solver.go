package limits

import (
	"context"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// The work of one search, and of the last before a bound is given up. The audit allows twice that.
const usualBudget, lastBudget = solve.Ample, 15 * solve.Ample

// A solver takes the searches that involve more than the bounds on one slice.
type solver struct {
	*solve.Solver
	constraints map[measures.Bound]model.Constraint
}

func newSolver(problem *model.Problem) *solver {
	return &solver{solve.New(problem, nil), map[measures.Bound]model.Constraint{}}
}

// stating returns the same constraint for the same bound, which the solver then knows again.
func (p *solver) stating(bounds ...measures.Bound) (constraints []model.Constraint) {
	for _, b := range bounds {
		if _, built := p.constraints[b]; !built {
			p.constraints[b] = b.Constraint()
		}
		constraints = append(constraints, p.constraints[b])
	}
	return constraints
}

// attempt returns a way to break the goal and respect a finding's premises. If there is none,
// it marks the finding as proved and cuts it down to the premises that were used.
func (p *solver) attempt(ctx context.Context, goal measures.Bound, f *finding, options solve.Options) (model.Assignment, error) {
	options.Assume, options.BreakOneOf = slices.Concat(f.given, p.stating(f.bounds...)), p.stating(goal)
	for _, no := range f.noes {
		options.Choices = append(options.Choices, p.stating(suspectsOf(no)...))
	}
	a, outcome, err := p.Find(ctx, options)
	if outcome != solve.None {
		return a, err
	}
	f.proved = true
	if used, outcome, _ := p.Refute(ctx, options); outcome == solve.None {
		f.given = slices.DeleteFunc(f.given, func(c model.Constraint) bool { return !uses(used, c) })
		f.bounds = slices.DeleteFunc(f.bounds, func(b measures.Bound) bool { return !uses(used, p.constraints[b]) })
	}
	return nil, nil
}

func uses(conflict solve.Conflict, c model.Constraint) bool {
	return slices.ContainsFunc(conflict.Constraints, func(k model.Constraint) bool { return k.Relation == c.Relation && slices.Equal(k.Scope, c.Scope) })
}
