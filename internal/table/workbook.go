package table

import (
	"errors"
	"slices"

	"github.com/xuri/excelize/v2"

	"elicit/internal/fault"
)

// A workbook is an open .xlsx file.
type workbook struct {
	*excelize.File
	file       string
	dateStyles map[int]bool
	from1904   bool
}

// readWorkbook returns the visible sheets.
func readWorkbook(file string, data []byte) ([]sheet, error) {
	opened, err := OpenWorkbook(data)
	if err != nil {
		return nil, unreadableWorkbook(file, err)
	}
	properties, err := opened.GetWorkbookProps()
	book := &workbook{opened, file, map[int]bool{}, err == nil && properties.Date1904 != nil && *properties.Date1904}
	var sheets []sheet
	for i, name := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		marks, err := book.scan(i)
		if err != nil {
			return nil, fault.Inputf("the sheet %q is damaged: %w", name, err).At(file, 0).
				WithHint("open the workbook in a spreadsheet, check its last rows, and save it again")
		}
		sheets = append(sheets, sheet{name: name, records: book.records(name, marks)})
	}
	return sheets, nil
}

func unreadableWorkbook(file string, err error) error {
	return fault.Inputf("this is not a readable .xlsx workbook: %w", err).At(file, 0).
		WithHint("save it again as .xlsx or as CSV; unpacked, a workbook may take %d MiB", MaxBytes>>20)
}

// records gives cells as they are stored, not as they are shown: a format may round a number.
// A date reads as 2027-02-01, a time as 07:30, and a merged value fills all its cells.
func (b *workbook) records(name string, marks *marks) records {
	return func(yield func(record, error) bool) {
		rows, err := b.Rows(name)
		if err != nil {
			yield(record{}, unreadableWorkbook(b.file, err))
			return
		}
		var open []merge
		for line := 1; err == nil && rows.Next(); line++ {
			r := record{line: line}
			if r.cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err != nil {
				break
			}
			marks.apply(&r, b.from1904)
			if open, err = r.fillMerges(append(open, marks.merges[line]...)); err == nil && !yield(r, nil) {
				return
			}
		}
		if err == nil {
			err = rows.Error()
		}
		if err != nil {
			yield(record{}, unreadableWorkbook(b.file, err))
		}
	}
}

// A merge is a range of cells that show one value, that of the first. Columns count from 0.
type merge struct {
	top, bottom, left, right int
	value                    string
}

// fillMerges copies each merge's value over its cells in this row, and returns the merges that go on below.
func (r *record) fillMerges(merges []merge) ([]merge, error) {
	width := 0
	for i := range merges {
		m := &merges[i]
		if width += max(1, m.right-m.left+1); width > excelize.MaxColumns {
			return nil, errors.New("its merged cells overlap")
		}
		if m.top == r.line {
			m.value = r.cell(m.left)
		}
		for col := m.left; col <= m.right && m.value != ""; col++ {
			if r.set(col, m.value); col > m.left {
				r.copies++
			}
		}
	}
	return slices.DeleteFunc(merges, func(m merge) bool { return m.bottom <= r.line }), nil
}
