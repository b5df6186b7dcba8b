package terminal

import (
	"strings"

	"elicit/internal/ui/layout"
	"elicit/model"
)

const (
	blank = "·"
	// A taller array is drawn without its empty rows.
	mostRows = 16
)

// Grid draws an assignment within a width: arrays as grids with labelled axes, other variables as
// a list. Where an array is partly assigned, its assigned cells are marked with brackets.
func Grid(problem *model.Problem, assignment model.Assignment, width int) string {
	arrays, scalars := layout.Split(problem, assignment)
	var parts []string
	for _, assigned := range arrays {
		parts = append(parts, grid{layout.Of(problem.Variables[assigned[0].Var].Array), problem, assigned}.draw(width))
	}
	if len(scalars) > 0 {
		var rows [][]string
		for _, v := range problem.Values(scalars) {
			rows = append(rows, []string{v.Variable, v.Value.String()})
		}
		parts = append(parts, Table(rows))
	}
	return strings.Join(parts, "\n")
}

// A grid is one array, and the values that it has.
type grid struct {
	layout.Sheet
	problem  *model.Problem
	assigned model.Assignment
}

// draw leaves out the empty columns of a grid that is too wide, and then wraps what is left.
func (g grid) draw(width int) string {
	rows, columns := g.InUse(g.assigned)
	if g.Rows <= mostRows {
		rows = layout.All(g.Rows)
	}
	if g.Columns <= width {
		if whole := g.table(rows, layout.All(g.Columns)); whole.width() <= width {
			return whole.String()
		}
	}
	var bands []string
	for len(columns) > 0 {
		n := 1
		for n < len(columns) && g.table(rows, columns[:n+1]).width() <= width {
			n++
		}
		bands = append(bands, g.table(rows, columns[:n]).String())
		columns = columns[n:]
	}
	return strings.Join(bands, "\n")
}

func (g grid) table(rows, columns []int) table {
	var t table
	for _, headings := range g.Headings(columns) {
		line := []string{""}
		for _, heading := range headings {
			line = append(append(line, Text(heading.Label)), make([]string, heading.Span-1)...)
		}
		t = append(t, line)
	}
	t[0][0] = Text(g.Array.Name)
	for _, row := range rows {
		line := []string{Text(g.RowLabel(row))}
		for _, column := range columns {
			line = append(line, g.cell(g.Var(row, column)))
		}
		t = append(t, line)
	}
	return t
}

func (g grid) cell(v model.Var) string {
	value, assigned := g.assigned.Value(v)
	if !assigned {
		return " " + blank
	}
	text := Text(g.problem.Literal(v, value).String())
	if len(g.assigned) < g.Rows*g.Columns {
		return "[" + text + "]"
	}
	return text
}
