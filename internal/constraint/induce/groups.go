package induce

import (
	"fmt"
	"slices"
	"strconv"
)

// maxDimensions bounds the arrays that are looked at: their groups are exponential in it.
const maxDimensions = 3

// A group is a set of cells for each turn of an outer loop.
type group struct {
	outer, inner, cell string
	along              []string // The axes that the inner loop runs along.
	fixed              []string // The axes whose size decides what the groups are.
}

// groups lists an array's slices, diagonals, blocks, alternate cells and windows.
func (g *grammar) groups() (groups []group) {
	for dimensions := 1; dimensions < 1<<len(g.axes); dimensions++ {
		outer, _ := g.over(^dimensions)
		inner, along := g.over(dimensions)
		groups = append(groups, group{outer: outer, inner: inner, cell: g.cell(g.index...), along: along})
	}
	if len(g.axes) == 2 {
		groups = append(append(groups, g.diagonals()...), g.blocks()...)
	}
	for d, i := range g.index {
		groups = append(groups, group{outer: join(g.across(d), "t in 0..1"), inner: i + " in " + g.axes[d] + " where " + i + " % 2 == t",
			cell: g.cell(g.index...), along: g.axes[d : d+1]})
		for width := 3; width <= min(longestWindow, g.array.Shape[d]-1); width++ {
			groups = append(groups, group{outer: g.across(-1), inner: fmt.Sprint("t in 0..", width-1), cell: g.with(d, i+" + t")})
		}
	}
	return groups
}

func (g *grammar) diagonals() (groups []group) {
	add := func(outer, column string) {
		groups = append(groups, group{outer: outer, inner: "i in " + g.axes[0], cell: g.cell("i", column), along: g.axes})
	}
	rows, columns := g.size(0), g.size(1)
	if g.square() {
		add("t in "+g.axes[1], "(i + t) % "+columns)
		add("t in "+g.axes[1], "("+columns+" + t - i) % "+columns)
	}
	add("t in 2 - "+rows+".."+columns+" - 2", "i + t")
	add("t in 1.."+rows+" + "+columns+" - 3", "t - i")
	if g.square() {
		add("", "i")
		add("", columns+" - 1 - i")
	}
	return groups
}

// blocks lists every small square, the tilings whose side is a square root, a small number or a small part of the axis,
// the cells that have one place in their tiles, and each cell with its neighbours.
func (g *grammar) blocks() (groups []group) {
	add := func(where, height, width string, fixed ...string) {
		inner := "s in " + below(height) + ", t in " + below(width)
		groups = append(groups, group{outer: g.across(-1) + where, inner: inner, cell: g.cell("i + s", "j + t"), fixed: fixed})
	}
	tile := func(height, width string, fixed ...string) {
		add(" where i % "+height+" == 0 && j % "+width+" == 0", height, width, fixed...)
	}
	sides := func(d int) (sides []string) {
		for n := 2; n <= 4 && 2*n <= g.array.Shape[d]; n++ {
			if !slices.ContainsFunc(g.samples, func(s *sample) bool {
				return !alike(s, g.samples[0], g.array.Name) || s.problem.Array(g.array.Name).Shape[d]%n != 0
			}) {
				sides = append(sides, fmt.Sprint(n), fmt.Sprint("(", g.size(d), " / ", n, ")"))
			}
		}
		return sides
	}
	near := func(i string, d int) string {
		return fmt.Sprintf("max(0, %s - 1)..min(%s - 1, %[1]s + 1)", i, g.size(d))
	}
	add("", "3", "3")
	add("", "2", "2")
	height, width := "sqrt("+g.size(0)+")", "sqrt("+g.size(1)+")"
	tile(height, width)
	groups = append(groups,
		group{outer: "s in " + below(height) + ", t in " + below(width), inner: g.across(-1) + " where i % " + height + " == s && j % " + width + " == t", cell: g.cell("i", "j")},
		group{outer: g.across(-1), inner: "s in " + near("i", 0) + ", t in " + near("j", 1) + " where s == i || t == j", cell: g.cell("s", "t")})
	for _, height := range sides(0) {
		for _, width := range sides(1) {
			tile(height, width, g.axes...)
		}
	}
	return groups
}

// below is the range from 0 up to a number or an expression, which it leaves out.
func below(end string) string {
	if n, err := strconv.Atoi(end); err == nil {
		return fmt.Sprint("0..", n-1)
	}
	return "0.." + end + " - 1"
}
