package nogood_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

type product struct{ acquiretest.Puzzle }

func written(t *testing.T, problem string, target ...string) product {
	t.Helper()
	p := must(model.ParseProblem("test.yaml", []byte(problem)))(t)
	return product{acquiretest.Puzzle{Problem: p, Target: must(p.ParseConstraints("target", []byte(strings.Join(target, "\n"))))(t)}}
}

// start begins a session. One of complete questions has some solutions as examples.
func (p product) start(t *testing.T, settings events.Settings, examples int) *acquiretest.Session {
	t.Helper()
	settings.Algorithm, settings.Probes = "guided", cmp.Or(settings.Probes, events.AutoProbes)
	s := must(acquiretest.Start(p.Problem, settings, acquire.Options{}))(t)
	for i := 0; i < examples && settings.CompleteOnly; i++ {
		a, outcome, err := solve.Find(t.Context(), p.Problem, p.Target, solve.Options{Seed: settings.Seed<<8 + uint64(i)})
		if outcome != solve.Found {
			t.Skip("the target has no solution", err)
		}
		if err := s.Example(p.Problem, a); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (p product) oracle() acquiretest.Oracle { return acquiretest.Target(p.Problem, p.Target) }

func (p product) lines(r *audit.Result) (lines []string) {
	for _, c := range r.Constraints.Network {
		lines = append(lines, p.Problem.Format(c))
	}
	return lines
}

func (p product) wantRight(t *testing.T, r *audit.Result) {
	t.Helper()
	network := must(p.Problem.ParseConstraints("result", []byte(strings.Join(p.lines(r), "\n"))))(t)
	for _, pair := range [][2][]model.Constraint{{network, p.Target}, {p.Target, network}} {
		if a, outcome, _ := solve.Difference(t.Context(), p.Problem, pair[0], pair[1], solve.Ample); outcome != solve.None || r.Status != events.Converged {
			t.Fatalf("%s (%s) with %q, which differs on %v; %+v", r.Status, r.Reason, p.lines(r), p.Problem.Values(a), r.Settings)
		}
	}
}

func inBothModes(t *testing.T, test func(t *testing.T, settings events.Settings)) {
	t.Helper()
	for name, complete := range map[string]bool{"partial": false, "complete": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, events.Settings{CompleteOnly: complete})
		})
	}
}

// randomProduct has flags, names and a number, with clauses of up to five values.
func randomProduct(t *testing.T, rng *rand.Rand) product {
	t.Helper()
	literals := []func() string{
		func() string {
			return fmt.Sprintf("size %s %q", []string{"==", "!="}[rng.IntN(2)], []string{"s", "m", "l"}[rng.IntN(3)])
		},
		func() string { return fmt.Sprintf("cores %s %d", []string{"<", ">", "!="}[rng.IntN(3)], 2+rng.IntN(3)) },
	}
	for _, flag := range []string{"ssl", "zip", "log", "gui", "ftp"} {
		literals = append(literals, func() string { return fmt.Sprintf("%s == %d", flag, rng.IntN(2)) })
	}
	var target []string
	for range 1 + rng.IntN(6) {
		var clause []string
		for _, i := range rng.Perm(len(literals))[:2+rng.IntN(4)] {
			clause = append(clause, literals[i]())
		}
		target = append(target, strings.Join(clause, " || "))
	}
	return written(t, `variables: [{name: size, domain: [s, m, l]}, {name: cores, domain: 1..5}, {name: ssl, domain: 0..1},
  {name: zip, domain: 0..1}, {name: log, domain: 0..1}, {name: gui, domain: 0..1}, {name: ftp, domain: 0..1}]`, target...)
}

func TestRandomClausesMatchBruteForce(t *testing.T) {
	inBothModes(t, func(t *testing.T, settings events.Settings) {
		for settings.Seed = range uint64(25) {
			rng := rand.New(rand.NewPCG(settings.Seed, 0))
			p := randomProduct(t, rng)
			s := p.start(t, settings, rng.IntN(4))
			s.Workers = 1 + 3*rng.IntN(2)
			if err := p.Check(must(s.Run(t.Context(), p.oracle()))(t)); err != nil {
				t.Fatalf("seed %d: %v", settings.Seed, err)
			}
		}
	})
}

func TestAFeatureModelIsLearned(t *testing.T) {
	problem, target, err := families.Features(40, 1).WithLanguage().Compile()
	if err != nil {
		t.Fatal(err)
	}
	p := product{acquiretest.Puzzle{Problem: problem, Target: target}}
	inBothModes(t, func(t *testing.T, settings events.Settings) {
		r := must(p.start(t, settings, 60).Run(t.Context(), p.oracle()))(t)
		if p.wantRight(t, r); !r.Constraints.Coverage.Full() || r.Questions > 2000 {
			t.Errorf("%d questions covered %+v", r.Questions, r.Constraints.Coverage)
		}
	})
}

func TestThresholdsAndSetsReadAsOneRule(t *testing.T) {
	want := []string{"port >= 1024", `threads <= 64 || cache == "large"`, `cache != "none" || disk == "ssd"`}
	p := written(t, `variables: [{name: threads, domain: 1..256}, {name: cache, domain: [none, small, large]},
  {name: disk, domain: [tape, hdd, ssd]}, {name: port, domain: 1..65535}]`, want...)
	inBothModes(t, func(t *testing.T, settings events.Settings) {
		if got := p.lines(must(p.start(t, settings, 20).Run(t.Context(), p.oracle()))(t)); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	})
}

func TestASumOrADifferenceReadsAsOneRule(t *testing.T) {
	want := []string{"low <= high", `mode != "fast" || heap + stack <= 800`}
	p := written(t, `variables: [{name: low, domain: 0..1000}, {name: high, domain: 0..2000}, {name: mode, domain: [safe, fast]},
  {name: heap, domain: 1..900}, {name: stack, domain: 1..500}]`, want...)
	inBothModes(t, func(t *testing.T, settings events.Settings) {
		for settings.Seed = range uint64(4) {
			// A no that is met first at the end of a range may leave a threshold that the sum implies.
			r := must(p.start(t, settings, 20).Run(t.Context(), p.oracle()))(t)
			if p.wantRight(t, r); len(p.lines(r)) > 3 || !slices.Contains(p.lines(r), want[0]) || !slices.Contains(p.lines(r), want[1]) {
				t.Errorf("seed %d: got %q", settings.Seed, p.lines(r))
			}
		}
	})
}

func TestABudgetIsNotMistakenForNogoods(t *testing.T) {
	var variables, price []string
	for i, name := range []string{"roof", "bed", "hob", "tank", "sofa", "radio", "rack"} {
		variables = append(variables, fmt.Sprintf("{name: %s, domain: [no_%[1]s, with_%[1]s], weights: {price: {with_%[1]s: %d}}}", name, 200+130*i))
		price = append(price, fmt.Sprintf(`%d * count(%s == "with_%[2]s")`, 200+130*i, name))
	}
	p := written(t, "variables: ["+strings.Join(variables, ", ")+"]", strings.Join(price, " + ")+" <= 2500", `hob != "with_hob" || tank == "with_tank"`)
	inBothModes(t, func(t *testing.T, settings events.Settings) {
		for settings.Seed = range uint64(5) {
			r := must(p.start(t, settings, 1+int(settings.Seed)).Run(t.Context(), p.oracle()))(t)
			if p.wantRight(t, r); len(r.Constraints.Network) != 2 {
				t.Errorf("got %q", p.lines(r))
			}
		}
	})
}

func TestAWideCountIsLearnedAsItsShortClauses(t *testing.T) {
	t.Parallel()
	p := written(t, "variables: [{name: a, domain: 0..1}, {name: b, domain: 0..1}, {name: c, domain: 0..1}, {name: d, domain: 0..1}, {name: e, domain: 0..1}]",
		"count(a == 1, b == 1, c == 1, d == 1, e == 1) <= 1")
	r := must(p.start(t, events.Settings{}, 0).Run(t.Context(), p.oracle()))(t)
	if p.wantRight(t, r); len(r.Constraints.Network) != 10 {
		t.Errorf("got %q", p.lines(r))
	}
}

func TestARosterRuleThatNoCatalogueHas(t *testing.T) {
	var target []string
	for day := range 7 {
		target = append(target, fmt.Sprintf(`r[0][%d] != "night" || r[2][%[1]d] != "night"`, day))
	}
	for nurse := range 3 {
		target = append(target, strings.ReplaceAll(`count(r[N][0] != "off", r[N][1] != "off", r[N][2] != "off", r[N][3] != "off", `+
			`r[N][4] != "off", r[N][5] != "off", r[N][6] != "off") <= 5`, "N", fmt.Sprint(nurse)))
	}
	p := written(t, `variables: [{name: r, domain: [off, day, night], blank: off,
  axes: [{name: nurse, labels: [Ann, Bo, Cy]}, {name: day, labels: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]}]}]`, target...)
	inBothModes(t, func(t *testing.T, settings events.Settings) {
		p.wantRight(t, must(p.start(t, settings, 12).Run(t.Context(), p.oracle()))(t))
	})
}

func TestALanguageOfLongClausesFromCompleteQuestions(t *testing.T) {
	t.Parallel()
	p := written(t, `variables: [{name: f, shape: [12], domain: 0..1}]
language: ["a == 0 || b == 0", "a == 1 || b == 0", "a == 1 || b == 0 || c == 0", "a == 1 || b == 1 || c == 0"]`,
		"f[0] == 0 || f[1] == 0", "f[2] == 1 || f[3] == 0", "f[0] == 1 || f[1] == 1 || f[5] == 0", "f[7] == 1 || f[8] == 0 || f[9] == 0")
	r := must(p.start(t, events.Settings{CompleteOnly: true}, 5).Run(t.Context(), p.oracle()))(t)
	if p.wantRight(t, r); len(r.Constraints.Network) != len(p.Target) {
		t.Errorf("got %q", p.lines(r))
	}
}

func TestMistakesAndSkipsAreSurvived(t *testing.T) {
	inBothModes(t, func(t *testing.T, settings events.Settings) {
		settings.Noise = 0.02
		for settings.Seed = range uint64(3) {
			rng := rand.New(rand.NewPCG(settings.Seed, 1))
			p := randomProduct(t, rng)
			noisy := acquiretest.Noisy(p.oracle(), settings.Noise, settings.Seed)
			p.wantRight(t, must(p.start(t, settings, 3).Run(t.Context(), func(q events.Question) events.Answered {
				if rng.IntN(30) == 0 {
					return events.Answered{Verdict: events.Skip}
				}
				return noisy(q)
			}))(t))
		}
	})
}

func TestNoYesToCompleteQuestionsStops(t *testing.T) {
	t.Parallel()
	p := written(t, "variables: [{name: a, domain: 0..1}, {name: b, domain: [x, y, z]}]", "a > 1")
	if r := must(p.start(t, events.Settings{CompleteOnly: true}, 0).Run(t.Context(), p.oracle()))(t); r.Cause != events.Inseparable || r.Questions > 6 {
		t.Errorf("%s (%s) after %d questions", r.Status, r.Reason, r.Questions)
	}
}

func TestTheAuditChecksNogoods(t *testing.T) {
	t.Parallel()
	p := written(t, "variables: [{name: a, domain: 0..1}, {name: b, domain: 0..1}, {name: c, domain: 0..1}]", "a == 0 || b == 1")
	s := p.start(t, events.Settings{}, 0)
	must(s.Run(t.Context(), p.oracle()))(t)
	at := slices.IndexFunc(s.Log, func(e events.Event) bool { _, ok := e.(events.Forbidden); return ok })
	learned, unended := s.Log[at].(events.Forbidden), s.Log[:len(s.Log)-1]
	for want, forged := range map[string][]events.Event{
		"refutes":                 {events.Forbidden{Constraint: "a == 0", Because: learned.Because}},
		"not a no that breaks it": {events.Forbidden{Constraint: "a == 1 || b == 1", Because: learned.Because}},
		"contradicts the answer":  {events.Superseded{Constraints: []string{learned.Constraint}}, events.Ended{Status: events.Converged}},
	} {
		if _, err := acquiretest.Replay(slices.Concat(unended, forged), acquire.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", forged, err, want)
		}
	}
}
