package solve

import (
	"context"
	"math"
	"slices"

	"elicit/internal/constraint/box"
	"elicit/model"
)

// Difference returns a solution of one network that another rejects.
// The outcome is None if every solution of the first is one of the second.
func Difference(ctx context.Context, problem *model.Problem, first, second []model.Constraint, budget Budget) (model.Assignment, Outcome, error) {
	stated := make(map[string]bool, len(first))
	for _, c := range first {
		stated[spelling(problem, c)] = true
	}
	network, memo := box.NewNetwork(first), &box.Memo{}
	others := slices.DeleteFunc(slices.Clone(second), func(c model.Constraint) bool {
		if stated[spelling(problem, c)] || ctx.Err() != nil {
			return true
		}
		// Most differences follow on their own variables, which a search of the whole problem could take very long to see.
		neighbours, _ := network.Neighbours(c)
		if len(neighbours) == 0 || surface(problem, c.Scope) > largestSurface {
			return false
		}
		_, implied := memo.Refute(box.Breaking(c, neighbours...), problem)
		return implied
	})
	if err := ctx.Err(); err != nil {
		return nil, Unknown, err
	}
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

// A proof by boxes walks a surface in the space of its variables' tuples, and cannot be interrupted.
const largestSurface = 1 << 21

func surface(problem *model.Problem, vars []model.Var) float64 {
	tuples, narrowest := 1.0, math.Inf(1)
	for _, v := range vars {
		size := float64(problem.Variables[v].Domain.Len())
		tuples, narrowest = tuples*size, min(narrowest, size)
	}
	return tuples / narrowest
}
