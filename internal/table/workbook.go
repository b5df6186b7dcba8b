package table

import (
	"bytes"

	"github.com/xuri/excelize/v2"

	"elicit/internal/fault"
)

func parseWorkbook(file string, data []byte) (*Table, error) {
	// Equal limits keep the library from unpacking into temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil {
		return nil, unreadableWorkbook(file, err)
	}
	defer func() { _ = book.Close() }()
	sheet, err := findSheet(file, book)
	if err != nil {
		return nil, err
	}
	t := &Table{File: file}
	if err := t.fill(sheetRecords(file, book, sheet)); err != nil {
		return nil, err
	}
	return t, nil
}

func unreadableWorkbook(file string, err error) error {
	return fault.Inputf("this is not a readable .xlsx workbook: %w", err).At(file, 0).
		WithHint("save it again as .xlsx or as CSV; unpacked, a workbook may take %d MiB", MaxBytes>>20)
}

// findSheet returns the one visible sheet that holds a table. A lone column passes for notes, unless there is nothing else.
func findSheet(file string, book *excelize.File) (string, error) {
	var tables, lists []string
	for _, sheet := range book.GetSheetList() {
		if visible, err := book.GetSheetVisible(sheet); err != nil || !visible {
			continue
		}
		head, err := sample(sheetRecords(file, book, sheet))
		switch {
		case err != nil:
			return "", err
		case len(head) > 1 && usualWidth(head) > 1:
			tables = append(tables, sheet)
		case len(head) > 0:
			lists = append(lists, sheet)
		}
	}
	if tables == nil {
		tables = lists
	}
	switch len(tables) {
	case 0:
		return "", fault.Inputf("the workbook has no table").At(file, 0).WithHint("a table is a row of names with rows of values under it")
	case 1:
		return tables[0], nil
	}
	return "", fault.Inputf("the workbook has a table on each of the sheets %s", listed(tables)).At(file, 0).
		WithHint("hide the other sheets, or save the right one as CSV")
}

// sheetRecords gives cells as they are stored, not as they are shown: a format may round a number.
func sheetRecords(file string, book *excelize.File, sheet string) records {
	return func(yield func(record, error) bool) {
		rows, err := book.Rows(sheet)
		if err != nil {
			yield(record{}, unreadableWorkbook(file, err))
			return
		}
		for line := 1; err == nil && rows.Next(); line++ {
			var cells []string
			if cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err == nil && !yield(record{cells, line}, nil) {
				return
			}
		}
		if err == nil {
			err = rows.Error()
		}
		if err != nil {
			yield(record{}, unreadableWorkbook(file, err))
		}
	}
}
