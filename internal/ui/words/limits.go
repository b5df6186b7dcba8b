package words

import (
	"fmt"
	"math"
	"slices"

	"elicit/internal/lists"
	"elicit/model"
)

// A limit is the least and the most of something.
type limit struct{ least, most int }

var unlimited = limit{math.MinInt, math.MaxInt}

func (l limit) within(other limit) limit {
	return limit{max(l.least, other.least), min(l.most, other.most)}
}

// words returns the limit as in "at most", "4".
func (l limit) words() (qualifier, number string) {
	switch {
	case l.least == l.most:
		return "exactly ", fmt.Sprint(l.most)
	case l.least == unlimited.least:
		return "at most ", fmt.Sprint(l.most)
	case l.most == unlimited.most:
		return "at least ", fmt.Sprint(l.least)
	}
	if l.least > l.most {
		return "at least ", fmt.Sprint(l.least, " and at most ", l.most)
	}
	return "from ", fmt.Sprint(l.least, " to ", l.most)
}

func (l limit) String() string {
	qualifier, number := l.words()
	return qualifier + number
}

// A tally limits the total of its addends. Each adds its amount if any of its terms holds.
type tally struct {
	addends []addend
	limit
}

type addend struct {
	amount int
	terms  []term
}

var mirrored = map[model.Op]model.Op{
	model.OpLt: model.OpGt, model.OpLe: model.OpGe, model.OpEq: model.OpEq, model.OpGe: model.OpLe, model.OpGt: model.OpLt,
}

func (f frame) tally(p *model.Problem, c model.Constraint) (t tally, ok bool) {
	e := c.Expr()
	if _, compares := mirrored[e.Op]; !compares {
		return t, false
	}
	op, total, bound := e.Op, e.Args[0], e.Args[1]
	if total.Op == model.OpNumber {
		op, total, bound = mirrored[op], bound, total
	}
	n := bound.Value
	t.limit = map[model.Op]limit{
		model.OpLt: {unlimited.least, n - 1}, model.OpLe: {unlimited.least, n}, model.OpEq: {n, n},
		model.OpGe: {n, unlimited.most}, model.OpGt: {n + 1, unlimited.most},
	}[op]
	ok = bound.Op == model.OpNumber && f.add(p, &t, total, 1)
	return t, ok
}

func (f frame) add(p *model.Problem, t *tally, e *model.Expr, amount int) bool {
	conditions := e.Args
	switch {
	case e.Op == model.OpAdd || e.Op == model.OpSum:
		return !slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return !f.add(p, t, arg, amount) })
	case e.Op == model.OpMul && e.Args[0].Op == model.OpNumber:
		return f.add(p, t, e.Args[1], amount*e.Args[0].Value)
	case e.Op == model.OpSlot && p.Variables[e.Slot].Domain.Min() == 0 && p.Variables[e.Slot].Domain.Max() == 1:
		conditions = []*model.Expr{model.Apply(model.OpEq, e, model.Number(1))}
	case e.Op != model.OpCount:
		return false
	}
	for _, condition := range conditions {
		terms := f.anyOf(p, condition, false)
		if terms == nil {
			return false
		}
		t.addends = append(t.addends, addend{amount, terms})
	}
	return true
}

// counted returns the terms of a tally that adds one for each, or nil.
func (t tally) counted() []term {
	if slices.ContainsFunc(t.addends, func(a addend) bool { return a.amount != 1 || len(a.terms) != 1 }) {
		return nil
	}
	return lists.Map(t.addends, func(a addend) term { return a.terms[0] })
}

// weightOf returns the weight whose total over all its variables a constraint limits, or nil.
func weightOf(p *model.Problem, c model.Constraint) *model.Weight {
	t, ok := optionFrame(p).tally(p, c)
	if !ok || slices.ContainsFunc(t.addends, func(a addend) bool { return len(a.terms) != 1 || a.terms[0].threshold }) {
		return nil
	}
	amounts := map[[2]int]int{}
	for _, a := range t.addends {
		for _, i := range a.terms[0].values.members() {
			amounts[[2]int{a.terms[0].at, i}] += a.amount
		}
	}
	for _, w := range p.Weights {
		if !slices.ContainsFunc(c.Scope, func(v model.Var) bool {
			d := p.Variables[v].Domain
			return slices.ContainsFunc(lists.Span(0, d.Len()-1), func(i int) bool { return amounts[[2]int{int(v), i}] != w.Of(v, d.At(i)) })
		}) {
			return w
		}
	}
	return nil
}
