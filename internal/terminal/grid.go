package terminal

import (
	"slices"
	"strconv"
	"strings"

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
	var parts []string
	var scalars table
	for len(assignment) > 0 {
		variable := problem.Variables[assignment[0].Var]
		if variable.Array == nil {
			value := problem.Literal(assignment[0].Var, assignment[0].Value)
			scalars = append(scalars, []string{Text(variable.Name), Text(value.String())})
			assignment = assignment[1:]
			continue
		}
		n := 1
		for n < len(assignment) && problem.Variables[assignment[n].Var].Array == variable.Array {
			n++
		}
		parts = append(parts, newSheet(problem, variable.Array, assignment[:n]).draw(width))
		assignment = assignment[n:]
	}
	if len(scalars) > 0 {
		parts = append(parts, scalars.String())
	}
	return strings.Join(parts, "\n")
}

// A sheet lays an array flat: its first axis runs down, and the others across. A lone axis runs across.
type sheet struct {
	array         *model.Array
	across        int // The first axis that runs across.
	rows, columns int
	cells         map[int]string // By row-major offset.
}

func newSheet(problem *model.Problem, array *model.Array, assigned model.Assignment) sheet {
	s := sheet{array: array, rows: 1, columns: 1, cells: map[int]string{}}
	if len(array.Shape) > 1 {
		s.across, s.rows = 1, array.Shape[0]
	}
	for _, size := range array.Shape[s.across:] {
		s.columns *= size
	}
	partial := len(assigned) < s.rows*s.columns
	for _, b := range assigned {
		text := Text(problem.Literal(b.Var, b.Value).String())
		if partial {
			text = "[" + text + "]"
		}
		s.cells[int(b.Var-array.First)] = text
	}
	return s
}

// draw leaves out empty columns if the sheet is too wide, and then wraps what is left.
func (s sheet) draw(width int) string {
	rows, columns := s.inUse()
	if s.rows <= mostRows {
		rows = upTo(s.rows)
	}
	if s.columns <= width {
		if whole := s.table(rows, upTo(s.columns)); whole.width() <= width {
			return whole.String()
		}
	}
	var bands []string
	for len(columns) > 0 {
		n := 1
		for n < len(columns) && s.table(rows, columns[:n+1]).width() <= width {
			n++
		}
		bands = append(bands, s.table(rows, columns[:n]).String())
		columns = columns[n:]
	}
	return strings.Join(bands, "\n")
}

func (s sheet) inUse() (rows, columns []int) {
	for offset := range s.cells {
		rows, columns = append(rows, offset/s.columns), append(columns, offset%s.columns)
	}
	slices.Sort(rows)
	slices.Sort(columns)
	return slices.Compact(rows), slices.Compact(columns)
}

func (s sheet) table(rows, columns []int) table {
	t := s.headings(columns)
	t[0][0] = Text(s.array.Name)
	for _, row := range rows {
		line := []string{""}
		if s.across > 0 {
			line[0] = s.label(0, row)
		}
		for _, column := range columns {
			cell, assigned := s.cells[row*s.columns+column]
			if !assigned {
				cell = blank
			}
			line = append(line, cell)
		}
		t = append(t, line)
	}
	return t
}

// headings has a line for each axis that runs across. A label stands over the first of its columns.
func (s sheet) headings(columns []int) table {
	var t table
	span := s.columns
	for axis := s.across; axis < len(s.array.Shape); axis++ {
		span /= s.array.Shape[axis]
		line := make([]string, 1+len(columns))
		for i, column := range columns {
			if i == 0 || column/span != columns[i-1]/span {
				line[1+i] = s.label(axis, column/span%s.array.Shape[axis])
			}
		}
		t = append(t, line)
	}
	return t
}

func (s sheet) label(axis, index int) string {
	if axis < len(s.array.Axes) && index < len(s.array.Axes[axis].Labels) {
		return Text(s.array.Axes[axis].Labels[index])
	}
	return "#" + strconv.Itoa(index)
}

func upTo(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}
