package acquire_test

import (
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
)

// validator rejects whatever is not a complete assignment.
func (z puzzle) validator() acquiretest.Oracle {
	return func(q events.Question) events.Answered {
		if len(q.Values) < len(z.problem.Variables) {
			return events.Answered{Verdict: events.No}
		}
		return z.oracle()(q)
	}
}

func resumeCompleteOnly(t *testing.T, s *acquiretest.Session) {
	t.Helper()
	settings := s.Ledger.Start.Settings
	settings.CompleteOnly = true
	record(t, s, events.Resumed{Settings: &settings})
}

func TestAnOracleThatRejectsPartialAssignmentsIsNoticed(t *testing.T) {
	t.Parallel()
	// With the first two languages its noes force a network that has solutions, and that passes every probe.
	for _, language := range []string{"'a != b'", "'a != b', 'a != 1', 'a != 4', 'a != 7'", "'a != b', 'a < 4', 'a > 3'"} {
		z := written(t, "{name: x, shape: [3], domain: 1..7}", language, "x[0] != x[1]")
		for _, algorithm := range acquire.Algorithms {
			s := z.start(t, events.Settings{Algorithm: algorithm})
			r := run(t, s, z.validator())
			if !z.learnedExactly(r) && (r.Status != events.Collapsed || !strings.HasSuffix(r.Reason, events.OnlyComplete)) {
				t.Errorf("%s, %s: %s (%s)", language, algorithm, r.Status, r.Reason)
			}
			resumeCompleteOnly(t, s)
			z.wantSameSolutions(t, run(t, s, z.validator()))
		}
	}
}

func TestAValidatorCanTakeOverAtAnyPoint(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Latin(3).WithLanguage("a != b", "a == b"))
	for steps := 1; steps < 30; steps += 4 {
		for _, first := range []acquiretest.Oracle{z.oracle(), z.validator()} {
			s := z.start(t, events.Settings{Rules: true, Noise: 0.02})
			s.Workers = 2
			for range steps {
				must(s.Step(t.Context(), first))(t)
			}
			resumeCompleteOnly(t, s)
			example(t, s, z.problem, "past.csv:2", 1, 2, 3, 2, 3, 1, 3, 1, 2)
			z.wantSameSolutions(t, run(t, s, func(q events.Question) events.Answered {
				if len(q.Values) < len(z.problem.Variables) {
					t.Fatalf("after %d steps, %s is not complete", steps, q.ID)
				}
				return z.validator()(q)
			}))
		}
	}
}
