package box_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/internal/constraint/box"
	"elicit/model"
)

func TestSearchMatchesBruteForce(t *testing.T) {
	p, err := model.ParseProblem("test.yaml", []byte("variables: [{name: x, domain: -3..4}, {name: y, domain: [0, 2, 7]}, {name: z, domain: 1..5}]"))
	if err != nil {
		t.Fatal(err)
	}
	pool, err := p.ParseConstraints("pool", []byte("x < y\nx + y == z\nabs(x - z) > 2\nz / x == 1\nx % 2 == 0\ny != 2\nx * z >= y\nx == 4 || z == 1"))
	if err != nil {
		t.Fatal(err)
	}
	var tuples []model.Assignment
	for x := -3; x <= 4; x++ {
		for _, y := range []int{0, 2, 7} {
			for z := 1; z <= 5; z++ {
				tuples = append(tuples, model.Assignment{{Var: 0, Value: x}, {Var: 1, Value: y}, {Var: 2, Value: z}})
			}
		}
	}
	rng, solvable := rand.New(rand.NewPCG(1, 1)), 0
	for round := range 1000 {
		f := box.Formula{Vars: []model.Var{0, 1, 2}, Except: []model.Assignment{tuples[rng.IntN(len(tuples))][:1+rng.IntN(3)]}}
		for range 1 + rng.IntN(6) {
			var clause []box.Literal
			for range 1 + rng.IntN(2) {
				clause = append(clause, box.Literal{Constraint: pool[rng.IntN(len(pool))], Broken: rng.IntN(2) == 0})
			}
			f.Clauses = append(f.Clauses, clause)
		}
		solves := func(a model.Assignment) bool {
			return !slices.Equal(a[:len(f.Except[0])], f.Except[0]) && !slices.ContainsFunc(f.Clauses, func(clause []box.Literal) bool {
				return !slices.ContainsFunc(clause, func(l box.Literal) bool { return l.Constraint.Rejects(a) == l.Broken })
			})
		}
		a, found := f.Solve(p, rng)
		if found != slices.ContainsFunc(tuples, solves) || found && !solves(a) {
			t.Fatalf("round %d: Solve gives %v, %v", round, a, found)
		}
		used, refuted := f.Refute(p, math.MaxInt)
		if refuted == found {
			t.Fatalf("round %d: Refute and Solve disagree", round)
		}
		if found {
			solvable++
			continue
		}
		var core [][]box.Literal
		for i, clause := range f.Clauses {
			if used[i] {
				core = append(core, clause)
			}
		}
		if f.Clauses = core; slices.ContainsFunc(tuples, solves) {
			t.Fatalf("round %d: the clauses that the refutation used have a solution", round)
		}
	}
	if solvable < 100 || solvable > 900 {
		t.Errorf("%d formulas of 1000 are solvable, so one side is barely tested", solvable)
	}
}

func TestAMemoTellsFormulasApart(t *testing.T) {
	p, err := model.ParseProblem("test.yaml", []byte("variables: [{name: x, shape: [4], domain: 1..3}, {name: y, domain: 1..9}]"))
	if err != nil {
		t.Fatal(err)
	}
	var memo box.Memo
	for _, c := range []struct {
		constraints string
		vars        []model.Var
		refuted     bool
	}{
		{"x[0] + 3 == x[1]", []model.Var{0, 1}, true},
		{"x[2] + 3 == x[3]", []model.Var{2, 3}, true},
		{"x[0] < x[1]\nx[0] != 2\nx[1] < x[0]", []model.Var{0, 1}, true},
		{"x[2] < x[3]\nx[3] < x[2]", []model.Var{2, 3}, true},
		{"x[2] < x[3]\nx[2] != 2", []model.Var{2, 3}, false},
		{"x[2] + 3 == y", []model.Var{2, 4}, false},
		{"y + 3 == x[2]", []model.Var{2, 4}, true},
	} {
		constraints, err := p.ParseConstraints("test", []byte(c.constraints))
		if err != nil {
			t.Fatal(err)
		}
		f := box.Formula{Vars: c.vars}
		f.Satisfy(constraints...)
		if _, refuted := memo.Refute(&f, p); refuted != c.refuted {
			t.Errorf("%s: refuted is %v", c.constraints, refuted)
		}
	}
}

func TestAProofOutOfBudgetIsNoProof(t *testing.T) {
	p, err := model.ParseProblem("test.yaml", []byte("variables: [{name: x, shape: [3], domain: 1..1000}]"))
	if err != nil {
		t.Fatal(err)
	}
	cycle, err := p.ParseConstraints("cycle", []byte("x[0] < x[1]\nx[1] < x[2]\nx[2] < x[0]"))
	if err != nil {
		t.Fatal(err)
	}
	f := box.Formula{Vars: []model.Var{0, 1, 2}}
	f.Satisfy(cycle...)
	if _, refuted := f.Refute(p, 10); refuted {
		t.Error("refuted within 10 boxes")
	}
	if _, refuted := f.Refute(p, 100_000); !refuted {
		t.Error("not refuted within 100,000 boxes, of 10^9 tuples")
	}
}
