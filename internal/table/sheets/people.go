package sheets

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/table"
	"elicit/internal/text"
)

// A census counts what the rows right under each header hold, by which people are told from totals, keys and notes.
type census struct {
	// owner is the name under which a value stands, or "" if it stands under several.
	owner   map[string]string
	working map[string]bool
	// coded says that shifts are words, so that a row of numbers is a total.
	coded bool
}

func takeCensus(blocks []*block) *census {
	c := &census{owner: map[string]string{}, working: map[string]bool{}}
	var all, words, among int // Cells; those with a word; numbers in rows with words.
	for _, b := range blocks {
		for _, r := range b.rows {
			name, cells := identity(r.name), r.filled()
			if r.apart || len(cells) == 0 || isAside(r.name) || r.isTitle() {
				continue
			}
			if n := count(cells, isAmount); n < len(cells) {
				words, among = words+count(cells, func(e entry) bool { return !isAmount(e) && !isOff(e.text) }), among+n
			}
			all += len(cells)
			c.working[name] = name != ""
			c.own(name, valuesIn(cells))
		}
	}
	c.coded = words > among && 10*words > all
	return c
}

func (c *census) own(name string, values []string) {
	for _, value := range values {
		if owner, seen := c.owner[value]; !seen {
			c.owner[value] = name
		} else if owner != name {
			c.owner[value] = ""
		}
	}
}

func valuesIn(cells []entry) (values []string) {
	for _, e := range cells {
		for _, name := range namesOf(e.text) {
			values = append(values, strings.ToLower(name))
		}
	}
	return values
}

func isAmount(e entry) bool { return table.IsNumber(e.text) || e.text == table.Uncomputed }

func numeric(cells []entry) bool { return count(cells, isAmount) == len(cells) }

func isAside(name string) bool {
	words := table.Words(text.Fold(name))
	return len(words) > 0 && slices.Contains(asideWords, words[0])
}

// isTitle reports whether a row is one text, merged over the name and the days.
func (r row) isTitle() bool {
	cells := r.filled()
	return len(cells) > 0 && len(r.name) > 3 && r.cells[0].text == r.name && !slices.ContainsFunc(cells, func(e entry) bool { return e.text != r.name })
}

// shared counts the values that also stand under another name.
func (c *census) shared(r row, values []string) int {
	name := identity(r.name)
	return count(values, func(value string) bool {
		owner, seen := c.owner[value]
		return seen && (owner != name || name == "")
	})
}

// isPerson judges a row. known says that the problem has its name, and again that the block already has.
func (c *census) isPerson(r row, known, again bool) bool {
	cells := r.filled()
	values := valuesIn(cells)
	shared := c.shared(r, values)
	distinct := len(slices.Compact(slices.Sorted(slices.Values(values))))
	repeats := len(values) > 2 && 2*distinct <= len(values)
	// Beside a long run of days, a key lists each value once from the top, and remarks are few and like nothing else.
	long := 14*len(cells) < len(r.cells) && !repeats
	isKey := long && len(cells) > 1 && distinct == len(values) && (r.apart || cells[len(cells)-1] == r.cells[len(cells)-1])
	_, isValue := c.owner[strings.ToLower(r.name)]
	switch {
	case r.isTitle():
		return false
	case known && !again && (!r.apart || !isValue):
		return true
	case isAside(r.name):
		return false
	case len(cells) == 0:
		return c.working[identity(r.name)] && (!again || !r.apart)
	case numeric(cells) && (c.coded || r.name == ""):
		return false
	case isKey || long && shared == 0:
		return false
	case r.name == "":
		return 2*shared > len(values) && !r.apart
	case r.apart:
		return 2*shared > len(values) || repeats
	}
	return shared > 0 || repeats || !isValue && !slices.ContainsFunc(cells, func(e entry) bool { return len(strings.Fields(e.text)) > 2 })
}

// keepPeople drops the rows that are no people, and the blocks that have none. It returns the names of rows that might be missed.
func (f *finder) keepPeople(blocks []*block) (kept []*block, aside []string) {
	c := takeCensus(blocks)
	for _, b := range blocks {
		seen, working := map[string]bool{}, map[day]int{}
		b.rows = slices.DeleteFunc(b.rows, func(r row) bool {
			name, cells := identity(r.name), r.filled()
			if f.skips(r.name) {
				return true
			}
			known := f.frame.names(name)
			counts := len(seen) > 2 && !slices.ContainsFunc(r.cells, func(e entry) bool { return e.text != strconv.Itoa(working[e.day]) })
			switch {
			case (known || !counts) && c.isPerson(r, known, seen[name]):
				seen[name] = true
				for _, e := range slices.DeleteFunc(cells, func(e entry) bool { return isIdle(e.text) }) {
					working[e.day]++
				}
				return false
			case r.name == "" && !numeric(cells):
				aside = append(aside, cells[0].text)
			case r.name != "" && !r.isTitle() && (len(cells) > 0 || !r.apart && !strings.ContainsAny(r.name, "0123456789")):
				aside = append(aside, r.name)
			}
			return true
		})
		if len(b.rows) > 0 {
			kept = append(kept, b)
		}
	}
	return kept, aside
}

// areRosters tells rosters from a table that only has days for its headings, or a date on each row.
func areRosters(blocks []*block, layout Layout) bool {
	var rows []row
	for _, b := range blocks {
		if layout == Across && (b.dating == byDate || len(blocks) > 1 && blocks[0].rows[0].name == blocks[1].rows[0].name) {
			return true
		}
		// Rows headed Week are solutions, and orders come when they come.
		if b.dating != byDate && axes.Mentions(b.heading, periodWords...) && !namesPeople(b.heading) || layout == Down && 10*b.irregular > len(b.days) {
			return false
		}
		rows = append(rows, b.rows...)
	}
	if len(rows) < 2 || !namesPeople(blocks[0].heading) && 2*count(rows, row.isNumbered) >= len(rows) {
		return false
	}
	c := takeCensus(blocks)
	alike := count(rows, func(r row) bool {
		values := valuesIn(r.filled())
		return 2*c.shared(r, values) >= len(values)
	})
	return layout == Across || 4*alike >= 3*len(rows) && 2*count(rows, row.isOption) < len(rows)
}

// isNumbered reports whether a row has a number or a date for its name.
func (r row) isNumbered() bool {
	l, isDay := parseLabel(r.name, dayFirst)
	return table.IsNumber(r.name) || isDay && l.month != 0
}

// isOption reports whether a row is only ever on or off. With 0 and 1 it may be a person, unless its name is in small letters.
func (r row) isOption() bool {
	values := valuesIn(r.filled())
	return len(values) > 0 && !slices.ContainsFunc(values, func(v string) bool {
		return !slices.Contains(switchWords, v) && (v != "0" && v != "1" || r.name != strings.ToLower(r.name))
	})
}
