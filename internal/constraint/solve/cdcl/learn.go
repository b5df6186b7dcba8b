package cdcl

import (
	"cmp"
	"slices"
)

const (
	firstCapacity = 2000
	// A clause with no more glue than this is never forgotten (Audemard and Simon 2009).
	lastingGlue = 3
	// deepestProof bounds the search for a proof that a learned clause can spare a literal.
	deepestProof = 30
)

// A mark is what the analysis of a conflict knows about a variable.
type mark uint8

const (
	unmarked mark = iota
	covered       // It is in the clause, or follows from it.
	uncovered
)

// explain appends the true literals from which a reason draws the given one.
func (s *Solver) explain(premises []Lit, forced Lit, why reason) []Lit {
	if why.limit != nil {
		return s.explainLimit(premises, forced, why.limit)
	}
	why.clause.used = s.conflicts
	s.work += len(why.clause.lits)
	for _, l := range why.clause.lits {
		if l != forced {
			premises = append(premises, -l)
		}
	}
	return premises
}

func (s *Solver) setMark(l Lit, m mark) {
	s.variables[l.variable()].mark, s.marked = m, append(s.marked, l.variable())
}

func (s *Solver) clearMarks() {
	for _, v := range s.marked {
		s.variables[v].mark = unmarked
	}
	s.marked = s.marked[:0]
}

// analyze resolves a conflict back to its first unique implication point, whose negation leads the clause.
func (s *Solver) analyze(premises []Lit) []Lit {
	defer s.clearMarks()
	lits := []Lit{0}
	for at, pending := len(s.trail), 0; ; {
		for _, l := range premises {
			v := &s.variables[l.variable()]
			if v.mark != unmarked || v.level == 0 {
				continue
			}
			s.setMark(l, covered)
			if !s.passive[l.variable()] {
				s.activity.bump(l.variable())
			}
			if s.work += 4; int(v.level) == len(s.levels) {
				pending++
			} else {
				lits = append(lits, -l)
			}
		}
		for at--; s.variables[s.trail[at].variable()].mark == unmarked; {
			at--
		}
		latest := s.trail[at]
		if pending--; pending == 0 {
			lits[0] = -latest
			return lits[:1+len(slices.DeleteFunc(lits[1:], func(l Lit) bool { return s.follows(l, 0) }))]
		}
		s.premises = s.explain(s.premises[:0], latest, s.variables[latest.variable()].reason)
		premises = s.premises
	}
}

// follows reports whether a variable's value follows by clauses from those that are covered.
func (s *Solver) follows(l Lit, depth int) bool {
	c := s.variables[l.variable()].clause
	if c == nil || depth > deepestProof {
		return false
	}
	s.work += len(c.lits)
	for _, other := range c.lits {
		v := &s.variables[other.variable()]
		if other.variable() == l.variable() || v.level == 0 || v.mark == covered {
			continue
		}
		if v.mark == uncovered || !s.follows(other, depth+1) {
			s.setMark(other, uncovered)
			return false
		}
		s.setMark(other, covered)
	}
	return true
}

// learn goes back to where the clause forces its first literal.
func (s *Solver) learn(lits []Lit) {
	if len(lits) == 1 {
		s.backtrack(0)
		s.assign(lits[0], reason{})
		return
	}
	levelOf := func(l Lit) int { return int(s.variables[l.variable()].level) }
	slices.SortFunc(lits[1:], func(a, b Lit) int { return levelOf(b) - levelOf(a) })
	c := &clause{lits: lits, glue: 1, used: s.conflicts}
	for i, l := range lits[1:] {
		if levelOf(l) != levelOf(lits[i]) {
			c.glue++
		}
	}
	s.backtrack(levelOf(lits[1]))
	s.attach(c)
	s.assign(lits[0], reason{clause: c})
	if c.glue > lastingGlue {
		s.learned = append(s.learned, c)
	}
}

// forget deletes the half of the learned clauses that has been idle longest.
func (s *Solver) forget() {
	slices.SortStableFunc(s.learned, func(a, b *clause) int { return cmp.Compare(b.used, a.used) })
	kept := len(s.learned) / 2
	for _, c := range s.learned[kept:] {
		c.deleted = true
	}
	for i, watches := range s.watches {
		s.work += 1 + len(watches)
		s.watches[i] = slices.DeleteFunc(watches, func(w watch) bool { return w.clause.deleted })
	}
	s.learned, s.capacity = slices.Delete(s.learned, kept, len(s.learned)), s.capacity+firstCapacity/8
}

// core traces true literals back to the assumptions that they rest on.
func (s *Solver) core(premises []Lit) (assumptions []Lit) {
	defer s.clearMarks()
	for len(premises) > 0 {
		l := premises[len(premises)-1]
		premises = premises[:len(premises)-1]
		v := &s.variables[l.variable()]
		if v.mark != unmarked || v.level == 0 {
			continue
		}
		if s.setMark(l, covered); v.reason == (reason{}) {
			assumptions = append(assumptions, l)
		} else {
			premises = s.explain(premises, l, v.reason)
		}
	}
	return assumptions
}
