package solve

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"elicit/internal/testkit/families"
	"elicit/model"
	"elicit/model/modeltest"
)

func objective(t testing.TB, problem *model.Problem, lines ...string) model.Objective {
	t.Helper()
	o, err := problem.ParseObjective("cost.txt", []byte(strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func (in instance) leastCost(cost model.Objective, o Options) int {
	least := math.MaxInt
	for a := range modeltest.Assignments(in.problem) {
		if !in.admits(a, o) {
			continue
		}
		if value, ok := cost.Value(a); ok {
			least = min(least, value)
		}
	}
	return least
}

// checkOptimum compares a minimization with brute force, and its relaxation, which is seldom the first to finish.
func checkOptimum(t *testing.T, in instance, cost model.Objective, fixed model.Assignment, seed uint64) (boundIsTight bool) {
	t.Helper()
	o := Options{Fixed: fixed}
	want, reported := in.leastCost(cost, o), math.MaxInt
	m := Minimization{Problem: in.problem, Constraints: in.constraints, Objective: cost, Fixed: fixed, Seed: seed, Workers: 1 + int(seed%2)}
	m.Improved = func(b Best) {
		if value, _ := cost.Value(b.Solution); b.Cost >= reported || b.Cost != value || !in.admits(b.Solution, o) {
			t.Errorf("seed %d: %+v is reported after %d", seed, b, reported)
		}
		reported = b.Cost
	}
	best, outcome, err := m.Run(t.Context())
	if err != nil || reported != want || (outcome == None) != (want == math.MaxInt) || outcome == Found && (best.Cost != want || best.Least != want) {
		t.Fatalf("seed %d: got %+v, %v, %v; want %d for %v", seed, best, outcome, err, want, in)
	}
	if outcome != Found {
		return false
	}
	a, err := in.solver().begin(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	least, feasible := a.relaxation(cost, Quick).NewSearch(a.random, a.spend).Bound()
	if !feasible || least > want {
		t.Fatalf("seed %d: the bound is %d, %v, and the optimum %d for %v", seed, least, feasible, want, in)
	}
	return least == want
}

func TestOptimaAgreeWithBruteForce(t *testing.T) {
	terms := []string{
		"A", "-3 * B", "A * B", "7 / C", "abs(A - B)", "max(A, B, C)", "5 * count(A == B, C < D, E == 1)",
		"9 * max(0, 2 - count(A == 1, B == 1, C == 1, D == 1, E == 1))", "(A + B + C - 5) * (A + B + C - 5)", "min(A + D, 2 * E) % 3",
	}
	for seed := range uint64(randomCases) {
		if in, o := randomCase(t, seed); seed%8 != 0 {
			random := rand.New(rand.NewPCG(seed, 5))
			checkOptimum(t, in, objective(t, in.problem, instantiate(random, terms, 1+random.IntN(4))...), o.Fixed, seed)
		}
	}
}

// counting applies a format to each of some indices, and counts the results.
func counting(format string, n int) string {
	conditions := make([]string, n)
	for i := range conditions {
		conditions[i] = fmt.Sprintf(format, i)
	}
	return "count(" + strings.Join(conditions, ", ") + ")"
}

func TestOptimaOfGridsAgreeWithBruteForce(t *testing.T) {
	const rows, columns, cases = 3, 4, 40
	tight := 0
	for seed := range uint64(cases) {
		random := rand.New(rand.NewPCG(seed, 6))
		var rules, costs []string
		for r := range rows {
			row := fmt.Sprintf("g[%d]", r)
			rules = append(rules, fmt.Sprintf("%s <= %d", counting(row+"[%d] == 1", columns), 1+random.IntN(3)))
			for c := range columns - 1 {
				rules = append(rules, fmt.Sprintf("%s[%d] == %d || %[1]s[%[4]d] == %d", row, c, random.IntN(2), c+1, random.IntN(2)))
				costs = append(costs, fmt.Sprintf("%d * count(%s[%d] != %[2]s[%[4]d])", random.IntN(7)-2, row, c, c+1))
			}
		}
		for c := range columns {
			cover := counting(fmt.Sprintf("g[%%d][%d] == 1", c), rows)
			rules = append(rules, fmt.Sprintf("%s >= %d", cover, random.IntN(3)/2))
			costs = append(costs, fmt.Sprintf("10 * abs(%s - %d)", cover, random.IntN(rows)))
		}
		in := parse(t, fmt.Sprintf("{name: g, shape: [%d, %d], domain: 0..1}", rows, columns), rules...)
		if checkOptimum(t, in, objective(t, in.problem, costs...), nil, seed) {
			tight++
		}
	}
	if tight < cases/3 {
		t.Errorf("only %d bounds reach the optimum", tight)
	}
}

func TestAWardGetsCloseToItsBound(t *testing.T) {
	ward := families.NewWard(12, 2, 3, 1)
	ward.Target = append(ward.Target, ward.Leave...)
	problem, rules, err := ward.Compile()
	if err != nil {
		t.Fatal(err)
	}
	m := Minimization{Problem: problem, Constraints: rules, Objective: objective(t, problem, ward.Cost...), Budget: 10 * Quick}
	best, outcome, err := m.Run(t.Context())
	if err != nil || outcome != Found || breaksAny(rules, best.Solution) || best.Cost > best.Least+best.Least/10 {
		t.Errorf("got the cost %d and the bound %d, %v, %v", best.Cost, best.Least, outcome, err)
	}
}

func TestAnInterruptedMinimizationKeepsItsBest(t *testing.T) {
	in := golomb(t, 8, 80)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := Minimization{Problem: in.problem, Constraints: in.constraints, Objective: objective(t, in.problem, "x[7]"), Workers: 2, Improved: func(Best) { cancel() }}
	if best, outcome, err := m.Run(ctx); err != nil || outcome != Found || best.Optimal() || !in.admits(best.Solution, Options{}) {
		t.Errorf("got %+v, %v, %v", best, outcome, err)
	}
}

// staffing needs so many shifts in all, spread evenly over the days.
func staffing(t testing.TB, people, days, each, needed int) instance {
	var lines []string
	for p := range people {
		lines = append(lines, fmt.Sprintf("%s <= %d", counting(fmt.Sprintf(`r[%d][%%d] != "off"`, p), days), each))
	}
	for d := range days {
		lines = append(lines, fmt.Sprintf("%s >= %d", counting(fmt.Sprintf(`r[%%d][%d] == "on"`, d), people), (needed+d)/days))
	}
	return parse(t, fmt.Sprintf("{name: r, shape: [%d, %d], domain: [off, on]}", people, days), lines...)
}

func TestOneShiftTooFewIsProved(t *testing.T) {
	for _, size := range [][3]int{{6, 5, 4}, {60, 5, 4}, {20, 28, 18}} {
		for extra, want := range []Outcome{Found, None} {
			in := staffing(t, size[0], size[1], size[2], size[0]*size[2]+extra)
			if _, outcome, err := in.solver().Find(t.Context(), Options{}); outcome != want || err != nil {
				t.Errorf("%v with %d more: got %v, %v", size, extra, outcome, err)
			}
		}
	}
}

// The others can take 37 of the 42 shifts, one a day, so the first person has time for 9 days off in a row, and not 10.
func TestAShortageIsProvedForEachPartOfATarget(t *testing.T) {
	shifts := func(person, from, days int) string {
		var conditions []string
		for cell := 3 * from; cell < 3*(from+days); cell++ {
			conditions = append(conditions, fmt.Sprintf("x[%d] == %d", cell, person))
		}
		return "count(" + strings.Join(conditions, ", ") + ")"
	}
	rules := pairs(42, differ, func(i, j int) bool { return i/3 == j/3 || i+1 == j })
	for person, most := range []int{8, 8, 8, 8, 8, 5} {
		rules = append(rules, fmt.Sprintf("%s <= %d", shifts(person, 0, 14), most))
	}
	in := parse(t, array(42, "0..5"), rules...)
	for days, want := range map[int]Outcome{9: Found, 10: None} {
		var windows []string
		for from := range 15 - days {
			windows = append(windows, shifts(0, from, days)+" >= 1")
		}
		o := Options{Assume: in.constraints, BreakOneOf: in.parse(t, strings.Join(windows, " && ")), Budget: 10 * Quick}
		if _, outcome, err := New(in.problem, nil).Find(t.Context(), o); outcome != want || err != nil {
			t.Errorf("%d days: got %v, %v", days, outcome, err)
		}
	}
}
