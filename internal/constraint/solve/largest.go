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
	// Every variable has its place in taken, where a constraint finds it at once. Those that have no value yet are left out at the end.
	taken, has := make(model.Assignment, len(a.fixed)), make([]bool, len(a.fixed))
	for x := range taken {
		taken[x].Var = model.Var(x)
	}
	for _, b := range a.options.Fixed {
		taken[b.Var], has[b.Var] = b, true
	}
	broken := func(c model.Constraint) bool {
		return !slices.ContainsFunc(c.Scope, func(x model.Var) bool { return !has[x] }) && c.Rejects(taken)
	}
	around := make([][]model.Constraint, len(a.fixed))
	for _, c := range a.parts {
		for _, x := range c.Scope {
			around[x] = append(around[x], c)
		}
	}
	// try reports whether the variable has a value, if need be the given one.
	try := func(x model.Var, i int) bool {
		if !has[x] && i != unset {
			taken[x].Value, has[x] = a.domain(x).At(i), true
			has[x] = !slices.ContainsFunc(around[x], broken)
		}
		return has[x]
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
	return slices.DeleteFunc(taken, func(b model.Binding) bool { return !has[b.Var] })
}
