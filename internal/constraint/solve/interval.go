package solve

import "elicit/internal/constraint/solve/cdcl"

const (
	// siftedValues is the most values among which a rule looks for all that break it.
	siftedValues = 1024
	// thoroughArity is the most variables of a rule that narrows them all at a time, and makes its reasons more general.
	// Both take quadratic time.
	thoroughArity = 32
)

// A rule enforces a demand of any arity on domains of any size, by interval arithmetic.
type rule struct {
	cdcl.Propagator
	*shape
	scope []*node
	guard *guard
}

// narrow removes the values that break a rule with one free variable. With more, it moves only bounds.
func (f *formula) narrow(r *rule) {
	free := 0
	f.sat.Work(2 + len(r.scope))
	for _, n := range r.scope {
		if f.sat.Count(n.Var) > 1 {
			if free++; free > 1 && r.lax {
				return
			}
		}
	}
	f.spans = f.spans[:0]
	for slot, n := range r.scope {
		lo, hi := f.sat.Bounds(n.Var)
		f.spans = append(f.spans, span{lo, hi})
		r.focus(slot, span{lo, hi})
	}
	always, never := f.judge(r)
	if never {
		f.explain(r, unset)
		f.imply(r.guard, cdcl.False)
	}
	if always || never || !f.sat.Holds(r.guard.Lit) {
		return
	}
	shaved := 0
	for slot, values := range f.spans {
		switch {
		case values.lo == values.hi || shaved*len(r.scope) > thoroughArity*thoroughArity:
		case free == 1 && values.hi-values.lo < siftedValues:
			f.sift(r, slot, values)
		default:
			f.shave(r, slot, func(from, to int) span { return span{values.lo + from, values.lo + to} })
			f.shave(r, slot, func(from, to int) span { return span{values.hi - to, values.hi - from} })
			shaved++
		}
	}
}

func (f *formula) judge(r *rule) (always, never bool) {
	f.sat.Work(3 * len(r.scope))
	return r.judge()
}

// sift removes all of some values that break the rule, whose other variables are fixed.
func (f *formula) sift(r *rule, slot int, values span) {
	r.focus(slot, values)
	if always, never := f.judge(r); never {
		f.remove(r, slot, values)
	} else if middle := (values.lo + values.hi) / 2; !always {
		f.sift(r, slot, span{values.lo, middle})
		f.sift(r, slot, span{middle + 1, values.hi})
	}
}

// shave removes values from one end of a variable, in strides that double while they succeed.
// The function gives the values at some distances from that end.
func (f *formula) shave(r *rule, slot int, end func(from, to int) span) {
	cut, size := 0, f.spans[slot].hi-f.spans[slot].lo+1
	for stride := 1; stride > 0 && cut < size; {
		next := min(cut+stride, size)
		r.focus(slot, end(cut, next-1))
		if _, never := f.judge(r); never {
			cut, stride = next, 2*stride
		} else {
			stride /= 2
		}
	}
	if cut > 0 {
		r.focus(slot, end(0, cut-1))
		f.remove(r, slot, end(0, cut-1))
	}
	r.focus(slot, f.spans[slot])
}

// remove takes away values of one slot, on which the rule is broken while the others keep to their spans.
func (f *formula) remove(r *rule, slot int, values span) {
	var buffer [8]cdcl.Lit
	explained := false
	for _, l := range f.sat.Within(buffer[:0], r.scope[slot].Var, values.lo, values.hi) {
		if f.sat.Fails(l) {
			continue
		}
		if !explained {
			f.explain(r, slot)
		}
		f.imply(r.guard, l.Not())
		explained = true
	}
}

// explain sets the reason to the bounds of all slots but one. It leaves out a bound without which the rule is broken all the same.
func (f *formula) explain(r *rule, except int) {
	f.reason = f.reason[:0]
	f.sat.Work(4 * len(r.scope))
	for slot, values := range f.spans {
		if slot == except {
			continue
		}
		last := r.domains[slot].Len() - 1
		if !r.lax && len(r.scope) <= thoroughArity {
			values = f.widen(r, slot, values, span{0, values.hi})
			values = f.widen(r, slot, values, span{values.lo, last})
		}
		// A large variable can be fixed before the literal of its value holds, and a reason must be false already.
		if v := r.scope[slot].Var; values.lo == values.hi && f.sat.Holds(f.sat.Is(v, values.lo)) {
			f.reason = append(f.reason, f.sat.Is(v, values.lo).Not())
		} else {
			f.reason = f.sat.Within(f.sat.Within(f.reason, v, 0, values.lo-1), v, values.hi+1, last)
		}
	}
	for slot, values := range f.spans {
		if slot != except {
			r.focus(slot, values)
		}
	}
}

// widen focuses on the wider span if the rule is broken throughout that too, and returns the span in focus.
func (f *formula) widen(r *rule, slot int, values, wider span) span {
	if wider != values {
		r.focus(slot, wider)
		if _, never := f.judge(r); never {
			return wider
		}
		r.focus(slot, values)
	}
	return values
}
