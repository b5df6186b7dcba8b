package solve

import "slices"

// forbidden returns boxes that together hold exactly the tuples that break the shape, or false if
// finding them takes more steps than the limit.
func (s *shape) forbidden(limit int) ([]span, bool) {
	if s.allBoxes || limit/2 < s.boxLimit { // Trying again is worth it only with far more steps.
		return s.boxes, s.allBoxes
	}
	c := carver{shape: s, steps: limit}
	for slot, d := range s.domains {
		c.sides = append(c.sides, span{0, d.Len() - 1})
		s.focus(slot, c.sides[slot])
	}
	if c.carve(0); c.steps < 0 {
		s.boxLimit = limit
		return nil, false
	}
	s.boxes, s.allBoxes = c.found, true
	return s.boxes, true
}

// A carver halves a box, one side after another, until the shape is decided on each part.
type carver struct {
	*shape
	sides, found []span
	steps        int
}

func (c *carver) carve(slot int) {
	if c.steps -= len(c.sides); c.steps < 0 {
		return
	}
	switch always, never := c.judge(); {
	case always:
		return
	case never:
		c.keep()
		return
	}
	for c.sides[slot].lo == c.sides[slot].hi {
		slot++
	}
	whole := c.sides[slot]
	mid := (whole.lo + whole.hi) / 2
	for _, half := range [...]span{{whole.lo, mid}, {mid + 1, whole.hi}} {
		c.sides[slot] = half
		c.focus(slot, half)
		c.carve(slot)
	}
	c.sides[slot] = whole
	c.focus(slot, whole)
}

// keep records the present box, joined to the one before it if they differ only in adjoining last sides.
func (c *carver) keep() {
	last := len(c.sides) - 1
	if len(c.found) > 0 {
		previous := c.found[len(c.found)-len(c.sides):]
		if previous[last].hi+1 == c.sides[last].lo && slices.Equal(previous[:last], c.sides[:last]) {
			previous[last].hi = c.sides[last].hi
			return
		}
	}
	c.found = append(c.found, c.sides...)
}
