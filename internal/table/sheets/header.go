package sheets

import (
	"cmp"
	"slices"
	"sync"

	"elicit/internal/table"
)

// A header is one or more lines that say which day each column is.
type header struct {
	line, last int
	columns    []column
	dating     dating
}

// A column of a view is a day, or a part of one such as early or late.
type column struct {
	label
	index int
	part  string
	day   day
}

// A dating is how much a sheet says about its days.
type dating int

const (
	numbered dating = iota
	byWeekday
	byDate
)

// runs returns each line's days or nil, and how many they are if they make a run. sure is the longest run that is not vague.
func (v *view) runs() (lines []*header, lengths []int, sure int) {
	lines, lengths = make([]*header, v.height), make([]int, v.height)
	for line := range lines {
		h := v.labelled(line)
		if len(h.columns) == 0 {
			continue
		}
		if lines[line] = h; len(h.columns) > 1 && v.isRun(h) {
			lengths[line] = len(h.distinct())
		}
		if !h.vague() {
			sure = max(sure, lengths[line])
		}
	}
	return lines, lengths, sure
}

// headers finds the runs of days, and joins those on adjacent lines. Shifts such as D1 and D2, or M and T, can make a short vague run by chance.
// So a vague one must be nearly the longest on the sheet, either way. Any line of days will do beside such a run, or after the same corner.
func (v *view) headers() (headers []*header) {
	lines, lengths, _ := v.runs()
	longest := sync.OnceValue(func() int {
		_, _, sure := v.turn().runs()
		return max(sure, slices.Max(lengths))
	})
	certain, corners := map[int]bool{}, map[string]bool{}
	corner := func(h *header) string { return v.cell(h.line, h.columns[0].index-1) }
	for line, h := range lines {
		if lengths[line] > 0 && (!h.vague() || 5*lengths[line] >= 4*longest()) {
			certain[line], corners[corner(h)] = true, corner(h) != ""
		}
	}
	for line, h := range lines {
		switch n := len(headers); {
		case h == nil || !certain[line] && !corners[corner(h)] && (lengths[line] == 0 || !certain[line-1] && !certain[line+1]):
		case n > 0 && (headers[n-1].last == line-1 || headers[n-1].last == line-2 && v.filled(line-1) == 0):
			headers[n-1].join(h)
		default:
			headers = append(headers, h)
		}
	}
	return headers
}

func (h *header) vague() bool {
	return 2*count(h.columns, func(c column) bool { return c.vague }) > len(h.columns)
}

// labelled returns a line's days, without what only looks like one: a week's number among dates, totals headed Sat and Sun, the date of printing.
func (v *view) labelled(line int) *header {
	var all []column
	wordings := map[label]string{}
	for col := range v.width {
		cell := v.cell(line, col)
		l, ok := v.labels[cell]
		if !ok {
			continue
		}
		if other, again := wordings[l]; again && other != cell { // As in "Ann 2027-02-01", these head the variables of a flat table.
			return &header{}
		} else if l.wordy {
			wordings[l] = cell
		}
		if l.year != 0 && v.cell(line, col+1) == table.Uncomputed && v.cell(line, col+2) == table.Uncomputed {
			v.suspect(v.refuseError(entry{text: table.Uncomputed, at: v.place(line, col+1)}))
		}
		all = append(all, column{label: l, index: col})
	}
	// The first cell is the corner, though it names a day, unless the days run on from it or the names stand after them.
	if n := len(all); n > 0 && all[0].index == 0 && !namesPeople(v.cell(line, all[n-1].index+1)) && (n == 1 || v.turned || v.frame != nil || !all[1].follows(all[0].label)) {
		all = all[1:]
	}
	forms, named := map[form]int{}, 2*count(all, func(c column) bool { return c.vague }) < len(all)
	for _, c := range all {
		forms[c.form()]++
	}
	all = slices.DeleteFunc(all, func(c column) bool { return c.form() != fullForm && 2*forms[c.form()] < len(all) || named && c.initial })
	return &header{line: line, last: line, columns: withoutEnds(all)}
}

// A form is how a day is written. A line has one, though any of its days may be in full.
type form int

const (
	numberForm  form = iota // 5, Day 5
	weekdayForm             // Mon, M
	shortForm               // 5/1, Mo 5
	fullForm                // Mon 5, 5 Jan, 5/1/27
)

func (l label) form() form {
	switch {
	case l.weekdays == 0 && l.month == 0:
		return numberForm
	case l.count == 0:
		return weekdayForm
	case l.vague:
		return shortForm
	}
	return fullForm
}

// withoutEnds drops a day or two that break off from a run: weekdays out of turn, or dates that stand apart.
func withoutEnds(all []column) []column {
	const mostStrays, fewestKept = 2, 5
	breaksAt := func(i int) bool {
		before, c := all[i-1], all[i]
		apart := !before.follows(c.label) && c.index > before.index+1 && all[2].index == all[1].index+1
		return c.label != before.label && !c.follows(before.label) && (c.count == 0 || apart)
	}
	for i := max(fewestKept, len(all)-mostStrays); i < len(all); i++ {
		if breaksAt(i) {
			all = all[:i]
		}
	}
	if len(all) > fewestKept && breaksAt(1) {
		return all[1:]
	}
	return all
}

// distinct returns the labels, and once only those of a day that spans columns. Initials repeat of themselves: S for Saturday, then for Sunday.
func (h *header) distinct() (labels []label) {
	for _, c := range h.columns {
		labels = append(labels, c.label)
	}
	return slices.CompactFunc(labels, func(x, y label) bool { return x == y && !x.follows(y) })
}

// isRun reports whether a good part of a line's days follow each other, and all or most if they might be values.
func (v *view) isRun(h *header) bool {
	labels, steps, fewest := h.distinct(), 0, 3
	if labels[0].year != 0 && !h.vague() {
		slices.SortFunc(labels, func(x, y label) int { return cmp.Or(x.year-y.year, x.month-y.month, x.count-y.count) })
		labels = slices.Compact(labels)
	}
	for i, l := range labels[1:] {
		if l.follows(labels[i]) {
			steps++
		}
		labels[i+1].weekdays = cmp.Or(l.weekdays&labels[i].weekdays.next(), l.weekdays) // S after S is a Sunday, so a third breaks the run.
	}
	const long = 10 // Days, among which some may be left out.
	all, corner := len(labels)-1, v.cell(h.line, h.columns[0].index-1)
	regular := steps == all || 3*steps > len(labels)
	switch {
	case h.vague():
		fewest, regular = 5, (steps == all || all >= long && labels[0].count != 0 && 4*steps > 3*all) && !v.frame.names(corner)
	case labels[0].form() == weekdayForm: // Sam, Dom and Mar may be people.
		regular = 3*steps >= 2*all
	case labels[0].year != 0 && v.frame != nil && !v.turned && namesPeople(corner): // A sheet of leave may have only the days that matter.
		fewest, regular = 2, true
	}
	if v.frame != nil {
		fewest = min(fewest, len(v.frame.offsets))
	}
	return regular && len(labels) >= fewest
}

// join takes in the header on the next line, as dates under weekdays. One that only counts the weeks adds nothing.
func (h *header) join(below *header) {
	other := *below
	if h.last = below.last; len(below.distinct()) >= len(h.distinct()) {
		other, h.columns = *h, below.columns
	}
	if 2*len(other.distinct()) < len(h.distinct()) {
		return
	}
	for i := range h.columns {
		c := &h.columns[i]
		if j, ok := slices.BinarySearchFunc(other.columns, c.index, func(o column, index int) int { return o.index - index }); ok {
			more, weekdays := other.columns[j].label, cmp.Or(c.weekdays, other.columns[j].weekdays)
			if c.month == 0 && more.count != 0 {
				c.label = more
			}
			c.weekdays = weekdays
		}
	}
}
