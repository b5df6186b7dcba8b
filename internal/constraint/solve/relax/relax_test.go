package relax

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
	"elicit/model/modeltest"
)

const columns = short + 1

// twoRows has a weighted total for each row of a grid, and a cost for each column.
func twoRows(t *testing.T, random *rand.Rand) (*model.Problem, []model.Constraint, model.Objective) {
	var rules, costs []string
	for r := range 2 {
		var terms []string
		for c := range columns {
			terms = append(terms, fmt.Sprintf("%d * g[%d][%d]", 2+random.IntN(6), r, c))
			rules = append(rules, fmt.Sprintf("g[%d][%d] == 0 || g[%[1]d][%[3]d] == 0 || g[%[1]d][%[4]d] == 0", r, c, (c+1)%columns, (c+2)%columns))
			costs = append(costs, fmt.Sprintf("%d * g[%d][%d] + 5 * abs(g[0][%[3]d] + g[1][%[3]d] - 1)", random.IntN(9)-4, r, c))
		}
		rules = append(rules, fmt.Sprintf("sum(%s) >= 14 && sum(%[1]s) <= 17", strings.Join(terms, ", ")))
	}
	p, constraints := modeltest.Parse(t, fmt.Sprintf("variables: [{name: g, shape: [2, %d], domain: 0..1}]", columns), rules...)
	objective, err := p.ParseObjective("cost.txt", []byte(strings.Join(costs, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return p, constraints, objective
}

func TestBoundsHoldAndRoundingsFitHoweverLittleRoomThereIs(t *testing.T) {
	unlimited, cramped := func(int) bool { return true }, 0
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		p, constraints, objective := twoRows(t, random)
		solves := func(a model.Assignment) bool {
			return !slices.ContainsFunc(constraints, func(c model.Constraint) bool { return c.Rejects(a) })
		}
		optimum := math.MaxInt
		var rows [2][]model.Assignment
		for cells := range 2 << columns {
			var row model.Assignment
			for c := range columns {
				row = append(row, model.Binding{Var: model.Var(cells>>columns*columns + c), Value: cells >> c & 1})
			}
			if solves(row) {
				rows[cells>>columns] = append(rows[cells>>columns], row)
			}
		}
		for _, first := range rows[0] {
			for _, second := range rows[1] {
				cost, _ := objective.Value(slices.Concat(first, second))
				optimum = min(optimum, cost)
			}
		}
		gates := circuit.New(p)
		gates.Allow(1 << 20)
		required := make([]circuit.Lit, len(constraints))
		for i, c := range constraints {
			required[i], _ = gates.Condition(c)
		}
		cost, _ := gates.Cost(objective)
		for _, work := range []int{0, 2_000, 4_000, 1_000_000} {
			s := New(p, gates, required, cost, work, unlimited).NewSearch(random, unlimited)
			if least, feasible := s.Bound(); !feasible || least > optimum {
				t.Fatalf("seed %d, work %d: the bound is %d, %v, and the optimum %d", seed, work, least, feasible, optimum)
			}
			values, rounded := make([]int, len(p.Variables)), model.Assignment{}
			s.Round(values, 0)
			for x, value := range values {
				rounded = append(rounded, model.Binding{Var: model.Var(x), Value: value})
			}
			if !solves(rounded) {
				t.Errorf("seed %d, work %d: %v is no solution", seed, work, values)
			}
			if slices.ContainsFunc(s.blocks, func(k *block) bool { return len(k.rows) > 0 }) {
				cramped++
			}
		}
	}
	if cramped < 24 || cramped > 36 {
		t.Errorf("%d of 48 models are cramped", cramped)
	}
}

// A charge that every solution pays has no slope, but its size still limits the precision of the bound.
func TestAHeavyChargeDoesNotRoundTheBoundUp(t *testing.T) {
	const rule, optimum = "sum(x[i] for i in x.1) >= 3", 1_000_000_000 + 1 + 2 + 3
	unlimited := func(int) bool { return true }
	p, _ := modeltest.Parse(t, "variables: [{name: x, shape: [10], domain: 0..1}]")
	constraints, err := p.ParseConstraints("rules.txt", []byte(rule))
	if err != nil {
		t.Fatal(err)
	}
	objective, err := p.ParseObjective("cost.txt", []byte("1000000000 * count("+rule+")\nsum((i + 1) * x[i] for i in x.1)"))
	if err != nil {
		t.Fatal(err)
	}
	gates := circuit.New(p)
	gates.Allow(1 << 20)
	required, _ := gates.Condition(constraints[0])
	cost, _ := gates.Cost(objective)
	m := New(p, gates, []circuit.Lit{required}, cost, 1_000_000, unlimited)
	for seed := range uint64(40) {
		if least, feasible := m.NewSearch(rand.New(rand.NewPCG(seed, 0)), unlimited).Bound(); !feasible || least > optimum {
			t.Errorf("seed %d: the bound is %d, %v", seed, least, feasible)
		}
	}
}
