package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"elicit/internal/constraint/lift"
	"elicit/internal/lists"
	"elicit/model"
)

// expressionRules words any constraints, with those that make a rule over axes as one sentence.
func expressionRules(p *model.Problem, constraints []model.Constraint) (rules []Rule) {
	s, said := speaker{p}, map[string]bool{}
	if len(constraints) > 1 && p.Arrays != nil {
		for _, line := range lift.Network(p, constraints) {
			if text := s.repeated(line); text != "" {
				rules = append(rules, Rule{text, lists.Map(line.Stated, func(i int) model.Constraint { return constraints[i] })})
				for _, i := range line.Stated {
					said[p.Format(constraints[i])] = true
				}
			}
		}
	}
	once := func(c model.Constraint, sources ...model.Constraint) {
		if !lists.All(sources, func(source model.Constraint) bool { return said[p.Format(source)] }) {
			rules = append(rules, Rule{s.sentence(c), sources})
		}
	}
	groups, rest := differences(p, constraints)
	for _, g := range groups {
		whole := g.sources[0]
		if len(g.vars) > len(whole.Scope) {
			whole = p.MustConstrain(model.Apply(model.OpAllDifferent, model.Cells(g.vars)...))
		}
		once(whole, g.sources...)
	}
	for _, c := range rest {
		once(c, c)
	}
	return rules
}

// repeated words a rule by its first copy if the others are that one shifted, and else with letters.
// It is empty where the copies read better one by one.
func (s speaker) repeated(line lift.Line) string {
	const fewestLettered = 3
	if line.Rule == nil || len(line.Constraints) < 2 {
		return ""
	}
	binders, body := line.Rule.Loop.Binders, line.Rule.Body
	switch {
	case lists.All(binders, func(b *model.Binder) bool { return shifts(b, body) }):
		return s.likewise(binders, line.Constraints)
	case len(line.Constraints) < fewestLettered || contains(body, func(f *model.Formula) bool { return f.Over != nil || f.Weight != nil }):
		return ""
	}
	return s.loop(line.Rule)
}

func contains(f *model.Formula, test func(*model.Formula) bool) bool {
	return test(f) || slices.ContainsFunc(f.Args, func(arg *model.Formula) bool { return contains(arg, test) })
}

// axisFor returns the axis of an array that a binder runs along, or -1. Axes with no name match by their order and size.
func axisFor(b *model.Binder, array *model.Array) int {
	key := func(a *model.Array, axis int) string {
		return cmp.Or(a.Axes[axis].Name, fmt.Sprint(axis, a.Shape[axis]))
	}
	if array == nil {
		return -1
	}
	return slices.IndexFunc(lists.Span(0, len(array.Axes)-1), func(axis int) bool { return key(array, axis) == key(b.Array, b.Dimension) })
}

// shifts reports whether a binder moves all the cells that lie along its axis.
func shifts(b *model.Binder, body *model.Formula) bool {
	return b.Array != nil && !contains(body, func(cell *model.Formula) bool {
		axis := axisFor(b, cell.Array)
		return axis >= 0 && !contains(cell.Args[axis], func(f *model.Formula) bool { return f.Binder == b })
	})
}

// likewise says where the copies are, as in ", and likewise for each class and day". Those that reach along an axis
// must be evenly spaced or nearly everywhere, or they are alike only by chance.
func (s speaker) likewise(binders []*model.Binder, copies []model.Constraint) string {
	var whole, parts []string
	for _, b := range binders {
		indices := func(c model.Constraint) []int {
			cells := lists.Filter(c.Scope, func(v model.Var) bool { return axisFor(b, s.Variables[v].Array) >= 0 })
			return lists.Keys(cells, func(v model.Var) int { return s.Variables[v].Index[axisFor(b, s.Variables[v].Array)] })
		}
		d, first := axisOf(b.Array, b.Dimension), indices(copies[0])
		all, starts := lists.Span(0, len(d.labels)-1-slices.Max(first)+first[0]), lists.Keys(copies, func(c model.Constraint) int { return indices(c)[0] })
		steps := lists.Keys(lists.Span(1, len(starts)-1), func(i int) int { return starts[i] - starts[i-1] })
		switch others := without(all, starts); {
		case len(others) == 0 && len(first) > 1:
			parts = append(parts, "all along the "+plural(d.noun))
		case len(others) == 0:
			whole = append(whole, d.noun)
		case len(first) > 1 && !nearlyAll(starts, others) && (len(steps) > 1 || len(copies) == 2):
			return ""
		case len(first) > 1:
			parts = append(parts, "starting at "+d.list(starts, all))
		case len(others) < len(starts):
			parts = append(parts, "for each "+d.noun+" but "+d.list(others, all))
		default:
			parts = append(parts, "for "+d.list(starts, all))
		}
	}
	if whole != nil {
		parts = slices.Insert(parts, 0, "for each "+List(whole))
	}
	return s.sentence(copies[0]) + ", and likewise " + strings.Join(parts, ", ")
}

func nearlyAll(chosen, others []int) bool { return len(chosen) >= 3*len(others) }

// A difference is variables that must all differ.
type difference struct {
	vars    []model.Var
	sources []model.Constraint
}

// differences gathers the constraints that only make variables differ into groups, and returns the others.
func differences(p *model.Problem, constraints []model.Constraint) (groups []difference, rest []model.Constraint) {
	cliques, others := p.Cliques(constraints)
	for n, sources := range model.Sources(cliques, constraints) {
		groups = append(groups, difference{cliques[n], lists.Map(sources, func(i int) model.Constraint { return constraints[i] })})
	}
	pairs, rest := lists.Split(others, model.Constraint.AllDiffer)
	for _, c := range pairs {
		groups = append(groups, difference{slices.Sorted(slices.Values(c.Scope)), []model.Constraint{c}})
	}
	return groups, rest
}
