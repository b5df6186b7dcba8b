package sheets

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"

	"elicit/internal/table"
)

var (
	clockTime = `([01]?\d|2[0-4])[:.h]?([0-5]\d)(?::00)?`
	timeRange = regexp.MustCompile(`\b` + clockTime + ` ?(?:-|–|—|to|bis|\|) ?` + clockTime + `\b`)
	firstWord = regexp.MustCompile(`^[^ =:]*`)
	duration  = regexp.MustCompile(`(?i)\b(\d+(?:[.,]\d+)?) ?(h|hrs?|hours?|std|mins?|minutes)\b`)
)

// key finds the lengths of shifts outside the rosters: a shift's code, and to its right a length or a range of times.
// A code may be such a range itself. One that is given two lengths gets none.
func (h *history) key(cells []Tally) map[string]int {
	codes, lengths, used := map[string]string{}, lengths{}, map[Place]bool{}
	for _, c := range cells {
		codes[identity(c.Text)] = c.Text
		lengths.add(c.Text, minutesIn(c.Text))
	}
	for _, b := range h.blocks {
		for _, r := range b.rows {
			used[r.at] = true
			for _, e := range r.filled() {
				used[e.at] = h.reading.Layout != List // A list may give the length on each row.
			}
		}
	}
	for _, s := range h.sheets {
		units := map[int]float64{} // By column, the minutes in the unit of the last heading.
		for line, row := range s.Rows {
			for col, cell := range row {
				if unit := unitOf(cell); unit > 0 {
					units[col] = unit
				}
				if cell == "" || used[Place{s.Name, line + 1, col + 1}] {
					continue
				}
				if code := cmp.Or(codes[identity(cell)], codes[identity(firstWord.FindString(cell))]); code != "" {
					lengths.add(code, lengthIn(row, col, units))
				}
			}
		}
	}
	maps.DeleteFunc(lengths, func(_ string, n int) bool { return n == 0 })
	return lengths
}

// lengths are minutes by code, and 0 where they conflict.
type lengths map[string]int

func (l lengths) add(code string, minutes int) {
	if known, ok := l[code]; minutes > 0 && ok && known != minutes {
		l[code] = 0
	} else if minutes > 0 {
		l[code] = minutes
	}
}

func unitOf(heading string) float64 {
	switch {
	case len(heading) < 3 || strings.ContainsAny(heading, "0123456789"):
		return 0
	case isHeading(heading, []string{"minutes", "mins", "min", "minuten"}):
		return 1
	case isHeading(heading, []string{"hours", "hrs", "stunden", "heures", "horas"}):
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
