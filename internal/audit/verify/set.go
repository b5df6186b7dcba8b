package verify

import (
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

// A constraintSet holds constraints of any kind. Two spellings of one candidate are one member.
type constraintSet struct {
	bias *bias.Bias
	// candidates has each scope's members of the language, and others the rest, by their first variable.
	candidates map[bias.Scope]bias.Mask
	others     map[model.Var][]model.Constraint
}

func newSet(language *bias.Bias, constraints []model.Constraint) *constraintSet {
	s := &constraintSet{language, map[bias.Scope]bias.Mask{}, map[model.Var][]model.Constraint{}}
	s.add(constraints...)
	return s
}

func (s *constraintSet) add(constraints ...model.Constraint) {
	for _, c := range constraints {
		if candidate, ok := s.bias.Find(c); ok {
			s.candidates[candidate.Scope] = s.candidates[candidate.Scope].Or(bias.Bit(candidate.Index))
		} else {
			s.others[c.Scope[0]] = append(s.others[c.Scope[0]], c)
		}
	}
}

func (s *constraintSet) has(c model.Constraint) bool {
	if candidate, ok := s.bias.Find(c); ok {
		return s.candidates[candidate.Scope].Has(candidate.Index)
	}
	return slices.ContainsFunc(s.others[c.Scope[0]], func(other model.Constraint) bool { return same(c, other) })
}

// within lists the members whose variables are all among some.
func (s *constraintSet) within(vars []model.Var) (members []model.Constraint) {
	for scope := range s.bias.Within(slices.Sorted(slices.Values(vars))) {
		for i := range s.candidates[scope].Members() {
			members = append(members, s.bias.Constraint(bias.Candidate{Scope: scope, Index: i}))
		}
	}
	for _, v := range vars {
		for _, c := range s.others[v] {
			if model.Within(c.Scope, vars) {
				members = append(members, c)
			}
		}
	}
	return members
}

func rejects(constraints []model.Constraint, a model.Assignment) bool {
	return slices.ContainsFunc(constraints, func(c model.Constraint) bool { return c.Rejects(a) })
}

func same(a, b model.Constraint) bool {
	return a.Relation == b.Relation && slices.Equal(a.Scope, b.Scope)
}
