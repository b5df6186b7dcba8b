package solve

import (
	"slices"

	"elicit/internal/constraint/solve/circuit"
	"elicit/internal/constraint/solve/relax"
	"elicit/model"
)

// gateRoom is the gates that any budget allows a relaxation for each place in a constraint.
const gateRoom = 64

// relaxedValues bounds the domains that a relaxation takes.
const relaxedValues = 256

// places adds up the constraints' numbers of variables.
func places(constraints []model.Constraint) (n int) {
	for _, c := range constraints {
		n += len(c.Scope)
	}
	return n
}

// relaxation relaxes the call's network, with a cost and any constraints to break. It is nil if that takes more than about the given work.
func (a *attempt) relaxation(objective model.Objective, work Budget, broken ...model.Constraint) *relax.Model {
	constraints := slices.Concat(a.constraints, conjuncts(a.problem, a.options.Assume...))
	constraints = slices.Concat(broken, constraints, cliques(a.problem, constraints))
	size := places(constraints)
	large := func(x model.Var) bool { return a.domain(x).Len() > relaxedValues }
	if slices.ContainsFunc(constraints, func(c model.Constraint) bool { return slices.ContainsFunc(c.Scope, large) }) ||
		slices.ContainsFunc(objective, func(t model.Term) bool { return slices.ContainsFunc(t.Scope, large) }) {
		return nil
	}
	c, room := circuit.New(a.problem), min(int(work/literalWork)+gateRoom*size, 2*largestFormula)
	c.Allow(room)
	var required []circuit.Lit
	for i := 0; i < len(constraints) && c.Room() > 0 && a.ctx.Err() == nil; i++ {
		l, _ := c.Condition(constraints[i]) // Cost fails too if this does.
		if i < len(broken) {
			l = -l
		}
		required = append(required, l)
	}
	for _, b := range a.options.Fixed {
		required = append(required, c.Is(b.Var, a.fixed[b.Var]))
	}
	cost, fits := c.Cost(objective)
	if !a.spend((room-c.Room())*literalWork/8) || !fits || a.ctx.Err() != nil {
		return nil
	}
	return relax.New(a.problem, c, required, cost, int(work), a.spend)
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
	parts := conjuncts(a.problem, a.targets...)
	a.targets = parts
	end := a.spent + work
	return a.eachTarget(func(target model.Constraint) ([]int, Outcome) {
		if a.spent >= end {
			return nil, Unknown
		}
		return a.relaxAndRound(work/Budget(len(parts)), target)
	})
}

func (a *attempt) relaxAndRound(work Budget, broken ...model.Constraint) ([]int, Outcome) {
	start := a.spent
	m := a.relaxation(nil, work, broken...)
	if m == nil {
		return nil, Unknown
	}
	defer a.ration(max(work, 2*(a.spent-start)))() // Or the making would be wasted.
	search := m.NewSearch(a.random, a.spend)
	if _, feasible := search.Bound(); !feasible {
		a.untraced = true
		return nil, None
	}
	for values := a.preferredValues(); !a.halted; {
		if search.Round(values, 0); a.verify(values) == nil {
			return values, Found
		}
		a.spend(workPerItem * len(a.parts) / 10)
	}
	return nil, Unknown
}
