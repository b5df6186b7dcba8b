package sheets

import (
	"fmt"

	"github.com/xuri/excelize/v2"

	"elicit/internal/fault"
	"elicit/internal/table"
)

// A Place is a cell of a file. Rows and columns count from 1.
type Place struct {
	Sheet       string
	Row, Column int
}

// Cell is the name that a spreadsheet gives the place, such as C7.
func (p Place) Cell() string {
	name, _ := excelize.CoordinatesToCellName(p.Column, p.Row) // A text file can be wider than there are names for.
	return name
}

func (p Place) file(name string) string {
	if p.Sheet == "" {
		return name
	}
	return name + "[" + p.Sheet + "]"
}

// In names the place's row as an error does: ward.csv:19, or ward.xlsx[March]:3.
func (p Place) In(file string) string { return fmt.Sprintf("%s:%d", p.file(file), p.Row) }

func (p Place) fault(file, format string, args ...any) *fault.Input {
	return fault.Inputf(format, args...).At(p.file(file), p.Row)
}

// A view shows a sheet with its days across: turned, if they run down.
type view struct {
	*finder
	table.Cells
	turned        bool
	height, width int
	// from is the sheet's column that a turned view shows first. Those before it come last.
	from int
	// undated says that the last header had no dates, so that a Jan under it is a person.
	undated bool
}

func (v *view) inSheet(line, col int) (row, column int) {
	if !v.turned {
		return line, col
	}
	if line >= 0 && line < v.height {
		line = (line + v.from) % v.height
	}
	return col, line
}

func (v *view) cell(line, col int) string { return v.At(v.inSheet(line, col)) }

func (v *view) place(line, col int) Place {
	row, column := v.inSheet(line, col)
	return Place{v.Name, row + 1, column + 1}
}

func (v *view) filled(line int) (n int) {
	for col := range v.width {
		if v.cell(line, col) != "" {
			n++
		}
	}
	return n
}

// column returns the filled cells under a header, up to a line.
func (v *view) column(col, header, end int) (cells []string) {
	for line := header + 1; line < end && col >= 0; line++ {
		if cell := v.cell(line, col); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// mostly reports whether most of a column's filled cells pass a test.
func (v *view) mostly(col, header int, is func(string) bool) bool {
	cells := v.column(col, header, v.height)
	return 10*count(cells, is) > 9*len(cells)
}
