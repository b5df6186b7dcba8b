package solve

import (
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

// comparesOnly reports whether a relation says only that two variables are equal, or that they are not.
func comparesOnly(r *model.Relation) bool { return r.String() == "a != b" || r.String() == "a == b" }

// interchangeable reports whether any permutation of the values turns solutions into solutions, as in a colouring.
func (a *attempt) interchangeable() bool {
	domain := a.problem.Variables[0].Domain
	for x, variable := range a.problem.Variables {
		if variable.Domain != domain || a.sets[x].size != domain.Len() {
			return false
		}
	}
	particular := func(c model.Constraint) bool { return !comparesOnly(c.Relation) }
	return len(a.options.Fixed) == 0 && !slices.ContainsFunc(a.parts, particular) && !slices.ContainsFunc(a.targets, particular)
}

// orderValues returns a guard under which a variable takes a value only if an earlier one has the value before it
// (Law and Lee 2004). Where values are interchangeable, that spares a proof all the permutations of each case.
func (m *memory) orderValues() cdcl.Lit {
	if m.ordered != 0 {
		return m.ordered
	}
	m.ordered = m.sat.NewLit()
	// above[i] says that an earlier variable is above position i.
	above := slices.Repeat([]cdcl.Lit{-cdcl.True}, m.problem.Variables[0].Domain.Len())
	for _, l := range m.ladders {
		if l == nil {
			continue
		}
		for i, upTo := range slices.Backward(l.upTo) {
			if i > 0 {
				m.Add(-m.ordered, upTo, above[i-1])
			} else if above[0] == -cdcl.True {
				m.Add(-m.ordered, upTo)
			}
			above[i] = m.anyOf([]cdcl.Lit{above[i], -upTo})
		}
	}
	return m.ordered
}
