package solve

import (
	"slices"

	"elicit/internal/constraint/box"
)

// forbidden returns boxes that together hold exactly the tuples that break the shape, or false if
// finding them takes more steps than the limit.
func (s *shape) forbidden(limit int) ([]span, bool) {
	if s.allBoxes || limit/2 < s.boxLimit { // Trying again is worth it only with far more steps.
		return s.boxes, s.allBoxes
	}
	var found []span
	for slot, d := range s.domains {
		s.box[slot] = box.Whole(d)
	}
	steps := limit
	box.Carve(s.domains, s.box, func() bool {
		always, never := s.judge()
		if never {
			found = s.appendBox(found)
		}
		steps -= len(s.box)
		return !always && !never && steps >= 0
	})
	if steps < 0 {
		s.boxLimit = limit
		return nil, false
	}
	s.boxes, s.allBoxes = found, true
	return s.boxes, true
}

// appendBox adds the scratch box, joined to the one before it if they differ only in adjoining last sides.
func (s *shape) appendBox(boxes []span) []span {
	start, last := len(boxes), len(s.box)-1
	for slot := range s.box {
		boxes = append(boxes, s.side(slot))
	}
	if start > 0 {
		previous, added := boxes[start-len(s.box):start], boxes[start:]
		if previous[last].hi+1 == added[last].lo && slices.Equal(previous[:last], added[:last]) {
			previous[last].hi = added[last].hi
			return boxes[:start]
		}
	}
	return boxes
}
