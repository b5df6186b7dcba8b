package cdcl

import (
	"cmp"
	"slices"
)

const (
	// A sum gets a counter once it has explained this many literals for each of its terms.
	explanationsPerTerm = 8
	// largestCounter bounds the variables that a counter may need for one threshold.
	largestCounter = 1 << 15
)

// A Term adds its weight, which is positive, to a sum when its literal is true.
type Term struct {
	Lit    Lit
	Weight int
}

// A Sum is propagated by keeping its total, which takes no clauses. But a proof about totals is exponentially long
// unless it can name partial ones, so a sum that is often in conflicts is restated as a counter (Abío and Stuckey 2012).
type Sum struct {
	terms        []Term
	prefix       []int // The weight of the first so many terms.
	won, lost    tally // Of the true terms, and of the false ones.
	explanations int
	counter      map[[2]int]Lit
}

// A tally is the weight of those of its literals that are true.
type tally struct {
	sum      *Sum
	heaviest []Term // In descending order of weight.
	reached  int
	limits   []*limit
}

// A limit says that a tally is at most so much if the guard holds.
type limit struct {
	*tally
	guard Lit
	most  int
}

// A weighing is what a literal adds to a tally. A guard adds nothing, and only has its tally looked at.
type weighing struct {
	tally  *tally
	weight int
}

// NewSum returns the sum of the terms. Its counter would add them in the order given.
func (s *Solver) NewSum(terms []Term) *Sum {
	s.backtrack(0)
	sum := &Sum{terms: terms, prefix: make([]int, len(terms)+1), counter: map[[2]int]Lit{}}
	sum.won.sum, sum.lost.sum = sum, sum
	for i, t := range terms {
		sum.prefix[i+1] = sum.prefix[i] + t.Weight
	}
	for _, t := range slices.SortedStableFunc(slices.Values(terms), func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) }) {
		s.weigh(&sum.won, t)
		s.weigh(&sum.lost, Term{-t.Lit, t.Weight})
	}
	return sum
}

func (s *Solver) weigh(t *tally, term Term) {
	t.heaviest = append(t.heaviest, term)
	s.weighs[term.Lit.index()] = append(s.weighs[term.Lit.index()], weighing{t, term.Weight})
	if s.Holds(term.Lit) {
		t.reached += term.Weight
	}
}

// AtLeast returns a literal that is true exactly when the sum reaches the threshold.
func (s *Solver) AtLeast(sum *Sum, threshold int) Lit {
	s.backtrack(0)
	gate := s.NewLit()
	for _, l := range []*limit{{&sum.won, -gate, threshold - 1}, {&sum.lost, gate, sum.prefix[len(sum.terms)] - threshold}} {
		l.limits = append(l.limits, l)
		s.weighs[l.guard.index()] = append(s.weighs[l.guard.index()], weighing{tally: l.tally})
		if l.reached > l.most {
			s.Add(-l.guard)
		}
	}
	sum.explanations = 0
	return gate
}

// enforce draws the consequences of a tally's limits, and returns one that is passed although its guard holds.
func (s *Solver) enforce(t *tally) *limit {
	s.work += len(t.limits) / 2
	for _, l := range t.limits {
		switch {
		case t.reached+t.heaviest[0].Weight <= l.most || s.Holds(-l.guard):
		case t.reached > l.most && s.Holds(l.guard):
			return l
		case t.reached > l.most:
			s.assign(-l.guard, reason{limit: l})
		case s.Holds(l.guard):
			s.spare(l)
		}
	}
	return nil
}

// spare makes false each literal that would take the tally past the limit.
func (s *Solver) spare(l *limit) {
	s.work += len(l.heaviest) / 4
	for _, term := range l.heaviest {
		if l.reached+term.Weight <= l.most {
			return
		}
		if s.open(term.Lit) {
			s.assign(-term.Lit, reason{limit: l})
		}
	}
}

// explainLimit appends few earlier literals from which the limit draws the given one.
func (s *Solver) explainLimit(premises []Lit, forced Lit, l *limit) []Lit {
	room, before := l.most, int32(len(s.trail))
	if s.Holds(forced) {
		before = s.variables[forced.variable()].position
	}
	if forced != -l.guard {
		premises = append(premises, l.guard)
		room -= l.heaviest[slices.IndexFunc(l.heaviest, func(t Term) bool { return t.Lit == -forced })].Weight
	}
	for _, settled := range []bool{true, false} { // What holds for good costs the learned clause nothing.
		for _, t := range l.heaviest {
			if v := &s.variables[t.Lit.variable()]; room >= 0 && s.Holds(t.Lit) && v.position < before && (v.level == 0) == settled {
				premises, room = append(premises, t.Lit), room-t.Weight
			}
		}
	}
	s.work += len(l.heaviest)
	if l.sum.explanations++; l.sum.explanations == explanationsPerTerm*len(l.heaviest) {
		s.busy = append(s.busy, l.sum)
	}
	return premises
}

// restate hands a sum's thresholds over to its counter, as far as that stays small.
func (s *Solver) restate(sum *Sum) {
	n := len(sum.terms)
	sum.won.limits = slices.DeleteFunc(sum.won.limits, func(l *limit) bool {
		if min(l.most+1, sum.prefix[n]-l.most) > largestCounter/n {
			return false
		}
		reached := s.count(sum, n, l.most+1)
		s.Add(l.guard, reached)
		s.Add(-l.guard, -reached)
		sum.lost.limits = slices.DeleteFunc(sum.lost.limits, func(other *limit) bool { return other.guard == -l.guard })
		return true
	})
}

// count returns the literal that says that the first n terms reach the threshold: a sequential counter (Sinz 2005).
func (s *Solver) count(sum *Sum, n, threshold int) Lit {
	switch {
	case threshold <= 0:
		return True
	case threshold > sum.prefix[n]:
		return -True
	}
	key, last := [2]int{n, threshold}, sum.terms[n-1]
	if sum.counter[key] == 0 {
		without, with := s.count(sum, n-1, threshold), s.count(sum, n-1, threshold-last.Weight)
		reached := s.NewLit()
		s.Add(reached, -without)
		s.Add(reached, -with, -last.Lit)
		s.Add(-reached, with)
		s.Add(-reached, without, last.Lit)
		sum.counter[key] = reached
		s.work += 100
		s.activity.bump(reached) // Or the search would be slow to take it up.
		s.activity.restore(reached)
	}
	return sum.counter[key]
}
