package sheets

import (
	"slices"
	"strings"
	"time"

	"elicit/internal/axes"
	"elicit/internal/table"
	"elicit/internal/text"
)

// A block is named rows under a run of days.
type block struct {
	at      Place
	heading string // Of the names.
	dating  dating
	days    []day // In order.
	rows    []row
	// listed says that someone with no row is absent. Otherwise only those who work are named.
	listed bool
	// badDate matters only once the block is taken for a roster. irregular counts the days that are repeated or left out.
	badDate   error
	irregular int
}

// A row is a name and its cells. The name is a person's, or a shift's if the cells hold people.
type row struct {
	name  string
	at    Place
	cells []entry
	// apart says that a blank line stands between it and the block's first rows.
	apart bool
}

// An entry is a cell under a day. It may be empty.
type entry struct {
	day  day
	text string
	at   Place
}

// blocks finds every run of days in the view, with all the lines under it. Which of those are people is judged later.
func (v *view) blocks() (blocks []*block) {
	headers := v.headers()
	if v.turned && len(headers) == 1 && headers[0].line > v.height-1-headers[0].last { // The days stand after the people.
		v.from = headers[0].line
		headers = v.headers()
	}
	for i, h := range headers {
		end := v.height
		if i+1 < len(headers) {
			end = headers[i+1].line
		}
		v.trimToMonth(h, end)
		v.divide(h)
		err := v.date(h)
		for _, b := range v.blocksUnder(h, end) {
			b.badDate, blocks = err, append(blocks, b)
		}
	}
	return blocks
}

// blocksUnder starts a new block wherever the names stand again between the days.
func (v *view) blocksUnder(h *header, end int) (blocks []*block) {
	names, from := v.nameColumn(h, 0, h.columns[0], end, nil), 0
	if last := h.columns[len(h.columns)-1]; names < 0 && v.namesAfter(h.last, last) {
		names = last + 1
	}
	if h.dating == byDate && !v.turned && v.nameless == nil {
		v.nameless = v.place(h.last, 0).fault(v.file, "there are days across, and no names beside them").
			WithHint("add a column of names before the days; for a solution a row, use --layout rows")
	}
	for i := 1; i <= len(h.columns); i++ {
		next := -1
		if i < len(h.columns) && h.columns[i] > h.columns[i-1]+1 {
			next = v.nameColumn(h, h.columns[i-1]+1, h.columns[i], end, v.namesIn(h, names, end))
		}
		if next >= 0 || i == len(h.columns) {
			if names >= 0 {
				blocks = append(blocks, v.block(h, names, from, i, end))
			}
			names, from = next, i
		}
	}
	return blocks
}

func (v *view) namesIn(h *header, col, end int) map[string]bool {
	names := map[string]bool{}
	for _, name := range v.column(col, h.last, end) {
		names[identity(name)] = true
	}
	return names
}

// nameColumn picks, among some columns, the one with the problem's names, or the most names, or the right heading.
// Given the names of an earlier column, it takes only one that mostly repeats them. It returns -1 for none.
func (v *view) nameColumn(h *header, from, to, end int, earlier map[string]bool) int {
	best, most := -1, 0
	for col := from; col < to; col++ {
		names, score, repeated := v.namesIn(h, col, end), 0, 0
		headed := namesPeople(v.cell(h.last, col)) || namesPeople(v.cell(h.line, col))
		for name := range names {
			switch {
			case v.frame.names(name):
				score += 400
			case !headed && (table.IsNumber(name) || v.calendar.labels[name].month != 0):
				score++
			default:
				score += 100
			}
			if earlier[name] && (!table.IsNumber(name) || headed) {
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

// name returns the name in a cell, or the whole of one that has a column for each part.
func (v *view) name(line, col, header int) string {
	isPart := func(col int) bool { return col >= 0 && namePart.MatchString(v.cell(header, col)) }
	if !isPart(col) || v.frame.names(v.cell(line, col)) {
		return v.cell(line, col)
	}
	if isPart(col - 1) {
		col--
	} else if !isPart(col + 1) {
		return v.cell(line, col)
	}
	return strings.TrimSpace(v.cell(line, col) + " " + v.cell(line, col+1))
}

// stacked splits a block with no dates where a name comes again: its rosters stand under one header.
func (b *block) stacked() (blocks []*block) {
	seen, from := map[string]bool{}, 0
	for i, r := range append(slices.Clone(b.rows), row{}) {
		if i == len(b.rows) || b.dating != byDate && seen[identity(r.name)] && b.rows[i-1].name != r.name {
			part := *b
			part.rows, from = b.rows[from:i], i
			blocks = append(blocks, &part)
			clear(seen)
		}
		seen[identity(r.name)] = true
	}
	return blocks
}

var marks = strings.Fields("x ✓ ✔ • * 1 y yes true")

func (v *view) block(h *header, names, from, to, end int) *block {
	b := &block{at: v.place(h.last, names), dating: h.dating, listed: true, days: slices.Compact(slices.Sorted(slices.Values(h.days[from:to])))}
	if v.turned && h.line == h.last && table.IsNumber(v.cell(h.line, h.columns[from])) && !axes.Mentions(v.cell(h.line, names), dayWords...) {
		b.irregular = to - from // Numbers down the side may count anything.
	} else if h.parts == nil {
		b.irregular = to - from - len(b.days)
	}
	for i, d := range b.days[1:] {
		if gap := d - b.days[i]; gap > 1 && (gap > 3 || d.weekday() != time.Monday) {
			b.irregular++
		}
	}
	for line := h.line; line <= h.last; line++ {
		if heading := v.cell(line, names); heading != "" {
			b.heading = heading
		}
	}
	apart := false
	for line := h.last + 1; line < end; line++ {
		r := row{name: text.OneLine(v.name(line, names, h.last)), at: v.place(line, names), apart: apart}
		for i := from; i < to; i++ {
			r.cells = append(r.cells, entry{h.days[i], v.cell(line, h.columns[i]), v.place(line, h.columns[i])})
		}
		switch {
		case r.name == "" && len(r.filled()) == 0:
			apart = len(b.rows) > 0
		case h.parts == nil:
			b.rows = append(b.rows, r)
		default:
			b.rows = append(b.rows, r.divided(h.parts[from:to])...)
		}
	}
	return b
}

func (r row) filled() []entry {
	return slices.DeleteFunc(slices.Clone(r.cells), func(e entry) bool { return e.text == "" })
}

// divided reads a row whose days have parts. A mark stands for its part; other values make a row of each part.
func (r row) divided(parts []string) (rows []row) {
	if !slices.ContainsFunc(r.filled(), func(e entry) bool { return !slices.Contains(marks, strings.ToLower(e.text)) }) {
		for i := range r.cells {
			if r.cells[i].text != "" {
				r.cells[i].text = parts[i]
			}
		}
		return []row{r}
	}
	for i, e := range r.cells {
		k := slices.Index(parts, parts[i])
		if k == len(rows) {
			rows = append(rows, row{name: r.name + " " + parts[i], at: r.at, apart: r.apart})
		}
		rows[min(k, len(rows)-1)].cells = append(rows[min(k, len(rows)-1)].cells, e)
	}
	return rows
}
