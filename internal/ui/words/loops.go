package words

import (
	"fmt"
	"slices"
	"strings"

	"elicit/internal/constraint/lift"
	"elicit/internal/ui/lists"
	"elicit/model"
)

// fewestLooped is how many constraints read better as one rule over axes than one by one.
const fewestLooped = 3

// expressionRules words any constraints, with those that repeat along an array as one rule.
func expressionRules(p *model.Problem, constraints []model.Constraint) (rules []Rule) {
	lines := lift.Model{{Constraints: constraints}}
	if len(constraints) >= fewestLooped {
		lines = lift.Network(p, constraints)
	}
	s := speaker{p}
	for _, line := range lines {
		if line.Rule == nil || len(line.Constraints) < fewestLooped {
			for _, c := range line.Constraints {
				rules = append(rules, Rule{s.sentence(c), []model.Constraint{c}})
			}
			continue
		}
		text, ok := s.loop(line.Rule)
		if last := len(line.Constraints) - 1; !ok {
			text = fmt.Sprintf("%s, and so on, %d times in all, until %s", s.sentence(line.Constraints[0]), last+1, s.demand(line.Constraints[last].Expr()))
		}
		rules = append(rules, Rule{text, line.Constraints})
	}
	return rules
}

// loop words a rule as in "For each row i, the values in row i must all differ", unless it is too intricate for that.
func (s speaker) loop(rule *model.Rule) (string, bool) {
	l := &looper{speaker: s}
	text := "For each " + List(lists.Map(rule.Loop.Binders, l.binder))
	if rule.Loop.Where != nil {
		text += " where " + s.condition(l.expr(rule.Loop.Where), false)
	}
	return text + ", " + s.demand(l.expr(rule.Body)), !l.intricate
}

// A looper turns a rule's formulas into expressions whose variables are words.
type looper struct {
	speaker
	// inner is the names that an aggregate runs along.
	inner     []*model.Binder
	intricate bool
}

func (l *looper) binder(b *model.Binder) string {
	var all []int
	var d dimension
	switch {
	case b.Array != nil:
		d = axisOf(b.Array, b.Dimension)
		all = lists.Span(0, len(d.labels)-1)
	case b.Domain != nil && len(b.Members) == b.Domain.Len():
		return "value " + b.Name
	default:
		l.intricate = true
		return ""
	}
	name := strings.TrimPrefix(d.noun+" "+b.Name, b.Array.Name+" ")
	switch others := without(all, b.Members); {
	case len(others) == 0:
		return name
	case len(others) < len(b.Members):
		return fmt.Sprintf("%s (but %s)", name, d.list(others, all))
	}
	return fmt.Sprintf("%s (of %s)", name, d.list(b.Members, all))
}

func spoken(words string) *model.Expr { return &model.Expr{Op: model.OpSlot, Name: words} }

func (l *looper) expr(f *model.Formula) *model.Expr {
	switch {
	case f.Leaf != nil:
		return f.Leaf
	case f.Binder != nil:
		l.intricate = l.intricate || slices.Contains(l.inner, f.Binder)
		return spoken(f.Binder.Name)
	case f.Array != nil:
		return l.cell(f)
	case f.Over != nil:
		// Only a plain run along whole axes can go without saying.
		body := f.Args[0]
		if f.Op == model.OpCount && body.Op.Comparison() && body.Args[1].Leaf != nil {
			body = body.Args[0]
		}
		l.intricate = l.intricate || body.Array == nil || f.Over.Where != nil || slices.ContainsFunc(f.Over.Binders, func(b *model.Binder) bool {
			return b.Array == nil || len(b.Members) < b.Array.Shape[b.Dimension]
		})
		l.inner = append(l.inner, f.Over.Binders...)
	}
	if f.Weight != nil || len(f.Args) == 0 || f.Op == model.OpSlot || f.Op.Comparison() && f.Args[0].Op == model.OpMod {
		l.intricate = true
		return model.Apply(model.OpEq, model.Number(0), model.Number(0))
	}
	return model.Apply(f.Op, lists.Map(f.Args, l.expr)...)
}

func (l *looper) cell(f *model.Formula) *model.Expr {
	var places []string
	for axis, index := range f.Args {
		switch name := axisName(f.Array, axis); {
		case slices.Contains(l.inner, index.Binder):
		case index.Leaf != nil:
			places = append(places, place(f.Array, axis, index.Leaf.Value))
		case index.Binder != nil:
			places = append(places, name+" "+index.Binder.Name)
		default:
			places = append(places, name+" ("+l.value(l.expr(index))+")")
		}
	}
	if len(places) < len(f.Args) {
		return spoken(valuesIn(l.Problem, f.Array, places))
	}
	return spoken(cell(l.Problem, f.Array, places))
}

func valuesIn(p *model.Problem, array *model.Array, places []string) string {
	if len(p.Arrays) > 1 || places == nil {
		places = append([]string{array.Name}, places...)
	}
	return "the values in " + strings.Join(places, ", ")
}
