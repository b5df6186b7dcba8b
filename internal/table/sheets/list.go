package sheets

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"elicit/internal/axes"
	"elicit/internal/table"
	"elicit/internal/text"
)

// listColumns are the columns of a list that matter. shift and until are -1 where there is none.
type listColumns struct {
	header, date, until, shift int
	people                     []int
}

// list reads a sheet with a row for each shift that someone works, or returns nil.
func (v *view) list() (*block, error) {
	c, ok := v.listColumns()
	if !ok {
		return nil, nil
	}
	b := &block{at: v.place(c.header, c.date), heading: v.cell(c.header, c.people[0]), dating: byDate}
	people, worked := gathering{}, map[day]bool{}
	split := v.splitter(v.column(c.people[0], c.header, v.height))
	today, shifts := day(0), 0
	for line := c.header + 1; line < v.height; line++ {
		cell := v.cell(line, c.date)
		if d, dated := v.dateOf(v.calendar.labels[cell]); dated {
			if today, v.latest, worked[d] = d, d, true; v.calendar.doubtful[cell] {
				v.calendar.doubt = cell
			}
		} else if v.isNote(line, c) {
			continue
		} else if cell != "" || len(worked) == 0 { // A date may stand only on its first row.
			return nil, v.place(line, c.date).fault(v.file, "%q is not a date", text.Clip(cell)).
				WithHint("write it as 2027-02-01, or give the year with --start; for a solution a row, use --layout rows")
		}
		e, last := v.shiftOn(line, c, today)
		if last < today || last-today > maxPeriod {
			return nil, v.place(line, c.until).fault(v.file, "the row runs from %s to %s", today, last).WithHint("mend its dates")
		}
		names := v.peopleOn(line, c, split)
		if shifts += len(names) * int(last-today+1); shifts > MaxCells {
			return nil, tooLarge(v.file)
		}
		for ; e.day <= last; e.day++ {
			for _, name := range names {
				people.add(name, v.place(line, c.people[0]), e)
			}
			worked[e.day] = true
		}
	}
	b.rows = people.rows()
	b.days = daysCovered(worked)
	return b, nil
}

// isNote judges a line with no date: it may be the header again, a total, a merged title or a remark.
func (v *view) isNote(line int, c listColumns) bool {
	named := slices.ContainsFunc(c.people, func(col int) bool { return v.cell(line, col) != "" })
	if cell := v.cell(line, c.date); cell != "" {
		return !named || cell == v.cell(c.header, c.date) || isAside(cell) || cell == v.cell(line, c.people[0])
	}
	return !named || c.shift >= 0 && v.cell(line, c.shift) == ""
}

// anyShift stands for the shift in a list that names none.
const anyShift = "on"

// shiftOn returns a line's shift, and its last day. An end with no time of day on the line closes a range, as of leave.
func (v *view) shiftOn(line int, c listColumns, today day) (e entry, last day) {
	e, last = entry{today, anyShift, v.place(line, c.people[0])}, today
	if end, ok := v.dateOf(v.calendar.labels[v.cell(line, c.until)]); ok && !slices.ContainsFunc(v.Rows[line], clock.MatchString) {
		e.text, last = "leave", end
	} else if start := clock.FindString(v.cell(line, c.date)); start != "" && start != "00:00" {
		e.text = start
	}
	if c.shift >= 0 {
		e.text, e.at = v.cell(line, c.shift), v.place(line, c.shift)
	}
	return e, last
}

var clock = regexp.MustCompile(`\d\d?:\d\d`)

func (v *view) peopleOn(line int, c listColumns, split func(string) []string) (people []string) {
	for _, col := range c.people {
		for _, name := range split(v.name(line, col, c.header)) {
			if name = text.OneLine(name); name != "" && !v.skips(name) {
				people = append(people, name)
			}
		}
	}
	return people
}

// daysCovered takes a day with no rows for one when nobody worked, unless a whole week has none.
// It goes on to the end of the last week over weekdays on which nobody ever works.
func daysCovered(worked map[day]bool) (days []day) {
	var open [7]bool
	sorted := slices.Sorted(maps.Keys(worked))
	for _, d := range sorted {
		open[d.weekday()] = true
	}
	for i, d := range sorted {
		days = append(days, d)
		last := i == len(sorted)-1
		for d++; !last && d < sorted[i+1] && sorted[i+1]-sorted[i] <= 7 || last && len(sorted) > 7 && !open[d.weekday()] && d.weekday() != time.Monday; d++ {
			days = append(days, d)
		}
	}
	return days
}

// listColumns goes by the headings, and else by there being just two columns of names beside the dates.
func (v *view) listColumns() (c listColumns, ok bool) {
	dates := make([]int, v.width)
	if c.header, c.date = v.dateColumn(dates); c.date < 0 {
		return c, false
	}
	var others []int
	c.shift, c.until = -1, -1
	for col := range v.width {
		switch heading := v.cell(c.header, col); {
		case v.frame.names(heading) && col != c.date: // A column for each is a grid.
			return c, false
		case col != c.date && (dates[col] > 0 || dates[c.date] == 0) && axes.Mentions(heading, "to", "until", "end", "through", "bis"):
			c.until = col
		case heading == "" || col == c.date || dates[col] > 0 || isAside(heading) || v.mostly(col, c.header, v.isWeekday):
		case axes.Mentions(heading, periodWords...) && namesPeople(v.cell(c.header, col+1)): // A staff number before the name.
		case namePart.MatchString(heading) && c.people != nil: // The rest of the name.
		case axes.Mentions(heading, shiftWords...) && c.shift < 0:
			c.shift = col
		case namesPeople(heading) && v.samePost(c, col):
			c.people = append(c.people, col)
		case !v.mostly(col, c.header, table.IsNumber):
			others = append(others, col)
		}
	}
	if dates[c.date] == 0 { // Only its headings can show that it is a list, whose dates have no year.
		return c, c.shift >= 0 && c.people != nil
	}
	return c, v.settle(&c, others)
}

// dateColumn counts each column's dates. It returns the header's line, and the column with most dates or else that heading, or -1.
func (v *view) dateColumn(dates []int) (header, col int) {
	first, header, col := make([]int, v.width), -1, -1
	for line, cells := range v.Rows {
		for i, cell := range cells {
			_, dated := v.calendar.labels[cell].date()
			// The first date has a header above it, unlike a date in the title.
			if dated && line > 0 && (dates[i] > 0 || v.filled(v.above(line)) >= max(2, v.filled(line)-1)) {
				if dates[i]++; dates[i] == 1 {
					first[i] = line
				}
			} else if col < 0 && line < 10 && axes.Mentions(cell, dayWords...) {
				header, col = line, i
			}
		}
	}
	if v.width > 0 && slices.Max(dates) > 0 {
		col = slices.Index(dates, slices.Max(dates))
		header = v.above(first[col])
	}
	return header, col
}

// above returns the nearest earlier line that is not empty or a lone title.
func (v *view) above(line int) int {
	for line--; line > 0 && v.filled(line) < 2; {
		line--
	}
	return line
}

// samePost reports whether a column is the first of people, or another with its heading, as Nurse 2 after Nurse 1.
func (v *view) samePost(c listColumns, col int) bool {
	if c.people == nil {
		return true
	}
	stem := func(col int) []string {
		return slices.DeleteFunc(table.Words(v.cell(c.header, col)), table.IsNumber)
	}
	return slices.Equal(stem(col), stem(c.people[0]))
}

// settle gives the columns that no heading named their parts, and reports whether the sheet is a list.
func (v *view) settle(c *listColumns, others []int) bool {
	const fewestRepeats = 12 // Of a date, among which two columns of options would have clashed.
	if c.shift >= 0 && c.people != nil {
		return true
	}
	// With no column of shifts, Nurse 1 and Nurse 2 are the people of a grid.
	if len(c.people) > 1 || slices.ContainsFunc(others, func(col int) bool { return axes.Mentions(v.cell(c.header, col), personWords...) }) && c.people != nil {
		return false
	}
	if start := slices.IndexFunc(others, func(col int) bool { return axes.Mentions(v.cell(c.header, col), "start", "from", "time") }); start >= 0 && c.people != nil {
		c.shift = others[start]
		return true
	}
	switch {
	case c.people != nil && len(others) <= 1:
		c.shift = append(others, -1)[0]
	case c.shift >= 0 && len(others) == 1:
		c.people = others
	case c.shift < 0 && c.people == nil && len(others) == 2:
		if c.people, c.shift = others[:1], others[1]; v.clashes(*c, others[0]) > v.clashes(*c, others[1]) {
			c.people, c.shift = others[1:], others[0]
		}
		return v.options.Layout == List || v.clashes(*c, c.people[0]) == 0 && (v.frame != nil || v.clashes(*c, c.date) >= fewestRepeats)
	default:
		return false
	}
	return v.options.Layout == List || v.frame != nil || v.clashes(*c, c.people[0]) == 0
}

// clashes counts the rows that repeat an earlier one's date and its cell in a column.
func (v *view) clashes(c listColumns, col int) (n int) {
	seen := map[[2]string]bool{}
	for line := c.header + 1; line < v.height; line++ {
		key := [2]string{v.cell(line, c.date), v.cell(line, col)}
		if _, dated := v.calendar.labels[key[0]].date(); dated && seen[key] {
			n++
		}
		seen[key] = true
	}
	return n
}

func (v *view) isWeekday(cell string) bool {
	return v.calendar.labels[cell].weekdays != 0 && len(cell) > 1
}
