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
