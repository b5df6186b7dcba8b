package coverage

import (
	"slices"

	"elicit/model"
)

// maxBarredDomain is the largest domain whose values are listed one by one.
const maxBarredDomain = 32

// Barred lists the values that a learned constraint on their variable alone forbids, and no known one does.
// Complete questions cannot prove such a constraint, short of asking about every assignment with the value.
func Barred(problem *model.Problem, learned []model.Constraint) (values []model.Binding) {
	own := map[model.Var][]model.Constraint{}
	for _, c := range learned {
		if len(c.Scope) == 1 {
			own[c.Scope[0]] = append(own[c.Scope[0]], c)
		}
	}
	for v, variable := range problem.Variables {
		for i := 0; i < variable.Domain.Len() && variable.Domain.Len() <= maxBarredDomain; i++ {
			a := model.Assignment{{Var: model.Var(v), Value: variable.Domain.At(i)}}
			rejects := func(c model.Constraint) bool { return c.Rejects(a) }
			if slices.ContainsFunc(own[model.Var(v)], rejects) && !slices.ContainsFunc(problem.Known, rejects) {
				values = append(values, a[0])
			}
		}
	}
	return values
}
