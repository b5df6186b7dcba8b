// Package audit rebuilds a network from a log's answers, and checks each conclusion that the log records.
// It runs no learner and asks no oracle. Every network that Elicit shows or writes comes from here.
package audit

import (
	"errors"
	"fmt"

	"elicit/events"
)

// A FailedError names the first event that does not follow from those before it.
type FailedError struct {
	Seq  uint64
	Kind string
	Err  error
}

func (e *FailedError) Error() string {
	return fmt.Sprintf("the audit fails at event %d (%s): %v", e.Seq, e.Kind, e.Err)
}

// An Audit follows one log. One goroutine uses it at a time.
type Audit struct {
	ledger events.Ledger
	// subject is nil before the first event.
	subject subject
	stamps  stamps
	last    events.Record
	failure error
}

// A subject is the half of the audit that depends on what is learned.
type subject interface {
	// add checks an event that the ledger has accepted.
	add(events.Event) error
	// report fills in its part of a result, once it has verified that.
	report(*Result) error
	explain(claim string) (*Explanation, error)
}

// New returns an audit that has seen no event.
func New() *Audit { return &Audit{} }

// Add checks the next record. After a failure the audit takes no more.
func (a *Audit) Add(record events.Record) error {
	if a.failure != nil {
		return a.failure
	}
	if err := a.add(record.Event); err != nil {
		a.failure = &FailedError{Seq: record.Seq, Kind: record.Event.Kind(), Err: err}
		return a.failure
	}
	a.stamps.add(record)
	a.last = record
	return nil
}

func (a *Audit) add(event events.Event) (err error) {
	if err := a.ledger.Apply(event); err != nil {
		return err
	}
	start, first := event.(events.Started)
	switch {
	case !first:
		return a.subject.add(event)
	case start.Subject == events.Constraints:
		a.subject, err = newConstraintAudit(&a.ledger)
	case start.Subject == events.Preferences:
		a.subject, err = newPreferenceAudit(&a.ledger)
	default:
		err = fmt.Errorf("a session cannot learn %q", start.Subject)
	}
	return err
}

// Ledger returns the session's settings, questions and answers so far. The caller must not change it.
func (a *Audit) Ledger() *events.Ledger { return &a.ledger }

func (a *Audit) usable() error {
	if a.failure == nil && a.subject == nil {
		return errors.New("the log is empty")
	}
	return a.failure
}
