package solve

import (
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/model"
)

func TestOneSolverAnswersManyCallsAsBruteForceDoes(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 4))
		in := parse(t, "{name: v0, domain: 1..3}, {name: v1, domain: 1..3}, {name: v2, domain: 0..1}, {name: v3, domain: 1..3}, {name: v4, domain: 1..3}")
		s, pool := in.solver(), in.parse(t, randomLines(random, 12)...)
		for call := range 30 {
			random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
			if call%12 == 11 {
				s.Add(pool[9])
				in.constraints = append(in.constraints, pool[9])
			}
			o := Options{Assume: pool[:3], BreakOneOf: pool[3 : 3+call%3], Fixed: model.Assignment{{Var: model.Var(call % 5), Value: 1}}}
			c, outcome, err := s.Refute(t.Context(), o)
			if want := len(in.bruteForce(o)) == 0; err != nil || outcome == Unknown || (outcome == None) != want {
				t.Fatalf("seed %d, call %d: got %v, %v", seed, call, outcome, err)
			}
			if outcome == None && len(in.bruteForce(Options{Assume: c.Constraints, Fixed: c.Fixed, BreakOneOf: o.BreakOneOf})) > 0 {
				t.Fatalf("seed %d, call %d: %+v is no conflict", seed, call, c)
			}
		}
	}
}

func TestRefuteLeavesOutWhatHasNoPart(t *testing.T) {
	in := parse(t, array(8, "0..1"), "x[0] <= x[1]")
	o := Options{Assume: in.parse(t, "x[5] != x[6]", "sum(x[0], x[1], x[2], x[3], x[4]) <= 1"), Fixed: model.Assignment{{Var: 0, Value: 1}, {Var: 5, Value: 1}}}
	c, outcome, err := in.solver().Refute(t.Context(), o)
	if err != nil || outcome != None || len(c.Constraints) != 1 || !slices.Equal(c.Fixed, o.Fixed[:1]) {
		t.Errorf("got %+v, %v, %v", c, outcome, err)
	}
}

// With s at 0, x is 5 and fails. What is learned from that must not rule out 37, which lies in another bucket.
func TestAReasonNamesTheBucketOfALargeVariable(t *testing.T) {
	in := parse(t, "{name: s, domain: 0..1}, {name: t, domain: 0..1}, {name: x, domain: 0..63}, {name: a, domain: 0..1}, {name: b, domain: 0..1}",
		"s == 1 || x <= 31", "t == 1 || x % 32 == 5", "t == 1 || x % 7 == 2", "t == 0 || a != b", "t == 0 || a == b")
	fixed := model.Assignment{{Var: 0, Value: 0}, {Var: 1, Value: 0}}
	if c, outcome, err := in.solver().Refute(t.Context(), Options{Fixed: fixed}); outcome != None || !slices.Equal(c.Fixed, fixed) {
		t.Errorf("got %+v, %v, %v", c, outcome, err)
	}
	for seed := range uint64(20) {
		if _, outcome, err := in.solver().Find(t.Context(), Options{Seed: seed, Prefer: Low, Hint: fixed[:1]}); outcome != Found {
			t.Errorf("seed %d: got %v, %v", seed, outcome, err)
		}
	}
}

func TestNearestKeepsAllOfTheHintThatItCan(t *testing.T) {
	for seed := range uint64(randomCases / 2) {
		in, o := randomCase(t, seed)
		o.Nearest, o.BreakOneOf = true, nil
		for v, variable := range in.problem.Variables {
			o.Hint = append(o.Hint, model.Binding{Var: model.Var(v), Value: variable.Domain.Min()})
		}
		got, outcome, err := in.solver().Find(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		kept := slices.DeleteFunc(slices.Clone(o.Hint), func(b model.Binding) bool { return !slices.Contains(got, b) })
		for _, b := range o.Hint {
			more := Options{Assume: o.Assume, Fixed: slices.Concat(o.Fixed, kept, model.Assignment{b})}
			if outcome == Found && !slices.Contains(got, b) && len(in.bruteForce(more)) > 0 {
				t.Errorf("seed %d: %v could have %v too", seed, got, b)
			}
		}
	}
}

func TestDifferenceAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(randomCases) {
		in, o := randomCase(t, seed)
		second := slices.Concat(o.BreakOneOf, in.constraints)
		want := len(o.BreakOneOf) > 0 && len(in.bruteForce(Options{BreakOneOf: second})) > 0
		got, outcome, err := Difference(t.Context(), in.problem, in.constraints, second, Ample)
		if err != nil || outcome == Unknown || (outcome == Found) != want || want && !in.admits(got, Options{BreakOneOf: second}) {
			t.Errorf("seed %d: got %v, %v, %v for %v", seed, got, outcome, err, in)
		}
	}
}

// Each seed tells a large variable's values apart at other points of the search.
func TestLargeDomainsAgreeWithBruteForce(t *testing.T) {
	forms := []string{
		"A == 1 || x <= 31", "A == 0 || x % 32 == 5", "A == 1 || x % 7 == 2", "A == 0 || B != C", "A == 0 || B == C", "A == 1 || y > x + 20",
		"A == 0 || (x + y) % 9 == B", "A == B || y % 11 == 3", "A == 1 || abs(x - y) < 3", "A == 0 || count(x > 40, y < 9, B == 1, C == 1) == 2",
	}
	tally := map[Outcome]int{}
	for seed := range uint64(randomCases / 8) {
		random := rand.New(rand.NewPCG(seed, 7))
		variables := "{name: v0, domain: 0..1}, {name: v1, domain: 0..1}, {name: v2, domain: 0..1}, {name: v3, domain: 0..1}, {name: v4, domain: 0..1}"
		in := parse(t, variables+", {name: x, domain: 0..63}, {name: y, domain: 0..64}", instantiate(random, forms, 14+random.IntN(14))...)
		solvable := len(in.bruteForce(Options{})) > 0
		for search := range uint64(30) {
			_, outcome, err := in.solver().Find(t.Context(), Options{Seed: search})
			if tally[outcome]++; err != nil || outcome == Unknown || (outcome == Found) != solvable {
				t.Fatalf("seeds %d and %d: got %v, %v for %v", seed, search, outcome, err, in)
			}
		}
	}
	if min(tally[Found], tally[None]) < randomCases/2 {
		t.Errorf("the cases are lopsided: %v", tally)
	}
}
