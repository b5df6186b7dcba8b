package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"elicit/model"
)

// A comprehension writes a rule of package lift in MiniZinc. Such a rule's ranges are constant, and its indices are sums.
type comprehension struct {
	problem *model.Problem
	names   *names
	atoms   []string // The text of each slot.
	looped  bool
	unfit   bool // It needs lowering, or has a total with no loop.
}

// forall spells a rule with MiniZinc's loops, if it has any.
func forall(p *model.Problem, r *model.Rule, n *names) (text string, ok bool) {
	if r == nil {
		return "", false
	}
	c := comprehension{problem: p, names: n}
	if text = c.spell(r.Body); r.Loop.Binders != nil {
		text = c.loop("forall", r.Loop, r.Body, text)
	}
	return text, c.looped && !c.unfit
}

func (c *comprehension) spell(f *model.Formula) string { return c.print(c.expr(f)) }

func (c *comprehension) print(e *model.Expr) string {
	p := printer{notation: miniZincNotation, names: c.names, slot: func(i int) string { return c.atoms[i] }}
	p.write(e)
	return p.String()
}

func (c *comprehension) atom(text string) *model.Expr {
	c.atoms = append(c.atoms, text)
	return &model.Expr{Op: model.OpSlot, Slot: len(c.atoms) - 1}
}

func (c *comprehension) expr(f *model.Formula) *model.Expr {
	switch {
	case f.Leaf != nil && f.Leaf.Op == model.OpSlot:
		return c.atom(c.names.variable(model.Var(f.Leaf.Slot)))
	case f.Leaf != nil:
		return f.Leaf
	case f.Binder != nil:
		return c.atom(c.names.local(f.Binder.Name))
	case f.Array != nil:
		array, _, _ := strings.Cut(c.names.variable(f.Array.First), "[")
		return c.atom(array + "[" + joined(f.Args, ", ", c.spell) + "]")
	case f.Weight != nil:
		return c.total(f)
	case f.Over != nil:
		call := map[model.Op]string{model.OpOr: "exists", model.OpAnd: "forall"}[f.Op]
		return c.atom(c.loop(cmp.Or(call, f.Op.String()), f.Over, f.Args[0], c.spell(f.Args[0])))
	case f.Op == model.OpDiv || f.Op == model.OpMod:
		divisor := f.Args[1].Leaf
		c.unfit = c.unfit || divisor == nil || divisor.Op != model.OpNumber || divisor.Value == 0
	}
	args := make([]*model.Expr, len(f.Args))
	for i, arg := range f.Args {
		args[i] = c.expr(arg)
	}
	return model.Apply(f.Op, args...)
}

// total writes a weight as a count for each value.
func (c *comprehension) total(f *model.Formula) *model.Expr {
	if f.Over == nil {
		c.unfit = true
		return model.Number(0)
	}
	cell := f.Args[0]
	var terms []*model.Expr
	for _, value := range c.problem.Variables[cell.Array.First].Domain.Values() {
		if amount := f.Weight.Of(cell.Array.First, value); amount != 0 {
			is := c.print(model.Apply(model.OpEq, c.expr(cell), c.problem.Constant(cell.Array.First, value)))
			terms = append(terms, model.Apply(model.OpMul, model.Number(amount), c.atom(c.loop("count", f.Over, cell, is))))
		}
	}
	return model.Apply(model.OpAdd, terms...)
}

func (c *comprehension) loop(call string, l *model.Loop, body *model.Formula, text string) string {
	c.looped = true
	header := joined(l.Binders, ", ", func(b *model.Binder) string { return c.names.local(b.Name) + " in " + c.set(b, body) })
	if l.Where != nil {
		header += " where " + c.spell(l.Where)
	}
	return fmt.Sprintf("%s(%s)(%s)", call, header, text)
}

// set writes what a binder runs through, less the values that take the body beyond an array.
func (c *comprehension) set(b *model.Binder, body *model.Formula) string {
	if b.From != nil {
		return c.spell(b.From) + ".." + c.spell(b.To)
	}
	if b.Domain != nil && b.Domain.Named() {
		return "{" + joined(b.Members, ", ", c.names.value) + "}"
	}
	members := slices.DeleteFunc(slices.Clone(b.Members), func(value int) bool { return leaves(body, b, value) })
	if first, last := members[0], members[len(members)-1]; last-first == len(members)-1 {
		return strconv.Itoa(first) + ".." + strconv.Itoa(last)
	}
	return "{" + numbers(members, ", ") + "}"
}

// leaves reports whether some index that follows b is beyond its array when b has the value.
func leaves(f *model.Formula, b *model.Binder, value int) bool {
	for d, arg := range f.Args {
		if f.Array == nil && leaves(arg, b, value) {
			return true
		}
		if f.Array != nil {
			if within, follows := extent(arg, b, value); follows && (within.Lo < 0 || within.Hi >= f.Array.Shape[d]) {
				return true
			}
		}
	}
	return false
}

// extent bounds an index, and reports whether it follows b.
func extent(f *model.Formula, b *model.Binder, value int) (within model.Interval, follows bool) {
	switch {
	case f.Leaf != nil:
		return f.Leaf.Bounds(nil), false
	case f.Binder == b:
		return model.Interval{Lo: value, Hi: value}, true
	case f.Binder != nil && f.Binder.To != nil:
		last, _ := extent(f.Binder.To, b, value)
		return model.Interval{Hi: last.Hi}, false
	case f.Binder != nil:
		return within, false
	}
	x, first := extent(f.Args[0], b, value)
	y, second := extent(f.Args[1], b, value)
	return model.Apply(f.Op, model.Cell(0), model.Cell(1)).Bounds([]model.Interval{x, y}), first || second
}
