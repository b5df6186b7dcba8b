package limits

import (
	"math"

	"elicit/internal/constraint/measures"
)

// The chances in this file were set by hand, from what rosters are commonly like, and then tuned on the benchmark's
// wards. They order the questions, and prove nothing.

// exists is the chance, before any answer, that the oracle bounds a measure at all.
func exists(m *measures.Measure) float64 {
	timed, filled := m.Slice.Timed, m.When.Other && !m.When.None
	either := func(condition bool, then, otherwise float64) float64 {
		if condition {
			return then
		}
		return otherwise
	}
	switch m.Kind {
	case measures.Total:
		return either(len(m.Steps) == 1, 0.02, either(timed || !m.Lower, 0.6, 0.2))
	case measures.Count:
		if m.Lower {
			return either(timed, either(filled, 0.3, 0.04), either(m.Slice.Blank == measures.Unset, 0.05, 0.5))
		}
		return either(timed, 0.3, 0.1)
	case measures.Weekends:
		return either(filled, 0.5, 0.1)
	case measures.LongestRun:
		return either(filled, 0.6, 0.08)
	case measures.ShortestRun:
		return either(m.When.Other, 0.35, 0.03)
	case measures.Succession:
		return either(m.When.Value == m.Slice.Blank || m.Then.Value == m.Slice.Blank, 0.02, 0.25)
	case measures.Never:
		return either(timed, 0.12, 0.02)
	case measures.Place:
		return 0.003
	default:
		return 0.03
	}
}

// tighter is the share of a measure's likely bounds that lie below a level. Runs are short, and least counts small.
func tighter(m *measures.Measure, level int) float64 {
	steps, all := float64(level-m.Floor), float64(m.Top-m.Floor)
	geometric := func(ratio, steps float64) float64 { return (1 - math.Pow(ratio, steps)) / (1 - math.Pow(ratio, all)) }
	switch {
	case m.Kind == measures.LongestRun:
		return geometric(0.8, steps)
	case m.Kind == measures.ShortestRun:
		return 1 - geometric(0.4, all-steps)
	case m.Kind == measures.Count && m.Lower && !m.When.Other:
		return 1 - geometric(0.6, all-steps)
	}
	return steps / all
}

// precedence orders the kinds by which makes the plainer rule. Where two bounds say the same, the earlier is learned.
var precedence = [...]int{
	measures.Never: 0, measures.Succession: 1, measures.LongestRun: 2, measures.ShortestRun: 3, measures.Total: 4,
	measures.Weekends: 5, measures.Count: 6, measures.Week: 7, measures.Window: 8, measures.Place: 9,
}

// rank is precedence, with what fills cells before any one value.
func rank(m *measures.Measure) int {
	if m.When.Other && !m.When.None || m.Numeric() {
		return 2 * precedence[m.Kind]
	}
	if m.Kind == measures.LongestRun || m.Kind == measures.ShortestRun && !m.When.Other {
		return 2*precedence[measures.Count] + 1
	}
	return 2*precedence[m.Kind] + 1
}
