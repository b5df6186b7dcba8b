// Package learners chooses a session's learner. It is the one place that knows both subjects.
package learners

import (
	"time"

	"elicit/events"
	"elicit/internal/constraint/acquire"
	"elicit/internal/constraint/multiacq"
	"elicit/internal/fault"
	"elicit/internal/preference/prefer"
	"elicit/internal/session/learning"
)

// New returns the learner for a ledger that holds just the Started event.
func New(ledger *events.Ledger) (learning.Learner, error) {
	switch ledger.Start.Subject {
	case events.Constraints:
		return acquire.New(ledger, acquire.Options{Now: time.Now})
	case events.Preferences:
		return prefer.New(ledger)
	}
	return nil, unknown(ledger.Start.Subject)
}

// Validate cheaply refuses, with a *fault.Input, a session that could not be learned.
func Validate(start events.Started) error {
	switch start.Subject {
	case events.Constraints:
		return acquire.Validate(start)
	case events.Preferences:
		return prefer.Validate(start)
	}
	return unknown(start.Subject)
}

// Algorithms lists a subject's algorithms, the default first.
func Algorithms(subject events.Subject) []string {
	if subject == events.Preferences {
		return prefer.Algorithms
	}
	return acquire.Algorithms
}

// Defaults are the settings of a session for which the user chose nothing, and which no person answers.
func Defaults(subject events.Subject) events.Settings {
	settings := events.Settings{Algorithm: Algorithms(subject)[0], Seed: 1}
	if subject == events.Constraints {
		settings.Probes, settings.Cutoff = events.AutoProbes, multiacq.DefaultCutoff
	}
	return settings
}

func unknown(subject events.Subject) error {
	return fault.Inputf("a session learns %s or %s, and not %q", events.Constraints, events.Preferences, subject)
}
