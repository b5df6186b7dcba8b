package sheets

import (
	"cmp"
	"math/bits"
	"slices"
	"time"
)

// A dating is how much a sheet says about its days.
type dating int

const (
	numbered dating = iota
	byWeekday
	byDate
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

// header reads a line as days. Most of them must follow each other, and all if they might be values.
// A short line counts if the same heading stands before a longer run of days elsewhere.
func (v *view) header(line int, headings map[string]bool) *header {
	h := &header{line: line, last: line}
	for col := range v.width {
		if l, ok := v.calendar.labels[v.cell(line, col)]; ok {
			h.columns, h.labels = append(h.columns, col), append(h.labels, l)
		}
	}
	// The first cell is the corner, though it names a day, unless the names stand after the days.
	if n := len(h.columns); n > 0 && h.columns[0] == 0 && !v.namesAfter(line, h.columns[n-1]) {
		h.columns, h.labels = h.columns[1:], h.labels[1:]
	}
	h.keepCommonestForm()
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
	steps, vague := 0, false
	for i, l := range labels[1:] {
		if vague = vague || l.vague; l.follows(labels[i]) {
			steps++
		}
	}
	if vague && (steps < len(labels)-1 || len(labels) < v.fewestDays(5)) || 3*steps < len(labels) {
		return nil
	}
	return h
}

func (v *view) namesAfter(line, last int) bool { return namesPeople(v.cell(line, last+1)) }

// keepCommonestForm drops a week's number or a total that stands among dates or weekdays.
func (h *header) keepCommonestForm() {
	bare := func(l label) bool { return l.weekdays == 0 && l.month == 0 }
	if n := count(h.labels, bare); n > 0 && 2*n < len(h.labels) {
		for i := len(h.labels) - 1; i >= 0; i-- {
			if bare(h.labels[i]) {
				h.columns, h.labels = slices.Delete(h.columns, i, i+1), slices.Delete(h.labels, i, i+1)
			}
		}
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

// join takes in the header on the next line, as dates under weekdays.
func (h *header) join(below *header) {
	upper := *h
	h.last, h.columns, h.labels = below.last, below.columns, below.labels
	if len(upper.columns) > len(below.columns) {
		h.columns, h.labels, upper = upper.columns, upper.labels, *below
	}
	for i, col := range h.columns {
		if j, ok := slices.BinarySearch(upper.columns, col); ok {
			l, other := &h.labels[i], upper.labels[j]
			if l.weekdays = cmp.Or(l.weekdays, other.weekdays); l.month == 0 && other.count != 0 {
				l.year, l.month, l.count = other.year, other.month, other.count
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

// date gives a header's columns their days. Short labels count on from the first, whose month and year may be in a title.
func (v *view) date(h *header) (err error) {
	h.days = make([]day, len(h.labels))
	h.days[0], h.dating = v.firstDay(h)
	for i, l := range h.labels {
		d, whole := l.date()
		switch {
		case whole && h.dating == byDate:
		case i == 0:
			d = h.days[0]
		case l == h.labels[i-1] && (h.parts != nil && h.parts[i] != h.parts[0] || !l.follows(l)):
			d = h.days[i-1]
		default:
			d = h.after(i)
		}
		if h.days[i] = d; !l.weekdays.allows(d) && err == nil {
			err = v.place(h.line, h.columns[i]).fault(v.file, "%s is a %s, and the sheet gives another weekday", d, d.weekday()).
				WithHint("mend the date or the weekday; --dates says whether the day or the month comes first")
		}
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(h.days)))
	ordered := slices.IsSorted(h.days) || slices.IsSortedFunc(h.days, func(x, y day) int { return int(y - x) })
	for i := 1; i < len(sorted) && !ordered && err == nil; i++ {
		if sorted[i]-sorted[i-1] > 3 {
			err = v.place(h.line, h.columns[slices.Index(h.days, sorted[i])]).fault(v.file, "the dates are out of order, and jump from %s to %s", sorted[i-1], sorted[i]).
				WithHint("mend the date; a spreadsheet may have swapped a day and a month")
		}
	}
	if h.dating == byDate {
		v.latest = sorted[len(sorted)-1]
	}
	return err
}

// after returns the day of column i, which is the first after the column before that fits its label.
func (h *header) after(i int) day {
	l, d := h.labels[i], h.days[i-1]+1
	switch before := h.labels[i-1]; {
	case h.dating == byDate && l.count != 0 && l.count <= 31:
		for d.time().Day() != l.count {
			d++
		}
	case l.weekdays != 0:
		for !l.weekdays.allows(d) {
			d++
		}
	case l.count > before.count:
		d += day(l.count - before.count - 1)
	}
	return d
}

func (v *view) firstDay(h *header) (day, dating) {
	first := h.labels[0]
	if d, ok := first.date(); ok {
		return d, byDate
	}
	month, year := v.monthAbove(h)
	first.month, first.year = cmp.Or(first.month, month), year
	if year == 0 && v.latest != 0 { // A year's rosters name it once.
		first.year = v.latest.time().Year()
		if d, _ := first.date(); d < v.latest-183 {
			first.year++
		}
	}
	// Days that start at 1 are a month's only if they stop with it.
	last := first
	last.count = slices.MaxFunc(h.labels, func(x, y label) int { return x.count - y.count }).count
	_, fits := last.date()
	if d, ok := first.date(); ok && fits && first.weekdays.allows(d) {
		return d, byDate
	}
	if first.weekdays == 0 {
		return 0, numbered
	}
	// The next day settles whether T is a Tuesday.
	d := firstOn(time.Monday)
	for range 7 {
		if first.weekdays.allows(d) && h.labels[min(1, len(h.labels)-1)].weekdays.allows(d+1) {
			return d, byWeekday
		}
		d++
	}
	return firstOn(time.Weekday(bits.TrailingZeros8(uint8(first.weekdays)))), byWeekday
}

// monthAbove looks for a month and a year before a header's first day, in the lines above it, and in the sheet's name.
func (v *view) monthAbove(h *header) (month, year int) {
	const reach = 4
	consider := func(title string) {
		m, y := monthIn(title)
		month, year = cmp.Or(month, m), cmp.Or(year, y)
	}
	for line := h.last; line >= max(0, h.line-reach); line-- {
		for col := range h.columns[0] + 1 {
			// Further up, a name such as April is the last block's.
			if cell := v.cell(line, col); line >= h.line || v.filled(line) <= 2 || col == h.columns[0] {
				consider(cell)
			}
		}
	}
	consider(v.Name)
	return month, year
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}
