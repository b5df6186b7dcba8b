package versionspace

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
)

// A change is what folding one verdict overwrote. Where answers can be wrong, most that fall do so
// at once, to a second opinion, and taking one back is far cheaper than deriving everything again.
type change struct {
	question *Question

	refuted, closed []bias.Term
	pending         []*Clause
	clauses         []Clause // What each of the pending ones was.

	openCount, trail, againstKnown int
}

// fold draws the consequences of a question's verdict, where it had none.
func (s *Space) fold(q *Question) {
	var undo *change
	if s.ledger.Start.Settings.Noise > 0 && !s.Unbounded() && len(s.nogoods) == 0 {
		undo = &change{question: q, pending: slices.Clone(s.pending), openCount: s.openCount, trail: len(s.trail), againstKnown: len(s.againstKnown)}
		for _, clause := range s.pending {
			undo.clauses = append(undo.clauses, *clause)
		}
		s.recent = append(s.recent, undo)
	}
	switch {
	case !s.Limits.refute(q) || !s.clear(q):
		s.rebuild()
	case q.Asked.Form == events.Rule:
		s.agenda.addRule(q)
		s.narrowPending()
	case q.Verdict == events.No:
		s.reject(q)
	case s.accept(q, undo):
		s.narrowPending()
	default:
		s.rebuild()
	}
}

// refold replaces a question's verdict. If nothing has been concluded or newly asked since it came,
// it goes back to just before that, and folds the verdicts since then as they now stand.
func (s *Space) refold(q *Question) {
	from := slices.IndexFunc(s.recent, func(c *change) bool { return c.question == q })
	if from < 0 {
		s.rebuild()
		return
	}
	since := slices.Clone(s.recent[from:])
	for _, c := range slices.Backward(since) {
		s.takeBack(c)
	}
	s.epoch++
	s.recent, s.rewound = s.recent[:from], true
	for _, c := range since {
		if s.rewound && c.question.Verdict != "" { // A rebuild on the way folds them all.
			s.fold(c.question)
		}
	}
}

func (s *Space) takeBack(c *change) {
	for _, t := range c.refuted {
		s.live.Add(t.Scope, t.Mask)
	}
	for _, t := range c.closed {
		s.open.Add(t.Scope, t.Mask)
	}
	for i, clause := range c.pending {
		*clause = c.clauses[i]
	}
	delete(s.agenda.grants, c.question)
	s.pending, s.openCount, s.trail, s.againstKnown = c.pending, c.openCount, s.trail[:c.trail], s.againstKnown[:c.againstKnown]
}

// Rewound reports whether this epoch began by going back to just before the verdict that fell.
// To a reader that has not looked since that verdict came, the last epoch simply goes on.
func (s *Space) Rewound() bool { return s.rewound }
