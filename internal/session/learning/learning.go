// Package learning is the seam between the coordinator and the learners.
package learning

import (
	"context"

	"elicit/events"
)

// Emit records an event. The ledger and the learner have both applied it by the time Emit returns.
// Once an event is refused, later ones are ignored and the context given to Advance is cancelled.
type Emit func(events.Event)

// A Learner is a session's state, and its way to decide what comes next. It knows nothing of
// transport or storage, and one goroutine uses it at a time. It reads the session's ledger,
// which its caller keeps.
type Learner interface {
	// Apply folds an event that the ledger has accepted. It sees every event after Started,
	// its own included, and reads neither clock nor random source.
	Apply(events.Event) error

	// Advance emits what follows from the state: conclusions, at most room new questions or
	// scoring jobs, and at last the ending. Room is the number of workers with nothing to do,
	// and may be zero. A learner that emits no task while it has room is waiting for open ones.
	Advance(ctx context.Context, room int, emit Emit) error

	// Progress is cheap enough to call after every answer.
	Progress() Progress
}

// Progress is how far a session has come.
type Progress struct {
	Candidates  int     `json:"candidates"` // Neither refuted, learned nor implied yet.
	Constraints int     `json:"constraints"`
	Arcs        int     `json:"arcs"`
	Agreement   float64 `json:"agreement"`
	// Remaining estimates the questions or jobs still to come.
	Remaining int `json:"remaining"`
}
