package solve

import (
	"slices"

	"elicit/internal/constraint/solve/sat"
	"elicit/model"
)

// comparesOnly reports whether a relation says only that two variables are equal, or that they are not.
func comparesOnly(r *model.Relation) bool { return r.String() == "a != b" || r.String() == "a == b" }

// interchangeable reports whether any permutation of the values turns solutions into solutions, as in a colouring.
func (a *attempt) interchangeable(choices [][]rule) bool {
	domain := a.problem.Variables[0].Domain
	for x, variable := range a.problem.Variables {
		if variable.Domain != domain || a.sets[x].size != domain.Len() {
			return false
		}
	}
	particular := func(rules []rule) bool {
		return slices.ContainsFunc(rules, func(r rule) bool { return !comparesOnly(r.relation) })
	}
	return !particular(a.rules) && !slices.ContainsFunc(choices, particular)
}

// orderValues lets a variable take a value only if an earlier one has the value before it (Law and Lee 2004).
// Where values are interchangeable, that spares a proof all the permutations of each case.
func (e *encoding) orderValues() {
	// above[i] is true only if an earlier variable is above position i.
	above := make([]sat.Lit, len(e.ladders[0].upTo))
	for i := range above {
		above[i] = e.NewLit(false)
		e.Add(-above[i])
		e.Add(e.ladders[0].upTo[i])
	}
	for _, l := range e.ladders[1:] {
		for i, earlier := range slices.Backward(above) {
			if i > 0 {
				e.Add(l.upTo[i], above[i-1])
			}
			above[i] = e.NewLit(true)
			e.Add(-above[i], earlier, -l.upTo[i])
		}
	}
}
