package dominance

import (
	"slices"

	"elicit/model"
)

// A budget is a constraint that limits a sum of costs, one for each attribute's value. Charging a toll for each unit of
// cost, and paying it back on the whole limit, can only overstate a feasible outcome's utility (Lagrangian relaxation).
type budget struct {
	costs [][]float64
	// limit is what the attributes may cost, if the problem's other variables cost their least.
	limit, toll float64
}

// slots lists the variables of an expression, with repeats.
func slots(e *model.Expr) (found []int) {
	if e.Op == model.OpSlot {
		return []int{e.Slot}
	}
	for _, arg := range e.Args {
		found = append(found, slots(arg)...)
	}
	return found
}

// additive reports whether an expression is a sum of terms that each have one variable.
func additive(e *model.Expr) bool {
	switch {
	case len(slices.Compact(slots(e))) <= 1:
		return true
	case e.Op == model.OpMul && slots(e.Args[0]) != nil && slots(e.Args[1]) != nil:
		return false
	}
	return slices.Contains([]model.Op{model.OpAdd, model.OpSub, model.OpNeg, model.OpSum, model.OpCount, model.OpMul}, e.Op) &&
		!slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return !additive(arg) })
}

// budgetOf reads a constraint as a budget, if it is one.
func (c *Constraints) budgetOf(constraint model.Constraint, attributes model.Attributes) (b budget, ok bool) {
	const mostValues = 1000
	e := constraint.Expr()
	if len(constraint.Scope) < 3 || e.Op < model.OpLt || e.Op > model.OpGe || !additive(e.Args[0]) || !additive(e.Args[1]) {
		return b, false
	}
	excess := &model.Expr{Op: model.OpSub, Args: e.Args}
	if e.Op >= model.OpGt {
		excess.Args = []*model.Expr{e.Args[1], e.Args[0]}
	}
	values := make([]model.Value, len(c.problem.Variables))
	for v, variable := range c.problem.Variables {
		values[v] = variable.Domain.Min()
	}
	base, ok := excess.Eval(values)
	costOf := func(v model.Var, value model.Value) float64 {
		values[v] = value
		total, defined := excess.Eval(values)
		values[v], ok = c.problem.Variables[v].Domain.Min(), ok && defined
		return float64(total - base)
	}
	b.limit = -float64(base)
	linked := map[model.Var]bool{}
	for attribute, l := range c.links {
		b.costs = append(b.costs, make([]float64, len(attributes[attribute].Values)))
		if l != nil {
			for value, own := range l.values {
				b.costs[attribute][value], linked[l.v] = costOf(l.v, own), true
			}
		}
	}
	for _, v := range constraint.Scope {
		domain, least := c.problem.Variables[v].Domain, 0.0
		ok = ok && (linked[v] || domain.Len() <= mostValues)
		for i := 0; ok && !linked[v] && i < domain.Len(); i++ {
			least = min(least, costOf(v, domain.At(i)))
		}
		b.limit -= least
	}
	return b, ok
}

// setTolls finds the tolls that overstate the least. The bound is convex in each, so it is searched for by thirds.
func (b *bounder) setTolls() {
	const rounds, steps, mostBudgets = 3, 40, 8
	for _, constraint := range b.network {
		if found, ok := b.budgetOf(constraint, b.Attributes); ok && len(b.budgets) < mostBudgets {
			b.budgets = append(b.budgets, found)
		}
	}
	plain := b.bound(nil)
	for i := range rounds * len(b.budgets) {
		at := func(toll float64) float64 {
			b.budgets[i%len(b.budgets)].toll = toll
			return b.bound(b.budgets)
		}
		low, high := 0.0, 1+max(plain, -plain)
		for range steps {
			if third := (high - low) / 3; at(low+third) <= at(high-third) {
				high -= third
			} else {
				low += third
			}
		}
		at(low)
	}
}
