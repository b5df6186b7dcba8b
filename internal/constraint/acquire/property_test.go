package acquire_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/model"
)

// cases is how many random problems each property is tried on.
const cases = 60

func randomPuzzle(t *testing.T, seed uint64) puzzle {
	t.Helper()
	p := must(acquiretest.RandomPuzzle(seed))(t)
	return puzzle{p.Problem, p.Target}
}

func (z puzzle) wantSameSolutions(t *testing.T, r *audit.Result) {
	t.Helper()
	if err := (acquiretest.Puzzle{Problem: z.problem, Target: z.target}).Check(r); err != nil {
		t.Fatalf("%v, in %v with %+v", err, z.problem.Spec(), r.Settings)
	}
}

func TestEveryAlgorithmMatchesBruteForce(t *testing.T) {
	for _, algorithm := range acquire.Algorithms {
		t.Run(algorithm, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(cases) {
				rng := rand.New(rand.NewPCG(seed, 0))
				z := randomPuzzle(t, seed)
				s := z.start(t, events.Settings{Algorithm: algorithm, Seed: seed, Rules: seed%3 == 0})
				s.Workers = 1 + 3*rng.IntN(2)
				r := run(t, s, z.oracle())
				if z.wantSameSolutions(t, r); r.Constraints.ProbesPassed != r.Constraints.Probes {
					t.Fatalf("seed %d: the network is right, but %d of %d probes passed", seed, r.Constraints.ProbesPassed, r.Constraints.Probes)
				}
				if s.Workers == 1 {
					wantNothingAskedTwice(t, z.problem, s)
				}
			}
		})
	}
}

// wantNothingAskedTwice checks that no ordinary question lies inside an earlier yes or around an earlier no.
func wantNothingAskedTwice(t *testing.T, p *model.Problem, s *acquiretest.Session) {
	t.Helper()
	inside := func(part, whole model.Values) bool {
		return !slices.ContainsFunc(part, func(v model.NamedValue) bool { return !slices.Contains(whole, v) })
	}
	entries := s.Ledger.Entries()
	for i, later := range entries {
		for _, earlier := range entries[:i] {
			if later.Purpose == "" && later.Values != nil && earlier.Values != nil &&
				(earlier.Verdict() == events.Yes && inside(later.Values, earlier.Values) || earlier.Verdict() == events.No && inside(earlier.Values, later.Values)) {
				t.Fatalf("%s was asked, though %s settles it, in %v", later.ID, earlier.ID, p.Spec())
			}
		}
	}
}

// A history is a session in which anything may happen, though every answer that is left standing is true.
type history struct {
	puzzle
	*acquiretest.Session
	rng *rand.Rand
	lie events.QuestionID
}

func (h *history) settings() events.Settings {
	s := events.Settings{
		Algorithm: acquire.Algorithms[h.rng.IntN(len(acquire.Algorithms))], Seed: h.rng.Uint64(), Probes: events.PersonProbes,
		Rules: h.rng.IntN(2) == 0, Person: h.rng.IntN(3) == 0, Noise: 0.02 * float64(h.rng.IntN(3)/2), CompleteOnly: h.rng.IntN(6) == 0,
	}
	if h.Session != nil {
		s.Algorithm, s.Seed = h.Ledger.Start.Settings.Algorithm, h.Ledger.Start.Settings.Seed
	}
	return s
}

func (h *history) answer(q events.Question) events.Answered {
	switch {
	case q.ID == h.lie && q.Form != events.Conflict:
		return acquiretest.Reversed(h.oracle()(q))
	case h.rng.IntN(8) == 0:
		return events.Answered{Verdict: events.Skip}
	}
	return h.oracle()(q)
}

// disturb may retract an answer, answer late, drop a question, crash, or change the settings.
func (h *history) disturb(t *testing.T) {
	t.Helper()
	entry := h.Ledger.Entry(events.QuestionID(1 + h.rng.IntN(h.Ledger.Questions())))
	switch roll := h.rng.IntN(30); {
	case roll < 3 && entry.Verdict() != "":
		record(t, h.Session, events.Withdrawn{Question: entry.ID, By: "tester"})
	case roll == 3 && !entry.AnsweredBy("slow worker"):
		late := h.oracle()(entry.Question)
		late.Question, late.Source = entry.ID, "slow worker"
		record(t, h.Session, late)
	case roll == 4 && len(h.Ledger.Open()) > 0:
		record(t, h.Session, events.Dropped{Question: h.Ledger.Open()[0]})
	case roll == 5:
		h.Session = must(acquiretest.Replay(append(h.Log, events.Resumed{}), acquire.Options{}))(t)
		h.Workers = 1 + h.rng.IntN(4)
	case roll == 6:
		record(t, h.Session, events.Resumed{Settings: new(h.settings())})
	}
}

// erratic is often wrong, sometimes cannot tell, and settles a conflict at random.
func (h *history) erratic(q events.Question) events.Answered {
	switch roll := h.rng.IntN(10); {
	case roll == 0:
		return events.Answered{Verdict: events.Skip}
	case q.Form == events.Conflict && roll < 5:
		return events.Answered{Verdict: events.No, Mistaken: q.Between[h.rng.IntN(len(q.Between))].Question.ID}
	case q.Form != events.Conflict && roll < 3:
		return acquiretest.Reversed(h.oracle()(q))
	}
	return h.oracle()(q)
}

func TestAnyOracleComesToAnAuditedEnding(t *testing.T) {
	t.Parallel()
	const disturbed, endless = 60, 3000
	for seed := range uint64(cases) {
		h := &history{puzzle: randomPuzzle(t, seed), rng: rand.New(rand.NewPCG(seed, 2))}
		h.Session = h.start(t, h.settings())
		for must(h.Step(t.Context(), h.erratic))(t) {
			if asked := h.Ledger.Questions(); asked < disturbed {
				h.disturb(t)
			} else if asked > endless {
				t.Fatalf("seed %d: no end after %d questions", seed, asked)
			}
		}
		if r := must(h.Audit.Result())(t); !r.Finished {
			t.Fatalf("seed %d: the log has no ending", seed)
		}
	}
}

func TestAnyHistoryEndsInTheRightNetwork(t *testing.T) {
	t.Parallel()
	const longest = 150
	for seed := range uint64(cases) {
		h := &history{puzzle: randomPuzzle(t, seed), rng: rand.New(rand.NewPCG(seed, 1))}
		h.lie = events.QuestionID(1 + h.rng.IntN(12))
		narrow := *h.problem.Spec()
		narrow.Language = narrow.Language[h.rng.IntN(len(narrow.Language)):]
		h.Session = puzzle{problem: must(narrow.Compile())(t)}.start(t, h.settings())
		h.Workers = 1 + h.rng.IntN(4)
		for h.Ledger.Questions() < longest && must(h.Step(t.Context(), h.answer))(t) {
			h.disturb(t)
		}
		if entry := h.Ledger.Entry(h.lie); entry != nil && entry.Verdict() != "" {
			record(t, h.Session, events.Withdrawn{Question: h.lie, By: "tester"})
		}
		last := h.settings()
		last.CompleteOnly = false
		record(t, h.Session, events.Resumed{Problem: h.problem.Spec(), Settings: &last})
		r := run(t, h.Session, h.oracle())
		if r.Status == events.Stopped { // Skips from before the last ending are tried again.
			record(t, h.Session, events.Resumed{})
			r = run(t, h.Session, h.oracle())
		}
		h.wantSameSolutions(t, r)
	}
}
