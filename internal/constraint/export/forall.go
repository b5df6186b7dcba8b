package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"elicit/model"
)

// A comprehension writes a rule of package lift in MiniZinc. In such a rule, an index is skipped for one binder's sake alone.
type comprehension struct {
	problem *model.Problem
	names   *names
	taken   map[*model.Binder][]model.Value
	looped  bool
	unfit   bool // It needs lowering, or has a total with no loop.
}

// forall spells a rule with MiniZinc's loops, if it has any.
func forall(p *model.Problem, r *model.Rule, n *names) (text string, ok bool) {
	if r == nil {
		return "", false
	}
	c := comprehension{problem: p, names: n, taken: p.Turns(r)}
	if text = c.spell(r.Body); r.Loop.Binders != nil {
		text = c.loop("forall", r.Loop, text)
	}
	return text, c.looped && !c.unfit
}

func (c *comprehension) spell(f *model.Formula) string {
	return miniZincNotation.spell(c.expr(f), c.names)
}

func atom(text string) *model.Expr { return &model.Expr{Op: model.OpSlot, Name: text} }

func (c *comprehension) expr(f *model.Formula) *model.Expr {
	switch {
	case f.Leaf != nil:
		return f.Leaf
	case f.Binder != nil:
		return atom(c.names.local(f.Binder.Name))
	case f.Array != nil:
		array, _, _ := strings.Cut(c.names.variable(f.Array.First), "[")
		return atom(array + "[" + joined(f.Args, ", ", c.spell) + "]")
	case f.Weight != nil:
		return c.total(f)
	case f.Over != nil:
		call := map[model.Op]string{model.OpOr: "exists", model.OpAnd: "forall"}[f.Op]
		return atom(c.loop(cmp.Or(call, f.Op.String()), f.Over, c.spell(f.Args[0])))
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
			is := miniZincNotation.spell(model.Apply(model.OpEq, c.expr(cell), c.problem.Constant(cell.Array.First, value)), c.names)
			terms = append(terms, model.Apply(model.OpMul, model.Number(amount), atom(c.loop("count", f.Over, is))))
		}
	}
	return model.Apply(model.OpAdd, terms...)
}

func (c *comprehension) loop(call string, l *model.Loop, text string) string {
	c.looped = true
	header := joined(l.Binders, ", ", func(b *model.Binder) string { return c.names.local(b.Name) + " in " + c.set(b) })
	if l.Where != nil {
		header += " where " + c.spell(l.Where)
	}
	return fmt.Sprintf("%s(%s)(%s)", call, header, text)
}

// set writes what a binder runs through, less the turns that an index beyond its array skips.
func (c *comprehension) set(b *model.Binder) string {
	members := slices.Compact(slices.Sorted(slices.Values(c.taken[b])))
	switch last := len(members) - 1; {
	case b.From != nil:
		return c.spell(b.From) + ".." + c.spell(b.To)
	case b.Domain != nil && b.Domain.Named():
		return "{" + joined(members, ", ", c.names.value) + "}"
	case last >= 0 && members[last]-members[0] == last:
		return fmt.Sprintf("%d..%d", members[0], members[last])
	}
	return "{" + numbers(members, ", ") + "}"
}
