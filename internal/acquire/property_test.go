package acquire_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/acquire"
	"elicit/internal/acquire/acquiretest"
	"elicit/internal/audit"
	"elicit/model"
)

// cases is how many random problems each property is tried on.
const cases = 60

var relationPool = []string{
	"a != 1", "a == 2", "a > 0", "a == b", "a != b", "a < b", "a <= b", "a + 1 == b", "abs(a - b) != 1", "a == 0 || b == 1",
	"a % b == 0", "a + b == c", "a + b >= c", "a != b || b != c", "a + b != c + d",
}

// randomPuzzle has shared and nested scopes, mixed domains and sometimes a known constraint. Many have no solution.
func randomPuzzle(t *testing.T, rng *rand.Rand) puzzle {
	t.Helper()
	n := 4 + rng.IntN(2)
	var variables, language []string
	for v := range n {
		variables = append(variables, fmt.Sprintf("{name: v%d, domain: %s}", v, []string{"0..2", "0..3", "[1, 2, 4]"}[rng.IntN(3)]))
	}
	for _, i := range rng.Perm(len(relationPool))[:1+rng.IntN(5)] {
		language = append(language, "'"+relationPool[i]+"'")
	}
	z := written(t, strings.Join(variables, ", "), strings.Join(language, ", "))
	var texts []string
	for range rng.IntN(6) {
		relation, order := z.problem.Language[rng.IntN(len(z.problem.Language))], rng.Perm(n)
		texts = append(texts, relation.Text(func(slot int) string { return fmt.Sprint("v", order[slot]) }))
	}
	spec := *z.problem.Spec()
	if rng.IntN(4) == 0 {
		spec.Known = []string{[]string{"v0 != v1", "v1 + v2 <= 4", "v3 >= 1"}[rng.IntN(3)]}
	}
	z.problem = must(spec.Compile())(t)
	z.target = must(z.problem.ParseConstraints("target", []byte(strings.Join(append(texts, spec.Known...), "\n"))))(t)
	return z
}

func (z puzzle) wantSameSolutions(t *testing.T, r *audit.Result) {
	t.Helper()
	want, status := solutions(z.problem, z.target), events.Converged
	if len(want) == 0 {
		status = events.Collapsed
	}
	if got := solutions(z.problem, r.Constraints.Network); r.Status != status || !slices.Equal(got, want) || len(r.Constraints.Conflict) > 0 {
		t.Fatalf("%s (%s) with %q, want %s with %q", r.Status, r.Reason, lines(z.problem, r.Constraints.Network), status, lines(z.problem, z.target))
	}
}

func TestEveryAlgorithmMatchesBruteForce(t *testing.T) {
	for _, algorithm := range acquire.Algorithms {
		t.Run(algorithm, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(cases) {
				rng := rand.New(rand.NewPCG(seed, 0))
				z := randomPuzzle(t, rng)
				s := z.start(t, events.Settings{Algorithm: algorithm, Seed: seed, Rules: seed%3 == 0})
				s.Workers = 1 + 3*rng.IntN(2)
				z.wantSameSolutions(t, run(t, s, z.oracle()))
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

// Crashes, retractions and a lie that is later withdrawn all leave the right network.
func TestAnyHistoryEndsInTheRightNetwork(t *testing.T) {
	t.Parallel()
	for seed := range uint64(cases) {
		rng := rand.New(rand.NewPCG(seed, 1))
		z := randomPuzzle(t, rng)
		s := z.start(t, events.Settings{Algorithm: acquire.Algorithms[rng.IntN(len(acquire.Algorithms))], Seed: seed})
		lie := events.QuestionID(1 + rng.IntN(12))
		oracle := func(q events.Question) events.Answered {
			if q.ID == lie {
				return acquiretest.Reversed(z.oracle()(q))
			}
			return z.oracle()(q)
		}
		for must(s.Step(t.Context(), oracle))(t) {
			if id := events.QuestionID(1 + rng.IntN(s.Ledger.Questions())); rng.IntN(10) == 0 && s.Ledger.Entry(id).Verdict() != "" {
				record(t, s, events.Withdrawn{Question: id, By: "tester"})
			}
			if rng.IntN(15) == 0 {
				s = must(acquiretest.Replay(append(s.Log, events.Resumed{}), acquire.Options{}))(t)
			}
		}
		if entry := s.Ledger.Entry(lie); entry != nil && entry.Verdict() != "" {
			record(t, s, events.Withdrawn{Question: lie, By: "tester"})
		}
		z.wantSameSolutions(t, run(t, s, z.oracle()))
	}
}
