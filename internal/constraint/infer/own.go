package infer

import (
	"maps"
	"math"
	"slices"

	"elicit/internal/constraint/measures"
)

const (
	// hint is the surprise at which a pile is taken for a cap: one chance in seven, since to miss a cap lets illegal solutions in.
	hint = 2
	// allowance says that the caps on one value may be expected to shut out one legal row in so many.
	allowance = 150
)

// ownLimits gives each row of the class of m a limit of its own, from its peak: the highest level that it reached.
// The peak lets no illegal solution in, but shuts legal ones out where it is only the end of a tail.
// So the likelier a contract is for the sort of measure, the closer to its peak a row is held.
func ownLimits(m *measures.Measure, rows []record, peaks []int, enough float64) []int {
	if personal(m) {
		return peaks
	}
	limits, room := slices.Repeat([]int{math.MaxInt}, len(peaks)), headroom(rows)
	for _, level := range slices.Compact(slices.Sorted(slices.Values(peaks))) {
		p := pileAt(level, rows, peaks)
		for i, peak := range peaks {
			switch own := rows[i].histogram[level]; {
			case peak > level:
			case capped(m) && m.Slice.Timed:
				// A row that never came up to its cap most likely shares it with the next rows that did.
				if limits[i] = min(limits[i], peak+room); p.pressed(len(rows)) {
					limits[i] = min(limits[i], level)
				}
			case peak == level && (capped(m) && p.stops(p.height) > enough+logChoose(len(rows), p.rows) ||
				3*own >= 2*rows[i].len() && p.stops(own) > enough):
				limits[i] = level
			}
		}
	}
	return limits
}

// A pile is the solutions at one level, in the rows whose peak that is.
type pile struct {
	rows, height, tallest int
	// reached and passed count the solutions of the other rows.
	reached, passed int
}

func pileAt(level int, rows []record, peaks []int) (p pile) {
	for i, r := range rows {
		if n := r.histogram[level]; peaks[i] == level {
			p.rows, p.height, p.tallest = p.rows+1, p.height+n, max(p.tallest, n)
		} else {
			p.reached, p.passed = p.reached+r.atLeast(level), p.passed+r.atLeast(level+1)
		}
	}
	return p
}

// stops is the surprise that none of so many went on, going by how often the rest do.
func (p pile) stops(n int) float64 {
	return surprise(n, 0, float64(p.passed)/float64(1+p.reached+p.height-n))
}

// pressed reports whether the pile is too high for a tail, in which about half of those that reach a level go on.
// That may show in one of so many rows, in the pile's rows, or in all.
func (p pile) pressed(rows int) bool {
	alone := surprise(p.tallest-1, 0, 0.5) - math.Log(float64(rows))
	return max(alone, surprise(p.height, p.rows, 0.5), surprise(p.height+p.reached, p.passed, 0.5)) > hint
}

// headroom is how far above their peaks the rows' limits must lie to stay within the allowance.
// Each solution is tried against the peak of the others.
func headroom(rows []record) int {
	var leads []int
	seen := 0
	for _, r := range rows {
		levels := slices.Sorted(maps.Keys(r.histogram))
		if last := len(levels) - 1; last > 0 && r.histogram[levels[last]] == 1 {
			leads = append(leads, levels[last]-levels[last-1])
		}
		seen += r.len()
	}
	slices.Sort(leads)
	if i := len(leads) - 1 - seen/allowance; i >= 0 {
		return leads[i]
	}
	return 0
}

// capped reports whether a measure is one that some contracts limit, such as a person's nights, or a day's cover.
func capped(m *measures.Measure) bool {
	return m.Kind == measures.Total || m.Kind == measures.Count && (!m.Lower || !m.Slice.Timed)
}

// personal reports whether a measure is one that contracts usually state for each person:
// the amount of work, weekends, barred shifts, and runs of work or of rest.
func personal(m *measures.Measure) bool {
	switch m.Kind {
	case measures.Total, measures.Weekends, measures.Never:
		return m.Slice.Timed
	case measures.Count: // Where shifts have a weight, contracts speak of that, and the count of days only follows.
		weighed := slices.ContainsFunc(m.Slice.Measures, func(m *measures.Measure) bool { return m.Kind == measures.Total })
		return m.When.Other && m.Slice.Timed && !weighed
	case measures.ShortestRun:
		return m.When.Other
	default:
		return m.Kind == measures.LongestRun && m.When.Other && !m.When.None
	}
}
