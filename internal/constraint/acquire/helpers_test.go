package acquire_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

const comparisons = "'a == b', 'a != b', 'a < b', 'a > b', 'a <= b', 'a >= b'"

// A puzzle is a problem and its hidden network.
type puzzle struct {
	problem *model.Problem
	target  []model.Constraint
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func written(t *testing.T, variables, language string, target ...string) puzzle {
	t.Helper()
	p := must(model.ParseProblem("test.yaml", fmt.Appendf(nil, "variables: [%s]\nlanguage: [%s]", variables, language)))(t)
	return puzzle{p, must(p.ParseConstraints("target", []byte(strings.Join(target, "\n"))))(t)}
}

func generated(t *testing.T, instance families.Instance) puzzle {
	t.Helper()
	p, target, err := instance.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return puzzle{p, target}
}

func (z puzzle) oracle() acquiretest.Oracle { return acquiretest.Target(z.problem, z.target) }

// start begins a session, by default with guided and the usual closing check.
func (z puzzle) start(t *testing.T, settings events.Settings) *acquiretest.Session {
	t.Helper()
	if settings.Algorithm == "" {
		settings.Algorithm = acquire.Algorithms[0]
	}
	settings.Probes = events.PersonProbes
	return must(acquiretest.Start(z.problem, settings, acquire.Options{}))(t)
}

func run(t *testing.T, s *acquiretest.Session, oracle acquiretest.Oracle) *audit.Result {
	t.Helper()
	return must(s.Run(t.Context(), oracle))(t)
}

func record(t *testing.T, s *acquiretest.Session, log ...events.Event) {
	t.Helper()
	if err := s.Record(log...); err != nil {
		t.Fatal(err)
	}
}

func lines(p *model.Problem, network []model.Constraint) []string {
	var texts []string
	for _, c := range network {
		texts = append(texts, p.Format(c))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// learnedExactly is for targets in which nothing is redundant or has two spellings.
func (z puzzle) learnedExactly(r *audit.Result) bool {
	return r.Status == events.Converged && slices.Equal(lines(z.problem, z.target), lines(r.Constraints.Problem, r.Constraints.Network))
}

func (z puzzle) wantLearned(t *testing.T, r *audit.Result) {
	t.Helper()
	if !z.learnedExactly(r) {
		t.Fatalf("%s (%s) with %q, want %q", r.Status, r.Reason, lines(r.Constraints.Problem, r.Constraints.Network), lines(z.problem, z.target))
	}
}
