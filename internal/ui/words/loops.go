package words

import (
	"fmt"
	"slices"
	"strings"

	"elicit/internal/lists"
	"elicit/model"
)

// loop words a rule as in "For each i and j where i is less than j, queen i must differ from queen j".
// It is empty if a letter runs through scattered places, which any large network has by chance.
func (s speaker) loop(rule *model.Rule) string {
	binders, where := lists.Map(rule.Loop.Binders, binder), ""
	if slices.Contains(binders, "") {
		return ""
	}
	if rule.Loop.Where != nil {
		where = " where " + s.condition(s.expr(rule.Loop.Where), false)
	}
	return "For each " + List(binders) + where + ", " + s.demand(s.expr(rule.Body))
}

func binder(b *model.Binder) string {
	if b.Array == nil {
		return fmt.Sprintf("value %s (of %s)", b.Name, List(lists.Map(b.Members, func(v model.Value) string { return b.Domain.Literal(v).String() })))
	}
	d := axisOf(b.Array, b.Dimension)
	name, all := strings.TrimPrefix(d.noun+" "+b.Name, b.Array.Name+" "), lists.Span(0, len(d.labels)-1)
	switch others := without(all, b.Members); {
	case len(others) == 0:
		return name
	case nearlyAll(b.Members, others):
		return fmt.Sprintf("%s (but %s)", name, d.list(others, all))
	case slices.Max(b.Members)-b.Members[0] < len(b.Members):
		return fmt.Sprintf("%s (of %s)", name, d.list(b.Members, all))
	}
	return ""
}

// expr turns a formula into an expression whose variables are their words.
func (s speaker) expr(f *model.Formula) *model.Expr {
	switch {
	case f.Leaf != nil:
		return f.Leaf
	case f.Binder != nil:
		return &model.Expr{Op: model.OpSlot, Name: f.Binder.Name}
	case f.Array == nil:
		return model.Apply(f.Op, lists.Map(f.Args, s.expr)...)
	}
	places := make([]string, len(f.Args))
	for axis, index := range f.Args {
		if index.Leaf != nil {
			places[axis] = place(f.Array, axis, index.Leaf.Value)
		} else {
			places[axis] = axisName(f.Array, axis) + fmt.Sprintf(pick(index.Binder != nil, " %s", " (%s)"), s.value(s.expr(index)))
		}
	}
	return &model.Expr{Op: model.OpSlot, Name: cell(s.Problem, f.Array, places)}
}
