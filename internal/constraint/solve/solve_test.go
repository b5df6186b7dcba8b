package solve

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/model"
)

const randomCases = 160

// The engine settles small networks before the other methods get a turn, so each is also run alone.
var methods = map[string]func(*attempt) ([]int, Outcome, error){
	"all":       (*attempt).find,
	"gophersat": func(a *attempt) ([]int, Outcome, error) { return a.byGophersat(Unlimited) },
	"counting": func(a *attempt) ([]int, Outcome, error) {
		values, outcome := a.byCounting(100_000)
		return values, outcome, nil
	},
}

func TestEveryMethodAgreesWithBruteForce(t *testing.T) {
	tally := map[string]int{}
	for seed := range uint64(randomCases) {
		in, o := randomCase(t, seed)
		want := None
		if len(in.bruteForce(o)) > 0 {
			want = Found
		}
		s := in.solver()
		for name, method := range methods {
			a, err := s.begin(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			values, got := []int(nil), None
			if !a.impossible {
				values, got, err = method(a)
			}
			if err != nil || got != want && (name != "counting" || got != Unknown) || got == Found && !in.admits(s.assignment(values), o) {
				t.Fatalf("seed %d, %s: got %v %v, %v; want %v for %v", seed, name, got, values, err, want, in)
			}
			tally[name+" "+got.String()]++
		}
	}
	if tally["all none"] < randomCases/10 || tally["counting found"] < tally["all found"]*2/3 {
		t.Errorf("the cases are lopsided, or a local search is weak: %v", tally)
	}
}

func TestEachListsWhatBruteForceDoes(t *testing.T) {
	for seed := range uint64(randomCases / 2) {
		in, o := randomCase(t, seed)
		o.BreakOneOf = nil
		half := len(in.constraints) / 2
		s := New(in.problem, in.constraints[:half])
		if _, _, err := s.Find(t.Context(), o); err != nil {
			t.Fatal(err)
		}
		s.Add(in.constraints[half:]...)

		var got []string
		outcome, err := s.Each(t.Context(), o, func(a model.Assignment) bool {
			got = append(got, fmt.Sprint(a))
			return true
		})
		slices.Sort(got)
		if want := in.bruteForce(o); err != nil || outcome != None || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %d solutions, %v, %v; want %d for %v", seed, len(got), outcome, err, len(want), in)
		}
	}
}

func TestChoicesMeanDisjunctions(t *testing.T) {
	for seed := range uint64(randomCases / 4) {
		in, o := randomCase(t, seed)
		random, s := rand.New(rand.NewPCG(seed, 2)), in.solver()
		pool := randomLines(random, 4)
		var choices [][]model.Constraint
		for range 3 {
			choices = append(choices, in.parse(t, pool[random.IntN(4)], pool[random.IntN(4)]))
		}
		want := false
		for way := range 8 {
			picked := []model.Constraint{choices[0][way&1], choices[1][way>>1&1], choices[2][way>>2]}
			want = want || len(instance{in.problem, append(picked, in.constraints...)}.bruteForce(o)) > 0
		}
		o.Choices = choices
		got, outcome, err := s.Find(t.Context(), o)
		if err != nil || outcome == Unknown || (outcome == Found) != want || want && !in.admits(got, o) {
			t.Errorf("seed %d: got %v, %v, %v; want a solution: %v", seed, got, outcome, err, want)
		}
	}
}

func TestSmallSudokuHas288Grids(t *testing.T) {
	count := 0
	outcome, err := sudoku(t, 2).solver().Each(t.Context(), Options{}, func(model.Assignment) bool { count++; return true })
	if count != 288 || outcome != None || err != nil {
		t.Errorf("got %d, %v, %v", count, outcome, err)
	}
}

func TestMinimalConflictIsTheSmallest(t *testing.T) {
	for seed := range uint64(randomCases) {
		in, o := randomCase(t, seed)
		if o.BreakOneOf, o.Assume = nil, nil; len(in.bruteForce(o)) > 0 {
			continue
		}
		c, err := MinimalConflict(t.Context(), in.problem, in.constraints, o)
		solvable := func(constraints []model.Constraint, fixed model.Assignment) bool {
			return len(instance{in.problem, constraints}.bruteForce(Options{Fixed: fixed})) > 0
		}
		if err != nil || !c.Minimal || solvable(c.Constraints, c.Fixed) {
			t.Fatalf("seed %d: %+v, %v is no conflict", seed, c, err)
		}
		for i := range c.Constraints {
			if !solvable(slices.Delete(slices.Clone(c.Constraints), i, i+1), c.Fixed) {
				t.Errorf("seed %d: %s is not needed", seed, in.problem.Format(c.Constraints[i]))
			}
		}
		for subset := range uint(1) << len(in.constraints) {
			var some []model.Constraint
			for i, constraint := range in.constraints {
				if subset>>i&1 == 1 {
					some = append(some, constraint)
				}
			}
			if seed%8 != 0 && (len(some) < c.size() && !solvable(some, nil) || len(some)+len(o.Fixed) < c.size() && !solvable(some, o.Fixed)) {
				t.Fatalf("seed %d: %v is a smaller conflict than %+v", seed, instance{in.problem, some}, c)
			}
		}
		if len(c.Fixed) > 0 && !solvable(c.Constraints, nil) {
			t.Errorf("seed %d: the fixed value is not needed", seed)
		}
	}
}

func TestLargeNetworksAreSolvedInEveryOrder(t *testing.T) {
	terms := strings.Join(pairs(41, "x[%d] * %d", func(i, j int) bool { return i+1 == j }), " + ")
	for name, in := range map[string]instance{
		"sudoku":       sudoku(t, 3),
		"roster":       roster(t, 10),
		"golomb":       golomb(t, 7, 30),
		"colouring":    colouring(t, 100, 4, 9),
		"wide domains": parse(t, array(30, "1..10000"), pairs(30, "x[%d] + 300 <= x[%d]", func(i, j int) bool { return i+1 == j })...),
		"wide sum":     parse(t, array(40, "0..9"), terms+" == 4000"),
	} {
		s, twin, seen := in.solver(), in.solver(), map[string]bool{}
		for _, order := range []Order{Random, Low, High} {
			o := Options{Prefer: order}
			got, outcome, err := s.Find(t.Context(), o)
			if err != nil || outcome != Found || !in.admits(got, o) {
				t.Fatalf("%s, order %d: got %v, %v", name, order, outcome, err)
			}
			if again, _, _ := twin.Find(t.Context(), o); !slices.Equal(got, again) {
				t.Errorf("%s, order %d: the same search gave another solution", name, order)
			}
			seen[fmt.Sprint(got)] = true
		}
		if len(seen) < orders {
			t.Errorf("%s: two orders gave the same solution", name)
		}
	}
}

// The graph needs the walk, and the plan needs intervals.
func TestLooseNetworksNeedLittleWork(t *testing.T) {
	var totals []string
	for i := range 12 {
		totals = append(totals, fmt.Sprintf("sum(q[p][%d] for p in q.1) <= 333", i), fmt.Sprintf("count(q[p][%d] != 0 for p in q.1) <= 3", i))
	}
	for p := range 5 {
		totals = append(totals, fmt.Sprintf("sum(q[%d][w] for w in q.2) >= 720 && sum(q[%[1]d][w] for w in q.2) <= 760", p))
	}
	for name, in := range map[string]instance{"colouring": colouring(t, 250, 5, 22), "plan": parse(t, "{name: q, shape: [5, 12], domain: 0..200}", totals...)} {
		if _, outcome, err := in.solver().Find(t.Context(), Options{Budget: 5 * Quick}); outcome != Found {
			t.Errorf("%s: got %v, %v", name, outcome, err)
		}
	}
}

func TestPreferencesAreFollowedWhereNothingIsInTheWay(t *testing.T) {
	in := parse(t, array(2, "1..9"), "x[0] <= x[1]")
	hint := model.Assignment{{Var: 0, Value: 3}, {Var: 1, Value: 7}}
	for want, o := range map[string]Options{"[{0 1} {1 1}]": {Prefer: Low}, "[{0 9} {1 9}]": {Prefer: High}, "[{0 3} {1 7}]": {Hint: hint}} {
		for _, o.SATFirst = range []bool{false, true} {
			if got, _, err := in.solver().Find(t.Context(), o); err != nil || fmt.Sprint(got) != want {
				t.Errorf("%+v: got %v, %v; want %s", o, got, err, want)
			}
		}
	}
}

func TestPigeonholesNeedNoSearch(t *testing.T) {
	for name, in := range map[string]instance{
		"one domain":    parse(t, array(31, "1..30"), pairs(31, differ, always)...),
		"distances":     parse(t, array(31, "1..30"), pairs(31, "abs(x[%d] - x[%d]) >= 1", always)...),
		"mixed domains": parse(t, array(30, "1..30")+", {name: y, domain: 2..9}", append(pairs(30, differ, always), pairs(31, "x[%d] != y + 0 * %d", func(_, j int) bool { return j == 30 })...)...),
	} {
		if _, outcome, err := in.solver().Find(t.Context(), Options{Budget: 1}); outcome != None || err != nil {
			t.Errorf("%s: got %v, %v", name, outcome, err)
		}
	}
}

// spacedOut has no solution, and none of the methods can show that soon.
func spacedOut(t *testing.T) instance {
	return parse(t, array(16, "1..30"), pairs(16, "abs(x[%d] - x[%d]) > 1", always)...)
}

func TestASearchEndsWithItsBudgetOrItsContext(t *testing.T) {
	s := spacedOut(t).solver()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, outcome, err := s.Find(ctx, Options{Budget: Unlimited}); outcome != Unknown || !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v, %v", outcome, err)
	}
	if _, outcome, err := s.Find(t.Context(), Options{Budget: Quick / 10}); outcome != Unknown || err != nil {
		t.Errorf("out of budget: got %v, %v", outcome, err)
	}
}

func TestLargestLeavesOutLittle(t *testing.T) {
	fixed := model.Assignment{{Var: 3, Value: 1}}
	for name, in := range map[string]instance{"undecided": spacedOut(t), "refuted": parse(t, array(16, "1..15"), pairs(16, differ, always)...)} {
		got, err := in.solver().Largest(t.Context(), Options{Fixed: fixed, Budget: Quick / 10})
		if err != nil || len(got) < 12 || breaksAny(in.constraints, got) || !slices.Contains(got, fixed[0]) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func BenchmarkTwentySolutions(b *testing.B) {
	for _, c := range []struct {
		name string
		instance
	}{
		{"sudoku-9", sudoku(b, 3)}, {"sudoku-16", sudoku(b, 4)}, {"golomb-8", golomb(b, 8, 64)},
		{"golomb-12", golomb(b, 12, 144)}, {"roster-1050", roster(b, 70)}, {"roster-10500", roster(b, 700)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				s := c.solver()
				for seed := range uint64(20) {
					if _, outcome, err := s.Find(b.Context(), Options{Seed: seed, Prefer: Order(seed % orders)}); outcome != Found {
						b.Fatal(outcome, err)
					}
				}
			}
		})
	}
}

// Clause learning is told of the symmetry between a colouring's values, which must lose it no solution.
func TestOrderingValuesKeepsColouringsSolvable(t *testing.T) {
	for seed := range uint64(randomCases / 4) {
		random := rand.New(rand.NewPCG(seed, 3))
		some := func(share float64) func(int, int) bool {
			return func(_, _ int) bool { return random.Float64() < share }
		}
		in := parse(t, array(6, fmt.Sprint("1..", 2+seed%3)), append(pairs(6, differ, some(0.6)), pairs(6, "x[%d] == x[%d]", some(0.05))...)...)
		a, err := in.solver().begin(t.Context(), Options{})
		if err != nil {
			t.Fatal(err)
		}
		a.prepare()
		a.round = loyalRounds
		_, outcome := a.search(1 << 20)
		if want := len(in.bruteForce(Options{})) > 0; outcome == Unknown || (outcome == Found) != want {
			t.Errorf("seed %d: got %v for %v", seed, outcome, in)
		}
	}
}
