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
