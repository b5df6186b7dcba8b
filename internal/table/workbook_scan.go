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
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// Uncomputed stands in a cell whose formula has no stored value. Like a spreadsheet's own errors, it is refused where it is used.
const Uncomputed = "#UNCOMPUTED!"

// marks are what the library's stream of rows leaves out. Each map is by row, and columns count from 0.
type marks struct {
	merges          map[int][]merge
	dates, formulas map[int][]int
}

func (m *marks) apply(r *record, from1904 bool) {
	for _, col := range m.formulas[r.line] {
		r.set(col, Uncomputed)
	}
	for _, col := range m.dates[r.line] {
		serial, err := strconv.ParseFloat(r.cell(col), 64)
		date, negative := excelize.ExcelDateToTime(serial, from1904)
		if date = date.Round(time.Second); err == nil && negative == nil && serial < 1 {
			r.set(col, date.Format("15:04"))
		} else if err == nil && negative == nil {
			r.set(col, strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00"))
		}
	}
}

// scan reads a sheet's XML strictly, where the library's stream takes a syntax error for the end of the sheet.
// The library's other way holds every cell in memory, at some hundred bytes each.
func (b *workbook) scan(index int) (*marks, error) {
	content, err := b.sheetXML(index)
	if err != nil {
		return nil, err
	}
	s := scanner{xml.NewDecoder(bytes.NewReader(content)), marks{map[int][]merge{}, map[int][]int{}, map[int][]int{}}, b, 0, 0}
	s.CharsetReader = b.CharsetReader
	for err == nil {
		var token xml.Token
		token, err = s.Token()
		if e, starts := token.(xml.StartElement); starts {
			err = s.element(e)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("at row %d, %w", s.row, err)
	}
	return &s.marks, nil
}

func (b *workbook) sheetXML(index int) ([]byte, error) {
	part := func(name string) []byte {
		content, _ := b.Pkg.Load(name)
		data, _ := content.([]byte)
		return data
	}
	var relationships struct {
		List []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(part("xl/_rels/workbook.xml.rels"), &relationships); err != nil {
		return nil, err
	}
	for _, r := range relationships.List {
		name := strings.TrimPrefix(r.Target, "/")
		if name == r.Target {
			name = path.Join("xl", name)
		}
		if content := part(name); r.ID == b.WorkBook.Sheets.Sheet[index].ID && len(content) > 0 {
			return content, nil
		}
	}
	return nil, errors.New("its cells are missing")
}

// A scanner is the state of a scan.
type scanner struct {
	*xml.Decoder
	marks
	book     *workbook
	row, col int
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (s *scanner) element(e xml.StartElement) error {
	switch e.Name.Local {
	case "row":
		row, err := strconv.Atoi(cmp.Or(attribute(e, "r"), strconv.Itoa(s.row+1)))
		if err != nil || row <= s.row {
			return errors.New("the rows are out of order")
		}
		s.row, s.col = row, 0
	case "c":
		return s.cell(e)
	case "mergeCell":
		from, to, _ := strings.Cut(attribute(e, "ref"), ":")
		left, top, errFrom := excelize.CellNameToCoordinates(from)
		right, bottom, errTo := excelize.CellNameToCoordinates(cmp.Or(to, from))
		s.merges[top] = append(s.merges[top], merge{top: top, bottom: bottom, left: left - 1, right: right - 1})
		return cmp.Or(errFrom, errTo)
	}
	return nil
}

func (s *scanner) cell(e xml.StartElement) (err error) {
	col, row := s.col+1, s.row
	if name := attribute(e, "r"); name != "" {
		if col, row, err = excelize.CellNameToCoordinates(name); err != nil {
			return err
		}
	}
	if col <= s.col || row != s.row {
		return errors.New("the cells are out of order")
	}
	var c struct {
		Formula *struct{} `xml:"f"`
		Value   string    `xml:"v"`
		Text    *struct{} `xml:"is"`
	}
	s.col, err = col, s.DecodeElement(&c, &e)
	// A formula that gave text says so, even if the text is empty.
	kind := attribute(e, "t")
	if c.Formula != nil && c.Value == "" && c.Text == nil && kind != "str" {
		s.formulas[row] = append(s.formulas[row], col-1)
	}
	if style, err := strconv.Atoi(attribute(e, "s")); err == nil && (kind == "" || kind == "n") && s.book.showsDate(style) {
		s.dates[row] = append(s.dates[row], col-1)
	}
	return err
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
