package acquire

import (
	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/conacq"
	"elicit/internal/constraint/strategy"
)

const (
	// After this many skips in a row, questions keep to one scope, since small ones are easier.
	skipsBeforeSmall = 3
	// After this many, the oracle is taken to be unable to tell anything.
	skipsBeforeStop = 30
)

// learn asks until no candidate is open.
func (t *turn) learn() (bool, error) {
	if t.space.OpenCount() == 0 {
		return false, nil
	}
	if t.stopAtSkips() || t.Room() == 0 {
		return true, nil
	}
	if t.skipStreak < skipsBeforeSmall || t.settings().CompleteOnly {
		if err := t.chooser().Next(t.ctx, t); err != nil {
			return true, err
		}
	}
	switch {
	case t.waiting() || t.concluded || t.Room() == 0:
	case t.settings().CompleteOnly:
		t.record(events.Undecided{Constraints: t.space.Texts(t.space.OpenCandidates())})
	default:
		t.sweep()
	}
	return true, nil
}

// stopAtSkips ends the session if the oracle can tell nothing, and reports whether it did.
func (t *turn) stopAtSkips() bool {
	if t.skipStreak >= skipsBeforeStop {
		t.record(events.Ended{Status: events.Stopped, Cause: events.CannotTell, Reason: "the oracle could not answer any of the last questions"})
	}
	return t.ledger.End != nil
}

func (l *Learner) chooser() strategy.Strategy {
	build := l.options.Strategy
	if build == nil && l.settings().CompleteOnly {
		build = conacq.New
	}
	if build == nil {
		build = strategies[l.settings().Algorithm]
	}
	if l.strategy == nil {
		l.strategy = build(strategy.Env{Space: l.space, Settings: l.settings(), Rand: l.rng, Now: l.options.Now})
	}
	return l.strategy
}

// sweep asks about open candidates on their own scopes, one a scope. It ends any run, whatever
// the strategy does: each answer settles a class of tuples, and a candidate with none left is entailed.
func (t *turn) sweep() {
	for t.swept < t.space.Bias.Scopes() && t.space.Open(bias.Scope(t.swept)).Empty() {
		t.swept++
	}
	for scope := bias.Scope(t.swept); int(scope) < t.space.Bias.Scopes() && t.Room() > 0; scope++ {
		for i := range t.space.Open(scope).Members() {
			if a, found := t.Witness(bias.Candidate{Scope: scope, Index: i}); found {
				t.Ask(a, strategy.Step{Name: "ownScope"})
				break
			}
		}
	}
}
