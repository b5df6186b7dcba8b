package sheets

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"elicit/internal/text"
)

// A list is a sheet with a row for each shift that someone works. Its columns are -1 where there is none.
// With no column of people, the sheet is one person's.
type list struct {
	*view
	header             int
	lines              []int
	date, until, shift int
	people             []int
	// sections says that each date is a title, in a column of something else.
	sections bool
	dates    map[day]bool
	// fields are the columns that have no part yet.
	fields []field
}

// anyShift stands for the shift in a list that names none.
const anyShift = "on"

var clock = regexp.MustCompile(`\d\d?:\d\d`)

// list reads the view as a list, if it is one.
func (v *view) list() ([]*block, error) {
	l := &list{view: v, header: -1, date: -1, until: -1, shift: -1}
	if !l.findColumns() {
		return nil, nil
	}
	who := append(l.people, l.date)[0]
	b := &block{at: v.place(max(0, l.header), l.date), heading: v.cell(l.header, who), dating: byDate}
	split, worked := v.splitter(v.column(who, l.lines)), map[day]bool{}
	shifts, people := 0, map[string]int{}
	// Where most rows have no name, each stands on its first row alone. Otherwise such a row is a shift that nobody took.
	grouped := 2*len(v.column(who, l.lines)) < len(v.column(l.date, l.lines))
	var rows []row
	for _, line := range l.lines {
		if isShift, err := l.advance(line, who, worked); err != nil {
			return nil, err
		} else if !isShift {
			continue
		}
		if named := l.peopleOn(line, split); named != nil || !grouped {
			rows = named
		}
		if rows == nil {
			v.note("Rows with no name are left aside.")
		}
		cells := l.shiftsOn(line, who, v.latest)
		if shifts += len(cells) * len(rows); shifts > MaxCells {
			return nil, tooLarge(v.file)
		} else if len(cells) == 0 || len(cells) > maxPeriod {
			return nil, v.fault(v.place(line, l.until), "the row runs from %s to %s", v.latest, v.cell(line, l.until)).WithHint("mend its dates")
		}
		for _, e := range cells {
			worked[e.day] = true
		}
		for _, r := range rows {
			if _, seen := people[r.name]; !seen {
				people[r.name], b.rows = len(b.rows), append(b.rows, r)
			}
			b.rows[people[r.name]].cells = append(b.rows[people[r.name]].cells, cells...)
		}
	}
	if b.days = daysCovered(worked); b.rows == nil {
		return nil, nil
	}
	return []*block{b}, nil
}

// advance makes a line's date the latest, and reports whether the line has a shift. A date may stand only on its first row.
func (l *list) advance(line, who int, worked map[day]bool) (isShift bool, err error) {
	cell, at := l.cell(line, l.date), l.place(line, l.date)
	date := l.labels[cell]
	d, dated := date.date()
	if !dated && (!date.vague || !l.isNote(line, who)) { // A key may stand under the dates, with 9-5.
		d, dated = l.dateOf(date)
	}
	switch {
	case dated:
		l.latest, worked[d] = d, true
		return !l.sections, l.checkDate(date, d, at)
	case l.isNote(line, who):
		return false, nil
	case cell != "" && !l.sections || len(worked) == 0:
		return false, l.fault(at, "%q is not a date", text.Clip(cell)).
			WithHint("write it as 2027-02-01, or give the year with --start; for a solution a row, use --layout rows")
	}
	return true, nil
}

// isNote judges a line with no date: it may be the header again, a total, a merged title or a remark.
func (l *list) isNote(line, who int) bool {
	named := l.people == nil || slices.ContainsFunc(l.people, func(col int) bool { return l.cell(line, col) != "" })
	if cell := l.cell(line, l.date); cell != "" {
		return !named || cell == l.cell(l.header, l.date) || isAside(cell) || who != l.date && cell == l.cell(line, who)
	}
	return !named || l.shift >= 0 && l.cell(line, l.shift) == ""
}

// shiftsOn returns a line's shift on each of its days. An end with no time of day on the line closes a range, as of leave.
func (l *list) shiftsOn(line, who int, today day) (cells []entry) {
	e, last := entry{today, anyShift, l.place(line, who)}, today
	if end, ok := l.dateOf(l.labels[l.cell(line, l.until)]); l.until >= 0 && !slices.ContainsFunc(l.Rows[line], clock.MatchString) {
		if e.text = "leave"; ok || l.cell(line, l.until) != "" {
			last = end
		}
	} else if start := clock.FindString(l.cell(line, l.date)); start != "" && start != "00:00" {
		e.text = start
	}
	if l.shift >= 0 {
		e.text, e.at = l.cell(line, l.shift), l.place(line, l.shift)
	}
	for ; e.day <= min(last, today+maxPeriod); e.day++ {
		cells = append(cells, e)
	}
	return cells
}

func (l *list) peopleOn(line int, split func(string) []string) (rows []row) {
	if l.people == nil {
		return []row{{name: l.Name, at: l.place(line, l.date)}}
	}
	for _, col := range l.people {
		for _, name := range split(l.name(line, col)) {
			if name = text.OneLine(name); name != "" {
				rows = append(rows, row{name: name, at: l.place(line, col)})
			}
		}
	}
	return rows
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
