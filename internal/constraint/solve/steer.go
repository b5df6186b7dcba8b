package solve

import (
	"math/bits"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

const (
	// firstScore is a variable's rank for each constraint on it, where a conflict adds 1.
	firstScore = 1e-6
	// Hinted variables are decided before the others, and a target's first among each.
	hintedScore, urgentScore = 1e3, 30
	// nearestWork is how long Nearest insists on its order of decisions, beyond a few passes over the network.
	nearestWork = Quick
)

// steer starts the engine on the preferred values, with the most constrained variables first, and chance between equals.
func (a *attempt) steer(urgent []*node) {
	a.sat.Unrank()
	a.ranked = len(a.used)
	a.spend(2 * len(a.used))
	rank := func(n *node, score float64) {
		if a.hint[n.variable] != unset {
			score *= hintedScore
		}
		a.sat.Rank(n.Var, score*(float64(1+len(n.arcs)+len(n.rules))+a.random.Float64()))
		a.sat.SetPhase(n.Var, a.hint[n.variable])
	}
	for _, n := range a.used {
		rank(n, firstScore)
	}
	for _, n := range urgent {
		rank(n, firstScore*urgentScore)
	}
}

// nearest lists the hinted values in the order in which Nearest keeps them: the urgent ones first, and otherwise at random.
func (a *attempt) nearest(urgent []*node) (lits []cdcl.Lit) {
	if !a.options.Nearest || a.round > 0 && a.spent > nearestWork+Budget(2*workPerItem*places(a.constraints)) {
		return nil
	}
	for _, nodes := range [][]*node{urgent, a.used} {
		for _, i := range a.random.Perm(len(nodes)) {
			if value := a.hint[nodes[i].variable]; value != unset {
				lits = append(lits, a.sat.Is(nodes[i].Var, value))
			}
		}
	}
	return lits
}

// pick chooses among a variable's remaining values, in the present order.
func (a *attempt) pick(live uint64) int {
	switch a.order {
	case High:
		return bits.Len64(live) - 1
	case Random:
		for range a.random.IntN(bits.OnesCount64(live)) {
			live &= live - 1
		}
	}
	return bits.TrailingZeros64(live)
}

// preferred returns the value that a variable would take if nothing constrained it.
func (a *attempt) preferred(x model.Var) int {
	switch values := a.domain(x).Len(); {
	case a.fixed[x] != unset:
		return a.fixed[x]
	case a.hint[x] != unset:
		return a.hint[x]
	case a.options.Prefer == Low:
		return 0
	case a.options.Prefer == High:
		return values - 1
	default:
		return a.random.IntN(values)
	}
}

func (a *attempt) preferredValues() []int {
	values := make([]int, len(a.fixed))
	for x := range values {
		values[x] = a.preferred(model.Var(x))
	}
	return values
}

// values reads the engine's solution. A variable that it does not have takes its preferred value.
func (a *attempt) values() []int {
	values := make([]int, len(a.nodes))
	for x, n := range a.nodes {
		if n == nil {
			values[x] = a.preferred(model.Var(x))
		} else {
			values[x] = a.sat.Phase(n.Var)
		}
	}
	return values
}
