package solve_test

import (
	"testing"

	"elicit/internal/constraint/solve"
	"elicit/model"
)

func TestWhatFollowsOnItsOwnVariablesNeedsNoSearch(t *testing.T) {
	problem, err := model.ParseProblem("ruler.yaml", []byte("variables: [{name: m, shape: [4], domain: 0..30}]"))
	if err != nil {
		t.Fatal(err)
	}
	first, err := problem.ParseConstraints("first", []byte("m[0] < m[1]\nm[1] < m[2]\nm[2] < m[3]\nabs(m[0] - m[1]) != abs(m[2] - m[3])"))
	if err != nil {
		t.Fatal(err)
	}
	for goal, follows := range map[string]bool{"abs(m[0] - m[2]) != abs(m[1] - m[3])": true, "abs(m[0] - m[1]) != abs(m[1] - m[2])": false} {
		second, err := problem.ParseConstraints("second", []byte(goal))
		if err != nil {
			t.Fatal(err)
		}
		if _, outcome, err := solve.Difference(t.Context(), problem, first, second, 1); err != nil || (outcome == solve.None) != follows {
			t.Errorf("%s: %v, %v", goal, outcome, err)
		}
	}
}
