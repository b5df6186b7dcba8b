package versionspace

import (
	"cmp"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/model"
)

// A Clause is a no that nothing held explains yet. One of its suspects is among the oracle's rules.
type Clause struct {
	Question *Question
	Suspects []bias.Term // In the order of their scopes.

	sketch sketch
}

// A sketch sums up a set of scopes in a word, so that most tests for a subset fail at once.
type sketch uint64

func sketchOf(scope bias.Scope) sketch { return 1 << (scope % 64) }

func (k sketch) within(other sketch) bool { return k&^other == 0 }

// Pending lists the clauses, oldest first, without those that a narrower one subsumes.
// It is valid until the next event.
func (s *Space) Pending() []*Clause { return s.pending }

// Settled returns the answer that the log already gives for an assignment: Yes, No, Skip if the oracle
// could not tell, or nothing if it is worth asking. A Yes rests on the language being wide enough.
func (s *Space) Settled(a model.Assignment) events.Verdict {
	if s.BreaksKnown(a) || s.Forbids(a) || s.holdsUnexplained(a) {
		return events.No
	}
	var suspected sketch
	for t := range s.Bias.Violations(a, s.live) {
		if t.Mask.Meets(s.Held(t.Scope)) {
			return events.No
		}
		suspected |= sketchOf(t.Scope)
	}
	switch {
	case suspected == 0:
		return events.Yes
	case slices.ContainsFunc(s.pending, func(c *Clause) bool { return c.sketch.within(suspected) && s.breaksAll(a, c.Suspects) }):
		return events.No
	case s.Skipped(a):
		return events.Skip
	}
	return ""
}

func (s *Space) breaksAll(a model.Assignment, terms []bias.Term) bool {
	for _, t := range terms {
		if s.Bias.Violated(a, t) != t.Mask {
			return false
		}
	}
	return true
}

func (s *Space) holdsUnexplained(a model.Assignment) bool {
	return slices.ContainsFunc(s.unexplained, func(q *Question) bool { return a.Contains(q.Values) })
}

// accept folds a yes, and notes what it changes in undo, if there is one.
// It reports false if that refuted something held, which calls for a rebuild.
func (s *Space) accept(q *Question, undo *change) bool {
	if s.BreaksKnown(q.Values) {
		s.againstKnown = append(s.againstKnown, q)
	}
	for _, no := range s.surprises {
		if q.Values.Contains(no.Values) && !slices.Contains(s.contradicted, no) {
			s.contradicted = append(s.contradicted, no)
		}
	}
	for t := range s.Bias.Violations(q.Values, s.live) {
		if t.Mask.Meets(s.Held(t.Scope)) {
			return false
		}
		if undo != nil {
			undo.refuted = append(undo.refuted, t)
			undo.closed = append(undo.closed, bias.Term{Scope: t.Scope, Mask: t.Mask.And(s.Open(t.Scope))})
		}
		s.live.Remove(t.Scope, t.Mask)
		s.close(t)
	}
	return true
}

// reject folds a no.
func (s *Space) reject(q *Question) {
	if s.accounted(q) || slices.Contains(s.unexplained, q) {
		return
	}
	if !s.Bias.BreaksAny(q.Values, s.live) {
		// A no that holds this one may have been blamed on a relation.
		around := func(other *Question) bool {
			return other != q && other.Verdict == events.No && other.Values.Contains(q.Values)
		}
		if s.setAside(q); (s.Bias.Scopes() > 0 || !s.Unbounded()) && (slices.Contains(s.surprises, q) || slices.ContainsFunc(s.questions, around)) {
			s.rebuild()
		}
		return
	}
	clause := &Clause{Question: q}
	for t := range s.Bias.Violations(q.Values, s.live) {
		if t.Mask.Meets(s.Held(t.Scope)) {
			return
		}
		clause.suspect(t)
	}
	switch {
	case s.holdsUnexplained(q.Values):
	case !slices.ContainsFunc(s.pending, func(c *Clause) bool { return c.subsumes(clause) }):
		s.pending = append(slices.DeleteFunc(s.pending, clause.subsumes), clause)
		s.schedule(clause)
	}
}

// narrowPending clears the suspects that a yes refuted.
func (s *Space) narrowPending() {
	for _, clause := range s.pending {
		if !slices.ContainsFunc(clause.Suspects, func(t bias.Term) bool { return !t.Mask.Within(s.Live(t.Scope)) }) {
			continue
		}
		narrowed := Clause{Question: clause.Question} // A change may hold on to the old suspects.
		for _, t := range clause.Suspects {
			if t.Mask = t.Mask.And(s.Live(t.Scope)); !t.Mask.Empty() {
				narrowed.suspect(t)
			}
		}
		if *clause = narrowed; len(clause.Suspects) == 0 {
			s.rebuild()
			return
		}
		s.schedule(clause)
	}
}

func (c *Clause) suspect(t bias.Term) {
	c.Suspects = append(c.Suspects, t)
	c.sketch |= sketchOf(t.Scope)
}

// On returns the clause's suspects on one scope.
func (c *Clause) On(scope bias.Scope) bias.Mask {
	i, found := slices.BinarySearchFunc(c.Suspects, scope, func(t bias.Term, s bias.Scope) int { return cmp.Compare(t.Scope, s) })
	if !found {
		return bias.Mask{}
	}
	return c.Suspects[i].Mask
}

// only reports whether a candidate is the one suspect.
func (c *Clause) only(suspect bias.Candidate) bool {
	return len(c.Suspects) == 1 && c.Suspects[0] == termOf(suspect)
}

func (c *Clause) subsumes(wider *Clause) bool {
	return c.sketch.within(wider.sketch) && len(c.Suspects) <= len(wider.Suspects) &&
		!slices.ContainsFunc(c.Suspects, func(t bias.Term) bool { return !t.Mask.Within(wider.On(t.Scope)) })
}

// rebuild derives everything again from the standing answers, and keeps the conclusions that still follow.
// The yeses go first: then each no finds its final suspects at once.
func (s *Space) rebuild() {
	s.epoch++
	s.deductions = deductions{
		live: s.Bias.Everything(), open: s.Bias.Everything(), held: s.Bias.NewSet(), implied: s.Bias.NewSet(),
		proofs: map[bias.Candidate]*Proof{},
	}
	for scope := range bias.Scope(s.Bias.Scopes()) {
		s.openCount += s.Open(scope).Count()
	}
	s.Limits = newLimits(s.Limits.Catalogue)
	for _, q := range s.questions {
		if s.Limits.refute(q); q.Asked.Form == events.Rule {
			s.agenda.addRule(q)
			s.clear(q)
		} else if q.Verdict == events.Yes {
			s.accept(q, nil)
		}
	}
	s.holdKnown()
	for _, q := range s.questions {
		if q.Verdict == events.No && q.Values != nil && !s.accounted(q) && !s.Bias.BreaksAny(q.Values, s.live) {
			s.setAside(q)
		}
	}
	s.forget(func(fact any) bool {
		if no, ok := fact.(*Question); ok {
			s.reject(no)
			return false
		}
		return s.conclude(fact.(events.Event), false) != nil
	})
}

// forget goes through the history in order, and removes the facts for which fallen is true.
func (s *Space) forget(fallen func(fact any) bool) { s.history = slices.DeleteFunc(s.history, fallen) }
