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
	defer a.end()
	values, outcome, err := a.find()
	if err != nil {
		return nil, err
	}
	if outcome != Found {
		values = a.fill()
	}
	return s.assignment(values), nil
}

// fill extends the fixed values greedily, first with those from where the search got furthest.
func (a *attempt) fill() []int {
	values, _ := a.positions(a.options.Fixed)
	rulesOf := make([][]rule, len(values))
	for _, r := range a.rules {
		for _, x := range r.scope {
			rulesOf[x] = append(rulesOf[x], r)
		}
	}
	try := func(x, i int) {
		if values[x] = i; slices.ContainsFunc(rulesOf[x], func(r rule) bool { return r.rejects(values) }) {
			values[x] = unset
		}
	}
	for x, i := range a.search.furthest {
		if values[x] == unset {
			try(x, i)
		}
	}
	for _, x := range a.random.Perm(len(values)) {
		n := a.problem.Variables[x].Domain.Len()
		start, stride := a.random.IntN(n), 1+n/triedValues
		for k := 0; k < n && values[x] == unset; k += stride {
			try(x, [orders]int{Random: (start + k) % n, Low: k, High: n - 1 - k}[a.options.Prefer])
		}
	}
	return values
}
