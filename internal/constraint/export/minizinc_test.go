//go:build integration

package export

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/families"
	"elicit/model"
	"elicit/model/modeltest"
)

// fromMiniZinc returns every solution of the export, each as its values in the problem's order.
func fromMiniZinc(t *testing.T, p *model.Problem, network []model.Constraint) (solutions []string) {
	t.Helper()
	source := exported(t, "minizinc", p, network)
	cmd := exec.CommandContext(t.Context(), "minizinc", "--solver", "gecode", "--all-solutions", "--output-mode", "json",
		"--soln-sep", "", "--search-complete-msg", "", "--unsat-msg", "", "--input-from-stdin")
	var messages strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(source), &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, &messages, source)
	}
	n := newNames(p, miniZincLexicon)
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var solution map[string]any
		if err := decoder.Decode(&solution); err != nil {
			t.Fatalf("%v in %s", err, out)
		}
		var values []int
		for _, v := range n.declarations {
			values = append(values, flatten(solution[v.id], n)...)
		}
		solutions = append(solutions, fmt.Sprint(values))
	}
	return solutions
}

func flatten(value any, n *names) (values []int) {
	switch value := value.(type) {
	case float64:
		return []int{int(value)}
	case map[string]any:
		return []int{slices.Index(n.values, fmt.Sprint(value["e"]))}
	case []any:
		for _, item := range value {
			values = append(values, flatten(item, n)...)
		}
	}
	return values
}

// agree fails the test unless MiniZinc and our solver find the same solutions, and returns how many there are.
func agree(t *testing.T, p *model.Problem, network []model.Constraint) int {
	t.Helper()
	var ours []string
	outcome, err := solve.New(p, network).Each(t.Context(), solve.Options{Budget: solve.Unlimited}, func(a model.Assignment) bool {
		var values []int
		for _, b := range a {
			values = append(values, b.Value)
		}
		ours = append(ours, fmt.Sprint(values))
		return true
	})
	if err != nil || outcome != solve.None {
		t.Fatal(outcome, err)
	}
	theirs := fromMiniZinc(t, p, network)
	slices.Sort(ours)
	if slices.Sort(theirs); !slices.Equal(ours, theirs) {
		t.Errorf("we find %d solutions, and MiniZinc %d, of\n%s", len(ours), len(theirs), exported(t, "minizinc", p, network))
	}
	return len(ours)
}

func TestMiniZincAgreesOnPuzzles(t *testing.T) {
	for want, instance := range map[int]families.Instance{288: families.Sudoku(2, 2), 92: families.Queens(8)} {
		p, network, err := instance.Compile()
		if err != nil {
			t.Fatal(err)
		}
		if got := agree(t, p, network); got != want {
			t.Errorf("%s has %d solutions, want %d", p.Name, got, want)
		}
	}
}

func TestMiniZincAgreesOnAwkwardNames(t *testing.T) {
	_, p, network := awkward(t)
	if agree(t, p, network) == 0 {
		t.Error("the network has no solution to compare")
	}
	var variables []string
	for word := range strings.FieldsSeq(miniZincLexicon.reserved + " min max abs sum alldifferent length mzn_absent_zero _ 日 月") {
		variables = append(variables, fmt.Sprintf("{name: %q, domain: [%[1]q]}", word))
	}
	p, network = modeltest.Parse(t, "variables: ["+strings.Join(variables, ", ")+"]", "min != max")
	agree(t, p, network)
}

func TestMiniZincAgreesOnArithmetic(t *testing.T) {
	sources := []string{"x / 2 == y / -3", "x % 2 == y % -3", "x / y == -1", "!(x % y == 0)", "y == 0 || x / y > 0", "x / y > 0 || y == 0"}
	rng := rand.New(rand.NewPCG(6, 6))
	for range 40 {
		sources = append(sources, modeltest.RandomCondition(rng, 2).Text)
	}
	for _, source := range sources {
		p, network := modeltest.Parse(t, modeltest.Integers, source)
		agree(t, p, network)
	}
}
