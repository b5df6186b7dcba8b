package versionspace

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
)

// Limits is what the answers say about the bounds on a problem's measures.
//
// Oracles differ on a count that is partly assigned: a script waits for all its variables, and a person rejects it
// as soon as it is lost. So a yes refutes only the bounds that it is shown to break, and a no suspects all that it has lost.
type Limits struct {
	*measures.Catalogue
	intervals []Interval
	clauses   []*LimitClause
	// learned lists the bounds that answers forced, oldest first, whether or not a result still states them.
	learned []*BoundProof
}

// An Interval is where the oracle's bound on one measure may lie.
type Interval struct {
	// Accepted is the least level that no answer refutes as a bound, and Witness the answer that refutes the one below.
	Accepted int
	Witness  *Question
	// Tolerated is the greatest level that a yes has lost, shown or not. It refutes nothing, but an oracle that let it pass
	// once is unlikely to reject another partial assignment for it.
	Tolerated int
	// Attained counts the examples that are at that level.
	Attained int
	// Proved is a level that no solution passes, and Stated that of the bound in the result. Either may be the Top.
	Proved, Stated int
	// Proof is of the proved level, and Statement of the stated one.
	Proof, Statement *BoundProof

	undecided bool
}

// Open reports whether the bound is still to be found.
func (in *Interval) Open() bool { return in.Accepted < in.Proved && !in.undecided }

// A LimitClause is a no that only bounds can explain. Each suspect is the loosest bound on its measure that would.
type LimitClause struct {
	Question *Question
	Suspects []Suspect
}

// A Suspect is a bound that a no has lost. Shown says that any oracle would have judged it.
type Suspect struct {
	measures.Bound
	Shown bool
}

func newLimits(c *measures.Catalogue) *Limits {
	l := &Limits{Catalogue: c, intervals: make([]Interval, len(c.Measures))}
	for i, m := range c.Measures {
		l.intervals[i] = Interval{Accepted: m.Floor, Tolerated: m.Floor, Proved: m.Top, Stated: m.Top}
	}
	return l
}

// Of returns a measure's interval. The caller must not change it.
func (l *Limits) Of(m *measures.Measure) *Interval { return &l.intervals[m.ID] }

// OpenCount is the number of measures whose bounds are still to be found.
func (l *Limits) OpenCount() (open int) {
	for i := range l.intervals {
		if l.intervals[i].Open() {
			open++
		}
	}
	return open
}

// Learned lists the proofs of the bounds that answers forced, oldest first. Within an epoch it only grows.
func (l *Limits) Learned() []*BoundProof { return l.learned }

// Doubts reports whether a bound could account for a no.
func (l *Limits) Doubts(no *Question) bool { return len(l.suspects(no)) > 0 }

// Informs reports whether an assignment's answer says anything about bounds.
func (l *Limits) Informs(q *Question) bool { return q.Verdict == events.Yes || l.clause(q) != nil }

// Stated lists the bounds of the result, in the order of the catalogue.
func (l *Limits) Stated() (bounds []measures.Bound) {
	for i, m := range l.Measures {
		if level := l.intervals[i].Stated; level < m.Top {
			bounds = append(bounds, measures.Bound{Measure: m, Level: level})
		}
	}
	return bounds
}

// Undecided lists the tightest bound that may hold of each measure that was given up.
func (l *Limits) Undecided() (bounds []measures.Bound) {
	for i, m := range l.Measures {
		if in := &l.intervals[i]; in.undecided && in.Accepted < in.Proved {
			bounds = append(bounds, measures.Bound{Measure: m, Level: in.Accepted})
		}
	}
	return bounds
}

// Pending lists the clauses that no proved bound explains, oldest first.
func (l *Limits) Pending() (pending []*LimitClause) {
	explains := func(b Suspect) bool { return l.Of(b.Measure).Proved <= b.Level }
	for _, clause := range l.clauses {
		if len(clause.Suspects) > 0 && !slices.ContainsFunc(clause.Suspects, explains) {
			pending = append(pending, clause)
		}
	}
	return pending
}

// suspects lists the unrefuted bounds that a question has lost.
func (l *Limits) suspects(q *Question) (suspects []Suspect) {
	if len(l.Measures) == 0 {
		return nil
	}
	cells := l.Cells(q.Values)
	for _, m := range l.Touching(q.Values.Vars()) {
		if in := l.Of(m); in.Accepted < m.Top {
			if lost, shown := m.Level(cells); lost > in.Accepted {
				suspects = append(suspects, Suspect{measures.Bound{Measure: m, Level: lost - 1}, shown == lost})
			}
		}
	}
	return suspects
}

func (l *Limits) clause(no *Question) *LimitClause {
	if i := slices.IndexFunc(l.clauses, func(c *LimitClause) bool { return c.Question == no }); i >= 0 {
		return l.clauses[i]
	}
	return nil
}

// refute folds what a question's verdict shows not to be a bound. It reports false if that overturns
// a learned bound or leaves a no without a suspect, which calls for a rebuild.
func (l *Limits) refute(q *Question) bool {
	if len(l.Measures) == 0 {
		return true
	}
	for _, b := range q.denied() {
		l.reach(b.Measure, b.Level+1, q)
	}
	if q.Verdict == events.Yes && q.Values != nil {
		cells := l.Cells(q.Values)
		for _, m := range l.Touching(q.Values.Vars()) {
			if in := l.Of(m); in.Accepted < m.Top {
				lost, shown := m.Level(cells)
				in.Tolerated = max(in.Tolerated, lost)
				l.reach(m, shown, q)
			}
		}
	}
	sound := !slices.ContainsFunc(l.learned, func(p *BoundProof) bool { return l.Refuted(p.Bound) })
	cleared := func(s Suspect) bool { return l.Refuted(s.Bound) }
	for _, clause := range l.clauses {
		if slices.ContainsFunc(clause.Suspects, cleared) {
			clause.Suspects = slices.DeleteFunc(slices.Clone(clause.Suspects), cleared)
			sound = sound && len(clause.Suspects) > 0
		}
	}
	return sound
}

// Refuted reports whether an answer shows that the oracle has no such bound.
func (l *Limits) Refuted(b measures.Bound) bool { return b.Level < l.Of(b.Measure).Accepted }

func (l *Limits) reach(m *measures.Measure, level int, q *Question) {
	in := l.Of(m)
	if level > in.Accepted {
		in.Accepted, in.Witness, in.Attained = level, q, 0
	}
	if level == in.Accepted && q.Asked.Purpose == events.Example {
		in.Attained++
	}
}

// Witnesses lists the answers that refute the bounds which a no has lost.
func (l *Limits) Witnesses(no *Question) (witnesses []*Question) {
	cells := l.Cells(no.Values)
	for _, m := range l.Touching(no.Values.Vars()) {
		if lost, _ := m.Level(cells); lost > m.Floor && l.Of(m).Witness != nil && lost <= l.Of(m).Accepted {
			witnesses = append(witnesses, l.Of(m).Witness)
		}
	}
	return InOrder(witnesses)
}
