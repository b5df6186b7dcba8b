package sheets

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/table"
	"elicit/internal/text"
)

// A stock is the values in the rows right under each header, and in others that repeat theirs.
// People draw on one stock, and totals, keys and notes do not.
type stock struct {
	// owner is the name under which a value stands, or "" if it stands under several.
	owner map[string]string
	// coded says that shifts are words, so that a row of numbers is a total.
	coded bool
	// anyShared says that some value stands under several names, and timed that one such is a range of times.
	anyShared, timed bool
}

func takeStock(blocks []*block) *stock {
	s := &stock{owner: map[string]string{}}
	var all, words, among int // Cells; those with a word; numbers in rows with words.
	for r := range rowsOf(blocks) {
		name, values := identity(r.name), r.values()
		if r.apart && !repeat(values) || name == "" || isAside(name) || r.isTitle() {
			continue
		}
		numbers := count(values, isAmount)
		if all += len(values); numbers < len(values) {
			words, among = words+len(values)-numbers, among+numbers
		}
		for _, value := range values {
			if owner, seen := s.owner[value]; !seen {
				s.owner[value] = name
			} else if owner != name {
				s.owner[value], s.anyShared, s.timed = "", s.anyShared || !isAmount(value), s.timed || isTimes(value)
			}
		}
	}
	s.coded = words > among && 10*words > all
	return s
}

// values are what a row's cells say of work, in small letters. Days off and leave say nothing, since a key names them too.
func (r row) values() (values []string) {
	parts := map[string][]string{}
	for _, e := range r.cells {
		if _, split := parts[e.text]; !split && e.filled() {
			if parts[e.text] = nil; !isOff(e.text) && !isLeave(e.text) {
				parts[e.text] = namesOf(strings.ToLower(e.text))
			}
		}
		values = append(values, parts[e.text]...)
	}
	return values
}

func isTimes(value string) bool {
	return value[0] >= '0' && value[0] <= '9' && strings.ContainsAny(value, "-–")
}

func isAmount(cell string) bool {
	return table.IsNumber(cell) || strings.EqualFold(cell, table.Uncomputed)
}

// isTitle reports whether a row is one text, merged over the name and the days.
func (r row) isTitle() bool {
	return len(r.name) > 3 && r.cells[0].text == r.name && !slices.ContainsFunc(r.cells, func(e entry) bool { return e.filled() && e.text != r.name })
}

func (s *stock) has(cell string) bool {
	_, ok := s.owner[strings.ToLower(cell)]
	return ok
}

// A likeness is what a row's cells suggest that it is.
type likeness int

const (
	likeTotal   likeness = iota
	likeNote             // Or a key, or nothing at all.
	likeLoner            // A person whose shifts are mostly their own.
	likeWorkers          // A person, like the others.
)

func (s *stock) judge(r row) likeness {
	name, values, filled := identity(r.name), r.values(), count(r.cells, entry.filled)
	n := len(values)
	shared := count(values, func(value string) bool {
		return s.has(value) && (s.owner[value] != name || name == "") || s.timed && isTimes(value)
	})
	// A key lists each value once. It starts at the first day or stands apart, and does both unless it is beside a long run of days.
	leads, few := count(r.cells[:filled], entry.filled) == filled, n > 1 && 14*n < len(r.cells)
	switch {
	case n > 0 && count(values, isAmount) == n && (s.coded || name == ""):
		return likeTotal
	case isAside(name) || plainName.MatchString(name) || n == 0 && (filled < 3 || name == ""):
		return likeNote
	case n > 0 && n == filled && distinct(values) == n && (leads && r.apart || few && (leads || r.apart)):
		return likeNote
	case 2*shared > n && (name != "" || !r.apart || n > 2) || n == 0:
		return likeWorkers
	case name == "":
		return likeNote
	case repeat(values), shared > 0 && !r.apart && !strings.HasSuffix(r.name, ":"):
		return likeLoner
	case !r.apart && !s.has(r.name) && (!s.anyShared || !slices.ContainsFunc(values, func(value string) bool { return len(value) > 3 })):
		return likeLoner
	}
	return likeNote
}

// keepPeople drops the rows that are no people, and the blocks that have none. A name that the problem has,
// or that works elsewhere in the file, is a person's wherever it first stands in a block.
func (h *history) keepPeople(blocks []*block, s *stock) []*block {
	best := h.judgeAll(blocks, s)
	var aside []string
	for _, b := range blocks {
		seen, working := map[string]bool{}, map[day]int{}
		b.rows = slices.DeleteFunc(b.rows, func(r row) bool {
			name := identity(r.name)
			familiar := name != "" && (h.frame.names(name) || best[name] >= likeLoner)
			switch {
			case h.skips(name) || r.isTitle():
			case h.isPerson(r, s, familiar && !seen[name]) && (h.frame.names(name) || len(seen) < 3 || !r.counts(working)):
				seen[name] = true
				r.addTo(working)
				return false
			default:
				aside = append(aside, r.mention(familiar && !s.has(name))...)
			}
			return true
		})
	}
	h.noteList(map[bool]string{false: "Rows", true: "Columns"}[h.reading.Layout == Down]+" left aside, as totals, keys or notes: %s.", aside)
	return slices.DeleteFunc(blocks, func(b *block) bool { return len(b.rows) == 0 })
}

// judgeAll gives each row its likeness, and returns each name's greatest. A loner must have some value of the problem's.
func (h *history) judgeAll(blocks []*block, s *stock) map[string]likeness {
	best, f := map[string]likeness{}, h.frame
	for r := range rowsOf(blocks) {
		if r.likeness = s.judge(*r); r.likeness == likeLoner && f != nil && s.anyShared && !f.hasValue(shiftOf(r.name)) && !slices.ContainsFunc(r.values(), f.hasValue) {
			r.likeness = likeNote
		}
		best[identity(r.name)] = max(best[identity(r.name)], r.likeness)
	}
	return best
}

// mention is what to call a row that is left aside, if anyone might miss it. A person's second row goes by its first cell.
func (r row) mention(personal bool) []string {
	first := slices.IndexFunc(r.cells, entry.filled)
	switch unnamed := personal || r.name == ""; {
	case unnamed && r.likeness == likeTotal, first < 0 && (r.apart || strings.ContainsAny(r.name, "0123456789")):
		return nil
	case unnamed && first >= 0:
		return []string{r.cells[first].text}
	}
	return []string{r.name}
}

// isPerson judges a row. expected says that its name is a person's, whose row in this block is yet to come.
func (h *history) isPerson(r row, s *stock, expected bool) bool {
	if r.likeness == likeTotal {
		return expected && (len(r.values()) < 3 || h.frame.hasValue(r.values()[0]))
	}
	return r.likeness >= likeLoner || expected && (!r.apart || !s.has(r.name))
}

func (r row) addTo(working map[day]int) {
	for _, e := range r.cells {
		if isWork(e.text) {
			working[e.day]++
		}
	}
}

// counts reports whether a row gives the number at work on each day.
func (r row) counts(working map[day]int) bool {
	return !slices.ContainsFunc(r.cells, func(e entry) bool { return e.text != strconv.Itoa(working[e.day]) })
}

// checkOthers refuses shifts under a heading that is no day, since the day may be mistyped.
func (h *history) checkOthers(b *block, s *stock) error {
	for _, o := range b.others {
		if 2*count(o.cells, func(cell string) bool { return s.has(cell) && !isAmount(cell) }) > len(o.cells) {
			return h.fault(o.at, "%s has shifts, and its heading %q is not a day", o.at.Cell(), text.Clip(o.text)).
				WithHint("write the day there as the others are written, or leave it out with --skip")
		}
	}
	return nil
}

// areRosters tells rosters from a table that only has days for its headings, or a date on each row.
func areRosters(blocks []*block, layout Layout) bool {
	var rows []row
	for _, b := range blocks {
		if layout == Across && (b.dating == byDate || len(blocks) > 1 && blocks[0].rows[0].name == blocks[1].rows[0].name) {
			return true
		}
		// Rows headed Week are solutions.
		if b.sporadic || layout == Across && axes.Mentions(b.heading, periodWords...) && !namesPeople(b.heading) {
			return false
		}
		rows = append(rows, b.rows...)
	}
	if headed := layout == Across && namesPeople(blocks[0].heading); !headed && (len(rows) < 2 || layout == Across && 2*count(rows, row.isNumbered) >= len(rows)) {
		return false
	}
	// People share their shifts, or at least have days off.
	isWorker := func(r row) bool { return r.likeness == likeWorkers || len(r.values()) < len(r.cells) }
	workers, ticked := count(rows, isWorker), count(rows, row.isTicked)
	if ticked == workers && workers < len(rows) { // Options that are ticked, beside others that are named.
		return layout == Across
	}
	return layout == Across || 4*workers >= 3*len(rows) && 2*count(rows, row.isOption) < len(rows)
}

func (r row) isTicked() bool { return count(r.values(), table.IsMark) == len(r.values()) }

// isNumbered reports whether a row has a number or a date for its name.
func (r row) isNumbered() bool {
	l, isDay := parseLabel(r.name, dayFirst)
	return table.IsNumber(r.name) || isDay && l.month != 0
}

// isOption reports whether a row is only ever on or off. With 0 and 1 it may be a person, unless its name is in small letters.
func (r row) isOption() bool {
	values := r.values()
	return len(values) > 0 && count(values, isSwitch) == len(values) && (count(values, isAmount) == 0 || r.name == strings.ToLower(r.name))
}
