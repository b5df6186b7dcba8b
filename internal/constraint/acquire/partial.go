package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// suspiciousNoes is how many partial assignments may be rejected, and none accepted, before the oracle is tested.
	suspiciousNoes = 40
	// harmlessTries is how many harmless ones it must reject to be found out.
	harmlessTries = 3
	harmlessStep  = "harmless"
)

// partialAnswers watches for an oracle that rejects whatever is not complete. Its noes would
// otherwise force every candidate, and give a network that is far too strict.
type partialAnswers struct {
	accepted bool
	// doubtful are the other questions, not complete, whose answers may come from such an oracle.
	doubtful []*versionspace.Question
}

func (l *Learner) notePartial(q *versionspace.Question) {
	switch p := &l.partial; {
	case q.Values == nil || l.space.Complete(q) || q.Asked.Purpose == events.Example:
	case q.Verdict == events.Yes && !l.settings().CompleteOnly:
		p.accepted, p.doubtful = true, nil
	case (!p.accepted || l.settings().CompleteOnly) && !slices.Contains(p.doubtful, q):
		p.doubtful = append(p.doubtful, q)
	}
}

// sorted returns the doubtful noes that stand, those of them that were harmless, and how many harmless questions were tried.
func (p partialAnswers) sorted() (noes int, harmless []*versionspace.Question, tries int) {
	for _, q := range p.doubtful {
		rejected, test := q.Verdict == events.No, q.Asked.Step == harmlessStep
		if rejected {
			noes++
		}
		if test && rejected {
			harmless = append(harmless, q)
		}
		if test && (rejected || q.Skips > 0) {
			tries++
		}
	}
	return noes, harmless, tries
}

// checkPartial asks about single variables that break no candidate, until one is accepted.
// Once the oracle is known to judge only complete assignments, its answers to others are withdrawn.
func (t *turn) checkPartial() (bool, error) {
	if t.settings().CompleteOnly {
		for _, q := range t.partial.doubtful {
			t.withdraw(q, "", events.Withdrawn{Reason: "the oracle can judge only complete assignments"})
		}
		return false, nil
	}
	noes, rejected, tries := t.partial.sorted()
	if t.partial.accepted || noes == 0 || noes < suspiciousNoes && t.space.OpenCount()+t.space.Limits.OpenCount() > 0 && len(t.space.Unexplained()) == 0 {
		return false, nil
	}
	if t.waiting() {
		return true, nil
	}
	variables := len(t.space.Problem().Variables)
	for v := tries; tries < harmlessTries && v < tries+variables; v++ {
		if a, found := t.space.Harmless(model.Var(v%variables), t.rng); found {
			t.putAssignment(a, events.Check, strategy.Step{Name: harmlessStep})
			return true, nil
		}
	}
	if len(rejected) == 0 || len(t.space.Unexplained()) == 0 {
		return false, nil
	}
	if t.voteAll(rejected, t.lead(0)) {
		t.record(events.Ended{Status: events.Collapsed, Cause: events.PartialRejected, Reason: events.OnlyComplete})
	}
	return true, nil
}
