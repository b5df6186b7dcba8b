package measures

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"elicit/internal/axes"
	"elicit/model"
)

// A table is a family of variables with no gaps, and what its shape says of the rules that it may have.
type table struct {
	*axes.Family
	places []axes.Place // By Var.
	domain *model.Domain
	// blank is the position of the value that stands for nothing, or Unset. With one, the axes say who and when,
	// and the values what. Without, named values say who.
	blank   int32
	weights []*model.Weight
	// calendar is the axis whose labels give weekdays, or -1.
	calendar int
	weekdays []time.Weekday
}

func tablesOf(p *model.Problem) (tables []*table) {
	places, seen := axes.Locate(p), map[*axes.Family]bool{nil: true}
	for _, place := range places {
		f := place.Family
		if seen[f] {
			continue
		}
		seen[f] = true
		if slices.Contains(f.At, -1) || len(f.At) < 2 || p.Variables[f.At[0]].Domain.Len() < 2 {
			continue
		}
		t := &table{Family: f, places: places, domain: p.Variables[f.At[0]].Domain, calendar: -1}
		for d, x := range f.Axes {
			if days := x.Weekdays(); len(days) > 1 && t.calendar < 0 {
				t.calendar, t.weekdays = d, days
			}
		}
		for _, w := range p.Weights {
			if f.Words == nil && slices.Contains(w.Vars, f.At[0]) {
				t.weights = append(t.weights, w)
			}
		}
		// Scalars named alike are often just options, unless their names hold weekdays.
		if t.blank = t.blankOf(p); f.Words == nil || t.calendar >= 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// blankOf goes by the values' names only where the table is more than a plain list.
func (t *table) blankOf(p *model.Problem) int32 {
	off, ok := axes.Off(p, t.At[0])
	if _, declared := p.Blank(t.At[0]); !ok || !declared && len(t.Axes) == 1 && t.calendar < 0 {
		return Unset
	}
	at, _ := t.domain.Index(off)
	return int32(at)
}

// quantities reports whether the values are amounts of something, of which there may be none.
func (t *table) quantities() bool {
	return !t.domain.Named() && t.domain.Min() == 0 && t.domain.Len() > 2
}

// plan reports whether the table looks like a roster, a timetable or a plan. Others, such as a puzzle's grid, seldom
// have limits of their own, and their relations imply many that are costly to prove.
func (t *table) plan() bool {
	named := slices.ContainsFunc(t.Axes, func(x model.Axis) bool { return x.Name != "" })
	return t.blank != Unset || t.weights != nil || t.calendar >= 0 || named && len(t.Axes) > 1 && (t.domain.Named() || t.quantities())
}

// flags reports whether the table is a plain list of switches.
func (t *table) flags() bool { return len(t.Axes) == 1 && t.domain.Len() == 2 && !t.plan() }

// ordered reports whether neighbours along an axis may mean something: days and periods, but not people.
func (t *table) ordered(d int) bool {
	word := func(label string) bool { return !strings.ContainsFunc(label, unicode.IsDigit) }
	x := t.Axes[d]
	return d == t.calendar || axes.OfTime(x.Name) ||
		!slices.ContainsFunc(x.Labels, word) && d == len(t.Axes)-1 && (t.calendar < 0 || x.Name == "")
}

// maxDistance is the longest list for which Relations has the distances between values.
const maxDistance = 32

// Relations returns the language that a problem's shape suggests: comparisons, where most variables share a domain
// and so may be told apart or ordered. Cells that may be blank are not compared, and nor are a product's options.
// A plan's quantities are only with all: a limit on one would pass for many comparisons.
func Relations(p *model.Problem, all bool) []string {
	sharing := map[*model.Domain]int{}
	for _, v := range p.Variables {
		sharing[v.Domain]++
	}
	longest := 0
	for _, t := range tablesOf(p) {
		if t.blank != Unset || !all && t.quantities() && t.plan() {
			sharing[t.domain] -= len(t.At)
		} else if len(t.Axes) == 1 && len(t.At) <= min(t.domain.Len(), maxDistance) && !t.plan() {
			longest = max(longest, len(t.At))
		}
	}
	compared, integers := 0, false
	for domain, variables := range sharing {
		if variables > 1 && domain.Len() > 2 {
			compared, integers = compared+variables, integers || !domain.Named()
		}
	}
	if 2*compared <= len(p.Variables) {
		return nil
	}
	language := []string{"a == b", "a != b"}
	if integers {
		language = append(language, "a < b", "a > b", "a <= b", "a >= b")
		for distance := 1; distance < longest; distance++ {
			language = append(language, fmt.Sprintf("abs(a - b) != %d", distance))
		}
	}
	return language
}
