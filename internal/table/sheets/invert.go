package sheets

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/text"
)

// inverted reports whether a grid's cells hold people who should be its rows: the problem has them so, or a shift has several.
func (h *history) inverted() bool {
	if h.frame == nil {
		people, several := holdPeople(h.blocks)
		h.reading.ByShift = people && !several
		return people && several
	}
	pairs := map[[2]string]int{}
	for r, e := range entries(h.blocks) {
		pairs[[2]string{r.name, e.text}]++
	}
	fit := 0
	for pair, n := range pairs {
		name, cell := pair[0], pair[1]
		inverted := h.frame.fit(cell, shiftOf(name))
		for _, person := range namesOf(cell) {
			inverted = max(inverted, h.frame.fit(person, shiftOf(name)))
		}
		fit += n * (inverted - h.frame.fit(name, cell))
	}
	return fit > 0
}

// fit counts how many of a name and a value the problem has.
func (f *frame) fit(name, value string) int {
	return count([]string{name}, f.names) + count([]string{value}, f.hasValue)
}

// holdPeople reports whether the cells name people, who unlike shifts come once a day; and whether a shift has several.
func holdPeople(blocks []*block) (people, several bool) {
	type slot struct {
		name string
		day  day
	}
	var names, twice int
	first := blocks[0]
	if namesPeople(first.heading) {
		return false, false
	}
	for _, b := range blocks {
		values, posts := map[slot]bool{}, map[slot]bool{}
		for _, r := range b.rows {
			shift := shiftOf(r.name)
			for _, e := range r.cells {
				for _, name := range namesOf(e.text) {
					value, post := slot{strings.ToLower(name), e.day}, slot{shift, e.day}
					if names++; values[value] && !isOff(name) {
						twice++
					}
					several = several || posts[post] || r.name == ""
					values[value], posts[post] = true, true
				}
			}
		}
	}
	shifts := axes.Mentions(first.heading, shiftWords...) || 2*count(first.rows, func(r row) bool { return r.name == "" || axes.Mentions(r.name, shiftNames...) }) >= len(first.rows)
	return shifts && 5*twice <= names || several && 20*twice <= names, several
}

// shiftOf takes the number off a post such as Early 2.
func shiftOf(post string) string {
	if shift := strings.TrimRight(post, "0123456789"); strings.HasSuffix(shift, " ") && axes.Mentions(shift, shiftNames...) {
		return strings.TrimSpace(shift)
	}
	return post
}

// invert gives each person in a cell a row, with the name of the cell's row for its value.
func (h *history) invert() {
	cells := map[string]bool{}
	for _, e := range entries(h.blocks) {
		cells[e.text] = true
	}
	split := h.splitter(slices.Collect(maps.Keys(cells)))
	for _, b := range h.blocks {
		var people []row
		shift := ""
		for _, r := range b.rows {
			shift = cmp.Or(shiftOf(r.name), shift) // A shift with several rows may be named on its first alone.
			for _, e := range r.cells {
				for _, name := range split(e.text) {
					if isWork(name) {
						people = append(people, row{name: text.OneLine(name), at: e.at, cells: []entry{{e.day, shift, e.at}}})
					}
				}
			}
		}
		b.rows, b.heading = people, ""
	}
	h.sparse = true
}

var nameSeparator = regexp.MustCompile(`\s*(?:[,;/&+\n]| and )\s*`)

// namesOf splits a cell that names several people.
func namesOf(cell string) []string {
	names := []string{cell}
	if strings.ContainsAny(cell, ",;/&+\n ") {
		names = nameSeparator.Split(cell, -1)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// splitter returns namesOf if some cells list people, as "Ann, Bob" does and "Smith, Ann" does not:
// then the problem knows the parts, or they turn up in different company.
func (h *history) splitter(cells []string) func(string) []string {
	company, mixed, known := map[string]string{}, map[string]bool{}, false
	for _, cell := range slices.Compact(slices.Sorted(slices.Values(cells))) {
		for _, name := range namesOf(cell) {
			if other, seen := company[name]; seen && other != cell {
				mixed[name] = true
			}
			company[name], known = cell, known || name != cell && h.frame.names(name)
		}
	}
	if known || h.frame == nil && 2*len(mixed) > len(company) {
		return namesOf
	}
	return func(cell string) []string { return []string{cell} }
}
