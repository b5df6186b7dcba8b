package sheets

import (
	"cmp"
	"fmt"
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
	if v.undated = h.dating != byDate; !v.undated {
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
	// The next day settles whether T is a Tuesday.
	if next := h.labels[min(1, len(h.labels)-1)].weekdays; first.weekdays&(next>>1|next<<6) != 0 {
		first.weekdays &= next>>1 | next<<6
	}
	month, year := v.monthAbove(h)
	first.month, first.year = cmp.Or(first.month, month), year
	// Days that start at 1 are a month's only if they stop with it.
	last := label{year: cmp.Or(year, leapYear), month: first.month, count: slices.MaxFunc(h.labels, func(x, y label) int { return x.count - y.count }).count}
	if _, fits := last.date(); fits && (year != 0 || !v.undated) || h.labels[0].month != 0 {
		if d, ok := v.dateOf(first); ok && first.weekdays.allows(d) {
			return d, byDate
		}
	}
	if first.weekdays == 0 {
		return 0, numbered
	}
	return firstOn(time.Weekday(bits.TrailingZeros8(uint8(first.weekdays)))), byWeekday
}

const leapYear = 2000

// dateOf gives a label its day. With no year, that is the one nearest the latest date, or else the last on its weekday.
func (f *finder) dateOf(l label) (day, bool) {
	const halfYear, cycle = 183, 28
	if l.year != 0 || l.month == 0 {
		return l.date()
	}
	if f.latest == 0 && l.weekdays == 0 {
		f.yearless = "The dates have no year, so their weekdays are not known. --start, or a year in a title, gives it."
		return 0, false
	}
	limit := cmp.Or(f.latest, dayOf(time.Now())) + halfYear
	for l.year = limit.time().Year(); l.year > limit.time().Year()-cycle; l.year-- {
		switch d, exists := l.date(); {
		case !exists || d > limit:
		case f.latest != 0:
			return d, d >= f.latest-halfYear
		case l.weekdays.allows(d):
			f.yearless = fmt.Sprintf("The dates have no year. By their weekdays it is taken to be %d at first; --start changes that.", l.year)
			return d, true
		}
	}
	return 0, false
}

// trimToMonth drops the last columns of a form for 31 days, which a shorter month leaves unused.
func (v *view) trimToMonth(h *header, end int) {
	month, year := v.monthAbove(h)
	for n := len(h.labels) - 1; month != 0 && n >= 28 && h.labels[n] == (label{count: n + 1, vague: true}); n-- {
		_, exists := label{year: cmp.Or(year, leapYear+1), month: month, count: n + 1}.date()
		if exists || slices.ContainsFunc(v.column(h.columns[n], h.last, end), func(cell string) bool { return !isIdle(cell) }) {
			return
		}
		h.columns, h.labels = h.columns[:n], h.labels[:n]
	}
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
