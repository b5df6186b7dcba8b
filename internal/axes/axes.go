// Package axes reads how variables are arranged: from an array's declaration, or from names such as mon_early.
package axes

import (
	"slices"
	"strings"

	"elicit/internal/text"
	"elicit/model"
)

// Mentions reports whether one of a name's words is among some nouns, with or without a plural's s.
func Mentions(name string, nouns ...string) bool {
	return slices.ContainsFunc(text.Words(strings.ToLower(name)), func(word string) bool {
		return slices.Contains(nouns, word) || slices.Contains(nouns, strings.TrimSuffix(word, "s"))
	})
}

// OfTime reports whether an axis of this name runs through time.
func OfTime(name string) bool {
	return Mentions(name, "day", "date", "week", "month", "period", "hour", "round")
}

// OfPeople reports whether an axis or an array of this name tells people apart.
func OfPeople(name string) bool {
	return Mentions(name, "nurse", "person", "people", "employee", "worker", "doctor", "crew", "team", "agent", "driver", "colleague")
}

// Off returns the value that stands for nothing: the problem's blank, or else one that is named so.
func Off(p *model.Problem, v model.Var) (model.Value, bool) {
	if blank, ok := p.Blank(v); ok {
		return blank, true
	}
	d := p.Variables[v].Domain
	if !d.Named() {
		return 0, d.Min() == 0 && d.Max() == 1
	}
	for _, name := range []string{"off", "without", "none", "no", "false", "rest", "free", "idle", "empty", "-"} {
		if value, ok := d.Parse(name); ok {
			return value, true
		}
	}
	return 0, false
}

// FromNames makes an axis of the k-th parts of some names, with its labels in the order of their first use,
// and gives each name's place on it. A name with no such part has the empty label.
func FromNames(names [][]string, k int) (axis model.Axis, places []int) {
	seen := map[string]int{}
	for _, parts := range names {
		label := ""
		if k < len(parts) {
			label = parts[k]
		}
		if _, listed := seen[label]; !listed {
			seen[label], axis.Labels = len(axis.Labels), append(axis.Labels, label)
		}
		places = append(places, seen[label])
	}
	return axis, places
}
