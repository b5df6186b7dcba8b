package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"elicit/internal/lists"
	"elicit/internal/ui/view"
	"elicit/model"
)

// Grid draws an assignment within a width: arrays as grids with labelled axes, other variables as
// a list. Where an array is partly assigned, its assigned cells are marked with brackets.
func Grid(problem *model.Problem, assignment model.Assignment, width int) string {
	return drawing{width: width}.picture(view.Lay(problem, assignment))
}

// A drawing renders views as text.
type drawing struct {
	width int
	// totals adds up the weights, for someone who must judge them.
	totals bool
}

func (d drawing) question(q view.Question) string {
	text := wrap(q.Prompt, d.width)
	if q.Note != "" {
		text += wrap(q.Note, d.width)
	}
	d.width -= gutter
	if body := d.body(q); body != "" {
		text += "\n" + Indent(body)
	}
	return text
}

// body is what stands under a prompt.
func (d drawing) body(q view.Question) (text string) {
	if q.First != nil {
		rows := [][]string{{"", "1", "2"}}
		for _, same := range q.Values {
			rows = append(rows, []string{same.Label, same.Value, same.Value})
		}
		for i, first := range q.First {
			rows = append(rows, []string{first.Label, "[" + first.Value + "]", "[" + q.Second[i].Value + "]"})
		}
		return Table(rows)
	}
	for _, sentence := range q.Sentences {
		text += wrap("- "+sentence, d.width)
	}
	for i, said := range q.Between {
		text += Text(fmt.Sprintf("%d. %s: %s said %s to %s", i+1, said.ID, said.Source, said.Answer, said.Summary)) + "\n"
		if q.Disputed == nil || i > 0 {
			text += Indent(drawing{d.width - gutter, true}.body(said.Question))
		}
	}
	return text + d.picture(q.Picture)
}

func wrap(s string, width int) string { return wordwrap.WrapString(Paragraph(s), uint(width)) + "\n" }

func (d drawing) picture(p view.Picture) string {
	var parts []string
	for _, g := range p.Grids {
		parts = append(parts, d.bands(g)...)
	}
	if d.totals {
		p.Values = append(p.Values, lists.Map(p.Totals, func(t view.Value) view.Value { t.Label += ", in all"; return t })...)
	}
	if len(p.Values) > 0 {
		parts = append(parts, Table(lists.Map(p.Values, func(v view.Value) []string { return []string{v.Label, v.Value} })))
	}
	return strings.Join(parts, "\n")
}

// bands leaves out the empty columns of a grid that is too wide, and then wraps what is left.
func (d drawing) bands(g view.Grid) (bands []string) {
	filled, cells := make([]bool, g.Width), 0
	for _, row := range g.Rows {
		for i, cell := range g.Cells(row) {
			if cell.Value != "" {
				filled[g.Columns[i]], cells = true, cells+1
			}
		}
	}
	draw := func(columns []int) table {
		part := g
		part.Columns = columns
		return d.table(part, cells < g.Height*g.Width)
	}
	columns := g.Columns
	if len(columns) > d.width || draw(columns).width() > d.width {
		columns = slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return !filled[column] })
	}
	for len(columns) > 0 {
		n := 1
		for n < len(columns) && draw(columns[:n+1]).width() <= d.width {
			n++
		}
		if g.Daily() && 7 < n && n < len(columns) {
			n -= n % 7 // Whole weeks are easier to judge.
		}
		bands, columns = append(bands, draw(columns[:n]).String()), columns[n:]
	}
	return bands
}

func (d drawing) table(g view.Grid, partial bool) (t table) {
	for _, headings := range g.Headings() {
		line := []string{""}
		for _, heading := range headings {
			line = append(append(line, Text(heading.Label)), make([]string, heading.Span-1)...)
		}
		t = append(t, line)
	}
	t[0][0] = Text(g.Array.Name)
	for _, row := range g.Rows {
		line := []string{g.Label(row)}
		for _, cell := range g.Cells(row) {
			if cell.Value == "" {
				cell.Value = " ·"
			} else if partial {
				cell.Value = "[" + cell.Value + "]"
			}
			line = append(line, cell.Value)
		}
		if d.totals {
			line = append(line, lists.Map(g.Totals(row), func(t view.Value) string { return t.Value + " " + t.Label })...)
		}
		t = append(t, lists.Map(line, Text))
	}
	return t
}
