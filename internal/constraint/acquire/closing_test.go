package acquire_test

import (
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func TestARuleOutsideTheLanguageIsFoundAndNamed(t *testing.T) {
	t.Parallel()
	const variables = "{name: x, shape: [5], domain: 1..4}"
	for missing, names := range map[string][]string{
		"abs(x[1] - x[3]) > 1":    {"x[1]", "x[3]"},
		"x[2] + x[4] != 8":        {"x[2]", "x[4]"},
		"x[1] + x[2] + x[3] >= 5": {"x[1]", "x[2]", "x[3]"},
		"x[2] != 3":               {"x[2]"},
	} {
		z := written(t, variables, comparisons, missing, "x[0] != x[1]")
		for _, algorithm := range acquire.Algorithms {
			for seed := range uint64(3) {
				r := run(t, z.start(t, events.Settings{Algorithm: algorithm, Seed: seed}), z.oracle())
				if r.Status != events.Collapsed || len(r.Constraints.Surprises) == 0 {
					t.Fatalf("%s, %s, seed %d: %s (%s)", missing, algorithm, seed, r.Status, r.Reason)
				}
				surprise := r.Constraints.Surprises[0]
				if !slices.EqualFunc(surprise.Values, names, func(v model.NamedValue, name string) bool { return v.Variable == name }) || len(surprise.Suggestions) == 0 {
					t.Errorf("%s, %s, seed %d: the surprise is %v", missing, algorithm, seed, surprise)
				}
			}
		}
	}
}

func TestAWiderLanguageKeepsEveryAnswer(t *testing.T) {
	t.Parallel()
	z := written(t, "{name: x, shape: [6], domain: 1..5}", comparisons, "abs(x[0] - x[1]) > 1", "x[2] < x[3]", "x[4] != x[5]")
	s := z.startCovering(t, events.Settings{}, acquire.Options{})
	r := run(t, s, z.oracle())
	if network := lines(z.problem, r.Constraints.Network); !slices.Contains(network, "x[2] < x[3]") || !slices.Contains(network, "x[4] != x[5]") {
		t.Errorf("beside the surprise it learned only %q", network)
	}
	want := audit.Suggestion{Relation: "abs(a - b) > 1", Constraint: "abs(x[0] - x[1]) > 1"}
	if !slices.Contains(r.Constraints.Surprises[0].Suggestions, want) {
		t.Fatalf("the suggestions are %v", r.Constraints.Surprises[0].Suggestions)
	}
	wider := *z.problem.Spec()
	wider.Language = append(slices.Clone(wider.Language), want.Relation)
	record(t, s, events.Resumed{Problem: &wider})
	r = run(t, s, z.oracle())
	z.wantLearned(t, r)
	wantNothingAskedTwice(t, z.problem, s)
	if r.Constraints.ProbesPassed != r.Constraints.Probes || !r.Constraints.Coverage.Full() {
		t.Errorf("%d of %d probes passed", r.Constraints.ProbesPassed, r.Constraints.Probes)
	}
}

func TestWhatCannotBeToldStaysUnknown(t *testing.T) {
	t.Parallel()
	z := written(t, "{name: x, shape: [4], domain: 1..4}", comparisons, "x[0] < x[1]", "x[2] != x[3]")
	unsure := func(q events.Question) events.Answered {
		a := must(z.problem.Assignment(q.Values))(t)
		_, third := a.Value(2)
		if _, fourth := a.Value(3); third && fourth {
			return events.Answered{Verdict: events.Skip}
		}
		return z.oracle()(q)
	}
	for _, algorithm := range acquire.Algorithms {
		s := z.start(t, events.Settings{Algorithm: algorithm})
		r := run(t, s, unsure)
		unknown := lines(z.problem, r.Constraints.Unknown)
		if r.Status != events.Stopped || len(unknown) != 6 || !slices.Equal(lines(z.problem, r.Constraints.All()), []string{"x[0] < x[1]"}) {
			t.Fatalf("%s: %s with %q, and %q unknown", algorithm, r.Status, lines(z.problem, r.Constraints.Network), unknown)
		}
		record(t, s, events.Resumed{})
		z.wantLearned(t, run(t, s, z.oracle()))
	}
}

func TestAnOracleThatCanTellNothingIsStopped(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Latin(4))
	s := z.start(t, events.Settings{})
	r := run(t, s, func(events.Question) events.Answered { return events.Answered{Verdict: events.Skip} })
	if r.Status != events.Stopped || r.Questions > 40 {
		t.Errorf("%s after %d questions", r.Status, r.Questions)
	}
	record(t, s, events.Resumed{})
	z.wantLearned(t, run(t, s, z.oracle()))
}

func TestRetractedSkipsAreAskedAgain(t *testing.T) {
	t.Parallel()
	z := written(t, "{name: x, shape: [2], domain: 1..4}", comparisons, "x[0] < x[1]")
	s := z.start(t, events.Settings{})
	run(t, s, func(events.Question) events.Answered { return events.Answered{Verdict: events.Skip} })
	for _, entry := range s.Ledger.Entries() {
		record(t, s, events.Withdrawn{Question: entry.ID, By: "tester"})
	}
	z.wantLearned(t, run(t, s, z.oracle()))
}

func TestARetractionCostsOnlyWhatRestedOnIt(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Roster(4, 2, 2, 0, 1))
	first := z.start(t, events.Settings{})
	before := run(t, first, z.oracle()).Questions
	for id := events.QuestionID(1); int(id) <= before; id += 7 {
		s := must(acquiretest.Replay(append(slices.Clone(first.Log), events.Withdrawn{Question: id, By: "tester"}), acquire.Options{}))(t)
		z.wantLearned(t, run(t, s, z.oracle()))
		again := slices.DeleteFunc(slices.Clone(s.Ledger.Entries()[before:]), func(e *events.Entry) bool { return e.Purpose == events.Probe })
		if len(again) > 10 {
			t.Errorf("retracting %s cost %d questions, of %d in all", id, len(again), before)
		}
	}
}
