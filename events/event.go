// Package events defines the facts that a session records, and the hash chain that holds them in order.
// All that Elicit knows about a session is a fold of these events.
package events

// Format is the version of the log that this release writes. It reads every earlier one too.
const Format = 2

// An Event is one fact. Events are passed by value, and never change once recorded.
type Event interface {
	// Kind is the event's stable name in the log.
	Kind() string
}
