// Package layout lays an array of any shape flat, the same way wherever it is drawn.
package layout

import (
	"slices"
	"strconv"

	"elicit/internal/ui/words"
	"elicit/model"
)

// A Sheet runs an array's first axis down, and the others across. A lone axis runs across.
type Sheet struct {
	Array         *model.Array
	Rows, Columns int

	across int // The first axis that runs across.
}

// Of lays an array flat.
func Of(array *model.Array) Sheet {
	s := Sheet{Array: array, Rows: 1, Columns: 1}
	if len(array.Shape) > 1 {
		s.across, s.Rows = 1, array.Shape[0]
	}
	for _, size := range array.Shape[s.across:] {
		s.Columns *= size
	}
	return s
}

// Cell locates one of the array's variables.
func (s Sheet) Cell(v model.Var) (row, column int) {
	offset := int(v - s.Array.First)
	return offset / s.Columns, offset % s.Columns
}

// Var is the variable in a cell.
func (s Sheet) Var(row, column int) model.Var {
	return s.Array.First + model.Var(row*s.Columns+column)
}

// InUse lists the rows and the columns that hold any of these values of the array.
func (s Sheet) InUse(assigned model.Assignment) (rows, columns []int) {
	for _, binding := range assigned {
		row, column := s.Cell(binding.Var)
		rows, columns = append(rows, row), append(columns, column)
	}
	slices.Sort(rows)
	slices.Sort(columns)
	return slices.Compact(rows), slices.Compact(columns)
}

// RowLabel names a row. The only row of a one-axis array has no name.
func (s Sheet) RowLabel(row int) string {
	if s.across == 0 {
		return ""
	}
	return s.label(0, row)
}

// A Heading stands over Span neighbouring columns.
type Heading struct {
	Label string
	Span  int
}

// Headings names these ascending columns, with one line for each axis that runs across, and two for dates.
func (s Sheet) Headings(columns []int) [][]Heading {
	var lines [][]Heading
	span := s.Columns
	for axis := s.across; axis < len(s.Array.Shape); axis++ {
		span /= s.Array.Shape[axis]
		dates := s.Array.Axes[axis].Dates()
		for part := range 1 + min(len(dates), 1) {
			var line []Heading
			for i, column := range columns {
				if index := column / span % s.Array.Shape[axis]; i > 0 && column/span == columns[i-1]/span {
					line[len(line)-1].Span++
				} else if dates != nil {
					line = append(line, Heading{dates[index].Format([]string{"Mon", "2 Jan"}[part]), 1})
				} else {
					line = append(line, Heading{s.label(axis, index), 1})
				}
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// label marks a bare index with #, so that it is not taken for a value.
func (s Sheet) label(axis, index int) string {
	if named := s.Array.Axes[axis]; len(named.Labels) > 0 {
		return words.Label(s.Array, axis, index)
	}
	return "#" + strconv.Itoa(index)
}

// All lists the first n rows or columns.
func All(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// Split divides an assignment into one part for each array that it touches, and the other variables.
func Split(problem *model.Problem, assignment model.Assignment) (arrays []model.Assignment, scalars model.Assignment) {
	var last *model.Array
	for _, binding := range assignment {
		array := problem.Variables[binding.Var].Array
		switch array {
		case nil:
			scalars = append(scalars, binding)
		case last:
			arrays[len(arrays)-1] = append(arrays[len(arrays)-1], binding)
		default:
			arrays, last = append(arrays, model.Assignment{binding}), array
		}
	}
	return arrays, scalars
}
