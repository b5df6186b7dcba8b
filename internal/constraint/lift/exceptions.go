package lift

import (
	"slices"

	"elicit/model"
)

// A Prover reports whether it can show that the premises imply the goal.
type Prover func(premises []model.Constraint, goal model.Constraint) bool

// Result is Network for a learned network, which leaves out what is implied. A nurse who never works late shifts
// has no rule on what follows one, but is no exception to that rule: so each exception is kept only if it may matter.
func Result(p *model.Problem, constraints []model.Constraint, implies Prover, implied ...model.Constraint) Model {
	m, given := Network(p, constraints, implied...), len(implied)
	implied = slices.Clip(implied)
	for _, line := range m {
		if line.Rule == nil || line.pinned != nil {
			continue
		}
		for _, b := range line.Rule.Loop.Binders {
			members := b.Members
			for i := 0; b.Array != nil && b.Array.Axes[b.Dimension].Labels != nil && i < b.Array.Shape[b.Dimension]; i++ {
				if !slices.Contains(members, i) {
					b.Members = []int{i}
					implied = append(implied, provedOnRow(p, implies, constraints, line.Rule, b)...)
				}
			}
			b.Members = members
		}
	}
	if len(implied) == given {
		return m
	}
	return Network(p, constraints, implied...)
}

// provedOnRow returns the rule's constraints, if those of the network on the binder's one row imply them all.
func provedOnRow(p *model.Problem, implies Prover, network []model.Constraint, r *model.Rule, b *model.Binder) []model.Constraint {
	elsewhere := func(v model.Var) bool {
		return p.Variables[v].Array != b.Array || p.Variables[v].Index[b.Dimension] != b.Members[0]
	}
	premises := slices.DeleteFunc(slices.Clone(network), func(c model.Constraint) bool { return slices.ContainsFunc(c.Scope, elsewhere) })
	goals, _ := p.Ground(r) // After a fault there are none.
	if slices.ContainsFunc(goals, func(goal model.Constraint) bool { return !implies(premises, goal) }) {
		return nil
	}
	return goals
}
