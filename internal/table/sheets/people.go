package sheets

import (
	"slices"
	"strings"

	"elicit/internal/table"
	"elicit/internal/text"
)

// A census counts what the rows right under each header hold, by which people are told from totals, keys and notes.
type census struct {
	// owner is the name under which a value stands, or "" if it stands under several.
	owner          map[string]string
	working        map[string]bool
	numbers, texts int
}

func takeCensus(blocks []*block) *census {
	c := &census{owner: map[string]string{}, working: map[string]bool{}}
	for _, b := range blocks {
		for _, r := range b.rows {
			name, cells := identity(r.name), r.filled()
			if r.apart || len(cells) == 0 || isAside(r.name) || r.isTitle() {
				continue
			}
			if numeric(cells) {
				c.numbers++
			} else {
				c.texts++
			}
			c.working[name] = name != ""
			for _, value := range valuesIn(cells) {
				if owner, seen := c.owner[value]; !seen {
					c.owner[value] = name
				} else if owner != name {
					c.owner[value] = ""
				}
			}
		}
	}
	return c
}

func valuesIn(cells []entry) (values []string) {
	for _, e := range cells {
		for _, name := range namesOf(e.text) {
			values = append(values, strings.ToLower(name))
		}
	}
	return values
}

func numeric(cells []entry) bool {
	return !slices.ContainsFunc(cells, func(e entry) bool { return !table.IsNumber(e.text) && e.text != table.Uncomputed })
}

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
	repeats := len(values) > 2 && 2*len(slices.Compact(slices.Sorted(slices.Values(values)))) <= len(values)
	_, isValue := c.owner[strings.ToLower(r.name)]
	switch {
	case r.isTitle():
		return false
	case known && !again && !(r.apart && isValue):
		return true
	case isAside(r.name):
		return false
	case len(cells) == 0:
		return c.working[identity(r.name)] && !(again && r.apart)
	case numeric(cells) && (c.texts >= c.numbers || r.name == ""):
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
		seen := map[string]bool{}
		b.rows = slices.DeleteFunc(b.rows, func(r row) bool {
			name, cells := identity(r.name), r.filled()
			if f.skips(r.name) {
				return true
			}
			person := c.isPerson(r, f.frame.names(name), seen[name])
			if person {
				seen[name] = true
			} else if r.name != "" && !r.isTitle() && (len(cells) > 0 || !r.apart && !strings.ContainsAny(r.name, "0123456789")) {
				aside = append(aside, r.name)
			} else if r.name == "" && !numeric(cells) {
				aside = append(aside, cells[0].text)
			}
			return !person
		})
		if len(b.rows) > 0 {
			kept = append(kept, b)
		}
	}
	return kept, aside
}

// areRosters tells rosters from a table that only has days for its headings, or a date on each row.
func areRosters(blocks []*block, layout Layout) bool {
	c := takeCensus(blocks)
	var rows, plainNames, alike, switches int
	for _, b := range blocks {
		if b.dating != byDate && isHeading(b.heading, periodWords) && !namesPeople(b.heading) {
			return false
		}
		if layout == Down && 10*b.irregular > len(b.days) { // Orders come when they come.
			return false
		}
		for _, r := range b.rows {
			values := valuesIn(r.filled())
			_, isDay := parseLabel(r.name, dayFirst)
			if rows++; !table.IsNumber(r.name) && (!isDay || len(r.name) < 5) || namesPeople(b.heading) || b.dating == byDate && layout == Across {
				plainNames++
			}
			if 2*c.shared(r, values) >= len(values) {
				alike++
			}
			// Options are on or off, and unlike people's, their names are in small letters.
			isSwitch := func(v string) bool {
				return slices.Contains(switchWords, v) || (v == "0" || v == "1") && r.name == strings.ToLower(r.name)
			}
			if len(values) > 0 && count(values, isSwitch) == len(values) {
				switches++
			}
		}
	}
	return (rows > 1 || rows == 1 && blocks[0].dating == byDate && layout == Across) && 2*plainNames > rows && (layout == Across || 4*alike >= 3*rows && 2*switches < rows)
}
