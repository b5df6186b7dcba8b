package limits

import (
	"context"
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/model"
)

// hopeless is the risk from which a sweep is not worth asking.
const hopeless = 4

// sweep refutes unlikely bounds.
func (s *Strategy) sweep(context.Context) (bool, error) { return s.pack(s.order, hopeless), nil }

// pack asks about as many slices at once as leave a yes an even bet, each as extreme as is worth its risk.
func (s *Strategy) pack(among []*measures.Slice, mostRisk float64) bool {
	const mostMisses = 2
	cells := s.limits.Cells(nil)
	var packed []*measures.Slice
	risk, misses := 0.0, 0
	for _, slice := range among {
		progress := s.progress(slice)
		if progress == 0 || s.work[slice.ID].busy || s.work[slice.ID].swept == progress || s.baffling(slice) ||
			slices.ContainsFunc(slice.Vars, func(v model.Var) bool { return cells[v] != measures.Unset }) {
			continue
		}
		if packed != nil && (s.unlike(slice) || s.unlike(packed[0])) {
			continue
		}
		wider := slices.Clone(cells)
		score, found := s.newDraft(aim{}, wider, slice.Vars, s.start(slice)).anneal(s.rng)
		switch {
		case found && (packed == nil && score.risk < mostRisk || risk+score.risk/2 < evenBet):
			cells, packed, risk = wider, append(packed, slice), risk+score.risk
		case !found && len(slice.Vars) > 1, packed == nil && mostRisk == hopeless:
			s.work[slice.ID].swept = progress
		default:
			misses++
		}
		if risk >= evenBet || misses == mostMisses || len(packed) == s.mostPacked(slice) {
			break
		}
	}
	if packed != nil && !s.put(cells, "sweep", packed...) {
		s.work[packed[0].ID].swept = s.progress(packed[0])
	}
	for _, slice := range packed {
		if !s.grounded(slice) {
			s.work[slice.ID].guesses++
		}
	}
	return packed != nil
}

// unlike reports whether a slice has had only noes where its likes would have had a yes, as a row with another contract does.
// It is asked about alone, since the beliefs would put a no to several down to the others.
func (s *Strategy) unlike(slice *measures.Slice) bool {
	const chances = 3
	return s.work[slice.ID].guesses >= chances && !s.grounded(slice)
}

// mostPacked is how many slices like this one go into a question. People and those who skip get small ones,
// and idle workers share what there is.
func (s *Strategy) mostPacked(slice *measures.Slice) int {
	const readable, mostRows = 14, 6
	if s.skipped > 0 || s.settings.Person {
		return max(1, readable/len(slice.Vars)/(1+s.skipped))
	}
	if s.settings.CompleteOnly && !slice.Timed { // Every row must make room for it.
		return 1
	}
	if len(slice.Vars) == 1 {
		return math.MaxInt
	}
	alike := 0
	for _, m := range s.limits.Classes[slice.Measures[0].Class] {
		alike += min(1, s.progress(m.Slice))
	}
	workers := max(1, s.ask.Room()+len(s.flights))
	return min(mostRows, (alike+workers-1)/workers)
}
