package limits

import (
	"math"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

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
	f, values := s.work[slice.ID].filling, int32(slice.Domain.Len())
	switch {
	case f == nil:
		f = &filling{cells: s.limits.Cells(nil), refused: make([]bool, values)}
		s.work[slice.ID].filling = f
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
