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
	values uint64
	tally  *tally
	weight int
}

// NewSum returns the sum of the terms. Its counter would add them in the order given.
func (s *Solver) NewSum(terms []Term) *Sum {
	sum := &Sum{terms: terms, prefix: make([]int, len(terms)+1), counter: map[[2]int]Lit{}}
	sum.won.sum, sum.lost.sum = sum, sum
	for i, t := range terms {
		sum.prefix[i+1] = sum.prefix[i] + t.Weight
	}
	for _, t := range slices.SortedStableFunc(slices.Values(terms), func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) }) {
		s.addTerm(&sum.won, t)
		s.addTerm(&sum.lost, Term{t.Lit.Not(), t.Weight})
	}
	return sum
}

func (s *Solver) addTerm(t *tally, term Term) {
	t.heaviest = append(t.heaviest, term)
	if s.addWeighing(term.Lit, t, term.Weight); s.Holds(term.Lit) {
		t.reached += term.Weight
	}
}

func (s *Solver) addWeighing(l Lit, t *tally, weight int) {
	x := &s.variables[l.Var]
	x.weighs = append(x.weighs, weighing{l.Values, t, weight})
	s.size++
}

// AtLeast returns a literal that is true exactly when the sum reaches the threshold.
func (s *Solver) AtLeast(sum *Sum, threshold int) Lit {
	gate := s.NewLit()
	for _, l := range []*limit{{&sum.won, gate.Not(), threshold - 1}, {&sum.lost, gate, sum.prefix[len(sum.terms)] - threshold}} {
		l.limits = append(l.limits, l)
		s.addWeighing(l.guard, l.tally, 0)
	}
	s.keep(&sum.won)
	s.keep(&sum.lost)
	s.settle()
	sum.explanations = 0
	return gate
}

// madeTrue reports whether a removal made the weighing's literal true.
func (w *weighing) madeTrue(lost, left uint64) bool {
	return left&^w.values == 0 && lost&^w.values != 0
}

// weigh adds the literals that a removal made true to their tallies.
func (s *Solver) weigh(weighs []weighing, lost, left uint64) {
	for i := range weighs {
		if w := &weighs[i]; w.madeTrue(lost, left) {
			w.tally.reached += w.weight
			s.keep(w.tally)
		}
	}
}

func (x *variable) unweigh(r *removal) {
	for i := range x.weighs {
		if w := &x.weighs[i]; w.madeTrue(r.lost, r.left) {
			w.tally.reached -= w.weight
		}
	}
}

// keep draws the consequences of a tally's limits.
func (s *Solver) keep(t *tally) {
	s.work += 1 + len(t.limits)/2
	for _, l := range t.limits {
		switch {
		case t.reached+t.heaviest[0].Weight <= l.most || s.failed || s.Fails(l.guard):
		case t.reached > l.most && s.Holds(l.guard):
			s.fail(append(s.explainLimit(l, l.guard.Not(), int32(len(s.trail))), l.guard.Not()))
		case t.reached > l.most:
			s.enforce(l.guard.Not(), reason{limit: l})
		case s.Holds(l.guard):
			s.spare(l)
		}
	}
}

// spare makes false each literal that would take the tally past the limit.
func (s *Solver) spare(l *limit) {
	s.work += len(l.heaviest) / 4
	for _, term := range l.heaviest {
		if l.reached+term.Weight <= l.most {
			return
		}
		if s.open(term.Lit) {
			s.enforce(term.Lit.Not(), reason{limit: l})
		}
	}
}

// explainLimit returns few literals, false before a place in the trail, from which the limit draws the given one.
func (s *Solver) explainLimit(l *limit, forced Lit, before int32) []Lit {
	premises, room := s.premises[:0], l.most
	if forced != l.guard.Not() {
		premises = append(premises, l.guard.Not())
		room -= l.heaviest[slices.IndexFunc(l.heaviest, func(t Term) bool { return t.Lit == forced.Not() })].Weight
	}
	for _, settled := range [2]bool{true, false} { // What holds for good costs the learned clause nothing.
		for _, t := range l.heaviest {
			if room < 0 || !s.Holds(t.Lit) {
				continue
			}
			if at := s.cause(t.Lit.Not()); at < before && (at == none) == settled {
				premises, room = append(premises, t.Lit.Not()), room-t.Weight
			}
		}
	}
	s.work += len(l.heaviest)
	if l.sum.explanations++; l.sum.explanations == explanationsPerTerm*len(l.heaviest) {
		s.busy = append(s.busy, l.sum)
	}
	s.premises = premises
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
		s.Add(l.guard.Not(), reached.Not())
		sum.lost.limits = slices.DeleteFunc(sum.lost.limits, func(other *limit) bool { return other.guard == l.guard.Not() })
		return true
	})
}

// count returns the literal that says that the first n terms reach the threshold: a sequential counter (Sinz 2005).
func (s *Solver) count(sum *Sum, n, threshold int) Lit {
	switch {
	case threshold <= 0:
		return True
	case threshold > sum.prefix[n]:
		return False
	}
	key, last := [2]int{n, threshold}, sum.terms[n-1]
	if sum.counter[key] == False {
		without, with := s.count(sum, n-1, threshold), s.count(sum, n-1, threshold-last.Weight)
		reached := s.NewLit()
		s.Add(reached, without.Not())
		s.Add(reached, with.Not(), last.Lit.Not())
		s.Add(reached.Not(), with)
		s.Add(reached.Not(), without, last.Lit)
		sum.counter[key] = reached
		s.work += 100
		s.Rank(reached.Var, 1) // Or the search would be slow to take it up.
	}
	return sum.counter[key]
}
