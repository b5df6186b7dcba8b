package sheets

import (
	"cmp"
	"slices"
	"time"
)

// A header is one or more lines that say which day each column is.
type header struct {
	line, last int
	columns    []int
	labels     []label
	// parts names the columns where a day has several, as early and late.
	parts []string

	days   []day
	dating dating
}

// headers finds the runs of days. Those on adjacent lines are one.
func (v *view) headers() (headers []*header) {
	found, headings := make([]*header, v.height), map[string]bool{}
	for line := range found {
		if found[line] = v.header(line, nil); found[line] != nil {
			heading := v.cell(line, found[line].columns[0]-1)
			headings[heading] = heading != ""
		}
	}
	for line, h := range found {
		if h == nil && len(headings) > 0 {
			h = v.header(line, headings)
		}
		if h == nil {
			continue
		}
		if n := len(headers); n > 0 && (headers[n-1].last == line-1 || headers[n-1].last == line-2 && v.filled(line-1) == 0) {
			headers[n-1].join(h)
		} else {
			headers = append(headers, h)
		}
	}
	return headers
}

// header reads a line as days. Most of them must follow each other, and all if they might be values.
// A short line counts if the same heading stands before a longer run of days elsewhere.
func (v *view) header(line int, headings map[string]bool) *header {
	h := &header{line: line, last: line}
	for col := range v.width {
		if l, ok := v.calendar.labels[v.cell(line, col)]; ok {
			h.columns, h.labels = append(h.columns, col), append(h.labels, l)
		}
	}
	// The first cell is the corner, though it names a day, unless the days run on from it or the names stand after them.
	if n := len(h.columns); n > 0 && h.columns[0] == 0 && !v.namesAfter(line, h.columns[n-1]) && (n == 1 || v.turned || v.frame != nil || !h.labels[1].follows(h.labels[0])) {
		h.columns, h.labels = h.columns[1:], h.labels[1:]
	}
	h.dropStrays()
	// A day may span columns. Initials repeat of themselves: S for Saturday, then for Sunday.
	labels := slices.CompactFunc(slices.Clone(h.labels), func(x, y label) bool { return x == y && !x.follows(y) })
	if len(labels) > 0 && headings[v.cell(line, h.columns[0]-1)] {
		return h
	}
	if len(labels) < v.fewestDays(3) {
		return nil
	}
	if _, dated := labels[0].date(); dated {
		slices.SortFunc(labels, func(x, y label) int { return cmp.Or(x.year-y.year, x.month-y.month, x.count-y.count) })
		labels = slices.Compact(labels)
	}
	steps, vague, named := 0, false, v.frame.names(v.cell(line, h.columns[0]-1))
	for i, l := range labels[1:] {
		if vague = vague || l.vague; l.follows(labels[i]) {
			steps++
		}
	}
	if vague && (named || steps < len(labels)-1 || len(labels) < v.fewestDays(5)) || 3*steps <= len(labels) {
		return nil
	}
	return h
}

func (v *view) namesAfter(line, last int) bool { return namesPeople(v.cell(line, last+1)) }

// dropStrays drops what only looks like one of the days: a week's number among dates, totals headed Sat and Sun, the date of printing.
func (h *header) dropStrays() {
	drop := func(from, to int) {
		h.columns, h.labels = slices.Delete(h.columns, from, to), slices.Delete(h.labels, from, to)
	}
	for _, lacks := range []func(label) bool{
		func(l label) bool { return l.weekdays == 0 && l.month == 0 },
		func(l label) bool { return l.count == 0 },
	} {
		for i, few := len(h.labels)-1, 2*count(h.labels, lacks) < len(h.labels); i >= 0 && few; i-- {
			if lacks(h.labels[i]) {
				drop(i, i+1)
			}
		}
	}
	const mostStrays, fewestKept = 2, 5
	breaksAt := func(i int) bool {
		before, l := h.labels[i-1], h.labels[i]
		return l != before && !l.follows(before) && (l.year == 0 && l.count == 0 || !before.follows(l) && h.columns[i] > h.columns[i-1]+1 && h.columns[2] == h.columns[1]+1)
	}
	for i := max(fewestKept, len(h.labels)-mostStrays); i < len(h.labels); i++ {
		if breaksAt(i) {
			drop(i, len(h.labels))
		}
	}
	if len(h.labels) > fewestKept && breaksAt(1) {
		drop(0, 1)
	}
}

// follows reports whether l may be the day after another, or the Monday after a Friday.
func (l label) follows(before label) bool {
	if d, ok := l.date(); ok {
		if previous, ok := before.date(); ok {
			return d == previous+1 || d == previous+3 && d.weekday() == time.Monday
		}
	}
	weekend := before.weekdays&(1<<time.Friday) != 0 && l.weekdays&(1<<time.Monday) != 0
	if l.weekdays != 0 && before.weekdays != 0 {
		return weekend || (before.weekdays<<1|before.weekdays>>6)&l.weekdays != 0
	}
	return l.weekdays == before.weekdays && (l.count == before.count+1 || l.count == 1 && before.count >= 28)
}

// join takes in the header on the next line, as dates under weekdays. One that names only weeks gives at most the first date.
func (h *header) join(below *header) {
	distinct := func(h *header) int { return len(slices.Compact(slices.Clone(h.labels))) }
	other := *below
	if h.last = below.last; distinct(below) >= distinct(h) {
		other, h.columns, h.labels = *h, below.columns, below.labels
	}
	weekly := 2*distinct(&other) < distinct(h)
	for i, col := range h.columns {
		if j, ok := slices.BinarySearch(other.columns, col); ok && (!weekly || i == 0 && other.labels[j].month != 0) {
			l, more := &h.labels[i], other.labels[j]
			if l.weekdays = cmp.Or(l.weekdays, more.weekdays); l.month == 0 && more.count != 0 {
				l.year, l.month, l.count = more.year, more.month, more.count
			}
		}
	}
}

// divide takes the next line into the header if it divides each day into the same parts.
func (v *view) divide(h *header) {
	line, first := h.last+1, h.columns[0]
	next := slices.IndexFunc(h.labels, func(l label) bool { return l != h.labels[0] })
	if next < 0 || h.columns[next]-first < 2 {
		return
	}
	width := h.columns[next] - first
	var divided header
	for i, col := range h.columns {
		if i > 0 && h.labels[i] == h.labels[i-1] {
			continue
		}
		for k := range width {
			part := v.cell(line, col+k)
			if part == "" || part != v.cell(line, first+k) || k > 0 && part == v.cell(line, first) {
				return
			}
			divided.columns, divided.labels, divided.parts = append(divided.columns, col+k), append(divided.labels, h.labels[i]), append(divided.parts, part)
		}
	}
	h.last, h.columns, h.labels, h.parts = line, divided.columns, divided.labels, divided.parts
}
