package conacq_test

import (
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/internal/ui/words"
	"elicit/model"
)

func puzzle(t *testing.T, in families.Instance) acquiretest.Puzzle {
	t.Helper()
	problem, target, err := in.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return acquiretest.Puzzle{Problem: problem, Target: target}
}

// start begins a session, with one solution as an example if that is wanted and there is one.
func start(t *testing.T, p acquiretest.Puzzle, seed uint64, example bool) *acquiretest.Session {
	t.Helper()
	settings := events.Settings{Algorithm: "guided", CompleteOnly: true, Seed: seed, Probes: 2}
	s, err := acquiretest.Start(p.Problem, settings, acquire.Options{})
	if err != nil {
		t.Fatal(err)
	}
	solution, outcome, err := solve.Find(t.Context(), p.Problem, p.Target, solve.Options{Seed: seed})
	if example && outcome == solve.Found {
		question := events.Question{ID: 1, Form: events.Assignment, Values: p.Problem.Values(solution)}
		err = s.Record(events.Asked{Question: question, Purpose: events.Example}, events.Answered{Question: 1, Verdict: events.Yes, Source: "table"})
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// validator fails the test on a partial question.
func validator(t *testing.T, p acquiretest.Puzzle) acquiretest.Oracle {
	target := acquiretest.Target(p.Problem, p.Target)
	return func(q events.Question) events.Answered {
		if len(q.Values) != len(p.Problem.Variables) {
			t.Fatalf("asked about only %v", q.Values)
		}
		return target(q)
	}
}

func run(t *testing.T, s *acquiretest.Session, oracle acquiretest.Oracle) *audit.Result {
	t.Helper()
	result, err := s.Run(t.Context(), oracle)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestRandomTargetsAreLearned(t *testing.T) {
	for seed := range uint64(32) {
		p, err := acquiretest.RandomPuzzle(seed)
		if err != nil {
			t.Fatal(err)
		}
		s := start(t, p, seed, seed%3 > 0)
		s.Workers = 1 + int(seed%2)*3
		if err := p.Check(run(t, s, validator(t, p))); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestARosterTakesAFewQuestionsAConstraint(t *testing.T) {
	p := puzzle(t, families.Roster(3, 2, 2, 0, 1))
	result := run(t, start(t, p, 1, true), validator(t, p))
	if result.Status != events.Converged || result.Questions > 10*len(p.Target) {
		t.Errorf("%s after %d questions for %d constraints", result.Status, result.Questions, len(p.Target))
	}
	for _, pair := range [][2][]model.Constraint{{p.Target, result.Constraints.Network}, {result.Constraints.Network, p.Target}} {
		if a, outcome, err := solve.Difference(t.Context(), p.Problem, pair[0], pair[1], solve.Ample); outcome != solve.None {
			t.Errorf("the networks differ on %v: %v, %v", a, outcome, err)
		}
	}
}

func isExhausted(e events.Event) bool {
	_, ok := e.(events.Exhausted)
	return ok
}

// No assignment of a Latin square breaks just one constraint, so no answer forces any one of them.
func TestConvergenceCanRestOnAllTheNoesTogether(t *testing.T) {
	p := puzzle(t, families.Latin(3))
	s := start(t, p, 1, true)
	if err := p.Check(run(t, s, validator(t, p))); err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(s.Log, isExhausted)
	if at < 0 {
		t.Fatal("the log has no proof of exhaustion")
	}

	// The learner asked the last question because its answer was unsettled, so without it the proof must fail.
	if _, answer := s.Log[at-1].(events.Answered); !answer {
		t.Fatalf("the proof follows %v", s.Log[at-1])
	}
	_, err := acquiretest.Replay(append(slices.Clone(s.Log[:at-1]), s.Log[at]), acquire.Options{})
	if err == nil || !strings.Contains(err.Error(), "unsupported conclusion") {
		t.Errorf("an early claim got %v", err)
	}

	// Format 1 logs end again without repeating the search, after an answer that did not matter was withdrawn.
	last := s.Log[at-1].(events.Answered).Question
	twin := events.Asked{Question: s.Ledger.Entry(last).Question}
	twin.ID = s.Ledger.NextID()
	ending := []events.Event{events.Withdrawn{Question: last}, events.Ended{Status: events.Converged}}
	spare := []events.Event{twin, events.Answered{Question: twin.ID, Verdict: s.Ledger.Entry(last).Verdict()}}
	_, needed := acquiretest.Replay(slices.Concat(s.Log, ending), acquire.Options{})
	if _, spared := acquiretest.Replay(slices.Concat(s.Log, spare, ending), acquire.Options{}); needed == nil || spared != nil {
		t.Errorf("ending again without a needed answer gives %v, and without a needless one %v", needed, spared)
	}
}

func TestCandidatesThatSkipsHideAreNamed(t *testing.T) {
	problem, err := model.ParseProblem("p.yaml", []byte("variables: [{name: x, shape: [3], domain: 1..3}]\nlanguage: [a != b]\n"))
	if err != nil {
		t.Fatal(err)
	}
	hidden, err := problem.ParseConstraint("x[0] != x[1]")
	if err != nil {
		t.Fatal(err)
	}
	p := acquiretest.Puzzle{Problem: problem, Target: []model.Constraint{hidden}}
	target := validator(t, p)
	result := run(t, start(t, p, 1, true), func(q events.Question) events.Answered {
		if answer := target(q); answer.Verdict == events.Yes {
			return answer
		}
		return events.Answered{Verdict: events.Skip}
	})
	if result.Status != events.Stopped || !strings.HasSuffix(result.Reason, ": x[0] != x[1]") {
		t.Errorf("got %s: %s", result.Status, result.Reason)
	}
}

func TestARuleOutsideTheLanguageCollapses(t *testing.T) {
	p := puzzle(t, families.Futoshiki(3, 2, 1))
	p.Problem = puzzle(t, families.Latin(3).WithLanguage("a != b")).Problem
	if result := run(t, start(t, p, 1, true), validator(t, p)); result.Status != events.Collapsed {
		t.Errorf("got %s with %q", result.Status, words.Formulas(p.Problem, result.Constraints.Network))
	}
}
