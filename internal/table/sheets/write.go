package sheets

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"elicit/internal/table"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A workbook names the program that wrote it, until a spreadsheet saves it again.
const writer, marker = "Elicit", "Elicit check"

// Write writes solutions as a workbook if name ends in .xlsx, and otherwise as CSV. A roster has its people down and
// its days across; any other solution is a row. What a roster leaves unassigned is written as leave, and no solution
// at all gives an empty form. Read reads either back.
func Write(w io.Writer, name string, p *model.Problem, solutions ...model.Assignment) error {
	if len(solutions) == 0 {
		solutions = []model.Assignment{nil}
	}
	rows, isRoster := tabulate(p, solutions)
	if strings.EqualFold(filepath.Ext(name), ".xlsx") {
		return writeWorkbook(w, rows, isRoster)
	}
	_, err := io.WriteString(w, "\ufeff") // Without the mark, Excel does not take the text for UTF-8.
	for _, row := range rows {
		cells := make([]string, len(rows[0]))
		for i, c := range row {
			cells[i] = c.text
		}
		err = errors.Join(err, table.Write(w, cells))
	}
	return err
}

// A written cell is text, unless it is a number or a date.
type written struct {
	text  string
	value any
	// shade tells a roster's values apart. It is 0 for none, and -1 for a heading.
	shade int
}

func heading(text string) written { return written{text, text, -1} }

func tabulate(p *model.Problem, solutions []model.Assignment) (rows [][]written, isRoster bool) {
	value := func(a model.Assignment, v model.Var) written {
		x, ok := a.Value(v)
		if !ok && isRoster && len(a) > 0 {
			return written{text: "leave", value: "leave"}
		} else if !ok {
			return written{}
		}
		literal := p.Literal(v, x)
		c := written{text: literal.String(), value: literal.Number}
		if blank, ok := p.Blank(v); literal.Name != "" {
			if c.value = literal.Name; !ok || x != blank {
				c.shade, _ = p.Variables[v].Domain.Index(x)
				c.shade++
			}
		}
		return c
	}
	f := frameOf(p)
	if isRoster = f != nil && f.array.Len() == len(p.Variables); !isRoster {
		flat := make([][]written, 1+len(solutions))
		for v := range model.Var(len(p.Variables)) {
			flat[0] = append(flat[0], heading(p.Label(v)))
			for i, a := range solutions {
				flat[i+1] = append(flat[i+1], value(a, v))
			}
		}
		return flat, false
	}
	blank, _ := p.Blank(f.array.First)
	for _, a := range solutions {
		rows = append(rows, nil, f.header())
		for i, name := range f.rows {
			row := []written{heading(name)}
			for _, v := range f.vars[i] {
				row = append(row, value(a, v))
			}
			if !f.left[f.vars[i][0]] || slices.ContainsFunc(a.On(f.vars[i]), func(b model.Binding) bool { return b.Value != blank }) {
				rows = append(rows, row)
			}
		}
	}
	return rows[1:], true
}

func (f *frame) header() []written {
	axis := f.array.Axes[f.axis]
	row, dates := []written{heading(words.Capital(f.heading))}, axis.Dates()
	for i := range f.offsets {
		c := heading("Day " + strconv.Itoa(i+1))
		if axis.Labels != nil {
			c = heading(axis.Label(i))
		}
		if dates != nil {
			c.value = dates[i]
		}
		row = append(row, c)
	}
	return row
}

var shades = []string{"FFF2CC", "DDEBF7", "E2EFDA", "FCE4D6", "E4DFEC", "D0F0F0", "F8D7E8", "E7E6E6"}

func fill(colour string) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
}

func writeWorkbook(w io.Writer, rows [][]written, isRoster bool) error {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	var errs []error
	style := func(s excelize.Style) int {
		s.Alignment = &excelize.Alignment{Horizontal: "center", Vertical: "center", WrapText: true}
		id, err := book.NewStyle(&s)
		errs = append(errs, err)
		return id
	}
	bold := &excelize.Font{Bold: true}
	dates, styles := style(excelize.Style{Font: bold, CustomNumFmt: new("ddd d mmm")}), []int{style(excelize.Style{Font: bold}), style(excelize.Style{})}
	for _, shade := range shades {
		styles = append(styles, style(excelize.Style{Fill: fill(shade)}))
	}
	widest := 10
	for line, row := range rows {
		for col, c := range row {
			name, id := Place{Row: line + 1, Column: col + 1}.Cell(), styles[min(c.shade, 1+(c.shade-1)%len(shades))+1]
			if _, isDate := c.value.(time.Time); isDate {
				id = dates
			}
			widest = max(widest, len(c.text))
			errs = append(errs, book.SetCellValue(sheet, name, c.value), book.SetCellStyle(sheet, name, name, id))
		}
	}
	panes := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if isRoster {
		panes = &excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"}
	}
	last, err := excelize.ColumnNumberToName(len(rows[0]))
	// A date does not wrap: in a narrow column it shows as ###.
	errs = append(errs, err, book.SetPanes(sheet, panes), book.SetColWidth(sheet, "A", last, float64(min(widest+2, 40))))
	return cmp.Or(append(errs, save(w, book, writer))...)
}

func save(w io.Writer, book *excelize.File, application string) error {
	return errors.Join(book.SetAppProps(&excelize.AppProperties{Application: application}), book.Write(w))
}

func savedBy(data []byte, application string) bool {
	book, err := table.OpenWorkbook(data)
	if err != nil {
		return false
	}
	properties, err := book.GetAppProps()
	return err == nil && properties.Application == application
}

// Written reports whether a file is as Write left it, and so holds nobody's own work.
func Written(name string, data []byte, p *model.Problem) bool {
	if savedBy(data, writer) {
		return true
	}
	// CSV has no place for a mark, so the test is whether its solutions would be written just so.
	f, err := table.Load(name, data)
	if err != nil {
		return false
	}
	s, err := Read(f, p, Options{})
	if err != nil {
		return false
	}
	var solutions []model.Assignment
	for solution := range s.All {
		if solutions = append(solutions, solution.Assignment); solution.Partial && !solution.IsRoster {
			return false
		}
	}
	var again bytes.Buffer
	p, err = Redate(p, s.Reading.Start)
	return err == nil && Write(&again, "", p, solutions...) == nil && bytes.Equal(again.Bytes(), data)
}
