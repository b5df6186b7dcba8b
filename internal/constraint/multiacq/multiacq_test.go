package multiacq_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"elicit/events"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
)

var algorithms = []string{"multiacq", "macq-co", "quacq"}

func puzzle(t *testing.T, in families.Instance) acquiretest.Puzzle {
	t.Helper()
	problem, target, err := in.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return acquiretest.Puzzle{Problem: problem, Target: target}
}

func latin(t *testing.T, n int) acquiretest.Puzzle {
	return puzzle(t, families.Latin(n).WithLanguage("a == b", "a != b"))
}

// hurried has a clock on which every look at it takes a minute, so that macq-co is cut off whenever it may be.
func hurried() acquire.Options {
	var now time.Time
	return acquire.Options{Now: func() time.Time { now = now.Add(time.Minute); return now }}
}

func start(t *testing.T, p acquiretest.Puzzle, settings events.Settings, workers int) *acquiretest.Session {
	t.Helper()
	s, err := acquiretest.Start(p.Problem, settings, hurried())
	if err != nil {
		t.Fatal(err)
	}
	s.Workers = workers
	return s
}

// finish runs a session to its end, which must be right.
func finish(t *testing.T, s *acquiretest.Session, p acquiretest.Puzzle, oracle acquiretest.Oracle) {
	t.Helper()
	result, err := s.Run(t.Context(), oracle)
	if err == nil {
		err = p.Check(result)
	}
	if err != nil {
		t.Fatalf("%+v, %d workers: %v", s.Ledger.Start.Settings, s.Workers, err)
	}
}

func learn(t *testing.T, p acquiretest.Puzzle, settings events.Settings, workers int) *acquiretest.Session {
	t.Helper()
	s := start(t, p, settings, workers)
	finish(t, s, p, acquiretest.Target(p.Problem, p.Target))
	return s
}

func TestRandomTargetsAreLearned(t *testing.T) {
	for seed := range uint64(40) {
		p, err := acquiretest.RandomPuzzle(seed)
		if err != nil {
			t.Fatal(err)
		}
		for _, algorithm := range algorithms {
			for _, workers := range []int{1, 4} {
				learn(t, p, events.Settings{Algorithm: algorithm, Seed: seed}, workers)
			}
		}
	}
}

// The paper's Table 1 has 379 questions for MultiAcq and 1,078 for QuAcq.
func TestLatinSquareTakesNoMoreQuestionsThanInThePaper(t *testing.T) {
	p, questions := latin(t, 5), map[string]int{}
	for algorithm, most := range map[string]int{"multiacq": 379, "quacq": 1078} {
		s := start(t, p, events.Settings{Algorithm: algorithm}, 1)
		result, err := s.Run(t.Context(), acquiretest.Target(p.Problem, p.Target))
		if err != nil || result.Status != events.Converged {
			t.Fatal(result, err)
		}
		if questions[algorithm] = result.Questions; result.Questions > most {
			t.Errorf("%s asked %d", algorithm, result.Questions)
		}
	}
	if questions["multiacq"] >= questions["quacq"] {
		t.Errorf("MultiAcq does not beat QuAcq: %v", questions)
	}
}

func TestBranchesAreAskedInParallel(t *testing.T) {
	p := latin(t, 4)
	alone, together := learn(t, p, events.Settings{Algorithm: "multiacq"}, 1), learn(t, p, events.Settings{Algorithm: "multiacq"}, 8)
	if 4*together.Rounds > alone.Rounds || 4*together.Ledger.Questions() > 5*alone.Ledger.Questions() {
		t.Errorf("one worker asked %d questions; eight asked %d in %d rounds", alone.Rounds, together.Ledger.Questions(), together.Rounds)
	}
}

func cutOffs(s *acquiretest.Session) (found []events.CutOff) {
	for _, e := range s.Log {
		if cut, ok := e.(events.CutOff); ok {
			found = append(found, cut)
		}
	}
	return found
}

func TestCutoffReversesAndThenShuffles(t *testing.T) {
	p := latin(t, 3)
	s := learn(t, p, events.Settings{Algorithm: "macq-co"}, 1)
	want := []events.CutOff{{Call: 1, Then: events.Reverse}, {Call: 1, Then: events.Shuffle}, {Call: 2, Then: events.Reverse}}
	if got := cutOffs(s); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		t.Fatalf("got the cutoffs %v", got)
	}

	// The first example is all equal. It yields the last pair of variables, and then in reverse the first.
	var learned []string
	for _, e := range s.Log {
		if l, ok := e.(events.Learned); ok {
			learned = append(learned, l.Constraint)
		}
	}
	name := func(v int) string { return p.Problem.Variables[v].Name }
	if want := []string{name(7) + " != " + name(8), name(0) + " != " + name(1)}; !slices.Equal(learned[:2], want) {
		t.Errorf("it first learned %q, want %q", learned[:2], want)
	}

	// In the variables' own order, findAllScopes would drop the first one first.
	shuffled, entries := false, s.Ledger.Entries()
	for i, e := range entries[1:] {
		whole := entries[i]
		if len(whole.Values) == 9 && e.Call == whole.Call && len(e.Values) == 8 && slices.Equal(e.Values[:1], whole.Values[:1]) {
			shuffled = true
		}
	}
	if !shuffled {
		t.Error("no example was searched in another order")
	}
}

func TestWithinItsCutoffMacqCoIsMultiAcq(t *testing.T) {
	p := latin(t, 3)
	patient := learn(t, p, events.Settings{Algorithm: "macq-co", Cutoff: 24 * time.Hour}, 1)
	plain := learn(t, p, events.Settings{Algorithm: "multiacq"}, 1)
	same := func(a, b *events.Entry) bool { return slices.Equal(a.Values, b.Values) }
	if len(cutOffs(patient))+len(cutOffs(plain)) > 0 || !slices.EqualFunc(patient.Ledger.Entries(), plain.Ledger.Entries(), same) {
		t.Errorf("they differ, with the cutoffs %v and %v", cutOffs(patient), cutOffs(plain))
	}
}

func TestResumingRepeatsNothing(t *testing.T) {
	p := puzzle(t, families.Futoshiki(3, 2, 1))
	oracle := acquiretest.Target(p.Problem, p.Target)
	for _, algorithm := range []string{"multiacq", "quacq"} {
		settings := events.Settings{Algorithm: algorithm}
		unbroken, s := learn(t, p, settings, 1), start(t, p, settings, 1)
		for more := true; more; {
			var err error
			if more, err = s.Step(t.Context(), oracle); err == nil && more {
				err = s.Record(events.Resumed{}) // The strategy is built anew.
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		finish(t, s, p, oracle)

		asked := map[string]bool{}
		for _, e := range s.Ledger.Entries() {
			asked[fmt.Sprint(e.Values)] = true
		}
		if n := s.Ledger.Questions(); len(asked) != n || 4*n > 5*unbroken.Ledger.Questions() {
			t.Errorf("%s asked %d questions, %d distinct; without stops it asks %d", algorithm, n, len(asked), unbroken.Ledger.Questions())
		}
	}
}

func TestAnOracleThatSkipsLargeQuestionsIsStillLearned(t *testing.T) {
	p := puzzle(t, families.Futoshiki(3, 2, 1))
	target := acquiretest.Target(p.Problem, p.Target)
	for _, algorithm := range algorithms {
		finish(t, start(t, p, events.Settings{Algorithm: algorithm}, 1), p, func(q events.Question) events.Answered {
			if len(q.Values) > 3 {
				return events.Answered{Verdict: events.Skip}
			}
			return target(q)
		})
	}
}
