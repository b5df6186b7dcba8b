package solve

import "elicit/internal/constraint/box"

// shavedSlots is how many variables of one rule are narrowed at a time, which keeps a wide rule linear.
const shavedSlots = 8

// narrow enforces a rule of any arity on domains of any size, by interval arithmetic. It is exact for the
// last free variable, and before that moves only bounds.
func (n *network) narrow(r rule) bool {
	free, last := 0, 0
	n.spend(1 + len(r.scope)/2)
	for slot, x := range r.scope {
		if n.sets[x].size > 1 {
			free, last = free+1, slot
		}
	}
	if free > 1 && r.lax {
		return true
	}
	for slot, x := range r.scope {
		r.focus(slot, n.sets[x].span)
	}
	if free <= 1 {
		return n.sift(r, last)
	}
	if always, never := n.judge(r); always || never {
		return always
	}
	shaved := 0
	for slot, x := range r.scope {
		if n.sets[x].size > 1 && shaved < shavedSlots {
			if !n.shave(r, slot, +1) || !n.shave(r, slot, -1) {
				return false
			}
			shaved++
		}
	}
	return true
}

func (n *network) judge(r rule) (always, never bool) {
	n.spend(2 * len(r.scope))
	return r.judge()
}

// sift removes all the values that break the rule, whose other variables are fixed.
func (n *network) sift(r rule, slot int) bool {
	x, ok := r.scope[slot], true
	box.Carve(r.domains, r.box, func() bool {
		values, set := r.side(slot), &n.sets[x]
		if !ok || values.lo > set.hi || set.from(values.lo) > values.hi {
			return false
		}
		always, never := n.judge(r)
		ok = (!never || n.remove(x, values)) && !n.halted
		return !always && !never
	})
	return ok
}

// shave removes values from the low end of a variable (direction +1) or the high end (-1), in strides
// that double while they succeed.
func (n *network) shave(r rule, slot, direction int) bool {
	x := r.scope[slot]
	set := &n.sets[x]
	for stride := 1; stride > 0; {
		end := set.end(direction, stride)
		r.focus(slot, end)
		if _, never := n.judge(r); !never {
			stride /= 2
		} else if !n.remove(x, end) || n.halted {
			return false
		} else {
			stride *= 2
		}
	}
	r.focus(slot, set.span)
	return true
}

func (s span) end(direction, length int) span {
	if direction > 0 {
		return span{s.lo, min(s.lo+length-1, s.hi)}
	}
	return span{max(s.hi-length+1, s.lo), s.hi}
}
