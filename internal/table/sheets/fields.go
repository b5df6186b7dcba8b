package sheets

import (
	"maps"
	"slices"

	"elicit/internal/axes"
	"elicit/internal/table"
)

// findDates takes the fullest early line with no date for the header, and the column with the most dates under it for the days.
// With no dates, it takes a column that is headed so.
func (l *list) findDates() (dated bool) {
	const reach = 20
	fullest, most := 1, 0
	for line, cells := range l.Rows[:min(reach, l.height)] {
		if n := l.filled(line); n > fullest && !slices.ContainsFunc(cells, func(cell string) bool { return l.labels[cell].month != 0 }) {
			l.header, fullest = line, n
		}
	}
	l.lines = between(l.header+1, l.height)
	l.findParts(l.header)
	for col := range l.width {
		heading, dates := l.cell(l.header, col), map[label]bool{}
		headed, ends := says(heading, dayWords), l.date >= 0 && says(heading, endWords)
		for _, cell := range l.column(col, l.lines) {
			if date := l.labels[cell]; date.year != 0 || date.month != 0 && (headed || ends) {
				dates[date] = true
			}
		}
		if ends && len(dates) > 0 {
			l.until = col
		} else if len(dates) > most || headed && l.date < 0 {
			l.date, most = col, len(dates)
		}
	}
	cells := l.column(l.date, l.lines)
	l.sections = most > 0 && !says(l.cell(l.header, l.date), dayWords) && 3*count(cells, func(cell string) bool { return l.labels[cell].month != 0 }) < 2*len(cells)
	return most > 0
}

// A field is a column of a list, with what tells its part.
type field struct {
	col     int
	heading string
	cells   []string
	// clashes counts the rows that repeat an earlier one's date and its cell in this column.
	clashes int
}

func (l *list) field(col int) field {
	return field{col, l.cell(l.header, col), l.column(col, l.lines), l.repeats(l.date, col)}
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

// pick takes out the field that passes the earliest tests, and among equals has the fewest clashes. Only those that pass the first qualify.
func pick(fields *[]field, tests ...func(field) bool) (best field, ok bool) {
	most := 0
	for _, f := range *fields {
		score := 0
		for _, test := range tests {
			score = 2*score + count([]field{f}, test)
		}
		if tests[0](f) && (score > most || score == most && f.clashes < best.clashes) {
			best, most = f, score
		}
	}
	*fields = slices.DeleteFunc(*fields, func(f field) bool { return most > 0 && f.col == best.col })
	return best, most > 0
}

// findPeople finds the people and the shifts by their headings, or else as the only columns that are left. It reports whether the sheet is a list.
func (l *list) findPeople(dated bool) bool {
	const fewestRepeats = 12 // Of a date, among which two columns of options would have clashed.
	var fields []field
	for col := range l.width {
		heading := l.cell(l.header, col)
		if l.frame.names(heading) && col != l.date { // A column for each is a grid.
			return false
		}
		if (col != l.date || l.sections) && col != l.until && (heading != "" || l.header < 0) && !isAside(heading) && !l.skips(heading) {
			fields = append(fields, l.field(col))
		}
	}
	repeats := l.field(l.date).clashes
	isTime := func(f field) bool { return f.mostly(clock.MatchString) }
	inWords := func(f field) bool { return len(f.cells) > 0 && !f.mostly(table.IsNumber) && !isTime(f) }
	isPeople := func(f field) bool {
		return says(f.heading, personWords) || plainName.MatchString(f.heading) || namePart.MatchString(f.heading)
	}
	isKnown := func(f field) bool { return f.mostly(l.frame.names) }
	hasValues := func(f field) bool { return f.mostly(l.frame.hasValue) }
	fields = slices.DeleteFunc(fields, func(f field) bool {
		return !isPeople(f) && f.mostly(func(cell string) bool {
			return l.labels[cell].year != 0 || l.labels[cell].weekdays != 0 && len(cell) > 2
		})
	})
	shift, headedShift := pick(&fields, func(f field) bool { return says(f.heading, shiftWords) && (hasValues(f) || !isKnown(f)) },
		hasValues, inWords, isTime, func(f field) bool { return !axes.Mentions(f.heading, periodWords...) })
	who, headedWho := pick(&fields, isPeople, isKnown, inWords)
	start := slices.IndexFunc(fields, isTime)
	if start >= 0 && !headedShift {
		shift = fields[start]
	}
	// What is the same all day, as a weekday or a site is, tells of no person and no shift.
	fields = slices.DeleteFunc(fields, func(f field) bool { return !inWords(f) || repeats >= fewestRepeats && f.clashes == repeats })
	found := headedWho
	if !found {
		who, found = pick(&fields, inWords, isKnown)
	}
	if !found {
		l.shift = shift.col
		return dated && headedShift && len(l.sheets) > 1
	}
	if l.people = l.posts(who); repeats >= fewestRepeats { // So does what is always the same for a person, as a grade is.
		same := l.repeats(who.col, who.col)
		fields = slices.DeleteFunc(fields, func(f field) bool { return same >= fewestRepeats && l.repeats(who.col, f.col) == same })
	}
	if !headedShift && start < 0 && len(fields) > 0 {
		shift, _ = pick(&fields, inWords, hasValues, func(f field) bool { return f.col == fields[0].col })
	}
	if shift.cells != nil || headedShift {
		l.shift = shift.col
	}
	if l.shift >= 0 && l.header >= 0 && (!headedShift || !headedWho) {
		l.note("The people are taken from %q, and their shifts from %q. --skip leaves a column out.", who.heading, shift.heading)
	}
	// People recur, each once a day, and that tells even a list with other columns from a table of orders.
	staffed := who.clashes == 0 && repeats >= fewestRepeats && repeat(who.cells)
	switch {
	case l.given.Layout == List:
		return true
	case !isKnown(who) && (who.mostly(isSwitch) || len(l.people) > 1 && (!inWords(shift) || l.sections)):
		return false
	case headedWho && (headedShift || staffed || dated && (start >= 0 || clock.MatchString(l.cell(l.header+1, l.date)))):
		return true
	case !dated || l.sections || len(fields) > 0 || isPeople(shift) || len(l.people) > 1: // With no column of shifts, Nurse 1 and Nurse 2 are the people of a grid.
		return false
	case isKnown(who):
		return true
	case headedWho: // Someone works on most days, and orders come when they come.
		return who.clashes == 0 && (l.until >= 0 || l.everyDay())
	}
	return who.clashes == 0 && headedShift && repeats > 0 || l.shift >= 0 && staffed
}

func (l *list) everyDay() bool {
	days := map[day]bool{}
	for _, cell := range l.column(l.date, l.lines) {
		if d, ok := l.labels[cell].in(leapYear); ok {
			days[d] = true
		}
	}
	return 2*count(slices.Collect(maps.Keys(days)), func(d day) bool { return days[d+1] }) >= len(days)
}

// posts returns the column of people, and any others with its heading, as Nurse 2 after Nurse 1.
func (l *list) posts(who field) []int {
	stem := func(col int) []string { return slices.DeleteFunc(table.Words(l.cell(l.header, col)), table.IsNumber) }
	return slices.DeleteFunc(between(0, l.width), func(col int) bool {
		return col != who.col && (!namesPeople(who.heading) || !slices.Equal(stem(col), stem(who.col)))
	})
}
