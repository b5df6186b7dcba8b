package sheets

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/table"
)

var (
	clockTime = `([01]?\d|2[0-4])[:.h]?([0-5]\d)(?::00)?`
	timeRange = regexp.MustCompile(`\b` + clockTime + ` ?(?:-|–|—|to|bis|\|) ?` + clockTime + `\b`)
	firstWord = regexp.MustCompile(`^([^ =:]*)[ =:]*(?:[-–] )?(.*)`)
	duration  = regexp.MustCompile(`(?i)\b(\d+(?:[.,]\d+)?) ?(h|hrs?|hours?|std|mins?|minutes)\b`)
)

// A code is one of the distinct cells of the rosters, with what the file says of it.
type code struct {
	entry      // The first.
	uses       int
	off, leave bool
	// minutes is 0 where no length is given, and -1 where two are.
	minutes int
}

// A key has the codes by their identity.
type key map[string]*code

// readKey looks outside the rosters for each code, and to its right a length, a range of times, or a word for leave or a day off.
// A code may be such a range or word itself. It erases the rosters from the sheets.
func (h *history) readKey() key {
	k, rest := key{}, map[string][][]string{}
	for _, s := range h.sheets {
		rest[s.Name] = s.Rows
	}
	for r, e := range entries(h.blocks) {
		c := k[identity(e.text)]
		if c == nil {
			c = &code{entry: *e, off: isOff(e.text), leave: isLeave(e.text) && !h.reading.ByShift, minutes: minutesIn(e.text)}
			k[identity(e.text)] = c
		}
		c.uses++
		erase(rest, r.at)
		if h.reading.Layout != List { // A list may give the length on each row.
			erase(rest, e.at)
		}
	}
	for _, rows := range rest {
		k.read(rows)
	}
	h.guessOff(k)
	return k
}

func erase(sheets map[string][][]string, at Place) {
	if cells := sheets[at.Sheet][at.Row-1]; at.Column <= len(cells) {
		cells[at.Column-1] = ""
	}
}

func (k key) read(rows [][]string) {
	const shortLine = 4
	units := map[int]float64{} // By column, the minutes in the unit of the last heading.
	for _, row := range rows {
		start := slices.IndexFunc(row, func(cell string) bool { return cell != "" })
		for col, cell := range row {
			if unit := unitOf(cell); unit > 0 {
				units[col] = unit
			}
			c, meaning := k[identity(cell)], ""
			if c == nil && strings.ContainsAny(cell, " =:") {
				parts := firstWord.FindStringSubmatch(cell)
				c, meaning = k[identity(parts[1])], parts[2]
			}
			if c == nil {
				continue
			}
			if minutes := lengthIn(row, col, units); c.minutes == 0 {
				c.minutes = minutes
			} else if minutes > 0 && minutes != c.minutes {
				c.minutes = -1
			}
			if col == start && len(row)-col <= shortLine { // As "U = Urlaub", or U with Urlaub beside it.
				meaning = cmp.Or(meaning, strings.Join(row[col+1:min(col+2, len(row))], ""))
				c.off, c.leave = c.off || len(meaning) > 2 && isOff(meaning), c.leave || len(meaning) > 2 && isLeave(meaning)
			}
		}
	}
}

// guessOff finds the letter for a day off, where nothing else is one and another code is a shift.
func (h *history) guessOff(k key) {
	shifts := slices.DeleteFunc(slices.Collect(maps.Values(k)), func(c *code) bool { return c.leave || table.IsNumber(c.text) && c.text != "0" })
	if len(shifts) < 2 || h.reading.ByShift || h.hasEmptyDays() || slices.ContainsFunc(shifts, func(c *code) bool { return c.off }) {
		return
	}
	if c := cmp.Or(k["o"], k["0"], k["r"], k["x"]); c != nil {
		c.off = true
	}
}

func (h *history) hasEmptyDays() bool {
	for r := range rowsOf(h.blocks) {
		if h.sparse || count(r.cells, entry.filled) < len(r.cells) {
			return true
		}
	}
	return false
}

func unitOf(heading string) float64 {
	switch {
	case len(heading) < 3 || strings.ContainsAny(heading, "0123456789"):
		return 0
	case axes.Mentions(heading, "minute", "min", "minuten"):
		return 1
	case axes.Mentions(heading, "hours", "hrs", "stunden", "heures", "horas"):
		return 60
	}
	return 0
}

// lengthIn prefers a number under a unit's heading, which may leave breaks out, to what the cells spell.
func lengthIn(row []string, code int, units map[int]float64) int {
	const reach = 5
	end := min(code+reach, len(row))
	for col := end - 1; col >= max(0, code-1); col-- {
		if n := table.LevelOf(row[col]).Number * units[col]; n > 0 && n <= 24*60 && col != code {
			return int(math.Round(n))
		}
	}
	return minutesIn(strings.Join(row[code:end], "|"))
}

func minutesIn(s string) int {
	if m := duration.FindStringSubmatch(s); m != nil {
		n := table.LevelOf(m[1]).Number
		if !strings.HasPrefix(strings.ToLower(m[2]), "m") {
			n *= 60
		}
		return int(math.Round(n))
	}
	if m := timeRange.FindStringSubmatch(s); m != nil {
		at := func(i int) int {
			hour, _ := strconv.Atoi(m[i])
			minute, _ := strconv.Atoi(m[i+1])
			return 60*hour + minute
		}
		return (at(3)-at(1)+24*60-1)%(24*60) + 1
	}
	return 0
}
