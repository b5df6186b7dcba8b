package sheets

import (
	"maps"
	"slices"

	"elicit/internal/axes"
	"elicit/internal/table"
)

// findHeader takes the fullest early line with no date for the header.
func (l *list) findHeader() {
	const reach = 20
	fullest := 1
	for line, cells := range l.Rows[:min(reach, l.height)] {
		if n := l.filled(line); n > fullest && !slices.ContainsFunc(cells, l.isDate) {
			l.header, fullest = line, n
		}
	}
	l.lines = between(l.header+1, l.height)
	l.findParts(l.header)
}

func (l *list) isDate(cell string) bool { return l.labels[cell].month != 0 }

// findDates takes the column with the most dates for the days, or else one that is headed so.
func (l *list) findDates() {
	for col := range l.width {
		heading, cells, dates := l.cell(l.header, col), l.column(col, l.lines), map[day]bool{}
		headed, ends := says(heading, dayWords), l.date >= 0 && says(heading, endWords)
		for _, cell := range cells {
			if d, ok := l.labels[cell].in(leapYear); ok && (l.labels[cell].year != 0 || headed || ends) {
				dates[d] = true
			}
		}
		if ends && (len(dates) > 0 || cells == nil) {
			l.until = col
		} else if len(dates) > len(l.dates) || headed && l.date < 0 {
			l.date, l.dates, l.sections = col, dates, !headed && 3*count(cells, l.isDate) < 2*len(cells)
		}
	}
}

// A trait of a list's column tells of its part.
type trait int

const (
	headedPeople trait = iota
	headedShift
	notAnID
	knownNames  // The problem's.
	knownValues // Likewise.
	inWords
	timesOfDay
	traits
)

// A field is a column of a list. The zero field is none.
type field struct {
	col     int
	heading string
	cells   []string
	is      [traits]bool
	// clashes counts the rows that repeat an earlier one's date and its cell in this column.
	clashes int
}

// findFields describes the columns that may hold people or shifts.
func (l *list) findFields() {
	isDay := func(cell string) bool {
		return l.labels[cell].year != 0 || l.labels[cell].weekdays != 0 && len(cell) > 2
	}
	for col := range l.width {
		f := field{col: col, heading: l.cell(l.header, col), cells: l.column(col, l.lines)}
		if col == l.date && !l.sections || col == l.until || f.heading == "" && l.header >= 0 || isAside(f.heading) || l.skips(f.heading) {
			continue
		}
		f.is = [traits]bool{
			headedPeople: says(f.heading, personWords) || plainName.MatchString(f.heading) || namePart.MatchString(f.heading),
			notAnID:      !axes.Mentions(f.heading, periodWords...),
			knownNames:   f.mostly(l.frame.names),
			knownValues:  f.mostly(l.frame.hasValue),
			timesOfDay:   f.mostly(clock.MatchString),
		}
		f.is[headedShift] = says(f.heading, shiftWords) && (f.is[knownValues] || !f.is[knownNames])
		f.is[inWords] = f.cells != nil && !f.mostly(table.IsNumber) && !f.is[timesOfDay]
		if f.is[headedPeople] || !f.mostly(isDay) {
			f.clashes = l.repeats(l.date, col)
			l.fields = append(l.fields, f)
		}
	}
}

// repeats counts the rows that have the same two cells as an earlier one.
func (l *list) repeats(first, second int) (n int) {
	seen := map[[2]string]bool{}
	for _, line := range l.lines {
		pair := [2]string{l.name(line, first), l.name(line, second)}
		if seen[pair] {
			n++
		}
		seen[pair] = pair[0] != "" && pair[1] != "" && pair[0] != l.cell(l.header, first)
	}
	return n
}

// mostly reports whether nearly all of a field's first cells pass a test.
func (f field) mostly(is func(string) bool) bool {
	cells := f.cells[:min(len(f.cells), 200)]
	return 10*count(cells, is) > 9*len(cells)
}

func (l *list) drop(is func(field) bool) { l.fields = slices.DeleteFunc(l.fields, is) }

// take takes out a field with the first trait, and the earliest of the others. Among equals it is the first, or for people the one with the fewest clashes.
func (l *list) take(wanted ...trait) (best field) {
	most := 0
	for _, f := range l.fields {
		score := 0
		for _, t := range wanted {
			if score *= 2; f.is[t] {
				score++
			}
		}
		if f.is[wanted[0]] && (score > most || score == most && slices.Contains(wanted, knownNames) && f.clashes < best.clashes) {
			best, most = f, score
		}
	}
	l.drop(func(f field) bool { return most > 0 && f.col == best.col })
	return best
}

// fewestRepeats of a date are enough for two columns of options to have clashed.
const fewestRepeats = 12

// findPeople finds the people and the shifts by their headings, or else among the columns that are left.
func (l *list) findPeople(repeats int) (who, shift field) {
	shift = l.take(headedShift, knownValues, inWords, timesOfDay, notAnID)
	who = l.take(headedPeople, knownNames, inWords)
	if !shift.is[headedShift] {
		shift = l.take(timesOfDay)
	}
	// What is the same all day, as a site is, tells of no person and no shift. Nor does what is always the same for a person, as a grade is.
	l.drop(func(f field) bool { return !f.is[inWords] || repeats >= fewestRepeats && f.clashes == repeats })
	if !who.is[headedPeople] {
		who = l.take(inWords, knownNames)
	}
	if shift.is[headedShift] || shift.is[timesOfDay] {
		return who, shift
	}
	same := l.repeats(who.col, who.col)
	l.drop(func(f field) bool {
		// Beside ranges of days, a column with no shift in it gives the reasons for leave.
		reasons := l.until >= 0 && l.frame != nil && !slices.ContainsFunc(f.cells, l.frame.hasValue)
		return reasons || min(same, repeats) >= fewestRepeats && l.repeats(who.col, f.col) == same
	})
	return who, l.take(inWords, knownValues)
}

// findColumns gives the columns their parts, and reports whether the sheet is a list.
func (l *list) findColumns() bool {
	l.findHeader()
	l.findDates()
	// A column for each person is a grid.
	if l.date < 0 || slices.ContainsFunc(between(0, l.width), func(col int) bool { return col != l.date && l.frame.names(l.cell(l.header, col)) }) {
		return false
	}
	l.findFields()
	repeats := l.repeats(l.date, l.date)
	who, shift := l.findPeople(repeats)
	if shift.cells != nil || shift.is[headedShift] {
		l.shift = shift.col
	}
	if who.cells == nil {
		return len(l.dates) > 0 && shift.is[headedShift] && len(l.sheets) > 1
	}
	if l.people = l.posts(who); l.shift >= 0 && l.header >= 0 && (!shift.is[headedShift] || !who.is[headedPeople]) {
		l.note("The people are taken from %q, and their shifts from %q. --skip leaves a column out.", who.heading, shift.heading)
	}
	return l.given.Layout == List || l.isList(who, shift, repeats)
}

// isList tells a list from a table of orders, and from a grid with columns such as Nurse 1 and Nurse 2.
func (l *list) isList(who, shift field, repeats int) bool {
	// People recur, each once a day.
	staffed := who.clashes == 0 && repeats >= fewestRepeats && repeat(who.cells)
	timed := len(l.dates) > 0 && (shift.is[timesOfDay] || clock.MatchString(l.cell(l.header+1, l.date)))
	switch {
	case !who.is[knownNames] && (who.mostly(isSwitch) || len(l.people) > 1 && (!shift.is[inWords] || l.sections)):
		return false
	case who.is[headedPeople] && (shift.is[headedShift] || staffed || timed):
		return true
	case len(l.dates) == 0 || l.sections || len(l.fields) > 0 || shift.is[headedPeople] || len(l.people) > 1:
		return false
	case who.is[knownNames]:
		return true
	case who.is[headedPeople]: // Someone works on most days, and orders come when they come.
		following := count(slices.Collect(maps.Keys(l.dates)), func(d day) bool { return l.dates[d+1] })
		return who.clashes == 0 && (l.until >= 0 || 2*following >= len(l.dates))
	}
	return who.clashes == 0 && shift.is[headedShift] && repeats > 0 || l.shift >= 0 && staffed
}

// posts returns the column of people, and any others with its heading, as Nurse 2 after Nurse 1.
func (l *list) posts(who field) []int {
	stem := func(col int) []string { return slices.DeleteFunc(table.Words(l.cell(l.header, col)), table.IsNumber) }
	return slices.DeleteFunc(between(0, l.width), func(col int) bool {
		return col != who.col && (!namesPeople(who.heading) || !slices.Equal(stem(col), stem(who.col)))
	})
}
