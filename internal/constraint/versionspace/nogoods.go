package versionspace

import (
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/model"
)

// A Nogood is a clause that was made to fit noes, and not chosen among candidates.
// While it stands, all other reasoning takes it as known.
type Nogood struct {
	model.Constraint
	// Noes are those that it was learned from.
	Noes []*Question
	// Lapsed says that it has been refuted or dropped.
	Lapsed bool

	event events.Forbidden
}

// Vars lists the variables that a yes must have to refute it.
func (n *Nogood) Vars() []model.Var { return n.Noes[0].Values.Vars() }

func (n *Nogood) refutedBy(q *Question) bool {
	unassigned := func(b model.Binding) bool { _, assigned := q.Values.Value(b.Var); return !assigned }
	return q.Verdict == events.Yes && n.Rejects(q.Values) && !slices.ContainsFunc(n.Noes[0].Values, unassigned)
}

// Nogoods lists the standing nogoods, oldest first. It only grows, until one lapses.
func (s *Space) Nogoods() []*Nogood { return s.nogoods }

func (s *Space) clauses() (clauses []model.Constraint) {
	for _, n := range s.nogoods {
		clauses = append(clauses, n.Constraint)
	}
	return clauses
}

// A Revision changes whenever the network does.
type Revision struct {
	// Concluded counts the relations and bounds learned, Nogoods those that stand, and Lapsed those refuted or dropped.
	Concluded, Nogoods, Lapsed int
	Epoch                      int
}

// Revision returns the network's present revision.
func (s *Space) Revision() Revision {
	return Revision{len(s.learned) + len(s.Limits.learned), len(s.nogoods), s.lapsedNogoods, s.epoch}
}

// Overturned counts the verdicts that have changed or been withdrawn.
func (s *Space) Overturned() int { return s.overturned }

// Forbids reports whether an assignment breaks a nogood.
func (s *Space) Forbids(a model.Assignment) bool { return s.broken(a) != nil }

func (s *Space) broken(a model.Assignment) *Nogood {
	if i := slices.IndexFunc(s.nogoods, func(n *Nogood) bool { return n.Rejects(a) }); i >= 0 {
		return s.nogoods[i]
	}
	return nil
}

// Blame returns a nogood that accounts for a no, or nil.
func (s *Space) Blame(no *Question) *Nogood {
	if no.nogood == nil || no.nogood.Lapsed {
		no.nogood = s.broken(no.Values)
	}
	return no.nogood
}

// accounted reports whether a known constraint or a nogood accounts for a no, which then says nothing of any candidate.
func (s *Space) accounted(no *Question) bool { return s.BreaksKnown(no.Values) || s.Blame(no) != nil }

// Strays lists the noes that a nogood may be made from: those that no candidate accounts for or, within a language,
// those that several might.
func (s *Space) Strays() (strays []*Question) {
	if !s.Unbounded() {
		for _, clause := range s.pending {
			strays = append(strays, clause.Question)
		}
		return strays
	}
	strays = slices.Clone(s.surprises)
	for _, clause := range s.Limits.clauses {
		if len(clause.Suspects) > 0 && !slices.ContainsFunc(clause.Suspects, s.likely) {
			strays = append(strays, clause.Question)
		}
	}
	return strays
}

// likely reports whether a bound is a likelier cause of a no than a nogood. A budget is not, while it is unknown and
// partly assigned: any option with a price has lost it, and a program seldom judges it then.
func (s *Space) likely(suspect Suspect) bool {
	return suspect.Shown || suspect.Slice.Timed || suspect.Kind != measures.Total || s.ledger.Start.Settings.Person ||
		s.Limits.Of(suspect.Measure).Proved <= suspect.Level
}

// Telling reports whether a no may be put down to a nogood, and not to a bound.
func (s *Space) Telling(no *Question) bool {
	return s.Blame(no) != nil || !slices.ContainsFunc(s.Limits.suspects(no), s.likely)
}

// Admits reports whether a clause may be learned: any may, unless there is a language.
func (s *Space) Admits(c model.Constraint) bool {
	candidate, found := s.Bias.Find(c)
	return s.Unbounded() || found && s.live.Has(candidate)
}

// Attained returns the bounds that keep each weighted total within what a yes has had.
func (l *Limits) Attained() (bounds []model.Constraint) {
	for _, m := range l.Measures {
		if in := l.Of(m); m.Kind == measures.Total && in.Open() && in.Witness != nil {
			bounds = append(bounds, measures.Bound{Measure: m, Level: in.Accepted}.Constraint())
		}
	}
	return bounds
}

func (s *Space) forbid(e events.Forbidden) (err error) {
	n := &Nogood{event: e}
	if n.Constraint, err = s.Problem().ParseConstraint(e.Constraint); err != nil {
		return err
	}
	for _, id := range e.Because {
		if q := s.Question(id); q != nil && q.Values != nil {
			n.Noes = append(n.Noes, q)
		}
	}
	if len(n.Noes) == 0 || len(n.Scope) == 0 {
		return fmt.Errorf("%s rests on no assignment", e.Constraint)
	}
	s.nogoods, s.learnedAt = append(s.nogoods, n), s.ledger.NextID()
	s.takeAsKnown(n)
	explained := func(q *Question) bool { return q.Verdict == events.No && n.Rejects(q.Values) }
	misread := func(q *Question) bool { return explained(q) && q.nogood == nil && !slices.Contains(s.surprises, q) }
	if s.hasCandidates() && (s.Unbounded() || len(s.learned) > 0) && slices.ContainsFunc(s.questions, misread) {
		s.rebuild()
		return nil
	}
	for _, no := range s.unexplained {
		if explained(no) {
			no.nogood = n
		}
	}
	s.unexplained, s.surprises = slices.DeleteFunc(s.unexplained, explained), slices.DeleteFunc(s.surprises, explained)
	s.contradicted = slices.DeleteFunc(s.contradicted, explained)
	s.pending = slices.DeleteFunc(s.pending, func(c *Clause) bool { return explained(c.Question) })
	return nil
}

func (s *Space) hasCandidates() bool { return s.Bias.Scopes()+len(s.Limits.Measures) > 0 }

// takeAsKnown lets the proofs about relations use a nogood.
func (s *Space) takeAsKnown(n *Nogood) {
	if !s.hasCandidates() {
		return
	}
	s.known.ban([]model.Constraint{n.Constraint})
	if scope, ok := s.Bias.Scope(slices.Sorted(slices.Values(n.Scope))...); ok {
		s.agenda.addScope(scope)
	}
}

// dropNogoods removes the nogoods that have fallen, and reports whether there were any.
func (s *Space) dropNogoods(fallen func(*Nogood) bool) bool {
	before := len(s.nogoods)
	s.nogoods = slices.DeleteFunc(s.nogoods, func(n *Nogood) bool {
		n.Lapsed = fallen(n)
		return n.Lapsed
	})
	s.lapsedNogoods += before - len(s.nogoods)
	return len(s.nogoods) < before
}

// lapse drops nogoods, and reads again the noes that they accounted for.
func (s *Space) lapse(fallen func(*Nogood) bool) {
	switch {
	case !s.dropNogoods(fallen):
	case s.hasCandidates():
		s.rebuild()
	default:
		for _, q := range s.questions {
			if q.Verdict == events.No && q.nogood != nil && q.nogood.Lapsed {
				s.reject(q)
			}
		}
	}
}
