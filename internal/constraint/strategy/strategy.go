// Package strategy is the seam between the acquisition driver and the algorithms that choose questions.
package strategy

import (
	"context"
	"math/rand/v2"
	"time"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// A Strategy decides only the order of the questions: the space draws every conclusion from the answers.
// It is built from an Env whenever the space enters a new epoch, at the start, on resuming and when an
// answer falls, so all that it knows must be derived from the space. Others ask questions too.
type Strategy interface {
	// Next asks questions until there is no room, or none is worth asking before more answers come.
	// Every due conclusion has been recorded. If it asks nothing while nothing is in flight, the driver
	// asks about an open candidate on its own scope, so a strategy need not be complete.
	Next(ctx context.Context, ask Asker) error
}

// An Estimator is a strategy that can tell about how many questions are left.
type Estimator interface {
	Remaining() int
}

// Env is all that a strategy may know.
type Env struct {
	Space    *versionspace.Space
	Settings events.Settings
	Rand     *rand.Rand
	// Now is for cutoffs on waiting time, and nothing else.
	Now func() time.Time
}

// A Step labels a question in the log: the part of the algorithm that asked it, and which call of that part.
type Step struct {
	Name string
	Call int
}

// An Asker is how a strategy acts. What it does is in the space by the time it returns.
type Asker interface {
	// Room is how many more questions can be asked now.
	Room() int

	// Ask puts an assignment, which it keeps, to the oracle. It returns nil and asks nothing if there is
	// no room, if the space settles the assignment or it was skipped, or if it is already in flight.
	Ask(a model.Assignment, step Step) *versionspace.Question

	// Witness returns an assignment of an open candidate's own scope that breaks it and is not settled.
	// If there is none, it records the conclusion that closes the candidate, and reports false.
	Witness(c bias.Candidate) (model.Assignment, bool)

	// Imply records that held or implied candidates, on any scopes, imply an open one.
	// It reports false, and records nothing, unless it finds a quick proof.
	Imply(goal bias.Candidate, by ...bias.Candidate) bool

	// Conclude records a conclusion, which the space checks.
	Conclude(events.Event)

	// Note records an event that only tells what the algorithm did.
	Note(events.Event)
}

// A Constructor builds a strategy.
type Constructor func(Env) Strategy
