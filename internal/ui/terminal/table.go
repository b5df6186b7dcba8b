package terminal

import (
	"strings"

	"github.com/rivo/uniseg"

	"elicit/internal/lists"
)

const gutter = 2

// A table is rows of safe text. It is aligned by the width on screen, which text/tabwriter does not know.
type table [][]string

// Table aligns rows of users' text in columns.
func Table(rows [][]string) string {
	return table(lists.Map(rows, func(row []string) []string { return lists.Map(row, Text) })).String()
}

func (t table) columnWidths() []int {
	var widths []int
	for _, row := range t {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	return widths
}

func (t table) width() int {
	total := -gutter
	for _, width := range t.columnWidths() {
		total += width + gutter
	}
	return total
}

func (t table) String() string {
	widths := t.columnWidths()
	var text strings.Builder
	for _, row := range t {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell)
			line.WriteString(strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+gutter))
		}
		text.WriteString(strings.TrimRight(line.String(), " "))
		text.WriteByte('\n')
	}
	return text.String()
}

// Indent moves each line of a text to the right.
func Indent(text string) string {
	var indented strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			indented.WriteString("  ")
		}
		indented.WriteString(line)
	}
	return indented.String()
}
