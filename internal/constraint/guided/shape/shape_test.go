package shape_test

import (
	"slices"
	"strings"
	"testing"

	"elicit/internal/constraint/guided/shape"
	"elicit/model"
)

func shapeOf(t *testing.T, variables string) (*shape.Shape, int) {
	t.Helper()
	problem, err := model.ParseProblem("problem.yaml", []byte("variables: ["+variables+"]"))
	if err != nil {
		t.Fatal(err)
	}
	return shape.Of(problem), len(problem.Variables)
}

func scalars(names string) string {
	return "{domain: 1..9, name: " + strings.Join(strings.Fields(names), "}, {domain: 1..9, name: ") + "}"
}

// explains reports whether a view never puts a related pair and an unrelated one in the same class.
func explains(v shape.View, n int, related func(i, j int) bool) bool {
	seen := map[int]bool{}
	for j := range n {
		for i := range j {
			class := v.Class([]model.Var{model.Var(i), model.Var(j)})
			if was, met := seen[class]; met && was != related(i, j) {
				return false
			}
			seen[class] = related(i, j)
		}
	}
	return true
}

func TestAPlainViewExplainsEachArrangement(t *testing.T) {
	for _, c := range []struct {
		name, variables string
		mostClasses     int
		related         func(i, j int) bool
	}{
		{"boxes", "{name: x, shape: [6, 6], domain: 1..6}", 9, func(i, j int) bool { return i/12 == j/12 && i%6/3 == j%6/3 }},
		{"nights", "{name: x, shape: [60, 3, 4], domain: 1..20}", 45, func(i, j int) bool { return i/12 == j/12 || j/4 == i/4+1 }},
		{"columns of a list", "{name: x, shape: [25], domain: 1..5}", 2, func(i, j int) bool { return i%5 == j%5 }},
		{"two arrays", "{name: s, shape: [9], domain: 1..5}, {name: e, shape: [9], domain: 1..5}", 2, func(i, j int) bool { return j == i+9 }},
		{"words", scalars("annMon bobTue annTue cyWed bobMon annWed cyMon"), 2, func(i, j int) bool { return "mttwmwm"[i] == "mttwmwm"[j] }},
		{"numbers", scalars("r1c7 r2c9 r1c9 r3c7 r3c8"), 2, func(i, j int) bool { return "79978"[i] == "79978"[j] }},
		{"runs", scalars("red blue green cat dog fox tea milk juice ann bob cy"), 3, func(i, j int) bool { return i/3 == j/3 }},
	} {
		s, n := shapeOf(t, c.variables)
		if !slices.ContainsFunc(s.Views, func(v shape.View) bool { return v.Classes <= c.mostClasses && explains(v, n, c.related) }) {
			t.Errorf("%s: no view of at most %d classes explains it", c.name, c.mostClasses)
		}
	}
}

func TestClassesStayInRange(t *testing.T) {
	s, n := shapeOf(t, "{name: x, shape: [2, 3, 2], domain: 1..3}, {name: 'y99999999999999999999', domain: 1..2}, {name: 'é', domain: 0..1}")
	for _, v := range s.Views {
		for arity := 1; arity <= 4; arity++ {
			for last := model.Var(3); int(last) < n; last++ {
				if class := v.Class([]model.Var{0, last / 3, last - 1, last}[4-arity:]); class < 0 || class >= v.ClassesOf(arity) {
					t.Fatalf("class %d of %d", class, v.ClassesOf(arity))
				}
			}
		}
	}
}

func TestStepsFollowTheAxes(t *testing.T) {
	s, _ := shapeOf(t, "{name: x, shape: [2, 3], domain: 1..3}")
	if down, across := s.Steps[0][1], s.Steps[1][1]; down != [2]model.Var{shape.None, 4} || across != [2]model.Var{0, 2} {
		t.Errorf("x[0][1] lies between %v and between %v", down, across)
	}
	if distance := s.Distance(0, 5); distance != 3 {
		t.Errorf("opposite corners are %d steps apart", distance)
	}
}
