package words

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"elicit/internal/lists"
	"elicit/model"
)

// Count words a number of things, as in "1 day" and "2 days".
func Count[N int | int64 | uint64](n N, noun string) string {
	if n != 1 {
		noun = plural(noun)
	}
	return fmt.Sprint(n, " ", noun)
}

func plural(noun string) string {
	switch {
	case noun == "person":
		return "people"
	case noun == "staff" || isPlural(noun):
		return noun
	case endsWith(noun, "s", "x", "ch", "sh"):
		return noun + "es"
	case endsWith(noun, "y") && !endsWith(noun, "ay", "ey", "oy"):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}

// singular is for an axis that is named for all its places, such as "nurses".
func singular(noun string) string {
	switch {
	case noun == "people":
		return "person"
	case !isPlural(noun):
		return noun
	case endsWith(noun, "ies"):
		return strings.TrimSuffix(noun, "ies") + "y"
	case endsWith(noun, "sses", "xes", "ches", "shes"):
		return strings.TrimSuffix(noun, "es")
	}
	return strings.TrimSuffix(noun, "s")
}

func isPlural(noun string) bool {
	return len(noun) > 3 && endsWith(noun, "s") && !endsWith(noun, "ss", "us", "is")
}

func endsWith(s string, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(s, end) })
}

// List joins items, as in "a, b and c".
func List(items []string) string { return join(items, "and") }

// Either joins choices, as in "a, b or c".
func Either(items []string) string { return join(items, "or") }

func join(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

func pick(condition bool, ifSo, ifNot string) string {
	if condition {
		return ifSo
	}
	return ifNot
}

// Capital starts a text with a capital letter. It is not for one that may start with a user's label.
func Capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return strings.Replace(s, s[:size], string(unicode.ToUpper(first)), min(size, 1))
}

// Label names a place on an axis, as in "K", "Mon 1 Feb" or "row 2".
func Label(array *model.Array, axis, index int) string {
	x := array.Axes[axis]
	if x.Labels == nil {
		return axisName(array, axis) + " " + strconv.Itoa(index)
	}
	label := x.Label(index)
	if day := Day(label); day != label && len(x.Labels) > 365 {
		return day + " " + label[:len("2006")]
	}
	return Day(label)
}

// Day words a label that is a date, as in "Mon 1 Feb". Any other stays as it is.
func Day(label string) string {
	if date, err := time.Parse(time.DateOnly, label); err == nil {
		return date.Format("Mon 2 Jan")
	}
	return label
}

func axisName(array *model.Array, axis int) string {
	switch {
	case array.Axes[axis].Name != "":
		return singular(array.Axes[axis].Name)
	case len(array.Shape) == 1:
		return array.Name
	}
	return [...]string{"row", "column", "place", "part"}[min(axis, 3)]
}

// place is Label for use on its own, where a letter or two would not be recognised.
func place(array *model.Array, axis, index int) string {
	label := Label(array, axis, index)
	if x := array.Axes[axis]; x.Name != "" && utf8.RuneCountInString(label) <= 2 {
		return singular(x.Name) + " " + label
	}
	return label
}

// Variable names a variable, as in "beds", "queen 3" or "Mon early". A lone array's name goes without saying.
func Variable(p *model.Problem, v model.Var) string {
	variable := &p.Variables[v]
	if variable.Array == nil {
		return variable.Name
	}
	return cell(p, variable.Array, placesOf(variable))
}

func placesOf(v *model.Variable) []string {
	return lists.Map(lists.Span(0, len(v.Index)-1), func(axis int) string { return place(v.Array, axis, v.Index[axis]) })
}

func cell(p *model.Problem, array *model.Array, places []string) string {
	where := strings.Join(places, " ")
	if len(p.Arrays) == 1 || len(places) == 1 && strings.Contains(where, array.Name) {
		return where
	}
	return array.Name + " of " + where
}

// variables names some variables: by their rows and columns if they fill a block of an array, and else one by one.
func variables(p *model.Problem, vars []model.Var) string {
	oneByOne := func() string { return List(lists.Map(vars, func(v model.Var) string { return Variable(p, v) })) }
	array := p.Variables[vars[0]].Array
	if array == nil || len(vars) < 3 || !lists.All(vars, func(v model.Var) bool { return p.Variables[v].Array == array }) {
		return oneByOne()
	}
	var parts []string
	cells := 1
	for axis, size := range array.Shape {
		indices := lists.Keys(vars, func(v model.Var) int { return p.Variables[v].Index[axis] })
		if cells *= len(indices); len(indices) == 1 && size > 1 {
			parts = append(parts, place(array, axis, indices[0]))
		} else if len(indices) < size {
			parts = append(parts, axisOf(array, axis).list(indices, lists.Span(0, size-1)))
		}
	}
	if cells != len(vars) || cells != len(slices.Compact(slices.Sorted(slices.Values(vars)))) || len(array.Shape) == 1 && parts != nil && cells <= 5 {
		return oneByOne()
	}
	if len(p.Arrays) > 1 || parts == nil {
		parts = slices.Insert(parts, 0, array.Name)
	}
	return "the values in " + strings.Join(parts, ", ")
}

// Values is an assignment on one line. Cells that are all in one row name it once.
func Values(p *model.Problem, a model.Assignment) string {
	row, name := "", func(v model.Var) string { return Variable(p, v) }
	if len(a) > 2 {
		first, last := &p.Variables[a[0].Var], &p.Variables[a[len(a)-1].Var]
		if len(first.Index) > 1 && first.Array == last.Array && first.Index[0] == last.Index[0] {
			row = cell(p, first.Array, placesOf(first)[:1]) + ": "
			name = func(v model.Var) string { return strings.Join(placesOf(&p.Variables[v])[1:], " ") }
		}
	}
	return row + strings.Join(lists.Map(a, func(b model.Binding) string { return name(b.Var) + " = " + p.Literal(b.Var, b.Value).String() }), ", ")
}

// A dimension is what a rule may hold for each of: the people, or the days.
type dimension struct {
	noun     string // Empty for people of whom nothing more is known.
	labels   []string
	weekdays []time.Weekday
	// ordered says that a reader knows what lies between two labels.
	ordered bool
}

func axisOf(array *model.Array, axis int) dimension {
	return dimension{
		noun: axisName(array, axis), weekdays: array.Axes[axis].Weekdays(),
		ordered: array.Axes[axis].Labels == nil || array.Axes[axis].Weekdays() != nil,
		labels:  lists.Map(lists.Span(0, array.Shape[axis]-1), func(i int) string { return Label(array, axis, i) }),
	}
}

// list names some ascending places, by their weekdays if they are just those among the candidates.
func (d dimension) list(places, among []int) string {
	const shortestRange = 3
	if d.weekdays != nil {
		days := lists.Group(places, func(i int) time.Weekday { return d.weekdays[i] })
		matching := slices.DeleteFunc(slices.Clone(among), func(i int) bool {
			return !slices.ContainsFunc(days, func(same []int) bool { return d.weekdays[same[0]] == d.weekdays[i] })
		})
		if len(days) < len(places) && slices.Equal(matching, places) {
			return List(lists.Map(days, func(same []int) string { return d.weekdays[same[0]].String() + "s" }))
		}
	}
	var names []string
	for len(places) > 0 {
		n := 1
		for n < len(places) && places[n] == places[0]+n {
			n++
		}
		if n < shortestRange || !d.ordered {
			n, names = 1, append(names, d.labels[places[0]])
		} else {
			names = append(names, d.labels[places[0]]+" to "+d.labels[places[n-1]])
		}
		places = places[n:]
	}
	return List(names)
}

// without returns the places that are not among the ascending others.
func without(places, others []int) []int {
	return slices.DeleteFunc(slices.Clone(places), func(i int) bool {
		_, found := slices.BinarySearch(others, i)
		return found
	})
}
