package table

import (
	"cmp"
	"slices"

	"github.com/xuri/excelize/v2"
)

// Cells are a sheet in memory, trimmed. Row i is on line i+1, and ends at its last value.
type Cells struct {
	Name  string
	Rows  [][]string
	Width int
}

// At returns a cell, which is empty beyond the sheet.
func (c Cells) At(row, col int) string {
	if row < 0 || col < 0 || row >= len(c.Rows) {
		return ""
	}
	return record{cells: c.Rows[row]}.cell(col)
}

// Cells returns the sheets, as far as the rectangles that they fill have at most limit cells, and whether that is all.
func (f *File) Cells(limit int) (sheets []Cells, whole bool, err error) {
	for _, s := range f.sheets {
		c := Cells{Name: s.name}
		for r, err := range s.records {
			if err != nil {
				return nil, false, err
			}
			if r.trim(); r.blank() {
				continue
			}
			for r.cells[len(r.cells)-1] == "" {
				r.cells = r.cells[:len(r.cells)-1]
			}
			if r.line*max(c.Width, len(r.cells)) > limit {
				return append(sheets, c), false, nil
			}
			c.Rows = append(c.Rows, make([][]string, r.line-len(c.Rows))...)
			c.Rows[r.line-1], c.Width = slices.Clone(r.cells), max(c.Width, len(r.cells))
		}
		sheets, limit = append(sheets, c), limit-len(c.Rows)*c.Width
	}
	return sheets, true, nil
}

// Without returns the file less the sheets of these names.
func (f *File) Without(names []string) *File {
	rest := *f
	rest.sheets = slices.DeleteFunc(slices.Clone(f.sheets), func(s sheet) bool {
		return s.name != "" && slices.ContainsFunc(names, func(name string) bool { return Key(name) == Key(s.name) })
	})
	return &rest
}

// Workbook returns a copy of the file to write on. A text file becomes one sheet of text.
func (f *File) Workbook() (*excelize.File, error) {
	if f.packed != nil {
		return OpenWorkbook(f.packed)
	}
	book := excelize.NewFile()
	for r, err := range f.sheets[0].records {
		r.trim()
		corner, tooLong := excelize.CoordinatesToCellName(1, r.line)
		if err := cmp.Or(err, tooLong, book.SetSheetRow(book.GetSheetName(0), corner, &r.cells)); err != nil {
			return nil, err
		}
	}
	return book, nil
}
