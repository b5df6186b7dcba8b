package sheets

import (
	"slices"

	"elicit/model"
)

// WithLeave returns the rules for a roster in which some cells are leave, and those of them that differ for it.
//
// A minimum is a rule about one person that they would break by never working. Leave lowers it by the share of its days
// that it takes, rounded down to whole shifts. One that is no comparison with a number lapses. All other rules stand.
func WithLeave(p *model.Problem, network []model.Constraint, leave []model.Var) (rules, lowered []model.Constraint) {
	f := frameOf(p)
	if f == nil || len(leave) == 0 {
		return network, nil
	}
	l := lowering{frame: f, onLeave: map[model.Var]bool{}, idle: make([]model.Value, len(p.Variables))}
	for _, v := range leave {
		l.onLeave[v] = true
	}
	for v := range l.idle {
		l.idle[v], _ = p.Blank(model.Var(v))
	}
	for _, c := range network {
		if !slices.ContainsFunc(c.Scope, func(v model.Var) bool { return l.onLeave[v] }) || !f.onePerson(c.Scope) || l.value(c.Expr()) == 1 {
			rules = append(rules, c)
			continue
		}
		for _, condition := range c.Expr().Operands(model.OpAnd) {
			part, err := p.Constrain(condition)
			switch {
			case err != nil: // It has no variable, so the whole is beyond saving or needs none of it.
				rules = append(rules, c)
			case l.value(condition) == 1 || l.days(part.Scope) == 0:
				rules = append(rules, part)
			default:
				lowered = append(lowered, l.lower(part)...)
			}
		}
	}
	return append(rules, lowered...), lowered
}

// onePerson reports whether the cells are all in the roster, and agree on its first axis other than the days.
func (f *frame) onePerson(cells []model.Var) bool {
	people := 1 - min(f.axis, 1)
	return !slices.ContainsFunc(cells, func(v model.Var) bool {
		first, cell := f.problem.Variables[cells[0]], f.problem.Variables[v]
		return cell.Array != f.array || cell.Index[people] != first.Index[people]
	})
}

type lowering struct {
	*frame
	onLeave map[model.Var]bool
	idle    []model.Value // The roster in which nobody works.
}

func (l lowering) value(e *model.Expr) int {
	value, _ := e.Eval(l.idle)
	return value
}

func (l lowering) days(cells []model.Var) (leave int) {
	for _, v := range cells {
		if l.onLeave[v] {
			leave++
		}
	}
	return leave
}

// lower returns what is left of a minimum.
func (l lowering) lower(c model.Constraint) (left []model.Constraint) {
	e := c.Expr()
	if !e.Op.Comparison() || e.Op == model.OpNe || len(c.Scope) == 1 {
		return nil
	}
	amount, limit := e.Args[0], e.Args[1]
	if amount.Op == model.OpNumber {
		amount, limit = limit, amount
	}
	if limit.Op != model.OpNumber {
		return nil
	}
	// The amount may also be one that work lessens, such as days off.
	idle, sign, enough, within := l.value(amount), 1, model.OpGe, model.OpLe
	if limit.Value < idle || limit.Value == idle && l.step(amount, c.Scope) < 0 {
		sign, enough, within = -1, model.OpLe, model.OpGe
	}
	due, step := sign*(limit.Value-idle), max(sign*l.step(amount, c.Scope), 1)
	if e.Op == model.OpGt || e.Op == model.OpLt {
		due++
	}
	if e.Op == model.OpEq {
		left = append(left, l.problem.MustConstrain(model.Apply(within, amount, limit)))
	}
	share := float64(len(c.Scope)-l.days(c.Scope)) / float64(len(c.Scope))
	if due = int(float64(due)*share+1e-9) / step * step; due > 0 {
		left = append(left, l.problem.MustConstrain(model.Apply(enough, amount, model.Number(idle+sign*due))))
	}
	return left
}

// step is the smallest change that a shift on its first day makes to an amount, or 0.
func (l lowering) step(amount *model.Expr, cells []model.Var) (least int) {
	v, idle := cells[0], l.value(amount)
	blank := l.idle[v]
	for _, l.idle[v] = range l.problem.Variables[v].Domain.Values() {
		if change := l.value(amount) - idle; change != 0 && (least == 0 || max(change, -change) < max(least, -least)) {
			least = change
		}
	}
	l.idle[v] = blank
	return least
}
