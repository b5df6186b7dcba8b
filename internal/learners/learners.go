// Package learners chooses a session's learner. It is the one place that knows both subjects.
package learners

import (
	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/learning"
	"elicit/internal/prefer"
)

// New returns the learner for a ledger that holds just the Started event.
func New(ledger *events.Ledger) (learning.Learner, error) {
	if ledger.Start.Subject == events.Preferences {
		return prefer.New(ledger)
	}
	return nil, unknown(ledger.Start.Subject)
}

// Validate cheaply refuses, with a *fault.Input, a session that could not be learned.
func Validate(start events.Started) error {
	if start.Subject == events.Preferences {
		return prefer.Validate(start)
	}
	return nil
}

// Algorithms lists a subject's algorithms, the default first.
func Algorithms(subject events.Subject) []string {
	if subject == events.Preferences {
		return prefer.Algorithms
	}
	return []string{"guided"}
}

// Defaults are the settings of a session for which the user chose nothing, and which no person answers.
func Defaults(subject events.Subject) events.Settings {
	return events.Settings{Algorithm: Algorithms(subject)[0]}
}

func unknown(subject events.Subject) error {
	return fault.Inputf("Elicit learns %s or %s, and not %q", events.Constraints, events.Preferences, subject)
}
