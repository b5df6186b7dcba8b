package cdcl

import (
	"cmp"
	"slices"
)

type clause struct {
	lits []Lit // The first two are watched.
	// worth ranks a learned clause for keeping: the latest conflict that it had a part in, plus its bonus.
	worth, bonus int
	deleted      bool
}

type watch struct {
	values  uint64
	blocker Lit // Another of the clause's literals. While that is true, the clause need not be read.
	clause  *clause
}

// Add requires one of the literals to be true.
func (s *Solver) Add(lits ...Lit) {
	lits = slices.Clone(lits)
	slices.SortFunc(lits, func(a, b Lit) int { return cmp.Compare(a.Var, b.Var) })
	joined := lits[:0]
	for _, l := range lits {
		if last := len(joined) - 1; last >= 0 && joined[last].Var == l.Var {
			joined[last].Values |= l.Values
		} else if !s.Fails(l) {
			joined = append(joined, l)
		}
	}
	switch {
	case slices.ContainsFunc(joined, s.Holds):
	case len(joined) == 0:
		s.refuted = true
	case len(joined) == 1:
		s.enforce(joined[0], reason{})
		s.settle()
	default:
		s.attach(&clause{lits: joined})
		s.size += len(joined)
	}
}

func (s *Solver) attach(c *clause) {
	for i, l := range c.lits[:2] {
		s.watch(l, c.lits[1-i], c)
	}
}

func (s *Solver) watch(l, blocker Lit, c *clause) {
	x := &s.variables[l.Var]
	x.watches = append(x.watches, watch{l.Values, blocker, c})
}

// visit finds other literals for the clauses that watch a false one of the variable.
func (s *Solver) visit(v Var) {
	watches, kept, live := s.variables[v].watches, 0, s.live[v]
	for i := range watches {
		w := &watches[i]
		if w.values&live == 0 && !s.failed && !s.Holds(w.blocker) {
			lits := w.clause.lits
			if lits[0].Var == v {
				lits[0], lits[1] = lits[1], lits[0]
			}
			switch w.blocker = lits[0]; {
			case s.Holds(lits[0]):
			case s.rewatch(w.clause):
				continue
			case s.Fails(lits[0]):
				s.fail(lits)
			default:
				s.enforce(lits[0], reason{clause: w.clause})
			}
		}
		if kept < i {
			watches[kept] = *w
		}
		kept++
	}
	s.variables[v].watches = watches[:kept]
}

// rewatch replaces a clause's second literal by one that is not false.
func (s *Solver) rewatch(c *clause) bool {
	s.work += 1 + len(c.lits)/8
	for i := 2; i < len(c.lits); i++ {
		if !s.Fails(c.lits[i]) {
			c.lits[1], c.lits[i] = c.lits[i], c.lits[1]
			s.watch(c.lits[1], c.lits[0], c)
			return true
		}
	}
	return false
}
