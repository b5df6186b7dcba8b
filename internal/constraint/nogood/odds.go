package nogood

import (
	"iter"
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
	problem  *model.Problem
	literals []model.Binding
	weights  [signs]float64
	// unseen has the pairs that no yes has, and pairs those of them that the network is not known to rule out.
	unseen, pairs *coverage.Pairs
	// conflicts holds, for each value, those with which it makes a nogood, and degree their number.
	conflicts []*bitset.BitSet
	degree    []uint
	// seen holds the values that some yes has, and off the first of each variable.
	seen, off *bitset.BitSet
	// solutions counts the complete yeses, and inSolutions those that have each value.
	solutions   int
	inSolutions []int
	// share is the part of the first solutions that have each value, and weighed how many independent ones that is worth.
	share   []float64
	weighed int
	// promising are the values to look at next.
	promising []uint
}

func newOdds(problem *model.Problem) *odds {
	o := &odds{problem: problem, unseen: coverage.NewPairs(problem), seen: bitset.New(0), off: bitset.New(0)}
	o.literals = o.unseen.Literals()
	o.inSolutions = make([]int, len(o.literals))
	for k, b := range o.literals {
		o.off.SetTo(uint(k), k == 0 || o.literals[k-1].Var != b.Var)
	}
	// A variable starts with about one rule.
	o.weights[signAny] = -math.Log(2 * float64(len(problem.Variables)))
	o.weights[signUnseen], o.weights[signShared], o.weights[signBeside] = 2, 2, 2
	return o
}

// restart follows a network afresh, and keeps the weights.
func (o *odds) restart(network []model.Constraint) {
	if o.pairs == nil {
		o.weighed = o.solutions // The later ones are variations on these.
	}
	o.pairs, o.conflicts, o.degree = o.unseen.Clone(), nil, make([]uint, len(o.literals))
	for range o.literals {
		o.conflicts = append(o.conflicts, bitset.New(uint(len(o.literals))))
	}
	for _, c := range network {
		o.forbid(c, false)
	}
	// A pair of common values says the most: the others may follow from it.
	o.promising, o.share = nil, make([]float64, len(o.literals))
	for k, count := range o.inSolutions {
		o.share[k] = float64(count) / float64(max(1, o.solutions))
		o.promising = append(o.promising, uint(k))
		o.pairs.Propagate(uint(k))
	}
	slices.SortStableFunc(o.promising, func(k, l uint) int { return o.inSolutions[l] - o.inSolutions[k] })
}

// accept learns from the pairs that a yes clears.
func (o *odds) accept(yes model.Assignment) {
	present := o.unseen.Present(yes)
	if o.seen.InPlaceUnion(present); len(yes) == len(o.problem.Variables) {
		o.solutions++
		for k := range present.EachSet() {
			o.inSolutions[k]++
		}
	}
	if o.unseen.Show(yes); o.pairs == nil {
		return
	}
	for k := range present.EachSet() {
		for l := range o.partners(k, present) {
			if k < l {
				o.train(k, l, 0)
			}
		}
	}
	o.pairs.Show(yes)
}

// partners yields those of some values with which one makes an open pair.
func (o *odds) partners(k uint, among *bitset.BitSet) iter.Seq[uint] {
	return func(yield func(uint) bool) {
		open, others := o.pairs.Partners(k).Words(), among.Words()
		for i := range min(len(open), len(others)) {
			for word := open[i] & others[i]; word != 0; word &= word - 1 {
				if !yield(uint(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// forbid notes the pairs that a constraint forbids, and learns from them if it is new.
func (o *odds) forbid(c model.Constraint, fresh bool) {
	o.pairs.Forbid(c, func(k, l uint) {
		if fresh {
			o.train(k, l, 1)
		}
		o.conflicts[k].Set(l)
		o.conflicts[l].Set(k)
		o.degree[k]++
		o.degree[l]++
		o.promising = append(o.promising, k, l)
	})
}

type sign struct {
	index    int
	strength float64
}

func (o *odds) signs(k, l uint) [7]sign {
	k, l = min(k, l), max(k, l)
	class := func(n uint) int { return min(bits.Len(n), classes-1) }
	high := func(k uint) int {
		if o.off.Test(k) {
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
	shared := 0.0
	if o.degree[k] > 0 && o.degree[l] > 0 {
		shared = math.Log1p(float64(o.conflicts[k].IntersectionCardinality(o.conflicts[l])))
	}
	return [...]sign{
		{signAny, 1},
		{signUnseen, math.Log1p(float64(o.weighed) * o.share[k] * o.share[l])},
		{signShared, shared},
		{signBeside, min(beside(k, l)+beside(l, k), 2)},
		{signDistance + (2*high(k)+high(l))*classes + class(uint(o.literals[l].Var-o.literals[k].Var)), 1},
		{signDegree + high(k)*classes + class(o.degree[k]), 1},
		{signDegree + (2+high(l))*classes + class(o.degree[l]), 1},
	}
}

// of returns the odds of an open pair.
func (o *odds) of(k, l uint) float64 {
	if k == l {
		if o.seen.Test(k) {
			return 0
		}
		return 0.1 + float64(o.solutions)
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
	for l := range o.partners(k, among) {
		if odds := o.of(k, l); odds > most {
			partner, most = l, odds
		}
	}
	return partner, most
}

// inGroup reports whether two options both exclude several others, as the alternatives of a group do.
func (o *odds) inGroup(pair model.Assignment) bool {
	const several = 3
	ends := o.pairs.Present(pair).Difference(o.off).AppendTo(nil)
	return len(pair) == 2 && len(ends) == 2 && o.conflicts[ends[0]].Intersection(o.conflicts[ends[1]]).DifferenceCardinality(o.off) >= several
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

// top returns the open pair with the greatest odds among some values.
func (o *odds) top(among *bitset.BitSet) (k, l uint, most float64) {
	for m := range among.EachSet() {
		if partner, odds := o.likeliest(m, among); odds > most {
			k, l, most = m, partner, odds
		}
	}
	return k, l, most
}

// half returns a part of a no that has about half the chance to hold its cause, or nil if every pair is in a yes.
func (o *odds) half(no model.Assignment) model.Assignment {
	present := o.pairs.Present(no)
	k, l, most := o.top(present)
	if most == 0 {
		return nil
	}
	order, risks := o.gather(k, l, present, math.Inf(1), nil)
	whole := risks[len(risks)-1] + longerOdds*math.Pow(float64(len(no))/float64(len(o.problem.Variables)), 3)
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
