// Package prefer learns CP-nets, from a table or by asking comparisons.
// It does no I/O and reads no clock: the same log always leads to the same next step.
package prefer

import (
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/ask"
	"elicit/internal/preference/best"
	"elicit/internal/preference/conjoint"
	"elicit/internal/preference/labernia"
	"elicit/internal/preference/search"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
	"elicit/internal/session/learning"
	"elicit/model"
)

// The algorithms.
const (
	Search   = "search"
	Labernia = labernia.Name
	Utility  = events.FitUtility
	Best     = events.FindBest
)

// Best asks as many comparisons as a customer will answer, unless it is told how many.
const (
	DefaultComparisons = 25
	MaxComparisons     = 500
)

// Algorithms lists the algorithms, the default first.
var Algorithms = []string{Search, Labernia, Utility, Best}

// New returns the learner for a session that has just started.
func New(ledger *events.Ledger) (learning.Learner, error) {
	if err := Validate(ledger.Start); err != nil {
		return nil, err
	}
	if ledger.Start.Settings.Algorithm == Best {
		return best.New(ledger)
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
	case s.Algorithm != Search && s.BestFit:
		return fault.Inputf("%s does not search for the best fit", s.Algorithm).WithHint("drop --best-fit, or use --algorithm search")
	case (s.Algorithm == Utility || s.Algorithm == Best) && s.AllowCycles:
		return fault.Inputf("%s learns no cycles", s.Algorithm).WithHint("drop --allow-cycles, or use --algorithm search")
	case s.Algorithm == Best && (start.Problem == nil || s.Comparisons < 1 || s.Comparisons > MaxComparisons):
		return fault.Inputf("best asks 1 to %d comparisons about a problem", MaxComparisons).WithHint("give it a problem file, and --comparisons within that range")
	case start.Problem == nil:
		return nil
	case s.Algorithm == Utility:
		return fault.Inputf("utility needs a table").WithHint("to ask for the best outcome, use --best")
	case s.Algorithm == Labernia:
		return fault.Inputf("labernia needs a table of swaps, and cannot ask for them").
			WithHint("give it a table, or a sample of a net with --target NET.xml --swaps N")
	}
	return ask.Validate(start)
}

// Choose names the algorithm for a table. Swaps give the more exact rules, where the table is mostly swaps and its values are few.
func Choose(data *swaps.Data, settings events.Settings) string {
	c := data.Census()
	needsScale := func(a model.Attribute) bool {
		numbers, _ := a.Numbers()
		if len(numbers) < 3 {
			return false
		}
		// Numbers that count up in ones may be codes. A rated table gets its strengths beside the rules.
		coded := slices.Max(numbers)-slices.Min(numbers) == float64(len(numbers)-1)
		return len(numbers) > swaps.ExactValues || !coded && !data.Rated
	}
	switch {
	case data.Survey():
		return Utility
	case settings.BestFit || settings.AllowCycles || data.Reading.Layout == "" || data.Rows() > swaps.MaxOptions/2 && swaps.Rankable(data.Attributes) == nil:
		return Search
	case 2*c.Wide > c.InSwaps, data.Rated && c.Idle > c.InSwaps, slices.ContainsFunc(data.Attributes, needsScale):
		if _, err := utility.NewSpace(data).Design(); err == nil || c.Swaps == 0 {
			return Utility
		}
	}
	return Search
}

// Suits refuses a table that the session's algorithm cannot learn from.
func Suits(data *swaps.Data, settings events.Settings) error {
	if settings.Algorithm == Utility {
		_, err := utility.NewSpace(data).Design()
		return err
	}
	if data.Survey() {
		return fault.Inputf("%s needs rated rows or pairs, with no person and no task", settings.Algorithm).
			WithHint("drop --algorithm, --best-fit and --allow-cycles, or leave those columns out with --ignore")
	}
	if err := swaps.Rankable(data.Attributes); err != nil {
		return err
	}
	if data.Rated && data.Census().Swaps == 0 {
		return fault.Inputf("there is nothing to compare: no two rows differ in exactly one attribute and in their rating").
			WithHint("use --algorithm utility, leave out minor columns with --ignore, or make numbers two-valued with --cut")
	}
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
	if job.Step == events.FitFold || job.Step == events.FitPeople {
		return conjoint.Score(d.table, job)
	}
	if d.table.Survey() || swaps.Rankable(d.table.Attributes) != nil {
		return result, fmt.Errorf("job %d needs a table of swaps", job.Job)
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
