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
	local := newLocalProver(problem, first)
	others := slices.DeleteFunc(slices.Clone(second), func(c model.Constraint) bool {
		return stated[spelling(problem, c)] || ctx.Err() == nil && local.implies(c)
	})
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

// A localProver shows that a constraint follows from those on its own variables. Most differences between
// two networks are of that sort, and a search of the whole problem could take very long to see it.
type localProver struct {
	problem *model.Problem
	byFirst map[model.Var][]model.Constraint
	memo    box.Memo
}

func newLocalProver(problem *model.Problem, network []model.Constraint) *localProver {
	p := &localProver{problem: problem, byFirst: map[model.Var][]model.Constraint{}}
	for _, c := range network {
		if len(c.Scope) > 0 {
			p.byFirst[c.Scope[0]] = append(p.byFirst[c.Scope[0]], c)
		}
	}
	return p
}

func (p *localProver) implies(goal model.Constraint) bool {
	// A proof walks a surface in the space of the goal's tuples, and cannot be interrupted.
	const largestSurface = 1 << 21
	f := box.Formula{Vars: slices.Sorted(slices.Values(goal.Scope))}
	f.Break(goal)
	tuples, narrowest := 1.0, math.Inf(1)
	for _, v := range f.Vars {
		size := float64(p.problem.Variables[v].Domain.Len())
		tuples, narrowest = tuples*size, min(narrowest, size)
		for _, c := range p.byFirst[v] {
			if !slices.ContainsFunc(c.Scope, func(w model.Var) bool { return !slices.Contains(f.Vars, w) }) {
				f.Satisfy(c)
			}
		}
	}
	if len(f.Clauses) == 1 || tuples/narrowest > largestSurface {
		return false
	}
	_, implied := p.memo.Refute(&f, p.problem)
	return implied
}
