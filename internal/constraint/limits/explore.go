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
		if !s.busy[slice] && !slices.ContainsFunc(strange, inside) && s.guess(slice) {
			return true, nil
		}
	}
	return false, nil
}

// patience is how many guesses at a slice are led by the beliefs. Noes alone can mislead those for good,
// as when a least total above the greatest explains them all.
const patience = 24

// blind reports whether a no is to the whole of a slice that is past that, and has still had no yes.
func (s *Strategy) blind(no *versionspace.LimitClause) bool {
	return slices.ContainsFunc(no.Suspects, func(suspect versionspace.Suspect) bool {
		return suspect.Shown && overall(suspect.Measure) && s.guesses[suspect.Slice] > patience && !s.grounded(suspect.Slice)
	})
}

// guess asks about a slice. By turns it follows the beliefs, takes half the slice, and draws its counts at random.
func (s *Strategy) guess(slice *measures.Slice) bool {
	const believing, halfway, drawing, mostDrawn = 0, 1, 2, 50
	ways := s.rng.Perm(drawing + 1)
	if s.guesses[slice]++; s.guesses[slice] > patience {
		ways = slices.Repeat([]int{drawing}, mostDrawn)
	}
	for _, way := range ways {
		a, vars, start, cells := aim{}, slice.Vars, s.start(slice), s.limits.Cells(nil)
		switch half := (len(vars) + 1) / 2; way {
		case halfway:
			vars = vars[s.rng.IntN(len(vars)-half+1):][:half]
		case drawing:
			start = s.drawCounts(slice)
			a = aim{drawn: slice, counts: start}
		}
		score, found := s.newDraft(a, cells, vars, start).anneal(s.rng)
		promising := way == believing || score.risk < hopeless/2 && score.gain >= 1 && score.blemish < 1
		if found && promising && s.put(cells, "sweep", slice) {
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
		for _, v := range slice.Vars {
			cells[v] = s.drawValue(slice, s.space.Problem().Variables[v].Domain, fullness, banned)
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

func (s *Strategy) drawValue(slice *measures.Slice, domain *model.Domain, fullness float64, banned map[int32]bool) int32 {
	if !domain.Named() && domain.Len() > 2 {
		return int32(min(1, 2*fullness*fullness*s.rng.Float64()) * float64(domain.Len()-1))
	}
	if slice.Blank != measures.Unset && s.rng.Float64() > fullness {
		return slice.Blank
	}
	for _, at := range s.rng.Perm(domain.Len()) {
		if int32(at) != slice.Blank && !banned[int32(at)] {
			return int32(at)
		}
	}
	return max(slice.Blank, 0)
}
