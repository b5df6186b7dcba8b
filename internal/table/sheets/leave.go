package sheets

import (
	"context"
	"slices"

	"elicit/internal/constraint/solve"
	"elicit/internal/lists"
	"elicit/model"
)

// WithLeave returns the rules for a roster in which some cells are leave, and those of them that differ for it.
//
// A minimum is a rule about one person that they would break by never working. Where leave keeps a person from meeting
// their own rules, it lowers each minimum by the share of its days that it takes, rounded down to whole shifts.
// One that is no comparison with a number lapses. All other rules stand.
func WithLeave(p *model.Problem, network []model.Constraint, leave []model.Var) (rules, lowered []model.Constraint) {
	f := frameOf(p)
	if f == nil || len(leave) == 0 {
		return network, nil
	}
	l := lowering{frame: f, onLeave: map[model.Var]bool{}, idle: make([]model.Value, len(p.Variables))}
	for _, v := range f.excused(network, leave) {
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

// excused returns the leave of those who cannot take it and keep the rules that are about them alone.
func (f *frame) excused(network []model.Constraint, leave []model.Var) (cells []model.Var) {
	personal := lists.Filter(network, func(c model.Constraint) bool { return f.onePerson(c.Scope) })
	for _, own := range lists.Group(slices.Compact(slices.Sorted(slices.Values(leave))), f.personOf) {
		rules := lists.Filter(personal, func(c model.Constraint) bool { return f.personOf(c.Scope[0]) == f.personOf(own[0]) })
		off := lists.Map(own, func(v model.Var) model.Binding {
			blank, _ := f.problem.Blank(v)
			return model.Binding{Var: v, Value: blank}
		})
		// The budget keeps it short. A search that fails leaves the rules as they are.
		if _, outcome, _ := solve.Find(context.Background(), f.problem, rules, solve.Options{Fixed: off, Budget: solve.Ample}); outcome == solve.None {
			cells = append(cells, own...)
		}
	}
	return cells
}

// personOf is a cell's place on the roster's first axis other than the days, or -1 if it is not in the roster.
func (f *frame) personOf(v model.Var) int {
	if cell := f.problem.Variables[v]; cell.Array == f.array {
		return cell.Index[1-min(f.axis, 1)]
	}
	return -1
}

func (f *frame) onePerson(cells []model.Var) bool {
	return len(cells) > 0 && lists.All(cells, func(v model.Var) bool { return f.personOf(v) >= 0 && f.personOf(v) == f.personOf(cells[0]) })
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
