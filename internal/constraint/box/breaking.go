package box

import (
	"slices"

	"elicit/model"
)

// Breaking returns the formula whose first clause breaks the goal, and whose others keep one constraint each.
func Breaking(goal model.Constraint, kept ...model.Constraint) *Formula {
	f := &Formula{}
	f.Break(goal)
	f.Satisfy(kept...)
	return f
}

// A Network files each constraint under its last variable, so that a look-up costs only what it touches.
type Network map[model.Var][]model.Constraint

// NewNetwork leaves out any constraint on no variable.
func NewNetwork(constraints []model.Constraint) Network {
	n := Network{}
	for _, c := range constraints {
		if len(c.Scope) > 0 {
			last := slices.Max(c.Scope)
			n[last] = append(n[last], c)
		}
	}
	return n
}

// Neighbours returns the other constraints on the goal's own variables, and whether the network has the goal itself.
func (n Network) Neighbours(goal model.Constraint) (neighbours []model.Constraint, stated bool) {
	for _, v := range goal.Scope {
		for _, c := range n[v] {
			if c.Relation == goal.Relation && slices.Equal(c.Scope, goal.Scope) {
				stated = true
			} else if model.Within(c.Scope, goal.Scope) {
				neighbours = append(neighbours, c)
			}
		}
	}
	return neighbours, stated
}
