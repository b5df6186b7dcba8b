package table

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"elicit/internal/fault"
)

// Uncomputed stands in a cell whose formula has no stored value. Like a spreadsheet's own errors, it is refused where it is used.
const Uncomputed = "#UNCOMPUTED!"

// OpenWorkbook unpacks a workbook within MaxBytes.
func OpenWorkbook(data []byte) (*excelize.File, error) {
	// Equal limits keep the library from unpacking into temporary files, so there is nothing to close.
	return excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
}

// A workbook is an .xlsx file that is being read.
type workbook struct {
	*excelize.File
	dateStyles map[int]bool
	from1904   bool
	// rows are those of the sheet in hand, and cells counts those of all.
	rows  []record
	cells int
}

// readWorkbook returns the visible sheets. Their cells are as they are stored, not as they are shown: a format may round a number.
// A date reads as 2027-02-01, a time as 07:30, and a merged value fills all its cells.
func readWorkbook(file string, data []byte) (sheets []sheet, err error) {
	opened, err := OpenWorkbook(data)
	if err != nil {
		return nil, fault.Inputf("this is not a readable .xlsx workbook: %w", err).At(file, 0).
			WithHint("save it again as .xlsx or as CSV; unpacked, a workbook may take %d MiB", MaxBytes>>20)
	}
	properties, err := opened.GetWorkbookProps()
	b := &workbook{File: opened, dateStyles: map[int]bool{}, from1904: err == nil && properties.Date1904 != nil && *properties.Date1904}
	for i, name := range b.GetSheetList() {
		if visible, err := b.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		if err = cmp.Or(b.stream(name), b.scan(i)); b.cells > MaxCells {
			return nil, fault.Inputf("the workbook has more than the limit of %d cells", MaxCells).At(file, 0).WithHint("use a sample of its rows")
		} else if err != nil {
			return nil, fault.Inputf("the sheet %q is damaged: %w", name, err).At(file, 0).
				WithHint("open the workbook in a spreadsheet, check its last rows, and save it again")
		}
		rows := b.rows
		sheets = append(sheets, sheet{name: name, records: func(yield func(record, error) bool) {
			for i, r := range rows {
				if !yield(record{slices.Clone(r.cells), i + 1, r.copies}, nil) {
					return
				}
			}
		}})
	}
	return sheets, nil
}

func (b *workbook) stream(sheet string) error {
	rows, err := b.Rows(sheet)
	for b.rows = nil; err == nil && b.cells <= MaxCells && rows.Next(); {
		var r record
		r.cells, err = rows.Columns(excelize.Options{RawCellValue: true})
		b.rows, b.cells = append(b.rows, r), b.cells+1+len(r.cells)
	}
	return err
}

// set changes a cell. Rows and columns count from 1.
func (b *workbook) set(row, col int, cell string) {
	if r := &b.rows[row-1]; b.cells <= MaxCells {
		more := max(0, col-len(r.cells))
		r.cells, b.cells = append(r.cells, make([]string, more)...), b.cells+max(1, more)
		r.cells[col-1] = cell
	}
}

// An element is a row of a sheet's XML, or a range of merged cells.
type element struct {
	Range string `xml:"ref,attr"`
	Row   int    `xml:"r,attr"`
	Cells []struct {
		Name    string    `xml:"r,attr"`
		Style   int       `xml:"s,attr"`
		Kind    string    `xml:"t,attr"`
		Formula *struct{} `xml:"f"`
		Value   string    `xml:"v"`
		Text    *struct{} `xml:"is"`
	} `xml:"c"`
}

// scan adds what the library's stream leaves out: dates, merges, formulas with no value, and damage, which it takes for the end of the sheet.
// The library's other way of reading takes some hundred bytes a cell.
func (b *workbook) scan(index int) error {
	content, err := b.sheetXML(index)
	decoder, row := xml.NewDecoder(bytes.NewReader(content)), 0
	for decoder.CharsetReader = b.CharsetReader; err == nil; {
		var token xml.Token
		var e element
		token, err = decoder.Token()
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "row":
			if err = decoder.DecodeElement(&e, &start); e.Row != 0 && e.Row <= row {
				err = errors.New("the rows are out of order")
			} else if row = cmp.Or(e.Row, row+1); err == nil {
				err = b.complete(row, e)
			}
		case "mergeCell":
			if err = decoder.DecodeElement(&e, &start); err == nil {
				err = b.merge(e.Range)
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("at row %d, %w", row, err)
}

func (b *workbook) sheetXML(index int) ([]byte, error) {
	part := func(name string) []byte {
		content, _ := b.Pkg.Load(name)
		data, _ := content.([]byte)
		return data
	}
	var parts struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	err := xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &parts)
	for _, r := range parts.Relationship {
		if content := part(path.Join("xl", strings.TrimPrefix(r.Target, "/xl"))); r.ID == b.WorkBook.Sheets.Sheet[index].ID && len(content) > 0 {
			return content, nil
		}
	}
	return nil, cmp.Or(err, errors.New("its cells are missing"))
}

func (b *workbook) complete(row int, e element) (err error) {
	before := 0
	for _, c := range e.Cells {
		col, in := before+1, row
		if c.Name != "" {
			col, in, err = excelize.CellNameToCoordinates(c.Name)
		}
		if err != nil || col <= before || in != row || row > len(b.rows) {
			return cmp.Or(err, errors.New("the cells are out of order"))
		}
		before = col
		serial, err := strconv.ParseFloat(c.Value, 64)
		if c.Formula != nil && c.Value == "" && c.Text == nil && c.Kind != "str" { // A formula that gave text says so, even if the text is empty.
			b.set(row, col, Uncomputed)
		} else if err == nil && serial >= 0 && (c.Kind == "" || c.Kind == "n") && b.showsDate(c.Style) {
			date, _ := excelize.ExcelDateToTime(serial, b.from1904) // It refuses only negative numbers.
			layout := map[bool]string{true: "15:04", false: time.DateTime}[serial < 1]
			b.set(row, col, strings.TrimSuffix(date.Round(time.Second).Format(layout), " 00:00:00"))
		}
	}
	return nil
}

func (b *workbook) merge(cells string) error {
	from, to, _ := strings.Cut(cells, ":")
	left, top, errFrom := excelize.CellNameToCoordinates(from)
	right, bottom, errTo := excelize.CellNameToCoordinates(cmp.Or(to, from))
	if err := cmp.Or(errFrom, errTo); err != nil || top > len(b.rows) {
		return err
	}
	value := b.rows[top-1].cell(left - 1)
	for row := top; row <= min(bottom, len(b.rows)) && value != "" && b.cells <= MaxCells; row++ {
		for col := right; col >= left; col-- {
			b.set(row, col, value)
		}
		b.rows[row-1].copies += right - left
	}
	return nil
}

var formatLiterals = regexp.MustCompile(`"[^"]*"|\[[^]]*]|[\\_*].`)

func (b *workbook) showsDate(id int) bool {
	date, known := b.dateStyles[id]
	if known {
		return date
	}
	if style, err := b.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		code := strings.ToLower(formatLiterals.ReplaceAllString(*style.CustomNumFmt, ""))
		date = strings.ContainsAny(code, "dyh") || strings.Contains(code, "mmm")
	} else if err == nil {
		// The built-in formats of dates and times of day, by ECMA-376 18.8.30.
		n := style.NumFmt
		date = n >= 14 && n <= 22 || n >= 27 && n <= 36 || n >= 50 && n <= 58
	}
	b.dateStyles[id] = date
	return date
}
