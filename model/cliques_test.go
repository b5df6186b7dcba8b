package model_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"elicit/model"
	"elicit/model/modeltest"
)

// differences makes the cells of one array differ wherever apart says so of their indices.
func differences(t testing.TB, variable string, apart func(i, j []int) bool) (*model.Problem, []model.Constraint) {
	t.Helper()
	p, _ := modeltest.Parse(t, "language: [a != b]\nvariables: [{domain: 1..20, "+variable+"}]")
	var constraints []model.Constraint
	for u, x := range p.Variables {
		for v, y := range p.Variables[:u] {
			if apart(y.Index, x.Index) {
				constraints = append(constraints, model.Constraint{Relation: p.Language[0], Scope: []model.Var{model.Var(u), model.Var(v)}})
			}
		}
	}
	return p, constraints
}

func TestStrongerConstraintsCompleteAGroupButMakeNone(t *testing.T) {
	for last, want := range map[string]int{"x[1] != x[2]": 1, "x[1] < x[2]": 0} {
		p, constraints := modeltest.Parse(t, shop, "x[0] < x[1]", "abs(x[2] - x[0]) > 1", last)
		if groups, rest := p.Cliques(constraints); len(groups) != want || len(rest) != 3-want {
			t.Errorf("%s: got %v and %d others", last, groups, len(rest))
		}
	}
	p, constraints := modeltest.Parse(t, shop, "x[0] <= x[1]", "x[0] != x[2]", "x[1] != x[2]")
	if groups, _ := p.Cliques(constraints); groups != nil {
		t.Errorf("<= made the group %v", groups)
	}
}

func TestCliquesSayExactlyWhatTheConstraintsSay(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 200 {
		density := rng.Float64()
		p, constraints := differences(t, "name: x, shape: [12]", func(_, _ []int) bool { return rng.Float64() < density })
		groups, rest := p.Cliques(constraints)
		got, want := map[[2]model.Var]bool{}, map[[2]model.Var]bool{}
		for _, c := range constraints {
			want[[2]model.Var(c.Scope)] = true
		}
		for _, group := range groups {
			for i, u := range group {
				for _, v := range group[:i] {
					got[[2]model.Var{u, v}] = true
				}
			}
		}
		for _, c := range rest {
			if got[[2]model.Var(c.Scope)] {
				t.Fatalf("%s is in a group too", p.Format(c))
			}
			got[[2]model.Var(c.Scope)] = true
		}
		if !maps.Equal(got, want) {
			t.Fatalf("%v and %v are not %v", groups, rest, want)
		}
	}
}
