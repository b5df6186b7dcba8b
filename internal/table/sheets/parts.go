package sheets

import (
	"slices"

	"elicit/internal/axes"
	"elicit/internal/table"
)

// divide takes the next line into the header if it divides each day into the same parts.
func (v *view) divide(h *header) {
	line, first := h.last+1, h.columns[0]
	days := slices.CompactFunc(slices.Clone(h.columns), func(x, y column) bool { return x.label == y.label })
	if len(days) < 2 || days[1].index-first.index < 2 {
		return
	}
	var divided []column
	for _, c := range days {
		for k := range days[1].index - first.index {
			part := v.cell(line, c.index+k)
			if part == "" || part != v.cell(line, first.index+k) || k > 0 && part == v.cell(line, first.index) {
				return
			}
			divided = append(divided, column{label: c.label, index: c.index + k, part: part})
		}
	}
	h.last, h.columns = line, divided
}

// divided reads a row whose days may have parts. A mark stands for its part, a start and an end are one range of times,
// and hours and notes are left aside. Any other parts make a row each.
func (r row) divided(columns []column) (rows []row) {
	if columns[0].part == "" {
		return []row{r}
	}
	if !slices.ContainsFunc(r.cells, func(e entry) bool { return isWork(e.text) && !table.IsMark(e.text) }) {
		return []row{r.ticked(columns)}
	}
	width := 1 + slices.IndexFunc(append(slices.Clone(columns[1:]), columns[0]), func(c column) bool { return c.part == columns[0].part })
	for k, c := range columns[:width] {
		part := row{name: r.name + " " + c.part, at: r.at, apart: r.apart}
		for i := k; i < len(r.cells); i += width {
			part.cells = append(part.cells, r.cells[i])
		}
		switch n := len(rows); {
		case unitOf(c.part) > 0 || isAside(c.part):
		case n > 0 && axes.Mentions(c.part, endWords...):
			for i, end := range part.cells {
				if start := &rows[n-1].cells[i]; end.filled() && end.text != start.text {
					start.text += "-" + end.text
				}
			}
		default:
			rows = append(rows, part)
		}
	}
	if len(rows) == 1 {
		rows[0].name = r.name
	}
	return rows
}

func (r row) ticked(columns []column) row {
	for i, e := range r.cells {
		if r.cells[i].text = ""; isWork(e.text) {
			r.cells[i].text = columns[i].part
		}
	}
	return r
}
