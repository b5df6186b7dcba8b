package induce

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"elicit/model"
)

const (
	// largestHole is the largest number that a quantity may be found to avoid.
	largestHole = 4
	// pileUp is how many solutions must reach a limit. The extreme of a mere tail is reached by one or two.
	pileUp = 5
	// rowsPerBreach is how many solutions it takes to excuse one that breaks a rule.
	rowsPerBreach = 12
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

func (o *observation) span(values []model.Value) span {
	s := span{Interval: model.Interval{Lo: math.MaxInt, Hi: math.MinInt}}
	for _, e := range o.instances {
		n, _ := e.Eval(values)
		if s.Lo, s.Hi = min(s.Lo, n), max(s.Hi, n); n >= -largestHole && n <= largestHole {
			s.small |= 1 << (n + largestHole)
		}
	}
	return s
}

// observe returns nil if the quantity does not suit every sample.
func observe(samples []*sample, q quantity) (observations []*observation) {
	for _, s := range samples {
		r, err := s.problem.ParseRule(q.rule(q.term))
		if err != nil {
			return nil
		}
		o := &observation{possible: model.Interval{Lo: math.MaxInt, Hi: math.MinInt}}
		if o.instances, err = s.problem.Unfold(r); err != nil {
			return nil
		}
		for _, e := range o.instances {
			within := e.Bounds(s.box)
			o.possible = model.Interval{Lo: min(o.possible.Lo, within.Lo), Hi: max(o.possible.Hi, within.Hi)}
		}
		broken := 0
		for _, values := range s.solutions {
			o.seen = append(o.seen, o.span(values))
			if broken += bit(o.seen[len(o.seen)-1].Lo == 0); q.kind <= unequalCells && broken > excused(samples) {
				return nil
			}
		}
		observations = append(observations, o)
	}
	return observations
}

func excused(samples []*sample) (solutions int) {
	for _, s := range samples {
		solutions += len(s.solutions)
	}
	return solutions / rowsPerBreach
}

// A candidate says that a quantity always stands in one relation to a constant.
type candidate struct {
	quantity
	observations []*observation // By sample.
	op           model.Op
	constant     constant
	breaches     int
	surprise     float64
	sizes        int  // How many samples' rearrangements break it.
	byCase       bool // The constant is known for the samples' sizes alone.
}

func (c *candidate) String() string {
	if c.kind <= unequalCells {
		return c.rule(c.term)
	}
	return c.rule(c.term + " " + c.op.String() + " " + c.constant.text)
}

func (c *candidate) holds(sample int, s span) bool {
	n := c.constant.values[sample]
	if c.op == model.OpNe {
		return s.small>>(n+largestHole)&1 == 0
	}
	return (c.op == model.OpLe || s.Lo >= n) && (c.op == model.OpGe || s.Hi <= n)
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
		}
		if c.breaches > excused || reached == before && len(o.seen) >= pileUp {
			return false
		}
		solutions, binds = solutions+len(o.seen), binds+1
	}
	// Each size can bear out one expression, so a long one needs more sizes.
	return binds > 0 && 4*(binds-1) >= c.constant.cost && reached >= max(min(pileUp, solutions), solutions/rowsPerBreach, rowsPerBreach/2*c.breaches)
}

// candidatesOf lists what the solutions bear out about one quantity.
func candidatesOf(samples []*sample, q quantity, constants []constant) (found []*candidate) {
	observations := observe(samples, q)
	if observations == nil {
		return nil
	}
	try := func(op model.Op, k constant) bool {
		c := &candidate{quantity: q, observations: observations, op: op, constant: k}
		fits := c.fits(excused(samples))
		if fits {
			found = append(found, c)
		}
		return fits
	}
	if q.kind <= unequalCells {
		try(model.OpEq, constants[0].plus(1))
		return found
	}
	simplest := func(op model.Op, aim aim) {
		for _, k := range constants {
			if offset := aim.value - k.values[aim.sample]; (k.cost == 0 || max(offset, -offset) <= maxOffset) && try(op, k.plus(offset)) {
				return
			}
		}
	}
	if simplest(model.OpEq, aims(observations, model.OpEq)[0]); found == nil {
		found = caseByCase(samples, q, observations)
	}
	for _, op := range []model.Op{model.OpLe, model.OpGe} {
		for _, aim := range aims(observations, op) {
			simplest(op, aim)
		}
	}
	for n := -largestHole; n <= largestHole && q.kind <= local && q.loop != ""; n++ {
		try(model.OpNe, constants[0].plus(n))
	}
	return found
}

type aim struct{ sample, value int }

// aims lists the values that a constant may have on the sample that shows most: the usual one for an equality;
// for a limit the extreme, and the next one, should the extreme be a breach.
func aims(observations []*observation, op model.Op) (aims []aim) {
	best := 0
	for sample, o := range observations {
		if len(o.instances)*min(len(o.seen), pileUp) > len(observations[best].instances)*min(len(observations[best].seen), pileUp) {
			best = sample
		}
	}
	var ends []int
	for _, s := range observations[best].seen {
		ends = append(ends, map[bool]int{true: s.Lo, false: s.Hi}[op == model.OpGe])
	}
	if slices.Sort(ends); op == model.OpEq {
		return []aim{{best, ends[len(ends)/2]}}
	}
	if ends = slices.Compact(ends); op == model.OpLe {
		slices.Reverse(ends)
	}
	for _, end := range ends[:min(len(ends), 2)] {
		aims = append(aims, aim{best, end})
	}
	return aims
}

// caseByCase states an equality whose constant follows the size in no way that is known, for the samples' sizes alone.
func caseByCase(samples []*sample, q quantity, observations []*observation) []*candidate {
	c := &candidate{quantity: q, observations: observations, op: model.OpEq, byCase: true}
	var cases, sizes []string
	for n, o := range observations {
		value, size := o.seen[0].Lo, sizeIs(samples[n], q.array.Name)
		if earlier := slices.Index(sizes, size); o.instances == nil || earlier >= 0 && c.constant.values[earlier] != value {
			return nil
		}
		c.constant.values, sizes = append(c.constant.values, value), append(sizes, size)
		cases = append(cases, fmt.Sprintf("%d * count(%s)", value, size))
	}
	slices.Sort(cases)
	if c.constant.text = strings.Join(slices.Compact(cases), " + "); !c.fits(0) {
		return nil
	}
	return []*candidate{c}
}

// The ranks of candidates. Causes tend to come before what follows from them, and plain rules before contrived ones.
const (
	fixedCells = iota
	sameCells
	differentCells
	equalities
	orders
	differentTerms
	compoundEqualities
	limits
	growingLimits
	contrived
)

// rank puts the limits with breaches last, and among all-differents the widest first.
func (c *candidate) rank() []int {
	rank, width := limits, 0
	switch {
	case c.byCase || c.constant.byDomain:
		rank = contrived
	case c.kind == equalCells:
		rank = sameCells
	case c.kind == distinctCells:
		rank = differentCells
		for _, o := range c.observations {
			if o.instances != nil {
				width -= len(o.instances[0].Args)
			}
		}
	case c.kind == distinctTerms:
		rank = differentTerms
	case c.kind == unequalCells:
	case c.kind == compound && c.op == model.OpEq:
		rank = compoundEqualities
	case c.kind == lone && c.op == model.OpEq:
		rank = fixedCells
	case c.op == model.OpEq:
		rank = equalities
	case c.constant.cost > 0:
		rank = growingLimits
	case c.kind == step && (c.op == model.OpGe && c.constant.values[0] >= 0 || c.op == model.OpLe && c.constant.values[0] <= 0):
		rank = orders
	}
	return []int{bit(c.breaches > 0 && c.op != model.OpEq), rank, width}
}
