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
	firstWord = regexp.MustCompile(`^[^ =:]*`)
	duration  = regexp.MustCompile(`(?i)\b(\d+(?:[.,]\d+)?) ?(h|hrs?|hours?|std|mins?|minutes)\b`)
)

// A key is what a file says of its codes outside the rosters.
type key struct {
	minutes map[string]int
	leave   map[string]bool // By identity.
}

// readKey looks for each code, and to its right a length, a range of times or a word for leave.
// A code may be such a range or word itself. One that is given two lengths gets none.
func (h *history) readKey() key {
	k, codes, used := key{map[string]int{}, map[string]bool{}}, map[string]string{}, map[Place]bool{}
	for r, e := range entries(h.blocks) {
		used[r.at], used[e.at] = true, h.reading.Layout != List // A list may give the length on each row.
		if code := identity(e.text); codes[code] == "" {
			codes[code], k.leave[code] = e.text, isLeave(e.text) && !h.reading.ByShift
			k.setLength(e.text, minutesIn(e.text))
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
					k.setLength(code, lengthIn(row, col, units))
					k.leave[identity(code)] = k.leave[identity(code)] || !slices.ContainsFunc(row[:col], isFilled) && meansLeave(row[col:])
				}
			}
		}
	}
	maps.DeleteFunc(k.minutes, func(_ string, n int) bool { return n == 0 })
	return k
}

// meansLeave reports whether a short line starts with a code for leave, as "U = Urlaub" does, or U with Urlaub beside it.
func meansLeave(line []string) bool {
	words := table.Words(strings.Join(line, " "))
	return len(line) <= 4 && len(words) > 1 && len(words[1]) > 2 && isLeave(words[1])
}

func (k key) setLength(code string, minutes int) {
	if known, ok := k.minutes[code]; minutes > 0 && ok && known != minutes {
		k.minutes[code] = 0
	} else if minutes > 0 {
		k.minutes[code] = minutes
	}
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
