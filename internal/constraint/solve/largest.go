package solve

import (
	"cmp"
	"context"
	"slices"

	"elicit/model"
)

// triedValues is how many values of a variable Largest tries before it leaves the variable out.
const triedValues = 1024

// Largest returns a solution if it finds one, by default within a Quick budget. Otherwise it returns a large
// partial assignment that breaks no constraint, built around the fixed values, which must break none themselves.
// It ignores BreakOneOf.
func (s *Solver) Largest(ctx context.Context, o Options) (model.Assignment, error) {
	o.BreakOneOf, o.Budget = nil, cmp.Or(o.Budget, Quick)
	a, err := s.begin(ctx, o)
	if err != nil {
		return nil, err
	}
	values, outcome, err := a.find()
	if err != nil {
		return nil, err
	}
	if outcome != Found {
		return a.fill(outcome == Unknown), nil
	}
	return s.assignment(values), nil
}

// fill extends the fixed values greedily, first with those that an unfinished search last tried.
func (a *attempt) fill(searched bool) model.Assignment {
	taken := slices.Clone(a.options.Fixed)
	around := make([][]model.Constraint, len(a.fixed))
	for _, c := range a.parts {
		for _, x := range c.Scope {
			around[x] = append(around[x], c)
		}
	}
	// try reports whether the variable has a value, if need be the given one.
	try := func(x model.Var, i int) bool {
		at, has := slices.BinarySearchFunc(taken, x, func(b model.Binding, x model.Var) int { return cmp.Compare(b.Var, x) })
		if has || i == unset {
			return has
		}
		taken = slices.Insert(taken, at, model.Binding{Var: x, Value: a.domain(x).At(i)})
		if slices.ContainsFunc(around[x], func(c model.Constraint) bool { return c.Rejects(taken) }) {
			taken = slices.Delete(taken, at, at+1)
			return false
		}
		return true
	}
	for i := 0; searched && i < len(a.used); i++ {
		try(a.used[i].variable, a.sat.Phase(a.used[i].Var))
	}
	for _, i := range a.random.Perm(len(a.fixed)) {
		x := model.Var(i)
		n, start := a.domain(x).Len(), a.preferred(x)
		for k := 0; k < n && !try(x, (start+k)%n); {
			k += 1 + n/triedValues
		}
	}
	return taken
}
