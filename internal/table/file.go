package table

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/xuri/excelize/v2"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// A File is the sheets of a workbook, or the one sheet of a text file, before anything is made of their layout.
type File struct {
	Name   string
	sheets []sheet
	packed []byte // A workbook's bytes.
}

// A sheet is rows of cells, which can be read any number of times.
type sheet struct {
	name      string // Empty for a text file.
	separator rune   // Zero in a workbook.
	records   records
}

// A record is a row of a file, with its line. Its cells are valid until the next record.
type record struct {
	cells []string
	line  int
	// copies counts the cells that only repeat a merged cell to their left.
	copies int
}

type records = iter.Seq2[record, error]

func (r record) cell(col int) string {
	if col < len(r.cells) {
		return r.cells[col]
	}
	return ""
}

// Open reads the file at path.
func Open(path string) (*File, error) {
	data, err := text.ReadFile(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Load(path, data)
}

// Load reads a workbook, or text separated by commas, semicolons, tabs or bars. Errors name the file as given.
func Load(name string, data []byte) (*File, error) {
	if err := text.CheckSize(name, len(data), MaxBytes); err != nil {
		return nil, err
	}
	if err := refuseBinary(data); err != nil {
		return nil, err.At(name, 0)
	}
	f, read := &File{Name: name}, readText
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		f.packed, read = data, readWorkbook
	}
	var err error
	if f.sheets, err = read(name, data); err != nil {
		return nil, err
	}
	return f, nil
}

// Table reads the file as one header with rows under it.
func (f *File) Table() (*Table, error) {
	s, err := f.onlySheet()
	if err != nil {
		return nil, err
	}
	t := &Table{File: f.Name, Sheet: s.name, separator: s.separator}
	if err := t.fill(s.records); err != nil {
		return nil, err
	}
	return t, nil
}

// onlySheet returns the one sheet that holds a table. A lone column passes for notes, unless there is nothing else.
func (f *File) onlySheet() (sheet, error) {
	if len(f.sheets) == 1 {
		return f.sheets[0], nil
	}
	var tables, lists []sheet
	for _, s := range f.sheets {
		head, err := sample(s.records)
		switch {
		case err != nil:
			return s, err
		case len(head) > 1 && usualWidth(head) > 1:
			tables = append(tables, s)
		case len(head) > 0:
			lists = append(lists, s)
		}
	}
	if tables == nil {
		tables = lists
	}
	switch len(tables) {
	case 0:
		return sheet{}, fault.Inputf("the workbook has no table").At(f.Name, 0).WithHint("a table is a row of names with rows of values under it")
	case 1:
		return tables[0], nil
	}
	var names []string
	for _, s := range tables {
		names = append(names, s.name)
	}
	return sheet{}, fault.Inputf("the workbook has a table on each of the sheets %s", Listed(names)).At(f.Name, 0).
		WithHint("hide the other sheets, or save the right one as CSV")
}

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
