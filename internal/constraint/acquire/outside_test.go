package acquire_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"elicit/events"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// startCovering begins a session with the whole closing check.
func (z puzzle) startCovering(t *testing.T, settings events.Settings, options acquire.Options) *acquiretest.Session {
	t.Helper()
	settings.Algorithm, settings.Probes = acquire.Algorithms[0], events.AutoProbes
	return must(acquiretest.Start(z.problem, settings, options))(t)
}

// beyondLanguage is a random target of comparisons, and one rule of a kind that they cannot say.
func beyondLanguage(t *testing.T, kind string, rng *rand.Rand) puzzle {
	t.Helper()
	var target []string
	for range 2 + rng.IntN(3) {
		v := rng.Perm(5)
		target = append(target, fmt.Sprintf("x[%d] %s x[%d]", v[0], []string{"!=", "!=", "<=", "<"}[rng.IntN(4)], v[1]))
	}
	v, a, b := rng.Perm(5), 1+rng.IntN(4), 1+rng.IntN(4)
	target = append(target, map[string]string{
		"count":     strings.ReplaceAll("count(x[0] == A, x[1] == A, x[2] == A, x[3] == A, x[4] == A) <= 2", "A", fmt.Sprint(a)),
		"parity":    fmt.Sprintf("(x[%d] + x[%d] + x[%d]) %% 2 == 0", v[0], v[1], v[2]),
		"pair":      fmt.Sprintf("x[%d] != %d || x[%d] != %d", v[0], a, v[1], b),
		"exception": fmt.Sprintf("x[%d] != x[%d] || x[%d] == %d", v[0], v[1], v[0], a),
	}[kind])
	return written(t, "{name: x, shape: [5], domain: 1..4}", comparisons, target...)
}

func TestARuleOutsideTheLanguageIsBlamedOnNothing(t *testing.T) {
	for _, kind := range []string{"count", "parity", "pair", "exception"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			collapsed, handedOver := 0, 0
			for seed := range uint64(40) {
				z := beyondLanguage(t, kind, rand.New(rand.NewPCG(seed, 3)))
				r := run(t, z.startCovering(t, events.Settings{Seed: seed, Rules: seed%4 == 0}, acquire.Options{}), z.oracle())
				brute := acquiretest.Puzzle{Problem: z.problem}
				solutions := brute.Solutions(z.target)
				for _, c := range r.Constraints.Network {
					if handedOver++; slices.ContainsFunc(solutions, c.Rejects) {
						t.Errorf("seed %d: %s is false of %q", seed, z.problem.Format(c), lines(z.problem, z.target))
					}
				}
				if r.Status == events.Collapsed {
					collapsed++
				} else if len(brute.Solutions(r.Constraints.Network)) != len(solutions) {
					t.Errorf("seed %d: %s on a wrong network, for %q", seed, r.Status, lines(z.problem, z.target))
				}
			}
			if collapsed < 10 || handedOver < 60 {
				t.Errorf("only %d sessions collapsed, and %d constraints were handed over", collapsed, handedOver)
			}
		})
	}
}

func TestTheCheckCoversPairsAndBreaches(t *testing.T) {
	t.Parallel()
	z := written(t, "{name: x, shape: [3], domain: 1..4}", comparisons, "x[0] < x[1]", "x[1] < x[2]")
	r := run(t, z.startCovering(t, events.Settings{}, acquire.Options{}), z.oracle())
	// The four solutions have three pairs on each scope, and each constraint has ten breaches.
	if c := r.Constraints.Coverage; !c.Full() || c.Pairs < 9 || c.Breaches != 10*len(r.Constraints.Network) {
		t.Errorf("the coverage is %+v", c)
	}
	z = generated(t, families.Latin(4))
	if c := run(t, z.start(t, events.Settings{}), z.oracle()).Constraints.Coverage; c.Full() || c.Breaches != 48*4 {
		t.Errorf("twenty probes claim %+v", c)
	}
}

func TestWhatRestsOnTrustIsTested(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Roster(5, 3, 1, 0, 1))
	for seed := range uint64(5) {
		fewer := puzzle{z.problem, slices.Delete(slices.Clone(z.target), int(seed), int(seed)+1)}
		careless := func(q events.Question) events.Answered {
			if q.Form == events.Rule {
				return z.oracle()(q)
			}
			return fewer.oracle()(q)
		}
		fewer.wantLearned(t, run(t, z.startCovering(t, events.Settings{Seed: seed, Rules: true}, acquire.Options{}), careless))

		s := z.startCovering(t, events.Settings{Seed: seed}, acquire.Options{})
		for s.Ledger.Questions() < 40 && must(s.Step(t.Context(), z.oracle()))(t) {
		}
		record(t, s, events.Resumed{})
		if r := run(t, s, fewer.oracle()); !fewer.learnedExactly(r) && len(r.Constraints.Conflict) == 0 {
			t.Errorf("seed %d: the rule that was dropped between two runs went unnoticed", seed)
		}
	}
}

func TestTheCheckSuitsTheOracle(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Latin(5))
	probes := func(settings events.Settings, delay time.Duration) (probes, others int) {
		var now time.Time
		s := z.startCovering(t, settings, acquire.Options{Now: func() time.Time { return now }})
		r := run(t, s, func(q events.Question) events.Answered {
			now = now.Add(delay)
			return z.oracle()(q)
		})
		z.wantLearned(t, r)
		return r.Constraints.Probes, r.Questions - r.Constraints.Probes
	}
	if all, _ := probes(events.Settings{}, time.Millisecond); all < 500 {
		t.Errorf("a quick oracle had %d probes, and there are 500 breaches", all)
	}
	if some, _ := probes(events.Settings{}, 19*time.Millisecond); some > 530 {
		t.Errorf("%d probes do not fit in ten seconds", some)
	}
	if few, learning := probes(events.Settings{}, time.Second); few != learning {
		t.Errorf("a slow oracle had %d probes after %d questions", few, learning)
	}
	if twenty, _ := probes(events.Settings{Person: true}, time.Second); twenty != events.PersonProbes {
		t.Errorf("a person had %d probes", twenty)
	}
}

func TestAnUnfinishedResultSetsTheProvisionalApart(t *testing.T) {
	t.Parallel()
	z := generated(t, families.Roster(7, 3, 1, 0, 1))
	s := z.start(t, events.Settings{})
	for s.Ledger.Questions() < 50 && must(s.Step(t.Context(), z.oracle()))(t) {
	}
	r := must(s.Audit.Result())(t).Constraints
	for _, c := range r.Network {
		if !slices.ContainsFunc(s.Ledger.Entries(), func(e *events.Entry) bool {
			a := must(z.problem.Assignment(e.Values))(t)
			return e.Verdict() == events.No && model.Within(a.Vars(), c.Scope)
		}) {
			t.Errorf("%s is called certain, and had no no on its own variables", z.problem.Format(c))
		}
	}
	if len(r.Provisional) == 0 {
		t.Errorf("all %d constraints are called certain", len(r.Network))
	}
}
