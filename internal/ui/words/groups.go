package words

import (
	"slices"

	"elicit/internal/ui/lists"
	"elicit/model"
)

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
	for _, c := range others {
		if c.AllDiffer() {
			groups = append(groups, difference{slices.Sorted(slices.Values(c.Scope)), []model.Constraint{c}})
		} else {
			rest = append(rest, c)
		}
	}
	return groups, rest
}

// variables names some variables: by their rows and columns if they fill a block of an array, and else one by one.
func variables(p *model.Problem, vars []model.Var) string {
	if text, ok := block(p, vars); ok {
		return text
	}
	return List(lists.Map(vars, func(v model.Var) string { return Variable(p, v) }))
}

func block(p *model.Problem, vars []model.Var) (string, bool) {
	array := p.Variables[vars[0]].Array
	if array == nil || len(vars) < 3 || slices.ContainsFunc(vars, func(v model.Var) bool { return p.Variables[v].Array != array }) {
		return "", false
	}
	var parts []string
	cells := 1
	for axis, size := range array.Shape {
		indices := slices.Compact(slices.Sorted(slices.Values(lists.Map(vars, func(v model.Var) int { return p.Variables[v].Index[axis] }))))
		if cells *= len(indices); len(indices) < size {
			part := axisOf(array, axis).list(indices, lists.Span(0, size-1))
			if len(indices) == 1 {
				part = place(array, axis, indices[0])
			}
			parts = append(parts, part)
		}
	}
	return valuesIn(p, array, parts), cells == len(vars) && cells == len(slices.Compact(slices.Sorted(slices.Values(vars))))
}

func axisOf(array *model.Array, axis int) dimension {
	return dimension{
		noun: axisName(array, axis), weekdays: array.Axes[axis].Weekdays(),
		ordered: array.Axes[axis].Labels == nil || array.Axes[axis].Weekdays() != nil,
		labels:  lists.Map(lists.Span(0, array.Shape[axis]-1), func(i int) string { return Label(array, axis, i) }),
	}
}
