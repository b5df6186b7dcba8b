package solve

import (
	"slices"

	"elicit/internal/constraint/solve/circuit"
	"elicit/internal/constraint/solve/relax"
	"elicit/model"
)

// diagramWork is what any budget allows a relaxation for each place in a constraint. It is enough for the short ones.
const diagramWork = 500

// places adds up the constraints' numbers of variables.
func places(constraints []model.Constraint) (n int) {
	for _, c := range constraints {
		n += len(c.Scope)
	}
	return n
}

// relaxation relaxes the call's network, with a cost and any constraints to break. It is nil if that takes more than about the given work.
func (a *attempt) relaxation(objective model.Objective, work Budget, broken ...model.Constraint) *relax.Model {
	c, fits := circuit.New(a.problem), true
	constraints := slices.Concat(a.constraints, conjuncts(a.problem, a.options.Assume))
	constraints = append(constraints, cliques(a.problem, constraints)...)
	size := places(slices.Concat(constraints, broken, slices.Concat(a.options.Choices...)))
	room := min(int(work/literalWork)+freeSize*size, largestFormula)
	c.Allow(room)
	// anyOf says that one of some constraints holds, or with a sign of -1 that one is broken.
	anyOf := func(sign circuit.Lit, constraints ...model.Constraint) circuit.Lit {
		lits := make([]circuit.Lit, len(constraints))
		for i := 0; fits && i < len(lits); i++ {
			lits[i], fits = c.Condition(constraints[i])
			lits[i] *= sign
		}
		if !fits {
			return circuit.True
		}
		return c.Any(lits...)
	}
	var required []circuit.Lit
	for _, constraint := range constraints {
		required = append(required, anyOf(1, constraint))
	}
	for _, choice := range a.options.Choices {
		required = append(required, anyOf(1, choice...))
	}
	for _, target := range broken {
		required = append(required, anyOf(-1, target))
	}
	for _, b := range a.options.Fixed {
		required = append(required, c.Is(b.Var, a.fixed[b.Var]))
	}
	cost, costFits := c.Cost(objective)
	if !a.spend((room-c.Room())*literalWork/8) || !fits || !costFits {
		return nil
	}
	return relax.New(a.problem, c, required, cost, int(work)+diagramWork*size, a.spend)
}

// cliques returns an alldifferent for each group of variables that differ pair by pair. Pairs alone would let three variables
// have half of a value each.
func cliques(problem *model.Problem, constraints []model.Constraint) (groups []model.Constraint) {
	cliques, _ := problem.Cliques(constraints)
	for _, members := range cliques {
		cells := make([]*model.Expr, len(members))
		for i, x := range members {
			cells[i] = model.Cell(x)
		}
		groups = append(groups, problem.MustConstrain(model.Apply(model.OpAllDifferent, cells...)))
	}
	return groups
}

// byCounting shows that the counts cannot be met, or else searches by how far each is from its limit.
// A relaxation makes little of a choice between ways to fail, so each part of a target is a target of its own.
func (a *attempt) byCounting(work Budget) ([]int, Outcome) {
	if len(a.targets) == 0 {
		return a.relaxAndRound(work)
	}
	parts := conjuncts(a.problem, a.targets)
	a.targets, a.traced = parts, a.traced-(len(parts)-len(a.targets))
	end := a.spent + work
	return a.eachTarget(func(target *model.Constraint) ([]int, Outcome) {
		if a.spent >= end {
			return nil, Unknown
		}
		return a.relaxAndRound(work/Budget(len(parts)), *target)
	})
}

func (a *attempt) relaxAndRound(work Budget, broken ...model.Constraint) ([]int, Outcome) {
	start := a.spent
	m := a.relaxation(nil, work, broken...)
	if m == nil {
		return nil, Unknown
	}
	defer a.ration(max(work, a.spent-start))() // Or the making would be wasted.
	search := m.NewSearch(a.random, a.spend)
	if _, feasible := search.Bound(); !feasible {
		return nil, None
	}
	for values := a.preferredValues(); !a.halted; {
		if search.Round(values, 0); a.verify(values) == nil {
			return values, Found
		}
		a.spend(workPerItem * len(a.rules) / 10)
	}
	return nil, Unknown
}
