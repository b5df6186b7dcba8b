package sheets

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"elicit/internal/fault"
)

// date gives a header's columns their days. Short labels count on from the first, whose date a title may complete.
func (v *view) date(h *header, title label) error {
	all := h.columns
	all[0].day, h.dating = v.firstDay(h, title)
	for i := 1; i < len(all); i++ {
		all[i].day = h.after(all[i-1], all[i])
	}
	// A title over weekdays may say on which date they start, or end.
	for _, end := range []day{all[0].day, all[len(all)-1].day} {
		if title.weekdays = 1 << end.weekday(); h.dating != byWeekday || all[0].count != 0 || title.count == 0 {
			break
		}
		if d, ok := v.dateOf(title); ok {
			for i := range all {
				all[i].day, h.dating = all[i].day+d-end, byDate
			}
		}
	}
	if h.dating != byDate {
		return nil
	}
	v.latest = slices.MaxFunc(all, byDay).day
	return v.checkDates(h)
}

func byDay(x, y column) int { return int(x.day - y.day) }

func (v *view) firstDay(h *header, title label) (day, dating) {
	first := h.columns[0].label
	// The next days settle whether T is a Tuesday.
	for i, l := range h.distinct()[:min(7, len(h.distinct()))] {
		first.weekdays = cmp.Or(first.weekdays&(l.weekdays>>i|l.weekdays<<(7-i)), first.weekdays)
	}
	if d, ok := first.date(); ok {
		return d, byDate
	}
	first.month, first.year = cmp.Or(first.month, title.month), title.year
	// Days that start at 1 are a month's only if they stop with it.
	last := label{month: first.month, count: slices.MaxFunc(h.columns, func(x, y column) int { return x.count - y.count }).count}
	if _, exists := last.in(cmp.Or(first.year, leapYear)); exists || h.columns[0].month != 0 {
		if d, ok := v.dateOf(first); ok {
			return d, byDate
		}
	}
	if first.weekdays == 0 {
		return 0, numbered
	}
	return firstOn(time.Weekday(bits.TrailingZeros8(uint8(first.weekdays)))), byWeekday
}

// after returns a column's day: its date, or else the first day after the column before that fits its label.
func (h *header) after(before, c column) day {
	d := before.day + 1
	switch date, whole := c.date(); {
	case whole && h.dating == byDate:
		return date
	case c.label == before.label && (c.part != h.columns[0].part || !c.follows(c.label)):
		return before.day
	case h.dating == byDate && c.count != 0 && c.count <= 31:
		for d.time().Day() != c.count {
			d++
		}
	case c.weekdays != 0:
		for !c.weekdays.allows(d) {
			d++
		}
	case c.count > before.count:
		d += day(c.count - before.count - 1)
	}
	return d
}

// checkDates refuses dates that may have been mistyped, or read in the wrong order.
func (v *view) checkDates(h *header) error {
	for _, c := range h.columns {
		if err := v.checkDate(c.label, c.day, v.place(h.line, c.index)); err != nil {
			return err
		}
	}
	if slices.IsSortedFunc(h.columns, byDay) || slices.IsSortedFunc(h.columns, func(x, y column) int { return byDay(y, x) }) {
		return nil
	}
	sorted := slices.SortedStableFunc(slices.Values(h.columns), byDay)
	for i, c := range sorted[1:] {
		if c.day-sorted[i].day > 3 {
			return v.fault(v.place(h.line, c.index), "the dates are out of order, and jump from %s to %s", sorted[i].day, c.day).
				WithHint("mend the date; a spreadsheet may have swapped a day and a month")
		}
	}
	return nil
}

// title looks for a date in the corner of a header, in the short lines above it, and in the sheet's name.
// A cell that also stands under the header is a name, such as April.
func (v *view) title(h *header, lines []int, first bool) (title label) {
	const reach, longest = 4, 3
	names, start := map[string]bool{}, h.columns[0].index
	for col := range start {
		for _, name := range v.column(col, lines) {
			names[name] = true
		}
	}
	consider := func(l label) {
		if title.year = cmp.Or(title.year, l.year); title.month == 0 {
			title.month, title.count = l.month, l.count
		}
	}
	for line := h.last; line >= max(0, h.line-reach); line-- {
		short := line >= h.line || v.filled(line) <= longest
		for col := range start + 1 {
			if cell := v.cell(line, col); !names[cell] && (short || col == start) {
				consider(parseTitle(cell, v.reading.Dates))
			}
		}
	}
	name := parseTitle(v.Name, v.reading.Dates)
	if !first {
		name.count = 0
	}
	consider(name)
	return title
}

// trimToMonth drops the last columns of a form for 31 days, which a shorter month leaves unused.
func (v *view) trimToMonth(h *header, title label, lines []int) {
	for n := len(h.columns); title.month != 0 && n > 28 && h.columns[n-1].label == (label{count: n, vague: true}); n-- {
		title.count = n
		if _, exists := title.in(leapYear + 1); exists || slices.ContainsFunc(v.column(h.columns[n-1].index, lines), isWork) {
			return
		}
		h.columns = h.columns[:n-1]
	}
}

// dateOf gives a label its day, if that has the label's weekday. With no year, it is the one nearest the latest date, or else the last on its weekday.
func (h *history) dateOf(l label) (day, bool) {
	const halfYear, cycle = 183, 28
	if d, ok := l.date(); l.year != 0 || l.month == 0 {
		return d, ok && l.weekdays.allows(d)
	}
	if h.latest == 0 && l.weekdays == 0 {
		h.note("The dates have no year, so their weekdays are not known. --start, or a year in a title, gives it.")
		return 0, false
	}
	limit := cmp.Or(h.latest, dayOf(time.Now())) + halfYear
	for back := range cycle {
		switch d, exists := l.in(limit.time().Year() - back); {
		case !exists || d > limit:
		case h.latest != 0:
			return d, d >= h.latest-halfYear && l.weekdays.allows(d)
		case l.weekdays.allows(d):
			h.note("The dates have no year. By their weekdays it is taken to be %d at first; --start changes that.", d.time().Year())
			return d, true
		}
	}
	return 0, false
}

func (h *history) checkDate(l label, d day, at Place) error {
	if l.doubtful {
		return fault.Inputf("in %s, either the day or the month could come first", h.sheet(at).At(at.Row-1, at.Column-1)).At(h.file, 0).
			WithHint("say which with --dates dmy or --dates mdy")
	}
	if !l.weekdays.allows(d) && !l.wordy {
		return h.fault(at, "%s is a %s, and the sheet gives another weekday", d, d.weekday()).
			WithHint("mend the date or the weekday; --dates says whether the day or the month comes first")
	}
	return nil
}
