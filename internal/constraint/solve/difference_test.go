package solve_test

import (
	"testing"

	"elicit/internal/constraint/solve"
	"elicit/model"
	"elicit/model/modeltest"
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

func TestOneSumOfNumbersIsProvedFromAnother(t *testing.T) {
	const total, greatest = "sum(x[0], x[1], x[2], x[3], x[4], x[5])", "max(x[0], x[1], x[2], x[3], x[4], x[5])"
	for premise, goal := range map[string]string{total + " == 67": total + " + 1 <= 70", "top == " + greatest: greatest + " - top == 0"} {
		p, both := modeltest.Parse(t, "variables: [{name: x, shape: [6], domain: 0..20}, {name: top, domain: 0..20}]", premise, goal)
		if implied, err := solve.Implies(t.Context(), p, both[:1], both[1], 10*solve.Quick); !implied || err != nil {
			t.Errorf("%s: got %v, %v", goal, implied, err)
		}
	}
}
