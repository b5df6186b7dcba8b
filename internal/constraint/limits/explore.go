package limits

import (
	"context"
	"fmt"
	"math"
	"slices"

	"elicit/events"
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
		if s.busy[slice] || slices.ContainsFunc(strange, inside) {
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

// patience is how many guesses at a slice are led by the beliefs. Noes alone can mislead those for good,
// as when a least total above the greatest explains them all.
const patience = 24

// baffling reports whether a slice is past that, and has still had no yes.
func (s *Strategy) baffling(slice *measures.Slice) bool {
	return s.guesses[slice] > patience && !s.grounded(slice)
}

// blind reports whether a no is to the whole of such a slice.
func (s *Strategy) blind(no *versionspace.LimitClause) bool {
	return slices.ContainsFunc(no.Suspects, func(suspect versionspace.Suspect) bool {
		return suspect.Shown && overall(suspect.Measure) && s.baffling(suspect.Slice)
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

// A filling is a yes to part of a slice, which grows cell by cell.
type filling struct {
	cells   measures.Cells
	refused []bool // By value.
	// asked is the last question, which added value.
	asked *versionspace.Question
	value int32
}

// fill adds the values to a slice in turn until each is refused, and leaves the rest blank. An oracle that rejects
// a count as soon as it is lost thus leads the way to exact counts. It reports false once that has been tried.
func (s *Strategy) fill(slice *measures.Slice) bool {
	if slice.Domain == nil || !slice.Domain.Named() || s.settings.CompleteOnly {
		return false
	}
	f, values := s.fillings[slice], int32(slice.Domain.Len())
	switch {
	case f == nil:
		f = &filling{cells: s.limits.Cells(nil), refused: make([]bool, values)}
		s.fillings[slice] = f
	case f.asked == nil || len(f.asked.Values) == len(slice.Vars):
		return false
	case f.asked.Verdict == events.Yes:
		f.cells = s.limits.Cells(f.asked.Values)
	default:
		f.refused[f.value] = true
	}
	for range values {
		if f.value = (f.value + 1) % values; f.value == slice.Blank || f.refused[f.value] {
			continue
		}
		if cells := s.safestWith(f.cells, slice, f.value); cells != nil {
			f.asked = s.send(cells, "sweep", slice)
			return true
		}
	}
	for _, v := range slice.Vars {
		if f.cells[v] == measures.Unset {
			f.cells[v] = max(slice.Blank, 0)
		}
	}
	f.asked = s.send(f.cells, "sweep", slice)
	return true
}

// safestWith gives a value to the unset cell of a slice where it is least likely to be rejected. It returns nil if none will do.
func (s *Strategy) safestWith(cells measures.Cells, slice *measures.Slice, value int32) (safest measures.Cells) {
	least := math.Inf(1)
	for _, v := range slice.Vars {
		if cells[v] == measures.Unset {
			with, start := slices.Clone(cells), slices.Clone(cells)
			start[v] = value
			if d := s.newDraft(aim{alone: true}, with, []model.Var{v}, start); d.faults < 1 && d.risk < least {
				safest, least = with, d.risk
			}
		}
	}
	return safest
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
