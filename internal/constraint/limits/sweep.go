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

// ground looks for a first yes to the slices that have had none, once what is known of their likes makes one likely.
func (s *Strategy) ground(context.Context) (bool, error) {
	const promising = 1
	return s.pack(slices.DeleteFunc(slices.Clone(s.order), s.grounded), promising), nil
}

// sweep refutes unlikely bounds. A slice that has had only noes goes first, since its counts are suspects of all that crosses it.
func (s *Strategy) sweep(context.Context) (bool, error) {
	for _, slice := range s.order {
		if !s.busy[slice] && s.progress(slice) > 0 && !s.grounded(slice) && s.explore(slice) {
			return true, nil
		}
	}
	return s.pack(s.order, hopeless), nil
}

// explore tries for a slice's first yes. Noes alone can mislead the beliefs for long, as when a least total above the
// greatest explains them all. So by turns it follows them, spreads the counts evenly, and asks about half the slice.
func (s *Strategy) explore(slice *measures.Slice) bool {
	cells, half := s.limits.Cells(nil), (len(slice.Vars)+1)/2
	const evenly, halfway, ways = 1, 2, 3
	for _, way := range s.rng.Perm(ways) {
		a, vars := aim{}, slice.Vars
		switch way {
		case evenly:
			a = aim{even: slice, fullness: s.rng.Float64()}
		case halfway:
			vars = vars[s.rng.IntN(len(vars)-half+1):][:half]
		}
		if score, found := s.newDraft(a, cells, vars, s.start(slice)).anneal(s.rng); found && (way != halfway || score.gain >= 1 && score.risk < hopeless/2) &&
			s.put(cells, "sweep", slice) {
			return true
		}
		cells = s.limits.Cells(nil)
	}
	return false
}

// pack asks about as many slices at once as leave a yes an even bet, each as extreme as is worth its risk.
func (s *Strategy) pack(among []*measures.Slice, mostRisk float64) bool {
	const mostMisses = 2
	cells := s.limits.Cells(nil)
	var packed []*measures.Slice
	risk, misses := 0.0, 0
	for _, slice := range among {
		progress := s.progress(slice)
		if progress == 0 || s.busy[slice] || s.swept[slice] == progress ||
			slices.ContainsFunc(slice.Vars, func(v model.Var) bool { return cells[v] != measures.Unset }) {
			continue
		}
		wider := slices.Clone(cells)
		score, found := s.newDraft(aim{}, wider, slice.Vars, s.start(slice)).anneal(s.rng)
		switch {
		case found && (packed == nil && score.risk < mostRisk || risk+score.risk/2 < evenBet):
			cells, packed, risk = wider, append(packed, slice), risk+score.risk
		case !found && len(slice.Vars) > 1, packed == nil && mostRisk == hopeless:
			s.swept[slice] = progress
		default:
			misses++
		}
		if risk >= evenBet || misses == mostMisses || len(packed) == s.mostPacked(slice) {
			break
		}
	}
	if packed != nil && !s.put(cells, "sweep", packed...) {
		s.swept[packed[0]] = s.progress(packed[0])
	}
	return packed != nil
}

// mostPacked is how many slices like this one go into a question. People and those who skip get small ones,
// and idle workers share what there is.
func (s *Strategy) mostPacked(slice *measures.Slice) int {
	const readable, mostRows = 14, 6
	if len(s.skips) > 0 || s.settings.Person {
		return max(1, readable/len(slice.Vars)/(1+len(s.skips)))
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
	workers := s.ask.Room() + len(s.flights)
	return min(mostRows, (alike+workers-1)/workers)
}
