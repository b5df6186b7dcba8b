// Package prefer learns CP-nets, from a table or by asking comparisons.
// It does no I/O and reads no clock: the same log always leads to the same next step.
package prefer

import (
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/ask"
	"elicit/internal/preference/labernia"
	"elicit/internal/preference/search"
	"elicit/internal/preference/swaps"
	"elicit/internal/session/learning"
	"elicit/model"
)

// The algorithms.
const (
	Search   = "search"
	Labernia = labernia.Name
)

// Algorithms lists the algorithms, the default first.
var Algorithms = []string{Search, Labernia}

// New returns the learner for a session that has just started.
func New(ledger *events.Ledger) (learning.Learner, error) {
	if err := Validate(ledger.Start); err != nil {
		return nil, err
	}
	if ledger.Start.Problem != nil {
		return ask.New(ledger)
	}
	return newTableLearner(ledger), nil
}

// Validate refuses a session that could not be learned. Suits checks its table.
func Validate(start events.Started) error {
	s := start.Settings
	switch {
	case !slices.Contains(Algorithms, s.Algorithm):
		return model.OneOf(fault.Inputf("%q is not an algorithm for preferences", s.Algorithm), s.Algorithm, Algorithms)
	case s.MaxParents != nil && *s.MaxParents < 0:
		return fault.Inputf("an attribute cannot have %d parents", *s.MaxParents).WithHint("give --max-parents 0 or more")
	case start.Problem != nil && start.Table != "":
		return fault.Inputf("a session learns from a table or by asking, not both").WithHint("give a table or a problem file")
	case s.Algorithm == Labernia && s.BestFit:
		return fault.Inputf("labernia does not search for the best fit").WithHint("drop --best-fit, or use --algorithm search")
	case start.Problem == nil:
		return nil
	case s.Algorithm == Labernia:
		return fault.Inputf("labernia needs a table of swaps, and cannot ask for them").
			WithHint("give it a table, or a sample of a net with --target NET.xml --swaps N")
	}
	return ask.Validate(start)
}

// Suits refuses a table that the session's algorithm cannot learn from.
func Suits(data *swaps.Data, settings events.Settings) error {
	if settings.Algorithm == Labernia {
		return labernia.Suits(data.Attributes)
	}
	return nil
}

// Data is a worker's copy of a session's table. It is safe for concurrent use.
type Data struct{ table *swaps.Data }

// Load reads a table as a log stores it.
func Load(stored []byte) (*Data, error) {
	table, err := swaps.Load(stored)
	if err != nil {
		return nil, err
	}
	return &Data{table}, nil
}

// Score does one job. The caller names the result's source.
func (d *Data) Score(job events.ScoringRequested) (events.Scored, error) {
	result, n := events.Scored{Job: job.Job}, len(d.table.Attributes)
	if job.Attribute < 0 || job.Attribute >= n || !job.Among.Within(events.Others(n, job.Attribute)) || job.Most < 0 {
		return result, fmt.Errorf("job %d does not fit the table's %d attributes", job.Job, n)
	}
	switch job.Step {
	case events.SearchSets:
		result.Shortlists = search.Score(d.table, job.Scoring)
	case events.SearchParent:
		if err := labernia.Suits(d.table.Attributes); err != nil {
			return result, err
		}
		result.Splits = labernia.Score(d.table, job.Scoring)
	default:
		return result, fmt.Errorf("this release does not know the step %q of job %d", job.Step, job.Job)
	}
	return result, nil
}
