package cdcl

import (
	"cmp"
	"slices"
)

const (
	firstCapacity = 2000
	// A clause that spans no more decision levels than lastingGlue stays for lastingBonus more conflicts (Audemard and Simon 2009).
	lastingGlue, lastingBonus = 3, 20_000
	// deepestProof bounds the search for a proof that a learned clause can spare a value.
	deepestProof = 30
)

// A resolvent is a variable's literal in the clause that is being learned.
type resolvent struct {
	values uint64
	cause  int32 // The latest removal of one of them.
	seen   bool
}

// A mark is what the analysis of a conflict knows about a removal.
type mark uint8

const (
	unmarked mark = iota
	spared        // It follows from the rest of the clause.
	needed
)

type scratch struct {
	seen     []Var
	marked   []int32
	premises []Lit
}

// cause returns the removal that made a literal false.
func (s *Solver) cause(l Lit) int32 {
	at := s.variables[l.Var].latest
	for at != none && s.trail[at].lost&l.Values == 0 {
		at = s.trail[at].previous
	}
	return at
}

// explain returns the false literals that forced a removal.
func (s *Solver) explain(at int32) []Lit {
	r := &s.trail[at]
	switch {
	case r.limit != nil:
		return s.explainLimit(r.limit, r.Lit, at)
	case r.clause != nil:
		return r.clause.lits[1:]
	}
	return s.lemmas[r.from:r.to]
}

// analyze resolves the conflict back to its first unique implication point, whose literal leads the clause.
// The conflict's latest cause is at the given place in the trail.
func (s *Solver) analyze(at int32) []Lit {
	start, pending := int32(s.levels[s.trail[at].level-1].trail), 0
	set := func(v Var, values uint64) {
		x := &s.variables[v].resolvent
		if x.cause >= start {
			pending--
		}
		if x.values, x.cause = values, s.cause(Lit{v, values}); x.cause >= start {
			pending++
		}
	}
	for premises := s.conflict; ; {
		s.work += 4 * len(premises)
		for _, l := range premises {
			if x := &s.variables[l.Var]; l.Values&^x.values != 0 && s.cause(l) != none {
				s.see(l.Var)
				set(l.Var, x.values|l.Values)
			}
		}
		for s.variables[s.trail[at].Var].cause != at {
			at--
		}
		r := &s.trail[at]
		if pending == 1 {
			return s.shorten(r.Var)
		}
		if r.clause != nil {
			r.clause.worth = s.conflicts + r.clause.bonus
		}
		set(r.Var, s.variables[r.Var].values&r.Values)
		premises = s.explain(at)
	}
}

func (s *Solver) see(v Var) {
	if x := &s.variables[v]; !x.seen {
		if x.seen, s.seen = true, append(s.seen, v); !x.passive {
			s.Rank(x.whole, 1)
		}
	}
}

// shorten reads the clause off the resolvents, without the values that follow from others, and clears them.
func (s *Solver) shorten(first Var) []Lit {
	lits := []Lit{{first, s.variables[first].values}}
	for _, v := range s.seen {
		x, kept := &s.variables[v], uint64(0)
		for at := x.cause; at != none && v != first; at = s.trail[at].previous {
			if lost := s.trail[at].lost & x.values; lost != 0 && !s.follows(at, 0) {
				kept |= lost
			}
		}
		if kept != 0 {
			lits = append(lits, Lit{v, kept})
		}
	}
	for _, v := range s.seen {
		s.variables[v].resolvent = resolvent{cause: none}
	}
	s.seen = s.seen[:0]
	s.clearMarks()
	return lits
}

// follows reports whether a removal follows from earlier ones that are in the clause.
func (s *Solver) follows(at int32, depth int) bool {
	r := &s.trail[at]
	if r.mark != unmarked || r.decided || r.limit != nil || depth > deepestProof {
		return r.mark == spared
	}
	r.mark, s.marked = needed, append(s.marked, at)
	for _, l := range s.explain(at) {
		s.work += 2
		x := &s.variables[l.Var]
		for earlier := x.latest; earlier != none; earlier = s.trail[earlier].previous {
			if s.trail[earlier].lost&l.Values&^x.values != 0 && !s.follows(earlier, depth+1) {
				return false
			}
		}
	}
	r.mark = spared
	return true
}

func (s *Solver) clearMarks() {
	for _, at := range s.marked {
		s.trail[at].mark = unmarked
	}
	s.marked = s.marked[:0]
}

// learn goes back to where the clause forces its first literal.
func (s *Solver) learn(lits []Lit) {
	if len(lits) == 1 {
		s.backtrack(0)
		s.enforce(lits[0], reason{})
		return
	}
	levels := make([]int32, len(lits)-1)
	for i, l := range lits[1:] {
		levels[i] = s.trail[s.cause(l)].level
	}
	latest := slices.Max(levels)
	second := 1 + slices.Index(levels, latest)
	lits[1], lits[second] = lits[second], lits[1]
	slices.Sort(levels)
	c := &clause{lits: lits}
	if 1+len(slices.Compact(levels)) <= lastingGlue {
		c.bonus = lastingBonus
	}
	c.worth, s.learned = s.conflicts+c.bonus, append(s.learned, c)
	s.backtrack(int(latest))
	s.attach(c)
	s.enforce(lits[0], reason{clause: c})
}

// Forget deletes the less worthy half of the learned clauses, if there are more than so many, and reports whether it did.
func (s *Solver) Forget(most int) bool {
	if len(s.learned) <= most {
		return false
	}
	slices.SortStableFunc(s.learned, func(a, b *clause) int { return cmp.Compare(b.worth, a.worth) })
	kept := len(s.learned) / 2
	for _, c := range s.learned[kept:] {
		c.deleted = true
	}
	for v := range s.variables {
		x := &s.variables[v]
		s.work += 1 + len(x.watches)
		x.watches = slices.DeleteFunc(x.watches, func(w watch) bool { return w.clause.deleted })
	}
	s.learned = slices.Delete(s.learned, kept, len(s.learned))
	return true
}

// core traces the conflict back to the assumptions that it rests on.
func (s *Solver) core() (assumptions []Lit) {
	defer s.clearMarks()
	for open := s.conflict; len(open) > 0; {
		l := open[len(open)-1]
		open = open[:len(open)-1]
		for at := s.cause(l); at != none; at = s.trail[at].previous {
			r := &s.trail[at]
			if r.mark != unmarked || r.lost&l.Values == 0 {
				continue
			}
			if r.mark, s.marked = needed, append(s.marked, at); r.decided {
				assumptions = append(assumptions, r.Lit)
			}
			open = append(open, s.explain(at)...)
		}
	}
	return assumptions
}
