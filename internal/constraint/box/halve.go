package box

import "elicit/model"

// Whole is the side that holds all of a domain.
func Whole(d *model.Domain) model.Interval { return model.Interval{Lo: d.Min(), Hi: d.Max()} }

// halve cuts a side, whose ends are two values of the domain, into a lower and an upper half.
func halve(d *model.Domain, side model.Interval) [2]model.Interval {
	first, _ := d.Index(side.Lo)
	middle := first + (size(d, side)-1)/2
	return [2]model.Interval{{Lo: side.Lo, Hi: d.At(middle)}, {Lo: d.At(middle + 1), Hi: side.Hi}}
}

// size counts the domain's values on a side.
func size(d *model.Domain, side model.Interval) int {
	if d.Contiguous() {
		return side.Hi - side.Lo + 1
	}
	first, _ := d.Index(side.Lo)
	last, _ := d.Index(side.Hi)
	return last - first + 1
}

// Carve visits a box and, for as long as visit asks for it, both halves of its first side that has two values.
// The sides are changed in place, and restored.
func Carve(domains []*model.Domain, sides []model.Interval, visit func() (split bool)) {
	if !visit() {
		return
	}
	slot := 0
	for sides[slot].Lo == sides[slot].Hi {
		slot++
	}
	whole := sides[slot]
	for _, half := range halve(domains[slot], whole) {
		sides[slot] = half
		Carve(domains, sides, visit)
	}
	sides[slot] = whole
}
