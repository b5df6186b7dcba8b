package limits

import (
	"context"
	"fmt"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// grounded reports whether a yes has had all of a slice's variables.
func (s *Strategy) grounded(slice *measures.Slice) bool {
	return len(slice.Vars) == 1 || slices.ContainsFunc(slice.Measures, func(m *measures.Measure) bool { return overall(m) && s.limits.Of(m).Witness != nil })
}

// overall reports whether a measure adds up its whole slice.
func overall(m *measures.Measure) bool { return m.Kind == measures.Count || m.Kind == measures.Total }

// ground looks for a first yes to the slices that have had none, once what is known of their likes makes one likely.
func (s *Strategy) ground(context.Context) (bool, error) {
	const promising, pause = 1, 4 // Most tries fail, and one answer seldom changes that.
	asked := len(s.space.Questions())
	if asked >= s.groundAt && s.pack(slices.DeleteFunc(slices.Clone(s.order), s.grounded), promising) {
		return true, nil
	}
	if asked >= s.groundAt {
		s.groundAt = asked + pause
	}
	return false, nil
}

// explore tries for a first yes to a slice that has had only noes, since its counts are suspects of all that crosses it.
// The slices inside it go first.
func (s *Strategy) explore(context.Context) (bool, error) {
	strange := slices.DeleteFunc(slices.Clone(s.order), func(slice *measures.Slice) bool { return s.progress(slice) == 0 || s.grounded(slice) })
	for _, slice := range strange {
		inside := func(other *measures.Slice) bool { return other != slice && model.Within(other.Vars, slice.Vars) }
		if s.work[slice.ID].busy || slices.ContainsFunc(strange, inside) {
			continue
		}
		// A blind guess should fail for its counts alone, so all that is smaller is swept first.
		smaller := slices.DeleteFunc(slices.Clone(s.order), func(other *measures.Slice) bool { return len(other.Vars) >= len(slice.Vars) })
		if s.baffling(slice) && (s.pack(smaller, hopeless) || s.fill(slice)) || s.guess(slice) {
			return true, nil
		}
	}
	return false, nil
}

// patience is after how many guesses at a slice the beliefs stop heeding their noes. Noes alone can mislead them
// for good, as when a least total above the greatest explains them all.
const patience = 24

// baffling reports whether a slice is past that, and has still had no yes.
func (s *Strategy) baffling(slice *measures.Slice) bool {
	return s.work[slice.ID].guesses > patience && !s.grounded(slice)
}

// blind reports whether a no is to the whole of such a slice.
func (s *Strategy) blind(no *versionspace.LimitClause) bool {
	return slices.ContainsFunc(no.Suspects, func(suspect versionspace.Suspect) bool {
		return suspect.Shown && overall(suspect.Measure) && s.baffling(suspect.Slice)
	})
}

// guess asks about a slice with counts drawn at random, in an order that nothing else is likely to reject.
func (s *Strategy) guess(slice *measures.Slice) bool {
	const mostDrawn = 50
	s.work[slice.ID].guesses++
	for range mostDrawn {
		cells, counts := s.limits.Cells(nil), s.drawCounts(slice)
		score, found := s.newDraft(aim{drawn: slice, counts: counts}, cells, slice.Vars, counts).anneal(s.rng)
		if found && score.risk < hopeless/2 && score.blemish < 1 && s.put(cells, "sweep", slice) {
			return true
		}
	}
	return false
}

// drawCounts fills a slice to a random degree, with values that are not likely to be banned and in counts not drawn before.
// Where each count must be exact, nothing but trying them in turn finds a yes.
func (s *Strategy) drawCounts(slice *measures.Slice) measures.Cells {
	const mostDraws = 50
	cells, banned := s.limits.Cells(nil), map[int32]bool{}
	for _, m := range slice.Measures {
		if in := s.limits.Of(m); m.Kind == measures.Never && (in.Proved == 0 || in.Open() && s.beliefs.of(m).exists() >= presumption) {
			banned[m.When.Value] = true
		}
	}
	for range mostDraws {
		fullness, key := (s.rng.Float64()+max(s.rng.Float64(), s.rng.Float64()))/2, slice.Name
		// Half the draws are even. In the others some values are rare or absent, as a cap or a ban may need.
		uneven, shares := s.rng.IntN(2) == 0, map[int32]float64{}
		share := func(value int32) float64 {
			if _, drawn := shares[value]; !drawn && !banned[value] {
				if shares[value] = 1; uneven {
					shares[value] = max(0, 1.5*s.rng.Float64()-0.5)
				}
			}
			return shares[value]
		}
		for _, v := range slice.Vars {
			cells[v] = s.drawValue(slice, s.space.Problem().Variables[v].Domain, fullness, share)
		}
		for _, m := range slice.Measures {
			if level, _ := m.Level(cells); overall(m) {
				key += fmt.Sprint(" ", level)
			}
		}
		if !s.drawn[key] {
			s.drawn[key] = true
			break
		}
	}
	return cells
}

func (s *Strategy) drawValue(slice *measures.Slice, domain *model.Domain, fullness float64, share func(int32) float64) int32 {
	if !domain.Named() && domain.Len() > 2 {
		return int32(min(1, 2*fullness*fullness*s.rng.Float64()) * float64(domain.Len()-1))
	}
	if slice.Blank != measures.Unset && s.rng.Float64() > fullness {
		return slice.Blank
	}
	value, total := max(slice.Blank, 0), 0.0
	for at := range int32(domain.Len()) {
		if at == slice.Blank {
			continue
		}
		if total += share(at); s.rng.Float64()*total < share(at) {
			value = at
		}
	}
	return value
}
