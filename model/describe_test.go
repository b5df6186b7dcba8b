package model_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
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

func TestASudokuIsItsRowsColumnsAndBoxes(t *testing.T) {
	p, constraints := differences(t, "name: grid, shape: [9, 9]", func(i, j []int) bool {
		return i[0] == j[0] || i[1] == j[1] || i[0]/3 == j[0]/3 && i[1]/3 == j[1]/3
	})
	var want []string
	for i := range 9 {
		want = append(want, fmt.Sprintf("all different: grid[%d][*]", i), fmt.Sprintf("all different: grid[*][%d]", i),
			fmt.Sprintf("all different: grid[%d..%d][%d..%d]", i/3*3, i/3*3+2, i%3*3, i%3*3+2))
	}
	if got := p.Describe(constraints); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q", got)
	}
}

func TestStrongerConstraintsCompleteAGroupButMakeNone(t *testing.T) {
	for last, want := range map[string][]string{
		"x[1] != x[2]": {"all different: x[*]", "x[0] < x[1]", "abs(x[2] - x[0]) > 1"},
		"x[1] < x[2]":  {"x[0] < x[1]", "abs(x[2] - x[0]) > 1", "x[1] < x[2]"},
	} {
		p, constraints := modeltest.Parse(t, shop, "x[0] < x[1]", "abs(x[2] - x[0]) > 1", last)
		if got := p.Describe(constraints); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", last, got)
		}
	}
	p, constraints := modeltest.Parse(t, shop, "x[0] <= x[1]", "x[0] != x[2]", "x[1] != x[2]")
	if groups, _ := p.Cliques(constraints); groups != nil {
		t.Errorf("<= made the group %v", groups)
	}
}

func longRoster(t testing.TB) (*model.Problem, []model.Constraint) {
	t.Helper()
	return differences(t, "name: r, shape: [70, 3, 5], axes: [day, [early, late, night], post]", func(i, j []int) bool {
		return i[0] == j[0] || i[0]+1 == j[0] && i[1] == 2 && j[1] == 0
	})
}

func TestLongSeriesFold(t *testing.T) {
	p, constraints := longRoster(t)
	want := []string{
		"all different: r[0][*][*]",
		"all different: r[1][*][*]",
		"  … and so on, 70 in all, up to all different: r[69][*][*]",
		"all different: r[0][night][*], r[1][early][*]",
		"all different: r[1][night][*], r[2][early][*]",
		"  … and so on, 69 in all, up to all different: r[68][night][*], r[69][early][*]",
	}
	if got := p.Describe(constraints); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAFoldNeverHidesAnException(t *testing.T) {
	p, constraints := differences(t, "name: x, shape: [60]", func(i, j []int) bool { return i[0]+1 == j[0] && i[0] != 56 })
	want := []string{"x[1] != x[0]", "x[2] != x[1]", "  … and so on, 56 in all, up to x[56] != x[55]", "x[58] != x[57]", "x[59] != x[58]"}
	if got := p.Describe(constraints); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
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

func BenchmarkDescribe(b *testing.B) {
	p, constraints := longRoster(b)
	for b.Loop() {
		p.Describe(constraints)
	}
}
