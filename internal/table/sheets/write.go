package sheets

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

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
	var rows [][]any
	f := frameOf(p)
	if f != nil && f.array.Len() == len(p.Variables) {
		rows = f.tabulate(solutions)
	} else {
		f, rows = nil, flatten(p, solutions)
	}
	if strings.EqualFold(filepath.Ext(name), ".xlsx") {
		return writeWorkbook(w, rows, f)
	}
	_, err := io.WriteString(w, "\ufeff") // Without the mark, Excel does not take the text for UTF-8.
	for _, row := range rows {
		cells := make([]string, len(rows[0]))
		for i, c := range row {
			cells[i] = fmt.Sprint(c)
		}
		err = errors.Join(err, table.Write(w, cells))
	}
	return err
}

// cellOf returns a variable's name or number, or else what stands for none.
func cellOf(p *model.Problem, a model.Assignment, v model.Var, none string) any {
	value, ok := a.Value(v)
	if !ok {
		return none
	}
	if name := p.Literal(v, value).Name; name != "" {
		return name
	}
	return p.Literal(v, value).Number
}

func flatten(p *model.Problem, solutions []model.Assignment) [][]any {
	rows := make([][]any, 1+len(solutions))
	for v := range model.Var(len(p.Variables)) {
		rows[0] = append(rows[0], p.Label(v))
		for i, a := range solutions {
			rows[i+1] = append(rows[i+1], cellOf(p, a, v, ""))
		}
	}
	return rows
}

func (f *frame) tabulate(solutions []model.Assignment) (rows [][]any) {
	header, axis := []any{words.Capital(f.heading)}, f.array.Axes[f.axis]
	for i, offset := range f.offsets {
		switch {
		case f.dating == byDate:
			header = append(header, f.start+day(offset))
		case axis.Labels != nil:
			header = append(header, axis.Label(i))
		default:
			header = append(header, fmt.Sprint("Day ", i+1))
		}
	}
	blank, _ := f.problem.Blank(f.array.First)
	for _, a := range solutions {
		rows = append(rows, nil, header)
		for i, name := range f.rows {
			row := []any{name}
			for _, v := range f.vars[i] {
				row = append(row, cellOf(f.problem, a, v, map[bool]string{true: "leave"}[len(a) > 0]))
			}
			if !f.left[f.vars[i][0]] || slices.ContainsFunc(a.On(f.vars[i]), func(b model.Binding) bool { return b.Value != blank }) {
				rows = append(rows, row)
			}
		}
	}
	return rows[1:]
}

var shades = []string{"FFF2CC", "DDEBF7", "E2EFDA", "FCE4D6", "E4DFEC", "D0F0F0", "F8D7E8", "E7E6E6"}

func fill(colour string) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
}

// writeWorkbook gives each of a roster's shifts a shade. f is nil for a flat table.
func writeWorkbook(w io.Writer, rows [][]any, f *frame) error {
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
	plain, heading, dates := style(excelize.Style{}), style(excelize.Style{Font: bold}), style(excelize.Style{Font: bold, CustomNumFmt: new("ddd d mmm")})
	shifts, panes := map[any]int{}, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	if f != nil {
		panes.XSplit, panes.TopLeftCell, panes.ActivePane = 1, "B2", "bottomRight"
		for i := 0; f.domain().Named() && i < f.domain().Len(); i++ {
			if blank, ok := f.problem.Blank(f.array.First); !ok || f.domain().At(i) != blank {
				shifts[f.domain().Literal(f.domain().At(i)).Name] = style(excelize.Style{Fill: fill(shades[i%len(shades)])})
			}
		}
	}
	widest := 10
	for line, row := range rows {
		for col, c := range row {
			name, id := Place{Row: line + 1, Column: col + 1}.Cell(), cmp.Or(shifts[c], plain)
			widest = max(widest, len(fmt.Sprint(c)))
			if d, isDate := c.(day); isDate {
				c, id = d.time(), dates
			} else if line == 0 || rows[line-1] == nil || col < panes.XSplit {
				id = heading
			}
			if c != "" {
				errs = append(errs, book.SetCellValue(sheet, name, c))
			}
			errs = append(errs, book.SetCellStyle(sheet, name, name, id)) // Last, since a date brings a style of its own.
		}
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
