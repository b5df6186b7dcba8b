package solve

import (
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
)

// A ceiling is the most that a solution may cost. Those of one solver all have the same objective.
type ceiling struct {
	objective model.Objective
	most      int
}

// A cost is an objective as a formula has it.
type cost struct {
	linear circuit.Linear
	fits   bool
	within map[int]cdcl.Lit // By ceiling.
}

// within returns the literal that keeps to a ceiling. All ceilings share one sum, if the circuit has room for it.
func (f *formula) within(c ceiling) cdcl.Lit {
	size := 0
	for _, term := range c.objective {
		size += len(term.Scope)
	}
	if f.allow(size); f.cost == nil {
		f.cost = &cost{within: map[int]cdcl.Lit{}}
		numeric := func(t model.Term) bool { return f.isNumeric(model.Apply(model.OpSum, t.Expr), t.Scope) }
		if size > thoroughArity || !slices.ContainsFunc(c.objective, numeric) {
			f.cost.linear, f.cost.fits = f.circuit.Cost(c.objective)
		}
	}
	if _, known := f.cost.within[c.most]; !known && f.cost.fits {
		if l, fits := f.circuit.AtMost(f.cost.linear, c.most); fits {
			f.cost.within[c.most] = f.lit(l)
		}
	}
	if l, known := f.cost.within[c.most]; known {
		return l
	}
	// A cost may be larger than any number that can be written.
	bulk := model.Apply(model.OpMul, model.Number(c.most/model.MaxValue), model.Number(model.MaxValue))
	limit := model.Apply(model.OpAdd, bulk, model.Number(c.most%model.MaxValue))
	return f.guard(demand{Constraint: f.problem.MustConstrain(model.Apply(model.OpLe, c.objective.Expr(), limit))})
}
