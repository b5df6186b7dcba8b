package solve

import (
	"context"
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

// A Conflict is constraints and fixed values that no solution satisfies together.
type Conflict struct {
	Constraints []model.Constraint
	Fixed       model.Assignment
	// Minimal says that none of them can be spared. It is false if a budget ran out before that was shown.
	Minimal bool
}

// Refute is Find for a caller who expects no solution, and wants to know why. The conflict has the assumed
// constraints and the fixed values that the proof used.
func (s *Solver) Refute(ctx context.Context, o Options) (Conflict, Outcome, error) {
	a, err := s.begin(ctx, o)
	if err != nil {
		return Conflict{}, Unknown, err
	}
	defer a.end()
	if _, outcome, err := a.find(); outcome != None {
		return Conflict{}, outcome, err
	}
	c := Conflict{Constraints: slices.Clone(o.Assume), Fixed: slices.Clone(o.Fixed)}
	if a.traced < max(len(o.BreakOneOf), 1) { // The other methods keep no record.
		return c, None, nil
	}
	used := map[cdcl.Lit]bool{}
	for _, l := range a.core {
		used[l] = true
	}
	c.Constraints = slices.DeleteFunc(c.Constraints, func(k model.Constraint) bool { return !used[a.memory.guard(demand{Constraint: k})] })
	c.Fixed = slices.DeleteFunc(c.Fixed, func(b model.Binding) bool { return !used[a.fixedLit(b)] })
	return c, None, nil
}

// MinimalConflict narrows down a network that has no solution with the fixed values, by QuickXplain
// (Junker 2004). The budget is for each of its searches.
func MinimalConflict(ctx context.Context, problem *model.Problem, constraints []model.Constraint, o Options) (Conflict, error) {
	x := explainer{compiler: newCompiler(problem), constraints: constraints, options: o, exact: true}
	items := make([]int, len(constraints)+len(o.Fixed))
	for i := range items {
		items[i] = i
	}
	needed, err := x.narrow(ctx, nil, items, false)
	conflict := x.conflict(needed)
	conflict.Minimal = x.exact
	return conflict, err
}

// An explainer numbers the constraints, and after them the fixed values, as items.
type explainer struct {
	*compiler
	constraints []model.Constraint
	options     Options
	exact       bool
}

// narrow returns the items that the kept ones need for a conflict. If kept has grown, it may be one already.
func (x *explainer) narrow(ctx context.Context, kept, items []int, grown bool) ([]int, error) {
	if grown {
		c := x.conflict(kept)
		_, outcome, err := x.solver(c.Constraints).Find(ctx, Options{Fixed: c.Fixed, Seed: x.options.Seed, Budget: x.options.Budget})
		if err != nil || outcome == None {
			return nil, err
		}
		x.exact = x.exact && outcome == Found
	}
	if len(items) <= 1 {
		return items, nil
	}
	front, back := items[:len(items)/2], items[len(items)/2:]
	back, err := x.narrow(ctx, slices.Concat(kept, front), back, true)
	if err != nil {
		return nil, err
	}
	front, err = x.narrow(ctx, slices.Concat(kept, back), front, len(back) > 0)
	return slices.Concat(front, back), err
}

func (x *explainer) conflict(items []int) (c Conflict) {
	for _, i := range slices.Sorted(slices.Values(items)) {
		if i < len(x.constraints) {
			c.Constraints = append(c.Constraints, x.constraints[i])
		} else {
			c.Fixed = append(c.Fixed, x.options.Fixed[i-len(x.constraints)])
		}
	}
	return c
}
