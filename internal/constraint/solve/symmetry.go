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
	particular := func(c model.Constraint) bool { return !comparesOnly(c.Relation) }
	unlike := func(v model.Variable) bool { return v.Domain != a.domain(0) || v.Domain.Len() > cdcl.Small }
	return len(a.assumed) == 0 && !slices.ContainsFunc(a.problem.Variables, unlike) &&
		!slices.ContainsFunc(a.parts, particular) && !slices.ContainsFunc(a.targets, particular)
}

// orderValues returns a guard under which a variable takes a value only if an earlier one has the value before it
// (Law and Lee 2004). Where values are interchangeable, that spares a proof all the permutations of each case.
func (f *formula) orderValues() cdcl.Lit {
	if f.ordered != cdcl.False {
		return f.ordered
	}
	f.ordered = f.sat.NewGuard()
	// reached[i] says that an earlier variable is at position i or above.
	reached := slices.Repeat([]cdcl.Lit{cdcl.False}, f.domain(0).Len())
	for _, n := range slices.SortedStableFunc(slices.Values(f.used), func(a, b *node) int { return len(b.arcs) - len(a.arcs) }) {
		for i, before := range slices.Backward(reached) {
			own := cdcl.Lit{Var: n.Var, Values: ^uint64(0) << i}
			if i > 0 {
				f.sat.Add(f.ordered.Not(), own.Not(), reached[i-1])
			}
			reached[i] = f.anyOf([]cdcl.Lit{before, own})
		}
	}
	return f.ordered
}
