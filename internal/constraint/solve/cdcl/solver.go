// Package cdcl decides clauses and weighted sums of literals by conflict-driven clause learning
// (Marques-Silva and Sakallah 1999; Eén and Sörensson 2003).
//
// It is made for many similar calls: it takes assumptions and keeps what it learns, follows the caller's
// preferences, and reports its work, so that a budget needs no clock.
package cdcl

import "slices"

// A Lit is a Boolean variable, numbered from 1, or with a minus sign its negation.
type Lit int32

// True always holds.
const True Lit = 1

// index is the literal's place in tables that have a row for each sign.
func (l Lit) index() int { return int(l<<1 ^ l>>31) }

func (l Lit) variable() Lit { return max(l, -l) }

type clause struct {
	lits    []Lit // The first two are watched.
	glue    int   // The decision levels that a learned clause spanned.
	used    int   // The latest conflict that it had a part in.
	deleted bool
}

type watch struct {
	clause  *clause
	blocker Lit // Another of its literals. While that is true, the clause need not be read.
}

// A reason is the clause or the limit that forced a literal. A decision has neither.
type reason struct {
	clause *clause
	limit  *limit
}

type variable struct {
	reason
	level, position int32
	last            Lit // The sign that it last had.
	mark            mark
}

// A level is where a decision found the trail, and the caller's preferences.
type level struct{ trail, preference int }

// A Solver is used by one goroutine at a time.
type Solver struct {
	variables []variable
	passive   []bool // By variable.
	holds     []bool // By index, as are the next two.
	watches   [][]watch
	weighs    [][]weighing

	trail      []Lit
	propagated int
	levels     []level
	preference int // The caller's preferences before this one all have a value.
	activity   activity

	learned   []*clause
	capacity  int // Of learned.
	conflicts int
	busy      []*Sum // Due for a counter.
	refuted   bool
	work      int // Not yet reported.

	marked, premises []Lit // Scratch.
}

// New returns a solver with no clauses.
func New() *Solver {
	s := &Solver{variables: make([]variable, 1), passive: make([]bool, 1), holds: make([]bool, 1), watches: make([][]watch, 1), weighs: make([][]weighing, 1)}
	s.capacity = firstCapacity
	s.Add(s.NewLit())
	return s
}

// NewLit returns a new variable.
func (s *Solver) NewLit() Lit {
	l := Lit(len(s.variables))
	s.variables, s.passive = append(s.variables, variable{last: -l}), append(s.passive, false)
	s.holds, s.watches, s.weighs = append(s.holds, false, false), append(s.watches, nil, nil), append(s.weighs, nil, nil)
	return l
}

// NeverDecide leaves a variable to assumptions and propagation.
func (s *Solver) NeverDecide(l Lit) { s.passive[l.variable()] = true }

// Holds reports whether a literal is true in the solution just found.
func (s *Solver) Holds(l Lit) bool { return s.holds[l.index()] }

func (s *Solver) open(l Lit) bool { return !s.Holds(l) && !s.Holds(-l) }

// Add requires one of the literals to be true.
func (s *Solver) Add(lits ...Lit) {
	s.backtrack(0)
	if slices.ContainsFunc(lits, s.Holds) {
		return
	}
	lits = slices.DeleteFunc(slices.Clone(lits), func(l Lit) bool { return s.Holds(-l) })
	slices.Sort(lits)
	switch lits = slices.Compact(lits); len(lits) {
	case 0:
		s.refuted = true
	case 1:
		s.assign(lits[0], reason{})
	default:
		s.attach(&clause{lits: lits})
	}
}

func (s *Solver) attach(c *clause) {
	for i, l := range c.lits[:2] {
		s.watches[l.index()] = append(s.watches[l.index()], watch{c, c.lits[1-i]})
	}
}

func (s *Solver) assign(l Lit, why reason) {
	s.holds[l.index()] = true
	s.variables[l.variable()] = variable{reason: why, level: int32(len(s.levels)), position: int32(len(s.trail)), last: l}
	s.trail = append(s.trail, l)
	for _, w := range s.weighs[l.index()] {
		w.tally.reached += w.weight
	}
}

func (s *Solver) backtrack(depth int) {
	if len(s.levels) <= depth {
		return
	}
	to := s.levels[depth]
	for _, l := range s.trail[to.trail:] {
		s.holds[l.index()] = false
		for _, w := range s.weighs[l.index()] {
			w.tally.reached -= w.weight
		}
		s.activity.restore(l.variable())
	}
	s.trail, s.propagated, s.preference, s.levels = s.trail[:to.trail], to.trail, to.preference, s.levels[:depth]
}

// propagate draws the trail's consequences. On a conflict it returns true literals that cannot all hold.
func (s *Solver) propagate() (conflict []Lit) {
	for ; s.propagated < len(s.trail); s.propagated++ {
		l := s.trail[s.propagated]
		s.work += 2 + len(s.watches[(-l).index()]) + len(s.weighs[l.index()])
		if c := s.visit(-l); c != nil {
			return s.explain(nil, 0, reason{clause: c})
		}
		for _, w := range s.weighs[l.index()] {
			if passed := s.enforce(w.tally); passed != nil {
				return append(s.explain(nil, -passed.guard, reason{limit: passed}), passed.guard)
			}
		}
	}
	return nil
}

// visit finds other literals for the clauses that watch one that became false. It returns a clause that has none true or open.
func (s *Solver) visit(lost Lit) (conflict *clause) {
	watches, kept := s.watches[lost.index()], 0
	for _, w := range watches {
		if conflict == nil && !s.Holds(w.blocker) {
			lits := w.clause.lits
			if lits[0] == lost {
				lits[0], lits[1] = lits[1], lost
			}
			switch w.blocker = lits[0]; {
			case s.Holds(lits[0]):
			case s.rewatch(w):
				continue
			case s.Holds(-lits[0]):
				conflict = w.clause
			default:
				s.assign(lits[0], reason{clause: w.clause})
			}
		}
		watches[kept] = w
		kept++
	}
	s.watches[lost.index()] = watches[:kept]
	return conflict
}

// rewatch replaces a clause's second literal by one that is not false.
func (s *Solver) rewatch(w watch) bool {
	lits := w.clause.lits
	s.work += len(lits) / 8
	for i := 2; i < len(lits); i++ {
		if l := lits[i]; !s.Holds(-l) {
			lits[1], lits[i] = l, lits[1]
			s.watches[l.index()] = append(s.watches[l.index()], w)
			return true
		}
	}
	return false
}
