package sheets_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/model"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

var (
	staff  = []string{"Ana", "April", "Björn", "E", "Li Wei", "Mo", "Zoë"}
	shifts = []string{"E", "L", "N"}
)

// A history has each person's shift on each day, in rosters within which everyone works the same number of days.
type history struct {
	first        time.Time
	span, count  int
	cells        [][]string
	format, rest string
}

func randomHistory(rng *rand.Rand) history {
	formats := []string{time.DateOnly, "02/01/2006", "1/2/06", "Mon 02.01.2006", "2 Jan 2006", "Monday, January 2, 2006", "02-Jan-06", time.DateTime}
	h := history{
		first: time.Date(2025, 12, 1+7*rng.IntN(60), 0, 0, 0, 0, time.UTC), span: 7 * (1 + rng.IntN(4)), count: 8 + rng.IntN(4),
		format: formats[rng.IntN(len(formats))], rest: []string{"", "off", "-"}[rng.IntN(3)],
	}
	for range staff {
		var row []string
		for range h.count {
			for _, turn := range rng.Perm(h.span) {
				if row = append(row, h.rest); turn < h.span*5/7 {
					row[len(row)-1] = shifts[rng.IntN(len(shifts))]
				}
			}
		}
		h.cells = append(h.cells, row)
	}
	return h
}

func (h history) days(from, to int, format string) (labels []string) {
	for d := from; d < to; d++ {
		labels = append(labels, h.first.AddDate(0, 0, d).Format(format))
	}
	return labels
}

func (h history) grid(from, to int, format string) [][]string {
	rows := [][]string{append([]string{"Nurse"}, h.days(from, to, format)...)}
	for i, name := range staff {
		rows = append(rows, append([]string{name}, h.cells[i][from:to]...))
	}
	return rows
}

// each gives every roster its rows.
func (h history) each(rows func(from, to int) [][]string) (all [][][]string) {
	for i := range h.count {
		all = append(all, rows(i*h.span, (i+1)*h.span))
	}
	return all
}

func (h history) decorated(from, to int) [][]string {
	rows := h.grid(from, to, h.format)
	for i := range rows {
		rows[i] = slices.Concat([]string{fmt.Sprint(i)}, rows[i][:1], []string{"RN"}, rows[i][1:], []string{"9", "", "asked for a swap"})
	}
	rows[0][0], rows[0][2] = "No.", "Grade"
	copy(rows[0][len(rows[0])-3:], []string{"Total", "", "Notes"})
	return slices.Concat([][]string{{"Ward 3"}, {}, append([]string{"", "", ""}, h.days(from, to, "Mon")...)}, rows[:4], [][]string{{"", "Team B"}}, rows[4:],
		[][]string{append([]string{"", "On duty", ""}, slices.Repeat([]string{"5"}, to-from)...), {}, {"", "E", "Early", "07:00-15:00"}, {"", "N", "Night", "21:00-07:00"}, {}})
}

func (h history) byShift(from, to int) [][]string {
	rows := [][]string{append([]string{"Shift"}, h.days(from, to, h.format)...)}
	for _, shift := range shifts {
		row := []string{shift}
		for d := from; d < to; d++ {
			var names []string
			for i, name := range staff {
				if h.cells[i][d] == shift {
					names = append(names, name)
				}
			}
			row = append(row, strings.Join(names, ", "))
		}
		rows = append(rows, row)
	}
	return rows
}

func (h history) ticked(from, to int) [][]string {
	rows := make([][]string, len(staff)+2)
	for i, name := range append([]string{"", "Nurse"}, staff...) {
		rows[i] = []string{name}
	}
	for d, date := range h.days(from, to, h.format) {
		rows[0], rows[1] = append(rows[0], date, "", ""), append(rows[1], shifts...)
		for i := range staff {
			for _, shift := range shifts {
				rows[i+2] = append(rows[i+2], map[bool]string{true: "x"}[h.cells[i][from+d] == shift])
			}
		}
	}
	return rows
}

func (h history) list(header ...string) [][]string {
	rows := [][]string{header}
	for d, date := range h.days(0, h.span*h.count, h.format) {
		for i, name := range staff {
			if shift := h.cells[i][d]; shift != h.rest {
				rows = append(rows, []string{shift, date, name, "8", []string{"RN", "HCA"}[i%2]}[:len(header)])
			}
		}
	}
	return rows
}

func turned(rows [][]string) (columns [][]string) {
	for i, row := range rows {
		for j, cell := range row {
			if j == len(columns) {
				columns = append(columns, make([]string, len(rows)))
			}
			columns[j][i] = cell
		}
	}
	return columns
}

func asCSV(blocks ...[][]string) []byte {
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(slices.Concat(blocks...)) // A Buffer does not fail.
	return out.Bytes()
}

func asWorkbook(t testing.TB, tabs ...[][]string) []byte {
	book := excelize.NewFile()
	for i, rows := range tabs {
		name := fmt.Sprint("Rota ", i+1)
		must(book.NewSheet(name))(t)
		for line, row := range rows {
			must(0, book.SetSheetRow(name, fmt.Sprint("B", line+2), &row))(t)
		}
	}
	return must(book.WriteToBuffer())(t).Bytes()
}

func (h history) layouts(t testing.TB) map[string][]byte {
	days := h.span * h.count
	plain := h.each(func(from, to int) [][]string { return h.grid(from, to, h.format) })
	var beside, newestFirst, months [][]string
	for _, block := range plain {
		beside = append(append(beside, turned(block)...), nil)
	}
	newestFirst = turned(h.grid(0, days, h.format))
	slices.Reverse(newestFirst[1:])
	for from := 0; from < days; {
		date := h.first.AddDate(0, 0, from)
		to := min(days, from+date.AddDate(0, 1, -date.Day()).Day()-date.Day()+1)
		months, from = append(append(months, []string{date.Format("January 2006")}), h.grid(from, to, "2")...), to
	}
	return map[string][]byte{
		"blocks":           asCSV(plain...),
		"decorated blocks": asCSV(h.each(h.decorated)...),
		"tabs":             asWorkbook(t, h.each(h.decorated)...),
		"side by side":     asCSV(turned(beside)),
		"blocks turned":    asCSV(beside),
		"strip":            asCSV(h.grid(0, days, h.format)),
		"a row a day":      asCSV(turned(append([][]string{append([]string{"Day"}, h.days(0, days, "Mon")...)}, h.grid(0, days, h.format)...))),
		"a key beside":     asCSV(turned(append(h.grid(0, days, h.format), []string{"Holidays", "", "", "Easter"}, nil, []string{"Duty", "E", "L", "N"}, []string{"Meaning", "Early", "Late", "Night"}))),
		"dates last":       asCSV(turned(append(h.grid(0, days, h.format)[1:], h.grid(0, days, h.format)[0]))),
		"newest first":     asCSV(newestFirst),
		"months":           asCSV(months),
		"titled weekdays": asCSV(h.each(func(from, to int) [][]string {
			return append([][]string{{"From " + h.days(from, to, "2 January 2006")[0]}}, h.grid(from, to, "Mon")...)
		})...),
		"weekdays":           asCSV(h.each(func(from, to int) [][]string { return h.grid(from, to, "Mon") })...),
		"day numbers":        asCSV(h.each(func(from, to int) [][]string { return h.grid(from, to, "2") })...),
		"by shift":           asCSV(h.each(h.byShift)...),
		"by shift, turned":   asCSV(turned(h.byShift(0, days))),
		"ticked":             asCSV(h.each(h.ticked)...),
		"list":               asCSV(h.list("Shift", "Date", "Staff name", "Hours")),
		"list, with a grade": asCSV(h.list("Slot", "Date", "Person", "Hours", "Role")),
		"list, in Polish":    asCSV(h.list("Zmiana", "Data", "Osoba")),
	}
}

// check compares what is read with the history, by name.
func (h history) check(f *table.File, p *model.Problem) error {
	read, err := sheets.Read(f, p, sheets.Options{})
	if err != nil {
		return err
	}
	solutions, array := slices.Collect(read.All), p.Arrays[0]
	if !slices.Equal(array.Shape, []int{len(staff), h.span}) || len(solutions) != h.count {
		return fmt.Errorf("%s, of %v: %q", read.Reading, array.Axes[0].Labels, read.Reading.Notes)
	}
	for k, s := range solutions {
		for i, name := range staff {
			for d, want := range h.cells[i][k*h.span:][:h.span] {
				v := array.At(slices.Index(array.Axes[0].Labels, name), d)
				value, ok := s.Assignment.Value(v)
				if want == h.rest {
					want = "off"
				}
				if !ok || p.Literal(v, value).Name != want {
					return fmt.Errorf("%s: %s is not %s on day %d: %q", s.Source, name, want, d, read.Reading.Notes)
				}
			}
		}
	}
	return nil
}

func ward(t testing.TB, people []string, days string) *model.Problem {
	t.Helper()
	return must(model.ParseProblem("ward.yaml", fmt.Appendf(nil,
		`variables: [{name: roster, axes: [{name: nurse, labels: [%s]}, {name: day, labels: [%s]}], domain: [off, E, L, N], blank: off}]`,
		strings.Join(people, ", "), days)))(t)
}

func TestEveryLayoutGivesTheSameRosters(t *testing.T) {
	for seed := range uint64(4) {
		h := randomHistory(rand.New(rand.NewPCG(seed, 0)))
		stated := ward(t, staff, strings.Join(h.days(700, 700+h.span, time.DateOnly), ", "))
		for layout, data := range h.layouts(t) {
			f := must(table.Load("past", data))(t)
			if err := h.check(f, stated); err != nil {
				t.Errorf("seed %d, %s, with a problem: %v", seed, layout, err)
			}
			d, err := draft.New(f, sheets.Options{})
			if err == nil {
				err = h.check(f, must(model.ParseProblem("draft.yaml", d.File))(t))
			}
			if err != nil {
				t.Errorf("seed %d, %s, drafted: %v", seed, layout, err)
			}
		}
	}
}
