package solve

import (
	"context"
	"slices"

	"elicit/internal/constraint/box"
	"elicit/model"
)

// Difference returns a solution of one network that another rejects.
// The outcome is None if every solution of the first is one of the second.
func Difference(ctx context.Context, problem *model.Problem, first, second []model.Constraint, budget Budget) (model.Assignment, Outcome, error) {
	first, second = pairwise(problem, first...), pairwise(problem, second...)
	stated := make(map[string]bool, len(first))
	for _, c := range first {
		stated[spelling(problem, c)] = true
	}
	second = slices.DeleteFunc(slices.Clone(second), func(c model.Constraint) bool { return stated[spelling(problem, c)] })
	// The pairs go first. Once proved, as x < z is from a chain, they serve the proofs about wider constraints.
	wide := func(c model.Constraint) bool { return len(c.Scope) > 2 }
	pairs := slices.DeleteFunc(slices.Clone(second), wide)
	a, outcome, err := breach(ctx, problem, first, nil, pairs, budget)
	if outcome == Found || err != nil {
		return a, outcome, err
	} else if outcome != None {
		pairs = nil
	}
	a, rest, err := breach(ctx, problem, first, pairs, slices.DeleteFunc(second, func(c model.Constraint) bool { return !wide(c) }), budget)
	if rest == None {
		rest = outcome
	}
	return a, rest, err
}

// breach returns a solution of a network that breaks one of some goals. The lemmas follow from the network.
func breach(ctx context.Context, problem *model.Problem, first, lemmas, goals []model.Constraint, budget Budget) (model.Assignment, Outcome, error) {
	// Most goals follow on their own variables, which a search of the whole problem could take very long to see.
	network, prover := box.NewNetwork(slices.Concat(first, lemmas)), NewProver(problem)
	var others []model.Constraint
	for _, c := range goals {
		outcome := Unknown
		if neighbours, _ := network.Neighbours(c); len(neighbours) > 0 {
			var err error
			if outcome, err = prover.Break(ctx, c, neighbours, Quick); err != nil {
				return nil, Unknown, err
			}
		}
		if outcome != None {
			others = append(others, c)
		}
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
