package main

import (
	"cmp"
	"time"

	"github.com/spf13/pflag"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/prefer"
	"elicit/internal/session"
	"elicit/internal/session/learners"
	"elicit/model"
)

const maxProbes = 10_000

// askingFlags shape the questions. A resumed session may change them.
type askingFlags struct {
	noise        float64
	rules        bool
	completeOnly bool
	probes       int
	cutoff       time.Duration
	examples     string
	sheet        sheetFlags
}

// constraintFlags are the asking flags that mean nothing to preferences.
var constraintFlags = []string{"rules", "complete-only", "probes", "cutoff", "examples"}

func (f *askingFlags) addNoise(flags *pflag.FlagSet) {
	flags.Float64Var(&f.noise, "noise", 0, "expect this `SHARE` of the answers to be wrong (0.02 when a person answers)")
}

func (f *askingFlags) add(flags *pflag.FlagSet) {
	defaults := learners.Defaults(events.Constraints)
	f.addNoise(flags)
	flags.BoolVar(&f.rules, "rules", false, "also ask about whole rules (on when a person answers)")
	flags.BoolVar(&f.completeOnly, "complete-only", false, "ask only about complete assignments")
	flags.IntVar(&f.probes, "probes", 0, "test the network with at most `N` more questions (default by the oracle's speed; 20 for a person)")
	flags.DurationVar(&f.cutoff, "cutoff", defaults.Cutoff, "how long macq-co may search for its next question")
	flags.StringVar(&f.examples, "examples", "", "take each roster or row of `SHEET` as a known solution")
	f.sheet.add(flags)
}

// apply sets what the user gave, and leaves the rest as it is.
func (f *askingFlags) apply(app *app, subject events.Subject, s *events.Settings) error {
	given := app.origins.Given
	if given("noise") {
		s.Noise = f.noise
	}
	if !(s.Noise >= 0 && s.Noise < 0.5) {
		return fault.Inputf("--noise is %v", s.Noise).WithHint("give a share from 0 to below 0.5, such as 0.02 for one answer in fifty")
	}
	if subject == events.Preferences {
		return app.refuse("applies only to constraints", constraintFlags...)
	}
	if given("complete-only") {
		s.CompleteOnly, s.Rules = f.completeOnly, s.Rules && !f.completeOnly
	}
	if given("rules") {
		s.Rules = f.rules
	}
	if given("probes") {
		s.Probes = f.probes
	}
	if given("cutoff") {
		s.Cutoff = f.cutoff
	}
	if f.cutoff <= 0 {
		return fault.Inputf("--cutoff is %s", f.cutoff).WithHint("give a time above zero, such as 5s")
	}
	var misplaced error
	if s.Algorithm != "macq-co" {
		misplaced = app.refuse("applies only to --algorithm macq-co", "cutoff")
	}
	return cmp.Or(misplaced, within("probes", f.probes, 0, maxProbes))
}

func (f *askingFlags) readExamples(app *app, problem *model.Problem) ([]coordinator.Example, error) {
	if f.examples == "" {
		return nil, app.refuse("applies only to --examples", sheetFlagNames...)
	}
	solutions, err := f.sheet.read(app, f.examples, problem)
	if err != nil {
		return nil, err
	}
	return session.Examples(solutions, problem), nil
}

// arcFlags bound a CP-net's arcs, or the comparisons in a search for the best outcome. A session that asks comparisons may change them when it resumes.
type arcFlags struct {
	maxParents  int
	allowCycles bool
	comparisons int
}

var arcFlagNames = []string{"max-parents", "allow-cycles", "comparisons"}

func (f *arcFlags) add(flags *pflag.FlagSet) {
	flags.IntVar(&f.maxParents, "max-parents", 0, "give each attribute at most `N` parents (default no bound)")
	flags.BoolVar(&f.allowCycles, "allow-cycles", false, "let attributes depend on each other in a cycle")
	flags.IntVar(&f.comparisons, "comparisons", prefer.DefaultComparisons, "with --best, ask `N` comparisons in all")
}

// apply sets what the user gave, and leaves the rest as it is.
func (f *arcFlags) apply(app *app, s *events.Settings) error {
	if app.origins.Given("allow-cycles") {
		s.AllowCycles = f.allowCycles
	}
	if app.origins.Given("max-parents") {
		s.MaxParents = &f.maxParents
	}
	if s.Algorithm != prefer.Best {
		return cmp.Or(app.refuse("applies only with --best", "comparisons"), within("max-parents", f.maxParents, 0, model.MaxAttributes))
	} else if app.origins.Given("comparisons") {
		s.Comparisons = f.comparisons
	}
	return cmp.Or(app.refuse("has no use with --best", "max-parents"), within("comparisons", f.comparisons, 1, prefer.MaxComparisons))
}
