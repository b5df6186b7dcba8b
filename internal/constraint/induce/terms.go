package induce

import (
	"fmt"
	"slices"
	"strings"

	"elicit/model"
)

// aggregate adds what can be said of a group of cells: that they differ, how often each value is among them, and their sum.
func (g *grammar) aggregate(set group) {
	of := func(call, test string) string { return call + "(" + set.cell + test + " for " + set.inner + ")" }
	g.add(distinctCells, set.outer, of("alldifferent", ""), set.fixed...)
	along := slices.Concat(set.along, set.fixed)
	if g.domain.Len() <= largeDomain {
		g.add(tally, join("v in values("+model.Spell(g.array.Name)+")", set.outer), of("count", " == v"), along...)
	}
	for _, value := range g.fewValues() {
		g.add(tally, set.outer, of("count", " == "+value), along...)
	}
	g.add(total, set.outer, of("sum", ""), along...)
}

// fewValues spells the values of a small domain, the last first, since the first so often means none.
func (g *grammar) fewValues() (values []string) {
	for i := g.domain.Len() - 1; i >= 0 && g.domain.Len() <= smallDomain; i-- {
		values = append(values, g.domain.Literal(g.domain.At(i)).Quoted())
	}
	return values
}

// corners lists the cells that are first or last on each axis.
func (g *grammar) corners() (cells []string) {
	for corner := range 1 << len(g.axes) {
		index := make([]string, len(g.axes))
		for d := range index {
			index[d] = []string{"0", "last"}[corner>>(len(index)-1-d)&1]
		}
		cells = append(cells, g.cell(index...))
	}
	return cells
}

// single adds the cells at the edges, on and beside the diagonal and in the corners, and each cell against its index.
func (g *grammar) single() {
	all, here := g.across(-1), g.cell(g.index...)
	for d, i := range g.index {
		for _, edge := range []string{"0", "last"} {
			g.add(lone, g.across(d), g.with(d, edge))
		}
		g.add(lone, all, here+" - "+i)
		g.add(compound, all, "("+here+" + "+i+") % 2")
	}
	if len(g.axes) != 2 {
		return
	}
	g.add(lone, g.across(1), g.cell("i", "0")+" - i")
	g.add(lone, g.across(0), g.cell("0", "j")+" - j")
	for _, part := range []string{"i == j", "i < j", "i > j"} {
		g.add(lone, all+" where "+part, here)
	}
	g.add(lone, all+" where i == j", here+" - i")
	for _, cell := range g.corners() {
		g.add(lone, "", cell)
	}
}

// compare adds what can be said of two cells.
func (g *grammar) compare(difference kind, loop, a, b string) {
	g.add(unequalCells, loop, a+" != "+b)
	g.add(equalCells, loop, a+" == "+b)
	g.add(local, loop, "abs("+b+" - "+a+")")
	g.add(difference, loop, b+" - "+a)
	g.add(local, loop, a+" + "+b)
	g.add(compound, loop, "("+a+" + "+b+") % 2")
}

// pairs compares each cell with those near it, with its mirror images, and the end of a line with the start of the next.
func (g *grammar) pairs() {
	all, here := g.across(-1), g.cell(g.index...)
	for d, i := range g.index {
		g.compare(local, all, here, g.with(d, "("+i+" + 1) % "+g.size(d)))
		g.compare(step, all, here, g.with(d, i+" + 1"))
		for _, first := range g.fewValues() {
			for _, second := range g.fewValues() {
				g.add(unequalCells, all, here+" != "+first+" || "+g.with(d, i+" + 1")+" != "+second)
			}
		}
		for _, parity := range []string{"0", "1"} {
			g.add(local, all+" where "+i+" % 2 == "+parity, g.with(d, i+" + 1")+" - "+here)
		}
		for lag := 2; lag <= longestLag; lag++ {
			g.compare(local, all, here, g.with(d, model.Shifted(i, lag)))
		}
		g.compare(local, all+" where 2 * "+i+" + 1 < "+g.size(d), here, g.with(d, g.size(d)+" - 1 - "+i))
	}
	switch corners := g.corners(); len(g.axes) {
	case 1:
		g.compare(local, "", corners[0], corners[1])
	case 2:
		for _, move := range [][2]int{{1, 1}, {1, -1}, {1, 2}, {1, -2}, {2, 1}, {2, -1}} {
			g.compare(local, all, here, g.cell(model.Shifted("i", move[0]), model.Shifted("j", move[1])))
		}
		g.add(local, all, g.cell("i", "j + 1")+" - "+here+" - i")
		g.add(local, all, g.cell("i + 1", "j")+" - "+here+" - j")
		g.compare(local, g.across(1), g.cell("i", "last"), g.cell("i + 1", "0"))
		g.compare(local, all, here, g.cell(g.size(0)+" - 1 - i", g.size(1)+" - 1 - j"))
		if g.square() {
			g.compare(local, all+" where i < j", here, g.cell("j", "i"))
		}
		for n, a := range corners {
			for _, b := range corners[n+1:] {
				g.add(local, "", b+" - "+a)
			}
		}
	case 3:
		g.compare(local, join(g.across(1), "l in "+g.axes[2]), g.cell("i", "last", "k"), g.cell("i + 1", "0", "l"))
	}
}

// alongLine adds the terms that need an order: a value with its index, two cells of a line, three at even steps, running totals, and two lines.
func (g *grammar) alongLine(d int) {
	outer, axis, i, here := g.across(d), g.axes[d], g.index[d], g.cell(g.index...)
	inner, lags := i+" in "+axis, "t in 1.."+g.size(d)+" - 1"
	distinct := func(outer, term, inner string) { g.add(distinctTerms, outer, "alldifferent("+term+" for "+inner+")") }
	for _, term := range []string{here + " + " + i, here + " - " + i + " + " + g.size(d)} {
		distinct(outer, "("+term+") % "+g.size(d), inner)
	}
	for _, term := range []string{here + " + " + i, here + " - " + i, "abs(" + here + " - " + i + ")"} {
		distinct(outer, term, inner)
	}
	later, next := g.with(d, i+" + t"), g.with(d, i+" + 1")
	for _, form := range []string{"%s - %s", "abs(%s - %s)", "%s + %s"} {
		distinct(outer, fmt.Sprintf(form, later, here), join(inner, lags))
		distinct(join(outer, lags), fmt.Sprintf(form, later, here), inner)
		distinct(outer, fmt.Sprintf(form, g.with(d, "("+i+" + 1) % "+g.size(d)), here), inner)
		distinct(outer, fmt.Sprintf(form, next, here), inner)
	}
	g.add(local, join(outer, inner, lags), "abs("+later+" - "+here+")")
	for _, third := range []string{i + " + 2 * t", "t - 1"} {
		g.add(unequalCells, join(outer, inner, lags), here+" != "+later+" || "+here+" != "+g.with(d, third))
	}
	g.add(compound, g.across(-1), here+" - 2 * "+next+" + "+g.with(d, i+" + 2"))
	if first := g.domain.Min(); !g.domain.Named() { // The values point at indices, which point back.
		g.add(unequalCells, join(outer, inner, "t in "+axis), here+" != "+model.Shifted("t", first)+" || "+g.with(d, "t")+" == "+model.Shifted(i, first))
	}
	for _, factor := range []string{i, "(1 - " + i + " % 2 * 2)"} {
		g.add(compound, outer, "sum("+factor+" * "+here+" for "+inner+")", axis)
	}
	for _, factor := range []string{"", "2 * "} {
		g.add(compound, join(outer, "t in "+axis), factor+"sum("+here+" for "+i+" in 0..t) - t")
	}
	g.add(compound, join(outer, "t in "+axis), "count("+here+" == t for "+inner+") - "+g.with(d, "t"))
	if len(g.axes) == 2 {
		lines, there := outer+", t in "+g.axes[1-d]+" where "+g.index[1-d]+" < t", g.with(1-d, "t")
		g.add(compound, outer, "sum("+here+" for "+inner+") - "+g.index[1-d], axis)
		g.quantities = append(g.quantities, quantity{lines, "count(" + here + " == " + there + " for " + inner + ")", compound, g.array, []string{axis}})
		g.add(compound, lines, "sum("+here+" * "+there+" for "+inner+")", axis)
	}
}

// beside compares each cell with its like in another array.
func (g *grammar) beside(other *model.Array) {
	all, a, b := g.across(-1), cellOf(other, g.index...), g.cell(g.index...)
	g.compare(step, all, a, b)
	for d, i := range g.index {
		g.add(local, all, b+" - "+a+" - "+i)
		g.add(step, all, cellOf(other, slices.Replace(slices.Clone(g.index), d, d+1, i+" + 1")...)+" - "+b)
	}
	g.add(distinctTerms, "", "alldifferent("+a+" * size(values("+model.Spell(g.array.Name)+")) + "+b+" for "+all+")")
	g.add(distinctTerms, join(all, strings.NewReplacer("i in", "r in", "j in", "s in", "k in", "t in").Replace(all)),
		a+" != "+g.cell([]string{"r", "s", "t"}[:len(g.index)]...))
}
