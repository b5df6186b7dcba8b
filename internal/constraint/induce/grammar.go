package induce

import (
	"slices"
	"strings"

	"elicit/model"
)

const (
	longestLag    = 3 // Along one axis, between two cells that are compared.
	longestWindow = 7
	smallDomain   = 6  // A domain of which each value is counted by itself.
	largeDomain   = 40 // A domain of which no value is counted.
)

// A quantity is a term within loops, in the syntax of a model. The rules are what it always, or never, comes to.
type quantity struct {
	loop, term string
	kind       kind
	array      *model.Array
	// along names the axes that the term runs along, and with whose size its value may grow.
	along []string
}

type kind int

const (
	equalCells    kind = iota // A condition: two cells are equal.
	distinctCells             // A condition: all-different on cells.
	distinctTerms             // A condition: all-different on terms.
	unequalCells              // A condition on a few cells.
	step                      // The difference between a cell and the next.
	lone                      // One cell, perhaps against its index.
	local                     // Any other number from a few cells.
	tally                     // A count.
	total                     // A sum.
	compound                  // A parity, or a number from three cells, from two lines, or from a line and its indices.
)

func (q quantity) rule(body string) string {
	if q.loop == "" {
		return body
	}
	return "for " + q.loop + ": " + body
}

// A grammar lists the quantities of one array. Its loops call the indices i, j, k and so on, by dimension.
type grammar struct {
	samples    []*sample
	array      *model.Array
	domain     *model.Domain
	axes       []string
	index      []string
	quantities []quantity
}

// quantitiesOf lists the quantities of a problem's arrays, and of each two of one shape.
func quantitiesOf(p *model.Problem, samples []*sample) (all []quantity) {
	for n, a := range p.Arrays {
		g := grammar{samples: samples, array: a, domain: p.Variables[a.First].Domain, index: strings.Split("ijklmnop"[:len(a.Shape)], "")}
		for d := range a.Shape {
			g.axes = append(g.axes, p.AxisName(a, d))
		}
		if len(a.Shape) > maxDimensions {
			continue
		}
		g.single()
		for _, group := range g.groups() {
			g.aggregate(group)
		}
		g.pairs()
		for d := range a.Shape {
			g.alongLine(d)
		}
		for _, other := range p.Arrays[:n] {
			if slices.Equal(other.Shape, a.Shape) && p.Variables[other.First].Domain.Named() == g.domain.Named() {
				g.beside(other)
			}
		}
		all = append(all, g.quantities...)
	}
	return all
}

// add takes a quantity, unless it needs arithmetic on named values.
func (g *grammar) add(k kind, loop, term string, along ...string) {
	if !g.domain.Named() || k <= distinctCells || k == unequalCells || k == tally {
		g.quantities = append(g.quantities, quantity{loop, term, k, g.array, along})
	}
}

func cellOf(a *model.Array, index ...string) string {
	return model.Spell(a.Name) + "[" + strings.Join(index, "][") + "]"
}

func (g *grammar) cell(index ...string) string { return cellOf(g.array, index...) }

// with is the cell at the usual indices, but for another on one dimension.
func (g *grammar) with(d int, index string) string {
	return g.cell(slices.Replace(slices.Clone(g.index), d, d+1, index)...)
}

func (g *grammar) size(d int) string { return "size(" + g.axes[d] + ")" }

func (g *grammar) square() bool { return len(g.axes) == 2 && g.array.Shape[0] == g.array.Shape[1] }

// over loops along the dimensions whose bits are set.
func (g *grammar) over(dimensions int) (loop string, axes []string) {
	for d, axis := range g.axes {
		if dimensions>>d&1 == 1 {
			loop, axes = join(loop, g.index[d]+" in "+axis), append(axes, axis)
		}
	}
	return loop, axes
}

// across loops along every dimension but d, or along all for -1.
func (g *grammar) across(d int) string {
	loop, _ := g.over(^(1 << (d + 1) >> 1))
	return loop
}

func join(loops ...string) string {
	return strings.Join(slices.DeleteFunc(loops, func(loop string) bool { return loop == "" }), ", ")
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
