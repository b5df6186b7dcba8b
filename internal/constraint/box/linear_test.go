package box

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/model"
)

func parsed(t *testing.T, problem, constraints string) (*model.Problem, []model.Constraint) {
	t.Helper()
	p, err := model.ParseProblem("test.yaml", []byte(problem))
	if err != nil {
		t.Fatal(err)
	}
	all, err := p.ParseConstraints("pool", []byte(constraints))
	if err != nil {
		t.Fatal(err)
	}
	return p, all
}

func TestEliminationRefutesOnlyClausesThatHaveNoSolution(t *testing.T) {
	p, pool := parsed(t, "variables: [{name: x, domain: -3..3}, {name: y, domain: [0, 2, 5]}, {name: z, domain: 1..4}]", `
		x < y
		x + y == z
		abs(x - z) > 2
		abs(x - y) != abs(y - z)
		2 * x - 3 * z >= -7
		-x * 2 == y + 1
		min(x, y, z) + 2 <= max(x, z)
		sum(x, y, z) <= 4
		x == 3 || !(z > 1 && y != 2)
		(x < 0) == (y < z)
		z / x == 1 || x < 1
		x * z >= y`)
	var tuples []model.Assignment
	for i := range 7 * 3 * 4 {
		tuples = append(tuples, model.Assignment{{Var: 0, Value: i%7 - 3}, {Var: 1, Value: []int{0, 2, 5}[i/7%3]}, {Var: 2, Value: 1 + i/21}})
	}
	rng, refuted := rand.New(rand.NewPCG(1, 1)), 0
	for round := range 2000 {
		f := &Formula{Vars: []model.Var{0, 1, 2}}
		for range 1 + rng.IntN(6) {
			clause := make([]Literal, 1+rng.IntN(2))
			for i := range clause {
				clause[i] = Literal{Constraint: pool[rng.IntN(len(pool))], Broken: rng.IntN(2) == 0}
			}
			f.Require(clause...)
		}
		s := f.start(p, nil, math.MaxInt)
		if !s.excludes() {
			continue
		}
		refuted++
		for _, a := range tuples {
			solves := true
			for i, clause := range f.Clauses {
				solves = solves && (!s.used[i] || slices.ContainsFunc(clause, func(l Literal) bool { return l.Constraint.Rejects(a) == l.Broken }))
			}
			if solves {
				t.Fatalf("round %d: %v satisfies the clauses that were used", round, a)
			}
		}
	}
	if refuted < 200 {
		t.Errorf("only %d formulas were refuted", refuted)
	}
}

func TestALinearProofDoesNotGrowWithTheDomains(t *testing.T) {
	p, all := parsed(t, "variables: [{name: x, shape: [4], domain: 0..100000}]", `
		abs(x[0] - x[2]) != abs(x[1] - x[3])
		abs(x[0] - x[1]) != abs(x[2] - x[3])
		x[0] < x[1] && x[1] < x[2] && x[2] < x[3]`)
	if _, refuted := Breaking(all[0], all[1:]...).Refute(p, 100_000); !refuted {
		t.Error("the proof ran out of boxes")
	}
}

func TestASearchEndsWhenItIsToldTo(t *testing.T) {
	p, all := parsed(t, "variables: [{name: x, shape: [4], domain: 0..100000}]", "x[0] * x[1] <= x[2] * x[3]\nx[0] * x[1] < x[2] * x[3]")
	done := make(chan struct{})
	close(done)
	f := Breaking(all[0], all[1])
	f.Done = done
	_, refuted := f.Refute(p, math.MaxInt)
	if _, found := f.Solve(p, nil); refuted || found {
		t.Errorf("a search that was cut short gives a proof: %v, a solution: %v", refuted, found)
	}
}
