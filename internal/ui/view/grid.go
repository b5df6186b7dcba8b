package view

import (
	"slices"
	"strconv"

	"elicit/internal/lists"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A Grid lays an array of any shape flat: its first axis runs down, and the others across. A lone axis runs across.
type Grid struct {
	Array         *model.Array
	Height, Width int
	// Rows and Columns are those on show, ascending.
	Rows, Columns []int

	across int // The first axis that runs across.
	*painter
}

// Flat returns the whole of an array, with no values.
func Flat(array *model.Array) Grid {
	g := Grid{Array: array, Height: 1, Width: 1}
	if len(array.Shape) > 1 {
		g.across, g.Height = 1, array.Shape[0]
	}
	for _, size := range array.Shape[g.across:] {
		g.Width *= size
	}
	g.Rows, g.Columns = lists.Span(0, g.Height-1), lists.Span(0, g.Width-1)
	return g
}

// Var is the variable in a cell.
func (g Grid) Var(row, column int) model.Var { return g.Array.First + model.Var(row*g.Width+column) }

// trim leaves out the rows and columns of a large array that have none of these values, and the empty rows of any roster.
// Days between two that have are kept, since the gap may matter.
func (g *Grid) trim(values model.Assignment) {
	const mostCells, longestGap = 100, 62
	small := g.Height*g.Width <= mostCells
	if !small || g.Daily() {
		g.Rows = lists.Keys(values, func(b model.Binding) int { return int(b.Var-g.Array.First) / g.Width })
	}
	if small {
		return
	}
	g.Columns = lists.Keys(values, func(b model.Binding) int { return int(b.Var-g.Array.First) % g.Width })
	if first, last := g.Columns[0], g.Columns[len(g.Columns)-1]; g.Daily() && last-first < longestGap {
		g.Columns = lists.Span(first, last)
	}
}

// Daily reports whether the columns are days.
func (g Grid) Daily() bool { return g.Array.Axes[len(g.Array.Axes)-1].Weekdays() != nil }

// Parts cuts the grid into pieces that each fit a phone, so that no value is out of sight.
func (g Grid) Parts() (parts []Grid) {
	width := 9
	if g.Daily() {
		width = 7
	}
	for g.Columns = range slices.Chunk(g.Columns, width) {
		parts = append(parts, g)
	}
	return parts
}

// Week reports whether the columns are most of one, for which a phone needs its whole width.
func (g Grid) Week() bool { return g.Daily() && len(g.Array.Axes) <= 2 && len(g.Columns) > 4 }

// Long reports whether it is one row of so many values that a list reads better.
func (g Grid) Long() bool { return g.Height == 1 && len(g.Columns) > 9 && !g.Daily() }

// Name is empty for a problem's only array.
func (g Grid) Name() string {
	if len(g.problem.Arrays) == 1 {
		return ""
	}
	return g.Array.Name
}

// Label names a row. The only row of a one-axis array has no name.
func (g Grid) Label(row int) string {
	if g.across == 0 {
		return ""
	}
	return g.label(0, row)
}

// label marks a bare index with #, so that it is not taken for a value.
func (g Grid) label(axis, index int) string {
	if len(g.Array.Axes[axis].Labels) == 0 {
		return "#" + strconv.Itoa(index)
	}
	return words.Label(g.Array, axis, index)
}

// A Heading stands over Span neighbouring columns.
type Heading struct {
	Label string
	Span  int
}

// Headings names the columns, with one line for each axis that runs across, and two for dates.
func (g Grid) Headings() (lines [][]Heading) {
	span := g.Width
	for axis := g.across; axis < len(g.Array.Shape); axis++ {
		span /= g.Array.Shape[axis]
		dates := g.Array.Axes[axis].Dates()
		for _, format := range []string{"Mon", "2 Jan"}[:1+min(len(dates), 1)] {
			var line []Heading
			for i, column := range g.Columns {
				if index := column / span % g.Array.Shape[axis]; i > 0 && column/span == g.Columns[i-1]/span {
					line[len(line)-1].Span++
				} else if dates != nil {
					line = append(line, Heading{dates[index].Format(format), 1})
				} else {
					line = append(line, Heading{g.label(axis, index), 1})
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Cells returns a row's values in the columns on show.
func (g Grid) Cells(row int) []Value {
	return lists.Map(g.Columns, func(column int) Value { return g.value(g.Var(row, column)) })
}

// Totals returns a row's weights, if all its cells have values and the last is on show.
func (g Grid) Totals(row int) []Value {
	if g.Columns[len(g.Columns)-1] < g.Width-1 {
		return nil
	}
	return g.totals(lists.Span(g.Var(row, 0), g.Var(row, g.Width-1)))
}
