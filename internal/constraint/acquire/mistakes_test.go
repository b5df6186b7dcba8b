package acquire_test

import (
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

var personDefaults = events.Settings{Person: true, Rules: true, Noise: 0.02}

func TestNoiseIsOutvoted(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Roster(3, 2, 2, 1, 1))
	for _, noise := range []float64{0.02, 0.1} {
		right := 0
		for seed := range uint64(20) {
			s := z.start(t, events.Settings{Seed: seed, Noise: noise})
			s.Workers = 1 + int(seed%2)*3
			if z.learnedExactly(run(t, s, acquiretest.Noisy(z.oracle(), noise, seed))) {
				right++
			}
		}
		if right < 19 {
			t.Errorf("at noise %v, %d of 20 are right", noise, right)
		}
	}
}

// person answers rightly but for one question. Shown a conflict, they spot the mistake, or cannot tell.
func (z puzzle) person(slip events.QuestionID, spots bool) acquiretest.Oracle {
	return func(q events.Question) events.Answered {
		switch {
		case q.Form != events.Conflict && q.ID == slip:
			return acquiretest.Reversed(z.oracle()(q))
		case q.Form != events.Conflict:
			return z.oracle()(q)
		case spots && slices.ContainsFunc(q.Between, func(said events.Testimony) bool { return said.Question.ID == slip }):
			return events.Answered{Verdict: events.No, Mistaken: slip}
		}
		return events.Answered{Verdict: events.Skip}
	}
}

func TestOneSlipAnywhereIsCaught(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Roster(4, 3, 2, 0, 1))
	questions := run(t, z.start(t, personDefaults), z.oracle()).Questions
	for slip := range events.QuestionID(questions) {
		if r := run(t, z.start(t, personDefaults), z.person(slip+1, slip%2 == 0)); !z.learnedExactly(r) {
			t.Errorf("a slip at %s ends %s (%s) with %d constraints", slip+1, r.Status, r.Reason, len(r.Constraints.Network))
		}
	}
}

func example(t *testing.T, s *acquiretest.Session, p *model.Problem, source string, values ...model.Value) events.QuestionID {
	t.Helper()
	var row model.Assignment
	for v, value := range values {
		row = append(row, model.Binding{Var: model.Var(v), Value: value})
	}
	id := s.Ledger.NextID()
	record(t, s,
		events.Asked{Question: events.Question{ID: id, Form: events.Assignment, Values: p.Values(row)}, Purpose: events.Example},
		events.Answered{Question: id, Verdict: events.Yes, Source: source})
	return id
}

func TestAPersonSettlesAConflictWithAnExample(t *testing.T) {
	t.Parallel()
	z := written(t, "{name: x, shape: [3], domain: 1..3}", "'a != b'", "x[0] != x[1]")
	s := z.start(t, personDefaults)
	row := example(t, s, z.problem, "past.csv:2", 2, 2, 1)
	var shown []events.Testimony
	r := run(t, s, func(q events.Question) events.Answered {
		if q.Form == events.Conflict {
			shown = q.Between
		}
		return z.person(row, true)(q)
	})
	z.wantLearned(t, r)
	if len(shown) != 2 || len(shown[0].Question.Values) != 2 || shown[1].Source != "past.csv:2" {
		t.Errorf("the conflict shown is %+v, want a no on two variables and the row", shown)
	}
}

func TestAnExampleThatBreaksAKnownConstraintIsNamed(t *testing.T) {
	t.Parallel()
	z := written(t, "{name: x, shape: [2], domain: 1..3}", comparisons+"]\nknown: ['x[0] < x[1]'", "x[0] < x[1]")
	s := z.start(t, events.Settings{})
	row := example(t, s, z.problem, "past.csv:7", 3, 1)
	if r := run(t, s, z.oracle()); r.Status != events.Collapsed || !strings.Contains(r.Reason, "past.csv:7") || r.Questions != 0 {
		t.Fatalf("%s (%s) after %d questions", r.Status, r.Reason, r.Questions)
	}
	record(t, s, events.Withdrawn{Question: row, By: "tester"})
	z.wantLearned(t, run(t, s, z.oracle()))
}

func TestALateAnswerThatDiffersIsAskedAgain(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Latin(3))
	s := z.start(t, events.Settings{})
	run(t, s, z.oracle())
	late := acquiretest.Reversed(s.Ledger.Entry(3).Answers[0])
	late.Question, late.Source = 3, "slow worker"
	record(t, s, late)
	z.wantLearned(t, run(t, s, z.oracle()))
	if !s.Ledger.Entry(3).Withdrawn {
		t.Error("the contradictory answers both stand")
	}
}
