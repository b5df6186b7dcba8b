package induce

import (
	"errors"
	"math"
	"slices"

	"elicit/model"
)

const (
	// largestHole is the largest number that a quantity may be found to avoid.
	largestHole = 4
	// pileUp is how many solutions must reach a limit. The extreme of a mere tail is reached by one or two.
	pileUp = 5
	// rowsPerBreach is how many solutions it takes to excuse one that breaks a rule.
	rowsPerBreach = 12
	// maxNodes bounds the size of a quantity's instances on one sample.
	maxNodes = 100_000
	// The work of parsing a rule, and of unfolding one node, where that of evaluating one is 1.
	parsing, unfolding = 5000, 30
)

// An observation is a quantity's instances on one sample, and what they came to in each solution.
type observation struct {
	instances []*model.Expr
	seen      []span
	possible  model.Interval
}

// A span is the least and the greatest of some numbers, and which of the small ones are among them.
type span struct {
	model.Interval
	small uint16
}

var empty = span{Interval: model.Interval{Lo: math.MaxInt, Hi: math.MinInt}}

func (s *span) add(e *model.Expr, values []model.Value) {
	n, _ := e.Eval(values)
	if s.Lo, s.Hi = min(s.Lo, n), max(s.Hi, n); n >= -largestHole && n <= largestHole {
		s.small |= 1 << (n + largestHole)
	}
}

var errNoRule = errors.New("the quantity gives no rule")

// observe fails if the quantity does not suit the sample. Most conditions and exact quantities are seen to give no rule after an instance or two.
func (q quantity) observe(s *sample, excused int) (*observation, error) {
	s.work += parsing
	r, err := s.problem.ParseRule(q.rule(q.body))
	if err != nil {
		return nil, err
	}
	o, nodes := &observation{seen: slices.Repeat([]span{empty}, len(s.solutions)), possible: empty.Interval}, 0
	return o, s.problem.Unfold(r, func(e *model.Expr) error {
		if o.instances == nil { // They all have the types of the first.
			if _, err := s.problem.Constrain(q.stated(e, model.OpEq, 0)); err != nil {
				return err
			}
		}
		within, broken := e.Bounds(s.box), 0
		o.instances, o.possible = append(o.instances, e), model.Interval{Lo: min(o.possible.Lo, within.Lo), Hi: max(o.possible.Hi, within.Hi)}
		for n, values := range s.solutions {
			seen := &o.seen[n]
			if seen.add(e, values); q.kind <= condition {
				broken += 2 * bit(seen.Lo == 0)
			} else if q.depth == exact { // A breach differs from the solution before it, and from the one after.
				broken += bit(seen.Lo != seen.Hi || seen.Lo != o.seen[max(0, n-1)].Lo)
			}
		}
		size := e.Size()
		s.work += size * (len(s.solutions) + unfolding)
		if nodes += size; broken > 2*excused || nodes > maxNodes {
			return errNoRule
		}
		return nil
	})
}

// stated is the condition that an instance stands in a relation to a number, unless it is a condition already.
func (q quantity) stated(e *model.Expr, op model.Op, n int) *model.Expr {
	if q.kind <= condition {
		return e
	}
	return model.Apply(op, e, model.Number(n))
}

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
	best := mostTelling(observations)
	simplest := func(op model.Op, place int) bool {
		aims := aimsOf(observations, op, place)
		return slices.ContainsFunc(constants, func(k constant) bool {
			offset := aims[best] - k.values[best]
			return (k.cost == 0 || max(offset, -offset) <= maxOffset) && try(op, k.plus(offset))
		}) || slices.ContainsFunc(fitted(q.view.shape, aims), func(k constant) bool { return (op == model.OpEq || !k.byCase) && try(op, k) })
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

// The ranks of candidates. Causes tend to come before what follows from them, and plain rules before contrived ones:
// a limit on a difference makes some terms all differ, and that makes other terms avoid a number.
const (
	fixedCells = iota
	sameCells
	differentCells
	equalities
	orders
	differentTerms
	compoundEqualities
	limits
	differentCompounds
	holes
	growingLimits
	deepLimits // One rank for each depth.
	contrived  = deepLimits + unused
)

// rank puts the limits with breaches last, and among all-differents the widest first.
func (c *candidate) rank() []int {
	width := 0
	for _, o := range c.observations {
		if c.kind == distinctCells && o.instances != nil {
			width -= len(o.instances[0].Args)
		}
	}
	return []int{bit(c.breaches > 0 && c.op != model.OpEq), c.class(), width}
}

func (c *candidate) class() int {
	deep, bound := c.depth > simple, c.constant.values[0]
	equality := c.op == model.OpEq && c.kind != condition
	switch {
	case c.constant.byCase || c.constant.byDomain:
		return contrived
	case c.kind == distinctCells:
		return differentCells
	case c.kind == distinctTerms && deep:
		return differentCompounds
	case c.kind == distinctTerms:
		return differentTerms
	case equality && deep:
		return compoundEqualities
	case deep:
		return deepLimits + c.depth
	case c.kind == equalCells:
		return sameCells
	case equality && c.kind == lone:
		return fixedCells
	case equality:
		return equalities
	case c.constant.cost > 0:
		return growingLimits
	case c.op == model.OpNe:
		return holes
	case c.kind == step && (c.op == model.OpGe && bound >= 0 || c.op == model.OpLe && bound <= 0):
		return orders
	}
	return limits
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
