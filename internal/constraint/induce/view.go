package induce

import (
	"fmt"
	"slices"
	"strings"

	"elicit/internal/axes"
	"elicit/model"
)

const (
	maxDimensions = 3 // The sites of an array are exponential in its dimensions.
	maxScalars    = 8 // Beside more, an array is one option among many, and is not compared with them.
	smallDomain   = 6 // A domain of which each value is looked at by itself.
)

// A view is a value for each combination of some indices: a variable, an array, or something that is
// worked out from an array, such as the sums of its rows. Loops call the indices i, j and k.
type view struct {
	text   string // With $0, $1 and $2 for the indices.
	axes   []axis
	array  *model.Array  // Nil for a variable.
	shape  []axis        // The array's.
	domain *model.Domain // Nil where the value is worked out.
	along  []axis        // What it is worked out along.
	depth  int
}

// An axis is a dimension, with its size in each sample.
type axis struct {
	name   string
	sizes  []int
	people bool // Their order in the list means nothing.
}

func (x axis) size() string { return "size(" + x.name + ")" }

func (x axis) matches(y axis) bool { return slices.Equal(x.sizes, y.sizes) }

// viewsOf lists the views of the variables that every sample has.
func viewsOf(samples []*sample) (views []view) {
	p := samples[0].problem
	for _, a := range p.Arrays {
		v := view{text: model.Spell(a.Name), array: a, domain: p.Variables[a.First].Domain}
		if len(a.Shape) > maxDimensions || slices.ContainsFunc(samples, func(s *sample) bool { return !v.suits(s.problem) }) {
			continue
		}
		for d := range a.Shape {
			x := axis{name: p.AxisName(a, d), people: a.Axes[d].Labels != nil && axes.OfPeople(a.Axes[d].Name)}
			for _, s := range samples {
				x.sizes = append(x.sizes, s.problem.Array(a.Name).Shape[d])
			}
			v.text, v.axes = fmt.Sprintf("%s[$%d]", v.text, d), append(v.axes, x)
		}
		v.shape = v.axes
		// The largest domain has the most values to look at.
		for _, s := range samples {
			if d := s.problem.Variables[s.problem.Array(a.Name).First].Domain; d.Len() > v.domain.Len() {
				v.domain = d
			}
		}
		views = append(append(views, v), v.derived()...)
	}
	scalars := slices.DeleteFunc(slices.Clone(p.Variables), func(v model.Variable) bool { return v.Array != nil })
	for i := 0; i < len(scalars) && len(scalars) <= maxScalars; i++ {
		views = append(views, view{text: model.Spell(scalars[i].Name), domain: scalars[i].Domain})
	}
	return views
}

// suits reports whether a problem has the view's array, with the same dimensions and kind of value.
func (v view) suits(p *model.Problem) bool {
	a := p.Array(v.array.Name)
	return a != nil && len(a.Shape) == len(v.array.Shape) && p.Variables[a.First].Domain.Named() == v.named()
}

// like reports whether both are arrays of numbers, of one shape.
func (v view) like(other view) bool {
	return v.domain != nil && other.domain != nil && !v.named() && !other.named() && slices.EqualFunc(v.axes, other.axes, axis.matches)
}

func (v view) named() bool { return v.domain != nil && v.domain.Named() }

// derived lists the totals and extremes of an array's lines, of parts of them, of its diagonals and of the whole.
func (v view) derived() (views []view) {
	add := func(axes, along []axis, cell, loop string, functions ...string) {
		for _, function := range functions {
			text := strings.ReplaceAll(function, "$a", cell) + " for " + loop + ")"
			views = append(views, view{text: text, axes: axes, array: v.array, shape: v.shape, along: along, depth: 1})
		}
	}
	var totals, extremes []string
	if v.named() {
		for _, value := range v.fewValues() {
			totals = append(totals, "count($a == "+value)
		}
	} else if totals = []string{"sum($a"}; v.domain.Len() > 2 {
		extremes = []string{"max($a", "min($a"}
	}
	places := []string{"$0", "$1", "$2"}[:len(v.axes)]
	for d, x := range v.axes {
		rest, line := slices.Delete(slices.Clone(v.axes), d, d+1), "p in "+x.name
		cell := v.at(slices.Insert(slices.Clone(places[:len(rest)]), d, "p")...)
		add(rest, []axis{x}, cell, line, slices.Concat(totals, extremes)...)
		if v.named() || x.people {
			continue
		}
		for _, part := range []string{"p % 2 == 0", "p % 2 == 1", "2 * p < " + x.size(), "2 * p >= " + x.size()} {
			add(rest, []axis{x}, cell, line+" where "+part, totals...)
			views[len(views)-1].depth++
		}
		cell = v.at(replaced(places, d, "p")...)
		add(v.axes, nil, cell, "p in 0.."+places[d], append([]string{"sum($a", "2 * sum($a"}, extremes...)...)
		add(v.axes, nil, cell, line, "count($a == "+model.Shifted(places[d], v.domain.Min()))
	}
	if len(v.axes) == 2 {
		rows := "p in " + v.axes[0].name
		add(nil, v.axes, v.at("p", "q"), rows+", q in "+v.axes[1].name, slices.Concat(totals, extremes)...)
		if v.square() {
			add(nil, v.axes, v.at("p", "p"), rows, totals...)
			add(nil, v.axes, v.at("p", v.axes[1].size()+" - 1 - p"), rows, totals...)
		}
	}
	return views
}

// fewValues spells the values of a small domain, the last first, since the first so often means none.
func (v view) fewValues() (values []string) {
	if v.domain != nil && v.domain.Len() <= smallDomain {
		for _, value := range slices.Backward(v.domain.Values()) {
			values = append(values, v.domain.Literal(value).Quoted())
		}
	}
	return values
}

func (v view) square() bool { return len(v.axes) == 2 && v.axes[0].matches(v.axes[1]) }

func (v view) index() []string { return []string{"i", "j", "k"}[:len(v.axes)] }

// at is the value at some indices.
func (v view) at(index ...string) string {
	var pairs []string
	for d, i := range index {
		pairs = append(pairs, fmt.Sprint("$", d), i)
	}
	return strings.NewReplacer(pairs...).Replace(v.text)
}

// with is the value at the usual indices, but for another on one dimension.
func (v view) with(d int, index string) string { return v.at(replaced(v.index(), d, index)...) }

// over loops along the dimensions whose bits are set.
func (v view) over(dimensions int) (loop string, axes []axis) {
	for d, x := range v.axes {
		if dimensions>>d&1 == 1 {
			loop, axes = join(loop, v.index()[d]+" in "+x.name), append(axes, x)
		}
	}
	return loop, axes
}

// all loops along every dimension.
func (v view) all() string {
	loop, _ := v.over(-1)
	return loop
}

// across loops along every dimension but d.
func (v view) across(d int) string {
	loop, _ := v.over(^(1 << d))
	return loop
}

// alignments lists the ways to give each of some axes the index of another of v's that matches it.
func (v view) alignments(axes []axis) (ways [][]string) {
	if len(axes) == 0 {
		return [][]string{nil}
	}
	for _, way := range v.alignments(axes[1:]) {
		for d, i := range v.index() {
			if v.axes[d].matches(axes[0]) && !slices.Contains(way, i) {
				ways = append(ways, append([]string{i}, way...))
			}
		}
	}
	return ways
}

func replaced(list []string, at int, item string) []string {
	return slices.Replace(slices.Clone(list), at, at+1, item)
}

func join(loops ...string) string {
	return strings.Join(slices.DeleteFunc(loops, func(loop string) bool { return loop == "" }), ", ")
}
