package infer

import (
	"maps"
	"math"
	"slices"
	"testing"

	"elicit/internal/constraint/measures"
)

func TestOwnLimits(t *testing.T) {
	const none = math.MaxInt
	free, pressed := histogram{2: 5, 3: 4, 4: 3, 5: 2, 6: 1, 7: 1, 8: 1, 9: 1}, histogram{2: 2, 3: 4, 4: 12}
	short := histogram{1: 9, 2: 8, 3: 1}
	for name, c := range map[string]struct {
		kind  measures.Kind
		timed bool
		rows  []histogram
		want  []int
	}{
		"a cap that others press is shared": {measures.Count, true, []histogram{pressed, short, {3: 17, 9: 1}}, []int{4, 4, 15}},
		"a cap that nobody presses is near": {measures.Count, true, []histogram{free, short}, []int{10, 4}},
		"a contract is kept as it was seen": {measures.Weekends, true, []histogram{free, short}, []int{9, 3}},
		"days that share a cover add up":    {measures.Count, false, []histogram{{3: 12, 4: 6}, {3: 13, 4: 5}, {3: 12, 4: 6}, {5: 9, 6: 9}}, []int{4, 4, 4, none}},
		"a tail is no limit on a window":    {measures.Window, true, []histogram{free, short}, []int{none, none}},
	} {
		var rows []record
		var peaks []int
		for _, h := range c.rows {
			rows, peaks = append(rows, record{histogram: h}), append(peaks, slices.Max(slices.Collect(maps.Keys(h))))
		}
		m := &measures.Measure{Kind: c.kind, Slice: &measures.Slice{Timed: c.timed}}
		if got := ownLimits(m, rows, peaks, 4); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
