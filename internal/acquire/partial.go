package acquire

import (
	"elicit/events"
	"elicit/internal/acquire/strategy"
	"elicit/internal/evidence"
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
	accepted       bool
	noes, harmless int
}

func (p *partialAnswers) note(q *evidence.Question, variables int) {
	switch {
	case q.Values == nil || len(q.Values) == variables:
	case q.Verdict == events.Yes:
		p.accepted = true
	case q.Asked.Step == harmlessStep:
		p.harmless++
	case q.Verdict == events.No:
		p.noes++
	}
}

// checkPartial asks about single variables that break no candidate, until one is accepted.
func (t *turn) checkPartial() (bool, error) {
	p := t.partial
	finishing := t.space.OpenCount() == 0 || len(t.space.Unexplained()) > 0
	if p.accepted || p.noes == 0 || p.noes < suspiciousNoes && !finishing || t.settings().CompleteOnly {
		return false, nil
	}
	if t.waiting() {
		return true, nil
	}
	if a := t.harmless(); a != nil && p.harmless < harmlessTries {
		t.putAssignment(a, events.Check, strategy.Step{Name: harmlessStep})
		return true, nil
	}
	if p.harmless == 0 || len(t.space.Unexplained()) == 0 {
		return false, nil
	}
	t.record(events.Ended{Status: events.Collapsed, Reason: "the oracle rejected every partial assignment, even those that break no candidate; " +
		"if it can judge only complete assignments, start a new session with --complete-only"})
	return true, nil
}

func (t *turn) harmless() model.Assignment {
	variables := t.space.Problem().Variables
	for offset := range variables {
		v := (t.partial.harmless + offset) % len(variables)
		domain := variables[v].Domain
		for _, at := range []int{domain.Len() / 2, 0, domain.Len() - 1} {
			a := model.Assignment{{Var: model.Var(v), Value: domain.At(at)}}
			if t.space.Settled(a) == events.Yes && !t.space.Skipped(a) {
				return a
			}
		}
	}
	return nil
}
