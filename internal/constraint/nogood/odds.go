package nogood

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/internal/constraint/coverage"
	"elicit/model"
)

// The signs that a pair of values is forbidden. The last three are the first of several.
const (
	signAny      = iota
	signUnseen   // How many solutions should have had it by now.
	signShared   // How many values both conflict with.
	signBeside   // Whether one conflicts with the same value of the variable next to the other.
	signDistance // For each pair of ends of the domains, and each power of two.
	signDegree   = signDistance + 4*classes
	signs        = signDegree + 4*classes
	classes      = 8
)

const (
	learningRate = 0.06
	// longerOdds is the prior that a complete assignment breaks a rule on more than two variables.
	longerOdds = 0.1
)

// odds estimates which of the pairs that no yes has are forbidden, by a logistic regression on the answers so far.
// It orders the questions, and proves nothing. A value that no yes has counts as a pair with itself.
type odds struct {
	accepted  *accepted
	variables int
	weights   [signs]float64

	problem  *model.Problem
	pairs    *coverage.Pairs
	literals []model.Binding
	// conflicts holds, for each value, those with which it makes a nogood.
	conflicts []*bitset.BitSet
	// share is the part of the first solutions, weighed in number, that have each value.
	share   []float64
	weighed int
	// promising are the values to look at next.
	promising []uint
}

func newOdds(accepted *accepted, variables int) *odds {
	o := &odds{accepted: accepted, variables: variables}
	// A variable starts with about one rule.
	o.weights[signAny], o.weights[signUnseen], o.weights[signShared], o.weights[signBeside] = -math.Log(2*float64(variables)), 2, 2, 2
	return o
}

// restart follows a network afresh, and keeps the weights.
func (o *odds) restart(problem *model.Problem, network []model.Constraint) {
	o.problem, o.pairs = problem, coverage.NewPairs(problem)
	o.literals, o.conflicts, o.promising = o.pairs.Literals(), nil, nil
	for range o.literals {
		o.conflicts = append(o.conflicts, bitset.New(uint(len(o.literals))))
	}
	for _, yes := range o.accepted.all {
		o.pairs.Show(yes)
	}
	for _, c := range network {
		o.forbid(c, false)
	}
	// A pair of common values says the most: the others may follow from it.
	o.promising, o.share = nil, make([]float64, len(o.literals))
	for k, b := range o.literals {
		o.share[k] = float64(o.accepted.inSolutions[b]) / float64(max(1, o.accepted.solutions))
		o.promising = append(o.promising, uint(k))
	}
	slices.SortStableFunc(o.promising, func(k, l uint) int {
		return o.accepted.inSolutions[o.literals[l]] - o.accepted.inSolutions[o.literals[k]]
	})
	o.weighed = o.accepted.solutions
}

// accept learns from the pairs that a yes clears.
func (o *odds) accept(yes model.Assignment) {
	present := o.pairs.Present(yes)
	for k := range present.EachSet() {
		for l := range o.pairs.Partners(k).Intersection(present).EachSet() {
			if k < l {
				o.train(k, l, 0)
			}
		}
	}
	o.pairs.Show(yes)
}

// forbid notes the pairs that a constraint forbids, and learns from them if it is new.
func (o *odds) forbid(c model.Constraint, fresh bool) {
	if len(c.Scope) == 2 {
		for _, way := range coverage.NewBreaches(o.problem, nil).Of(c) {
			if ends := slices.Collect(o.pairs.Present(way).EachSet()); len(ends) == 2 {
				if fresh {
					o.train(ends[0], ends[1], 1)
				}
				o.conflicts[ends[0]].Set(ends[1])
				o.conflicts[ends[1]].Set(ends[0])
				o.promising = append(o.promising, ends...)
			}
		}
	}
	o.pairs.Forbid([]model.Constraint{c})
}

type sign struct {
	index    int
	strength float64
}

func (o *odds) signs(k, l uint) [7]sign {
	k, l = min(k, l), max(k, l)
	class := func(n uint) int { return min(bits.Len(n), classes-1) }
	high := func(k uint) int {
		if b := o.literals[k]; b.Value == o.problem.Variables[b.Var].Domain.Min() {
			return 0
		}
		return 1
	}
	beside := func(k, l uint) (n float64) {
		for _, next := range []uint{l - 2, l + 2} {
			if o.conflicts[k].Test(next) {
				n++
			}
		}
		return n
	}
	return [...]sign{
		{signAny, 1},
		{signUnseen, math.Log1p(float64(o.weighed) * o.share[k] * o.share[l])},
		{signShared, math.Log1p(float64(o.conflicts[k].IntersectionCardinality(o.conflicts[l])))},
		{signBeside, min(beside(k, l)+beside(l, k), 2)},
		{signDistance + (2*high(k)+high(l))*classes + class(uint(o.literals[l].Var-o.literals[k].Var)), 1},
		{signDegree + high(k)*classes + class(o.conflicts[k].Count()), 1},
		{signDegree + (2+high(l))*classes + class(o.conflicts[l].Count()), 1},
	}
}

// of returns the odds of an open pair.
func (o *odds) of(k, l uint) float64 {
	if k == l {
		if o.accepted.with[o.literals[k]] != nil {
			return 0
		}
		return 0.1 + float64(o.accepted.solutions)
	}
	logit := 0.0
	for _, s := range o.signs(k, l) {
		logit += o.weights[s.index] * s.strength
	}
	return math.Exp(min(logit, 20))
}

func (o *odds) train(k, l uint, forbidden float64) {
	odds := o.of(k, l)
	for _, s := range o.signs(k, l) {
		o.weights[s.index] += learningRate * (forbidden - odds/(1+odds)) * s.strength
	}
}

// likeliest returns the partner of a value with the greatest odds, among some values or all.
func (o *odds) likeliest(k uint, among *bitset.BitSet) (partner uint, most float64) {
	partner, most = k, o.of(k, k)
	for l := range o.pairs.Partners(k).Intersection(among).EachSet() {
		if odds := o.of(k, l); odds > most {
			partner, most = l, odds
		}
	}
	return partner, most
}

// commonest returns the first of some values that the most solutions have. Its nogoods imply those of the others.
func (o *odds) commonest(among *bitset.BitSet) uint {
	best, _ := among.NextSet(0)
	for m := range among.EachSet() {
		if o.share[m] > o.share[best] {
			best = m
		}
	}
	return best
}

// half returns a part of a no that has about half the chance to hold its cause, or nil if every pair is in a yes.
func (o *odds) half(no model.Assignment) model.Assignment {
	present := o.pairs.Present(no)
	var k, l uint
	most := 0.0
	for m := range present.EachSet() {
		if partner, odds := o.likeliest(m, present); odds > most {
			k, l, most = m, partner, odds
		}
	}
	if most == 0 {
		return nil
	}
	order, risks := o.gather(k, l, present, math.Inf(1), nil)
	whole := risks[len(risks)-1] + longerOdds*math.Pow(float64(len(no))/float64(o.variables), 3)
	// The chance of a no to the part is then half of that to the whole, where there may be several causes.
	target := -math.Log1p(math.Expm1(-whole) / 2)
	size := 2
	if k == l {
		size = 1
	}
	for size < min(len(order), len(no)-1) && risks[size-1]+risks[size] < 2*target {
		size++
	}
	return o.values(order[:size])
}

// gather adds to a pair, one by one, the value that adds the most risk, up to a limit. A risk is the negated logarithm of the
// chance of a yes, and it returns that after each value. It leaves out the open pairs that lie within a busy set.
func (o *odds) gather(k, l uint, among *bitset.BitSet, limit float64, busy []*bitset.BitSet) (order []uint, risks []float64) {
	among = among.Clone()
	gains, risk := make([]float64, len(o.literals)), 0.0
	for m := range among.EachSet() {
		if gains[m] = math.Log1p(o.of(m, m)); o.pairs.Partners(m).IntersectionCardinality(among) > 0 {
			gains[m] += 1e-9 // It is worth having, for the sake of the next.
		}
	}
	for next := k; among.Test(next) && gains[next] > 0 && risk < limit; {
		risk += gains[next]
		order, risks = append(order, next), append(risks, risk)
		partners := o.pairs.Partners(next).Intersection(among.Clear(next))
		for m := range partners.EachSet() {
			gains[m] += math.Log1p(o.of(next, m))
		}
		for _, set := range busy {
			if set.Test(next) {
				among.InPlaceDifference(partners.Intersection(set))
			}
		}
		gains[next] = 0
		for m := range among.EachSet() {
			if gains[m] > gains[next] {
				next = m
			}
		}
		if among.Test(l) {
			next = l
		}
	}
	return order, risks
}

func (o *odds) values(literals []uint) (a model.Assignment) {
	for _, k := range slices.Sorted(slices.Values(literals)) {
		a = append(a, o.literals[k])
	}
	return a
}
