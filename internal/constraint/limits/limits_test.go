package limits_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(variables, rules string) (*model.Problem, []model.Constraint) {
	p := must(model.ParseProblem("p.yaml", []byte("variables: "+variables)))
	return p, must(p.ParseConstraints("p.target", []byte(rules)))
}

// An oracleKind is one of the truthful ways to answer.
type oracleKind int

const (
	script oracleKind = iota
	foresight
	programWithRules
	person
	reasoningPerson
	oracleKinds
)

func begin(p *model.Problem, target []model.Constraint, kind oracleKind, settings events.Settings) (*acquiretest.Session, acquiretest.Oracle) {
	settings.Algorithm, settings.Rules, settings.Person = "guided", kind >= programWithRules, kind >= person
	s := must(acquiretest.Start(p, settings, acquire.Options{}))
	switch kind {
	case foresight:
		return s, acquiretest.Foresight(p, target)
	case person, reasoningPerson:
		return s, must(s.Person(p, target, kind == reasoningPerson))
	default:
		return s, acquiretest.Target(p, target)
	}
}

func giveHistory(t *testing.T, s *acquiretest.Session, p *model.Problem, target []model.Constraint, rosters int) {
	t.Helper()
	for seed := range rosters {
		a, _, err := solve.Find(t.Context(), p, target, solve.Options{Seed: uint64(seed)})
		if err := s.Example(p, must(a, err)); err != nil {
			t.Fatal(err)
		}
	}
}

func finish(t *testing.T, s *acquiretest.Session, ask acquiretest.Oracle, p *model.Problem, target []model.Constraint) *audit.Result {
	t.Helper()
	result, err := s.Run(t.Context(), ask)
	if err != nil {
		t.Fatal(err)
	}
	// The session has a problem of its own, whose relations are not those of p.
	var learned []model.Constraint
	for _, c := range result.Constraints.Network {
		learned = append(learned, must(p.ParseConstraint(result.Constraints.Problem.Format(c))))
	}
	for _, sides := range [][2][]model.Constraint{{learned, target}, {target, learned}} {
		if a, outcome, err := solve.Difference(t.Context(), p, sides[0], sides[1], solve.Ample); outcome != solve.None || result.Status != events.Converged {
			t.Fatalf("%s (%s), and the networks differ on %v (%v, %v)", result.Status, result.Reason, p.Values(a), outcome, err)
		}
	}
	return result
}

var smallShapes = []string{
	"[{name: r, axes: [{name: day, labels: [Fri, Sat, Sun, Mon, Tue, Wed]}], domain: [off, E, N], weights: {minutes: {E: 2, N: 3}}}]",
	"[{name: r, axes: [{name: nurse, labels: [A, B]}, {name: day, labels: ['1', '2', '3', '4', '5']}], domain: [off, D]}]",
	"[{name: r, axes: [{name: day, labels: [Mon, Tue, Wed]}, {name: shift, labels: [early, late]}], domain: [ann, bo, cy]}]",
	"[{name: q, shape: [2, 3], axes: [{name: product}, {name: week}], domain: 0..2}]",
}

// randomPuzzle draws a few bounds of any kind and, where variables are compared, a relation; until they have a solution.
func randomPuzzle(seed uint64) acquiretest.Puzzle {
	rng := rand.New(rand.NewPCG(seed, 0))
	p, _ := parse(smallShapes[seed%uint64(len(smallShapes))], "")
	classes := must(measures.Of(p, false)).Classes
	for {
		z := acquiretest.Puzzle{Problem: p}
		for range 1 + rng.IntN(4) {
			class := classes[rng.IntN(len(classes))]
			m := class[rng.IntN(len(class))]
			z.Target = append(z.Target, measures.Bound{Measure: m, Level: m.Floor + rng.IntN(m.Top-m.Floor)}.Constraints()...)
		}
		if vars := rng.Perm(len(p.Variables)); measures.Relations(p, false) != nil {
			z.Target = append(z.Target, p.MustConstrain(model.Apply(model.OpNe, model.Cell(model.Var(vars[0])), model.Cell(model.Var(vars[1])))))
		}
		if len(z.Solutions(z.Target)) > 0 {
			return z
		}
	}
}

func TestRandomTargetsAreLearnedExactly(t *testing.T) {
	for seed := range uint64(60) {
		z, kind := randomPuzzle(seed), oracleKind(seed/4)%oracleKinds
		s, ask := begin(z.Problem, z.Target, kind, events.Settings{Seed: seed})
		s.Workers = 1 + int(seed%3)
		result, err := s.Run(t.Context(), bounded(t, seed, ask))
		if err == nil {
			err = z.Check(result)
		}
		if err != nil {
			t.Errorf("seed %d, oracle %d: %.1500v", seed, kind, err)
		}
	}
}

// bounded ends a test whose session does not.
func bounded(t *testing.T, seed uint64, ask acquiretest.Oracle) acquiretest.Oracle {
	return func(q events.Question) events.Answered {
		if q.ID > 1000 {
			t.Fatalf("seed %d is still asking at %s", seed, q.ID)
		}
		return ask(q)
	}
}

func smallWard() (*model.Problem, []model.Constraint) {
	p, target, err := families.NewWard(4, 2, 3, 1).Compile()
	return must(p, err), target
}

func TestAWardWithUnequalShiftsIsLearnedFromSixRosters(t *testing.T) {
	p, target := smallWard()
	for kind, most := range map[oracleKind]int{script: 220, programWithRules: 160, person: 45} {
		s, ask := begin(p, target, kind, events.Settings{Seed: 1})
		giveHistory(t, s, p, target, 6)
		if result := finish(t, s, ask, p, target); result.Questions > most {
			t.Errorf("oracle %d had %d questions, more than %d", kind, result.Questions, most)
		}
	}
}

const week = "[{name: r, axes: [{name: nurse, labels: [A, B, C]}, {name: day, labels: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]}], domain: [off, E, N]}]"

func TestAResultHoldsNoBoundThatTheOthersImply(t *testing.T) {
	p, target := parse(week, `for n in nurse: count(r[n][d] != "off" for d in day) <= 3`)
	s, ask := begin(p, target, reasoningPerson, events.Settings{Seed: 1})
	if network := finish(t, s, ask, p, target).Constraints.Network; len(network) != len(target) {
		t.Errorf("the result has %d constraints, and the target %d", len(network), len(target))
	}
}

func TestTheClosingCheckFindsTheExceptionToABan(t *testing.T) {
	p, target := parse(week, `for d in day except Wed: r[A][d] != "N"`)
	for seed := range uint64(5) {
		s, ask := begin(p, target, script, events.Settings{Seed: seed, Probes: events.AutoProbes})
		finish(t, s, ask, p, target)
	}
}

func TestARuleOutsideTheCatalogueIsNotTakenForABound(t *testing.T) {
	const days = "[Fri, Sat, Sun, Mon, Tue, Wed, Thu, Fri2, Sat2, Sun2]"
	p, target := parse("[{name: r, axes: [{name: day, labels: "+days+"}], domain: [off, D]}]", "r[Sat] == r[Sun]\nr[Sat2] == r[Sun2]")
	for seed := range uint64(5) {
		s, ask := begin(p, target, script, events.Settings{Seed: seed, Probes: events.AutoProbes})
		finish(t, s, ask, p, target)
	}
}

func TestWrongAnswersAreOutvoted(t *testing.T) {
	p, target := parse(week, "for n in nurse: count(r[n][d] == \"N\" for d in day) <= 2\nfor n in nurse, d in day: r[n][d] != \"N\" || r[n][d + 1] != \"E\"")
	for seed := range uint64(3) {
		s, ask := begin(p, target, script, events.Settings{Seed: seed, Noise: 0.05})
		finish(t, s, acquiretest.Noisy(ask, 0.05, seed), p, target)
	}
}

func TestABoundFallsWithItsAnswer(t *testing.T) {
	p, stricter := parse(week, `count(r[A][d] == "N" for d in day) <= 2`)
	s, ask := begin(p, stricter, script, events.Settings{Seed: 1})
	finish(t, s, ask, p, stricter)
	for _, entry := range slices.Clone(s.Ledger.Entries()) {
		if entry.Verdict() == events.No {
			if err := s.Record(events.Withdrawn{Question: entry.ID, By: "test"}); err != nil {
				t.Fatal(err)
			}
		}
	}
	_, looser := parse(week, `count(r[A][d] == "N" for d in day) <= 4`)
	resumed := must(acquiretest.Replay(s.Log, acquire.Options{}))
	finish(t, resumed, acquiretest.Target(p, looser), p, looser)
}

func TestAnOracleThatCannotTellLeavesBoundsUndecided(t *testing.T) {
	p, target := parse(week, `count(r[A][d] == "N" for d in day) <= 2`)
	s, ask := begin(p, target, script, events.Settings{Seed: 1})
	result, err := s.Run(t.Context(), bounded(t, 1, func(q events.Question) events.Answered {
		if text := fmt.Sprint(q.Values); strings.Contains(text, "r[2][0]") && strings.Contains(text, "r[2][6]") {
			return events.Answered{Verdict: events.Skip}
		}
		return ask(q)
	}))
	if err != nil || result.Status != events.Stopped || len(result.Constraints.Unknown) == 0 {
		t.Fatalf("got %+v, %v", result, err)
	}
}

func TestAPuzzleGainsMeasuresWhenItMeetsOne(t *testing.T) {
	p, target := parse("[{name: x, shape: [5], domain: 1..5}]", "x[0] < x[1]\nsum(x[0], x[1], x[2], x[3], x[4]) <= 17")
	s, ask := begin(p, target, script, events.Settings{Seed: 1, Probes: events.AutoProbes})
	finish(t, s, bounded(t, 1, ask), p, target)
	if !slices.Contains(s.Log, events.Event(events.Widened{})) {
		t.Error("the sum was learned without measures")
	}
}

func TestABanOnSomeWeekdaysIsNotTakenForOneOnAll(t *testing.T) {
	p, target := parse(week, `for d in day except Wed: r[A][d] != "N"`)
	for seed := range uint64(3) {
		s, ask := begin(p, target, script, events.Settings{Seed: seed})
		finish(t, s, ask, p, target)
	}
}

func TestExactCountsAreFoundWithNoHistory(t *testing.T) {
	p, target := parse("[{name: t, shape: [9], axes: [{name: period}], domain: [free, maths, art], blank: free}]",
		"count(t[i] == \"maths\" for i in period) == 4\ncount(t[i] == \"art\" for i in period) == 1")
	s, ask := begin(p, target, script, events.Settings{Seed: 1})
	finish(t, s, bounded(t, 1, ask), p, target)
}

func TestAPersonIsAskedAboutADayOffAsARule(t *testing.T) {
	p, target := parse(week, `r[B][Thu] == "off"`)
	s, ask := begin(p, target, person, events.Settings{Seed: 1})
	giveHistory(t, s, p, target, 12)
	finish(t, s, func(q events.Question) events.Answered {
		if q.Limit == nil && s.Ledger.Entry(q.ID).Purpose == "" {
			t.Errorf("%s is no question about a limit", q.ID)
		}
		return ask(q)
	}, p, target)
}

func TestANumberThatIsNoStricterIsANo(t *testing.T) {
	p, target := parse(week, `for n in nurse: count(r[n][d] == "N" for d in day) <= 6`)
	s, ask := begin(p, target, person, events.Settings{Seed: 1})
	asked := map[string]bool{}
	finish(t, s, func(q events.Question) events.Answered {
		if !strings.Contains(q.Text, "stricter limit than 6") {
			return ask(q)
		}
		if asked[q.Text] {
			t.Fatalf("%q is asked again", q.Text)
		}
		asked[q.Text] = true
		return events.Answered{Verdict: events.Yes, Amendment: &events.Amendment{Number: new(6)}}
	}, p, target)
	if len(asked) == 0 {
		t.Error("no stricter limit was asked about")
	}
}

func TestALimitThatWasDeniedByMistakeIsAskedAgain(t *testing.T) {
	p, target := parse(week, `for d in day: count(r[n][d] == "N" for n in nurse) <= 1`)
	s, ask := begin(p, target, person, events.Settings{Seed: 1, Noise: 0.02, Probes: events.AutoProbes})
	giveHistory(t, s, p, target, 6)
	slipped := false
	result := finish(t, s, func(q events.Question) events.Answered {
		answer := ask(q)
		if q.Limit != nil && answer.Verdict == events.Yes && !slipped {
			slipped, answer = true, acquiretest.Reversed(answer)
		}
		return answer
	}, p, target)
	if network := result.Constraints.Network; !slipped || len(network) > len(target)+1 {
		t.Errorf("the result has %d constraints, and the target %d", len(network), len(target))
	}
}
