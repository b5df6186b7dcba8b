package lift

import (
	"context"
	"slices"

	"elicit/internal/constraint/solve"
	"elicit/model"
)

// Result is Network for a learned network, which leaves out what is implied. A nurse who never works late shifts
// has no rule on what follows one, but is no exception to that rule: so each exception is kept only if it may matter.
func Result(p *model.Problem, constraints []model.Constraint, implied ...model.Constraint) Model {
	m, prover, given := Network(p, constraints, implied...), solve.NewProver(p), len(implied)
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
					implied = append(implied, provedOnRow(p, prover, constraints, line.Rule, b)...)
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
func provedOnRow(p *model.Problem, prover *solve.Prover, network []model.Constraint, r *model.Rule, b *model.Binder) []model.Constraint {
	elsewhere := func(v model.Var) bool {
		return p.Variables[v].Array != b.Array || p.Variables[v].Index[b.Dimension] != b.Members[0]
	}
	premises := slices.DeleteFunc(slices.Clone(network), func(c model.Constraint) bool { return slices.ContainsFunc(c.Scope, elsewhere) })
	goals, _ := p.Ground(r) // After a fault there are none.
	for _, goal := range goals {
		if outcome, _ := prover.Break(context.Background(), goal, premises, solve.Quick); outcome != solve.None {
			return nil
		}
	}
	return goals
}
