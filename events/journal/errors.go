package journal

import (
	"errors"
	"fmt"
)

var (
	// ErrFenced tells a writer that another has taken the session over. Nothing of its append was recorded.
	ErrFenced = errors.New("another coordinator has taken the session over")
	// ErrFull reports that the broker has no room left. All that was acknowledged is kept.
	ErrFull = errors.New("the broker's disk is full")
	// ErrUnavailable reports a broker that stayed silent. An append that ends so may or may not have landed.
	ErrUnavailable = errors.New("the broker's JetStream does not answer")
)

// NotFoundError reports a session that does not exist.
type NotFoundError struct{ Session string }

func (e *NotFoundError) Error() string { return fmt.Sprintf("there is no session %s", e.Session) }

// ExistsError reports a session name that is in use.
type ExistsError struct{ Session string }

func (e *ExistsError) Error() string { return fmt.Sprintf("session %s already exists", e.Session) }

// BusyError reports a lease that a live process holds.
type BusyError struct{ Name, Holder string }

func (e *BusyError) Error() string { return fmt.Sprintf("%s is in use by %s", e.Name, e.Holder) }

// DamagedError reports a store that has lost or changed something that it acknowledged.
type DamagedError struct {
	// Session is empty where the damage is not confined to one.
	Session string
	Cause   error
}

func (e *DamagedError) Error() string {
	if e.Session == "" {
		return fmt.Sprintf("the store is damaged: %v", e.Cause)
	}
	return fmt.Sprintf("the store is damaged: session %s: %v", e.Session, e.Cause)
}

func (e *DamagedError) Unwrap() error { return e.Cause }
