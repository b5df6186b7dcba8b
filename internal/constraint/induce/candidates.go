package induce

import (
	"slices"

	"elicit/model"
)

const (
	// pileUp is how many solutions must reach a limit. The extreme of a mere tail is reached by one or two.
	pileUp = 5
	// rowsPerBreach is how many solutions it takes to excuse one that breaks a rule.
	rowsPerBreach = 12
)

// A candidate says that a quantity always stands in one relation to a constant.
type candidate struct {
	quantity
	observations []*observation // By sample.
	op           model.Op
	constant     constant
	breaches     int
	surprise     float64
	enough       float64 // The surprise that makes it a rule.
	sizes        int     // How many samples' rearrangements break it.
}

func (c *candidate) String() string {
	if c.kind <= condition {
		return c.rule(c.body)
	}
	return c.rule(c.body + " " + c.op.String() + " " + c.constant.text)
}

func (c *candidate) holds(sample int, s span) bool {
	n := c.constant.values[sample]
	if c.op == model.OpNe {
		return s.small>>(n+largestHole)&1 == 0
	}
	return (c.op == model.OpLe || s.Lo >= n) && (c.op == model.OpGe || s.Hi <= n)
}

// rejects reports whether some values break it on a sample.
func (c *candidate) rejects(sample int, values []model.Value) bool {
	return slices.ContainsFunc(c.observations[sample].instances, func(e *model.Expr) bool {
		s := empty
		s.add(e, values)
		return !c.holds(sample, s)
	})
}

// fits counts the breaches, and reports whether they are few, and whether a limit is reached wherever it can be.
func (c *candidate) fits(excused int) bool {
	reached, solutions, binds := 0, 0, 0
	for sample, o := range c.observations {
		n, before := c.constant.values[sample], reached
		if o.instances == nil || c.op == model.OpLe && n >= o.possible.Hi || c.op == model.OpGe && n <= o.possible.Lo {
			continue
		}
		for _, s := range o.seen {
			c.breaches += bit(!c.holds(sample, s))
			reached += bit(c.op == model.OpNe || c.op != model.OpGe && s.Hi == n || c.op == model.OpGe && s.Lo == n)
			if c.breaches > excused {
				return false
			}
		}
		if reached == before && len(o.seen) >= pileUp {
			return false
		}
		solutions, binds = solutions+len(o.seen), binds+1
	}
	// Each size can bear out one expression, so a long one needs more sizes.
	return binds > 0 && 4*(binds-1) >= c.constant.cost+min(c.constant.cost, c.depth) && reached >= max(min(pileUp, solutions), solutions/rowsPerBreach, rowsPerBreach/2*c.breaches)
}

// candidatesOf lists what the solutions bear out about one quantity.
func candidatesOf(samples []*sample, q quantity, constants []constant) (found []*candidate) {
	excused, observations := 0, make([]*observation, len(samples))
	for _, s := range samples {
		excused += len(s.solutions)
	}
	excused /= rowsPerBreach
	for n, s := range samples {
		var err error
		if observations[n], err = q.observe(s, excused); err != nil {
			return nil
		}
	}
	try := func(op model.Op, k constant) bool {
		c := candidate{quantity: q, observations: observations, op: op, constant: k}
		fits := c.fits(excused * bit(!k.byCase && (op == model.OpEq || k.cost == 0)))
		if fits {
			found = append(found, new(c))
		}
		return fits
	}
	if q.kind <= condition {
		try(model.OpEq, constants[0].plus(1))
		return found
	}
	if q.depth > simple && len(samples) > 1 && observations[0].possible == observations[len(samples)-1].possible {
		constants = constants[:1] // What cannot grow, such as a parity, seldom follows the size.
	}
	best := mostTelling(observations)
	simplest := func(op model.Op, place int) {
		aims := aimsOf(observations, op, place)
		for _, k := range constants {
			if offset := aims[best] - k.values[best]; (k.cost == 0 || max(offset, -offset) <= maxOffset) && try(op, k.plus(offset)) {
				return
			}
		}
		for _, k := range fitted(q.view.shape, aims) {
			if (op == model.OpEq && q.depth == simple || !k.byCase) && try(op, k) {
				return
			}
		}
	}
	if simplest(model.OpEq, 0); q.depth == exact {
		return found
	}
	for _, op := range []model.Op{model.OpLe, model.OpGe} {
		simplest(op, 0)
		simplest(op, 1) // Should the extreme be a breach.
	}
	for n := -largestHole; n <= largestHole && q.kind <= local && q.depth == simple && q.loop != ""; n++ {
		try(model.OpNe, constants[0].plus(n))
	}
	return found
}

// mostTelling returns the sample that has most instances, and enough solutions.
func mostTelling(observations []*observation) int {
	telling := func(o *observation) int { return len(o.instances) * min(len(o.seen), pileUp) }
	return slices.Index(observations, slices.MaxFunc(observations, func(a, b *observation) int { return telling(a) - telling(b) }))
}

// aimsOf gives the value that a constant may have on each sample: the usual one for an equality, and for a limit one of the extremes.
func aimsOf(observations []*observation, op model.Op, place int) (aims []int) {
	for _, o := range observations {
		ends := make([]int, len(o.seen))
		for n, s := range o.seen {
			if ends[n] = s.Hi; op == model.OpGe {
				ends[n] = s.Lo
			}
		}
		if slices.Sort(ends); op == model.OpEq {
			ends = ends[len(ends)/2:]
		} else if ends = slices.Compact(ends); op == model.OpLe {
			slices.Reverse(ends)
		}
		aims = append(aims, ends[min(place, len(ends)-1)]*bit(o.instances != nil))
	}
	return aims
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
