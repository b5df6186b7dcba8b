package solve

import (
	"context"
	"slices"

	"elicit/model"
)

// Difference returns a solution of one network that another rejects.
// The outcome is None if every solution of the first is one of the second.
func Difference(ctx context.Context, problem *model.Problem, first, second []model.Constraint, budget Budget) (model.Assignment, Outcome, error) {
	stated := make(map[string]bool, len(first))
	for _, c := range first {
		stated[spelling(problem, c)] = true
	}
	others := slices.DeleteFunc(slices.Clone(second), func(c model.Constraint) bool { return stated[spelling(problem, c)] })
	if len(others) == 0 {
		return nil, None, nil
	}
	return Find(ctx, problem, first, Options{BreakOneOf: others, Prefer: Low, Budget: budget})
}

// spelling is a constraint's text, the same for x != y as for y != x.
func spelling(problem *model.Problem, c model.Constraint) string {
	if comparesOnly(c.Relation) {
		c.Scope = slices.Sorted(slices.Values(c.Scope))
	}
	return problem.Format(c)
}
