package sheets

import (
	"slices"
	"strings"
	"time"

	"elicit/internal/axes"
	"elicit/internal/table"
	"elicit/internal/text"
)

// A view shows a sheet with its days across: turned, if they run down.
type view struct {
	*history
	table.Cells
	turned        bool
	height, width int
	// parts gives the two columns of a name the first of them.
	parts map[int]int
}

func (v *view) turn() *view {
	return &view{history: v.history, Cells: v.Cells, turned: !v.turned, height: v.width, width: v.height}
}

func (v *view) place(line, col int) Place {
	if v.turned {
		line, col = col, line
	}
	return Place{v.Name, line + 1, col + 1}
}

func (v *view) cell(line, col int) string {
	if v.turned {
		return v.At(col, line)
	}
	return v.At(line, col)
}

func (v *view) filled(line int) (n int) {
	for col := range v.width {
		if v.cell(line, col) != "" {
			n++
		}
	}
	return n
}

// column returns a column's filled cells on some lines.
func (v *view) column(col int, lines []int) (cells []string) {
	for _, line := range lines {
		if cell := v.cell(line, col); cell != "" {
			cells = append(cells, cell)
		}
	}
	return cells
}

// name returns the name in a cell, or the whole of one that has a column for each part.
func (v *view) name(line, col int) string {
	if left, parted := v.parts[col]; parted && !v.frame.names(v.cell(line, col)) {
		return strings.TrimSpace(v.cell(line, left) + " " + v.cell(line, left+1))
	}
	return v.cell(line, col)
}

// findParts looks for a first name beside a surname in a line of headings.
func (v *view) findParts(line int) {
	v.parts = map[int]int{}
	for col := range v.width {
		if namePart.MatchString(v.cell(line, col)) && namePart.MatchString(v.cell(line, col+1)) {
			v.parts[col], v.parts[col+1] = col, col
		}
	}
}

func between(from, to int) (numbers []int) {
	for n := from; n < to; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// grids finds every run of days in the view, with all the lines under it. Which of those are people is judged later.
func (v *view) grids() (blocks []*block) {
	headers := v.headers()
	for i, h := range headers {
		v.divide(h)
		v.findParts(h.last)
		lines := between(h.last+1, v.height)
		if i+1 < len(headers) {
			lines = between(h.last+1, headers[i+1].line)
		} else if v.turned && i == 0 && h.line > len(lines) { // The days stand after the people.
			lines = append(lines, between(0, h.line)...)
		}
		title := v.title(h, lines, i == 0)
		v.trimToMonth(h, title, lines)
		err := v.date(h, title)
		found := v.blocksUnder(h, lines)
		if at := v.place(h.last, 0); h.dating == byDate && !v.turned {
			v.suspect(v.fault(at, "there are days across, and no names beside them").
				WithHint("add a column of names before the days; for a solution a row, use --layout rows"))
			if found == nil {
				v.note("The days at %s are left aside, since they have no names.", v.source(at))
			}
		}
		for _, b := range found {
			b.badDate, blocks = err, append(blocks, b)
		}
	}
	return blocks
}

// blocksUnder starts a new block wherever the names stand again between the days.
func (v *view) blocksUnder(h *header, lines []int) (blocks []*block) {
	all, from := h.columns, 0
	names := v.nameColumn(h, between(0, all[0].index), lines, nil)
	if after := all[len(all)-1].index + 1; names < 0 && namesPeople(v.cell(h.last, after)) {
		names = after
	}
	for i := 1; i <= len(all); i++ {
		next := -1
		if i < len(all) && all[i].index > all[i-1].index+1 {
			next = v.nameColumn(h, between(all[i-1].index+1, all[i].index), lines, v.namesIn(names, lines))
		}
		if next >= 0 || i == len(all) {
			if names >= 0 {
				blocks = append(blocks, v.block(h, all[from:i], names, lines))
			}
			names, from = next, i
		}
	}
	return blocks
}

func (v *view) namesIn(col int, lines []int) map[string]bool {
	names := map[string]bool{}
	for _, name := range v.column(col, lines) {
		names[identity(name)] = true
	}
	return names
}

// nameColumn picks, among some columns, the one with the problem's names, or the most that look like names, or the right heading.
// Given the names of an earlier column, it takes only one that mostly repeats them. It returns -1 for none.
func (v *view) nameColumn(h *header, columns, lines []int, earlier map[string]bool) int {
	best, most := -1, 0
	for _, col := range columns {
		names, score, repeated := v.namesIn(col, lines), 0, 0
		headed := namesPeople(v.cell(h.last, col)) || namesPeople(v.cell(h.line, col))
		for name := range names {
			switch {
			case v.frame.names(name):
				score += 400
			case !headed && table.IsNumber(name) && h.dating == byDate:
				score += 45
			case !headed && (table.IsNumber(name) || v.labels[name].month != 0):
				score++
			case strings.ContainsAny(name, "@0123456789"):
				score += 70
			default:
				score += 100
			}
			if earlier[name] && (!table.IsNumber(name) || headed || len(name) > 2) {
				repeated++
			}
		}
		if headed && !axes.Mentions(v.cell(h.last, col), periodWords...) {
			score += score / 2
		}
		if score > most && (earlier == nil || 2*repeated > len(names)) {
			best, most = col, score
		}
	}
	return best
}

func (v *view) block(h *header, columns []column, names int, lines []int) *block {
	b := &block{at: v.place(h.last, names), dating: h.dating}
	for _, c := range columns {
		b.days = append(b.days, c.day)
	}
	b.days = slices.Compact(slices.Sorted(slices.Values(b.days)))
	for _, heading := range v.column(names, between(h.line, h.last+1)) {
		b.heading = heading
	}
	b.sporadic = v.turned && v.sporadic(h, b, columns, names)
	b.others = v.others(h, columns, names, lines)
	apart := false
	for _, line := range lines {
		r := row{name: text.OneLine(v.name(line, names)), at: v.place(line, names), apart: apart}
		for i, c := range columns {
			cell := v.cell(line, c.index)
			if i > 0 && (cell == `"` || cell == "〃") {
				cell = r.cells[i-1].text
			}
			r.cells = append(r.cells, entry{c.day, cell, v.place(line, c.index)})
		}
		if r.name == "" && !slices.ContainsFunc(r.cells, entry.filled) {
			apart = len(b.rows) > 0
		} else {
			b.rows = append(b.rows, r.divided(columns)...)
		}
	}
	return b
}

// others returns the columns among a block's days that are none, and those beside them with a number in their headings.
func (v *view) others(h *header, columns []column, names int, lines []int) (others []other) {
	first, last := columns[0].index, columns[len(columns)-1].index
	for col := first - 1; col <= last+1; col++ {
		if len(columns) > 0 && col == columns[0].index {
			columns = columns[1:]
			continue
		}
		heading := strings.Join(v.column(col, between(h.line, h.last+1)), " ")
		if col != names && !v.skips(heading) && (col > first && col < last || strings.ContainsAny(heading, "0123456789")) {
			others = append(others, other{entry{text: heading, at: v.place(h.last, col)}, v.column(col, lines)})
		}
	}
	return others
}

// sporadic reports whether the days down the side come when they come, as those of orders do. Bare numbers may count anything.
func (v *view) sporadic(h *header, b *block, columns []column, names int) bool {
	if h.line == h.last && table.IsNumber(v.cell(h.line, columns[0].index)) && !axes.Mentions(v.cell(h.line, names), dayWords...) {
		return true
	}
	irregular := 0
	if columns[0].part == "" {
		irregular = len(columns) - len(b.days)
	}
	for i, d := range b.days[1:] {
		if gap := d - b.days[i]; gap > 1 && (gap > 3 || d.weekday() != time.Monday) {
			irregular++
		}
	}
	return 10*irregular > len(b.days)
}
