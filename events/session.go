package events

import (
	"time"

	"elicit/model"
)

// Subject is what a session learns.
type Subject string

// The two subjects.
const (
	Constraints Subject = "constraints"
	Preferences Subject = "preferences"
)

// Settings are the choices that decide which questions are asked and what is concluded.
type Settings struct {
	Algorithm string `json:"algorithm"`
	Seed      uint64 `json:"seed"`

	// Noise is the share of answers expected to be wrong.
	Noise float64 `json:"noise,omitempty"`
	// Person says that people answer, so that they can be asked to settle a conflict.
	Person bool `json:"person,omitempty"`

	// Infer says that the session starts by inferring rules from its examples, and asks only once it is resumed.
	Infer bool `json:"infer,omitempty"`

	Rules        bool `json:"rules,omitempty"`
	CompleteOnly bool `json:"complete_only,omitempty"`
	// Widen looks for every kind of rule, although the problem states a language.
	Widen bool `json:"widen,omitempty"`
	// Probes is the most questions that the closing check may ask, or AutoProbes.
	Probes int `json:"probes,omitempty"`
	// Cutoff is how long macq-co may search for its next question.
	Cutoff time.Duration `json:"cutoff_ns,omitempty"`

	// MaxParents is nil where the user set no bound.
	MaxParents  *int `json:"max_parents,omitempty"`
	BestFit     bool `json:"best_fit,omitempty"`
	AllowCycles bool `json:"allow_cycles,omitempty"`
	// Comparisons is how many FindBest asks.
	Comparisons int `json:"comparisons,omitempty"`
}

// The algorithms for preferences whose rules are read off utilities: from a table, and by asking for the best feasible outcome.
const (
	FitUtility = "utility"
	FindBest   = "best"
)

const (
	// AutoProbes lets the oracle's speed decide how far the closing check goes.
	AutoProbes = -1
	// PersonProbes is what AutoProbes means where people answer.
	PersonProbes = 20
)

// ProbeLimit is the most questions that the closing check may ask, if that is a set number.
func (s Settings) ProbeLimit() (limit int, set bool) {
	switch {
	case s.Probes != AutoProbes:
		return s.Probes, true
	case s.Person:
		return PersonProbes, true
	}
	return 0, false
}

// Started opens every log. It has either a problem to ask about or a table to learn from.
type Started struct {
	Format   int                `json:"format"`
	Session  string             `json:"session"`
	Subject  Subject            `json:"subject"`
	Settings Settings           `json:"settings"`
	Problem  *model.ProblemSpec `json:"problem,omitempty"`
	// Table is the content hash of the data in the DataStored events that follow.
	Table string `json:"table,omitempty"`
	// Prior has the utility that FindBest expects of each value of each variable, in order. It may be nil.
	Prior []float64 `json:"prior,omitempty"`
}

// Upgraded comes before the first event that a release adds to a log of an earlier format.
// A release that predates the new format stops here, and so cannot misread what follows.
type Upgraded struct {
	Format int `json:"format"`
}

// DataStored is one part of a table. The parts, joined in order, have the content hash.
type DataStored struct {
	Hash  string `json:"hash"`
	Part  int    `json:"part"`
	Parts int    `json:"parts"`
	Bytes []byte `json:"bytes"`
}

// Resumed reopens a session, whether or not it had ended.
type Resumed struct {
	// Settings, when set, replace the session's own: another oracle may have taken over.
	// The algorithm and the seed stay, and so does every setting of a session that learns from a table.
	Settings *Settings `json:"settings,omitempty"`
	// Problem, when set, has the same variables and a wider language.
	Problem *model.ProblemSpec `json:"problem,omitempty"`
}

// Status is how a session ended.
type Status string

// The ways to end.
const (
	Converged Status = "converged"
	Collapsed Status = "collapsed"
	Stopped   Status = "stopped"
	// Conjectured is the end of inferring rules from solutions alone.
	Conjectured Status = "conjectured"
)

// Paused reports whether there are questions left, which resuming the session asks.
func (s Status) Paused() bool { return s == Stopped || s == Conjectured }

// Ended closes a session. An answer, a withdrawal or a Resumed event after it reopens the session.
type Ended struct {
	Status Status `json:"status"`
	Cause  Cause  `json:"cause,omitempty"`
	// Reason puts the cause into words, with its particulars.
	Reason string `json:"reason,omitempty"`
}

func (Started) Kind() string    { return "session.started" }
func (Upgraded) Kind() string   { return "log.upgraded" }
func (DataStored) Kind() string { return "data.stored" }
func (Resumed) Kind() string    { return "session.resumed" }
func (Ended) Kind() string      { return "session.ended" }
