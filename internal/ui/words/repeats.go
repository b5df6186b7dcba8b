package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"elicit/internal/ui/lists"
	"elicit/model"
)

// A repeat is one constraint, and its copies at other places in its arrays.
type repeat struct {
	model.Constraint
	sources []model.Constraint
	// starts gives, for each axis, where the copies' first cell is. There is a copy for each combination.
	starts [][]int
	// form is the same for constraints that are shifted copies of each other.
	form string
	// room is how many places each axis has for a copy.
	room []int
}

// expressionRules words any constraints, with those that repeat along an array as one rule.
func expressionRules(p *model.Problem, constraints []model.Constraint) (rules []Rule) {
	groups, rest := differences(p, constraints)
	var repeats []repeat
	for _, g := range groups {
		whole := g.sources[0]
		if len(g.vars) > len(whole.Scope) {
			whole = p.MustConstrain(model.Apply(model.OpAllDifferent, model.Cells(g.vars)...))
		}
		repeats = append(repeats, once(p, whole, g.sources))
	}
	for _, c := range rest {
		repeats = append(repeats, once(p, c, []model.Constraint{c}))
	}
	for _, alike := range lists.Group(repeats, func(r repeat) string { return r.form }) {
		for axis := len(alike[0].starts) - 1; axis >= 0; axis-- {
			alike = along(axis, alike)
		}
		for _, r := range alike {
			rules = append(rules, Rule{speaker{p}.sentence(r.Constraint) + r.likewise(p), r.sources})
		}
	}
	return rules
}

// once is a constraint with no copies yet. Its variables that lie outside arrays of its first cell's shape stay put.
func once(p *model.Problem, c model.Constraint, sources []model.Constraint) repeat {
	r, first := repeat{Constraint: c, sources: sources}, anchor(p, c)
	form := fmt.Appendf(nil, "%p", c.Relation)
	if first != nil {
		low, high := slices.Clone(first.Index), slices.Clone(first.Index)
		for _, v := range c.Scope {
			cell := &p.Variables[v]
			if cell.Array == nil || !slices.Equal(cell.Array.Shape, first.Array.Shape) {
				form = fmt.Append(form, ";", v)
				continue
			}
			form = fmt.Append(form, ";", cell.Array.First, ":")
			for axis, i := range cell.Index {
				form, low[axis], high[axis] = fmt.Append(form, i-first.Index[axis], ","), min(low[axis], i), max(high[axis], i)
			}
		}
		for axis, size := range first.Array.Shape {
			r.starts, r.room = append(r.starts, []int{low[axis]}), append(r.room, size-high[axis]+low[axis])
		}
	}
	r.form = string(form)
	return r
}

// anchor returns a constraint's first cell, or nil.
func anchor(p *model.Problem, c model.Constraint) *model.Variable {
	if i := slices.IndexFunc(c.Scope, func(v model.Var) bool { return p.Variables[v].Array != nil }); i >= 0 {
		return &p.Variables[c.Scope[i]]
	}
	return nil
}

// along joins the repeats that differ only on one axis. Copies that reach along it must be evenly spaced, or they are alike only by chance.
func along(axis int, repeats []repeat) (joined []repeat) {
	start := func(r repeat) int { return r.starts[axis][0] }
	for _, same := range lists.Group(repeats, func(r repeat) string { return fmt.Sprint(r.starts[:axis], r.starts[axis+1:]) }) {
		all := slices.MinFunc(same, func(a, b repeat) int { return cmp.Compare(start(a), start(b)) })
		starts := lists.Keys(same, start)
		steps := lists.Keys(lists.Span(1, len(starts)-1), func(i int) int { return starts[i] - starts[i-1] })
		if len(all.starts) == 1 && len(all.Scope) > 1 && (len(steps) > 1 || len(starts) < min(3, all.room[axis])) {
			joined = append(joined, same...)
			continue
		}
		all.starts, all.sources = slices.Clone(all.starts), slices.Concat(lists.Map(same, func(r repeat) []model.Constraint { return r.sources })...)
		all.starts[axis] = starts
		joined = append(joined, all)
	}
	return joined
}

// likewise says where the copies are, as in ", and likewise for each class and day".
func (r repeat) likewise(p *model.Problem) string {
	var whole, parts []string
	for axis, starts := range r.starts {
		d, all := axisOf(anchor(p, r.Constraint).Array, axis), lists.Span(0, r.room[axis]-1)
		switch others := without(all, starts); {
		case len(starts) == 1:
		case len(others) == 0 && len(all) < len(d.labels):
			parts = append(parts, "all along the "+plural(d.noun))
		case len(others) == 0:
			whole = append(whole, d.noun)
		case len(all) < len(d.labels):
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
	if parts == nil {
		return ""
	}
	return ", and likewise " + strings.Join(parts, ", ")
}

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
