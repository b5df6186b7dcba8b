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

// maxEnumerated is the most variables on which brute force stands in for our solver.
const maxEnumerated = 7

// agree fails the test unless MiniZinc and we find the same solutions, and returns how many there are.
func agree(t *testing.T, p *model.Problem, network []model.Constraint) int {
	t.Helper()
	var ours []string
	each := func(a model.Assignment) bool {
		var values []int
		for _, b := range a {
			values = append(values, b.Value)
		}
		ours = append(ours, fmt.Sprint(values))
		return true
	}
	if len(p.Variables) <= maxEnumerated {
		for a := range modeltest.Assignments(p) {
			if !slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Rejects(a) }) {
				each(a)
			}
		}
	} else if outcome, err := solve.New(p, network).Each(t.Context(), solve.Options{Budget: solve.Unlimited}, each); err != nil || outcome != solve.None {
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
	_, p, network := fixture(t, "awkward")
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

func TestMiniZincAgreesOnRulesWithCounts(t *testing.T) {
	p, _ := modeltest.Parse(t, `variables: [{name: k, domain: 0..2}, {name: r, domain: [off, d, n], weights: {hours: {d: 2, n: 3}},
		axes: [{name: nurse, labels: [A, B]}, {name: day, labels: [Fri, Sat, Sun]}]}]`)
	rules := []string{
		`for i in nurse: count(r[i][j] == "n" for j in day) <= %d`,
		`for j in day, v in values(r) except off: count(r[i][j] == v for i in nurse) != %d`,
		`for i in nurse: sum(hours(r[i][j]) for j in day) >= 2 * %d + k`,
		`for i in nurse, j in day: count(r[i][j + w] != "off" for w in 0..1) <= %d`,
		`for i in nurse: count(r[i][j] == r[i][j + 1] for j in day) != %d`,
		`for j in day except Sat: alldifferent(r[i][j] for i in nurse) || k == %d`,
		`for j in day, l in day where j < l: r[A][j] != r[B][l] || k > %d`,
		`any(r[i][j] == "d" for i in nurse, j in day only Sat, Sun) && k != %d`,
		`hours / 2 %% 3 != %d`,
	}
	rng := rand.New(rand.NewPCG(7, 7))
	for i := range 3 * len(rules) {
		source := fmt.Sprintf(rules[i%len(rules)]+"\n"+rules[rng.IntN(len(rules))], rng.IntN(3), rng.IntN(3))
		network, err := p.ParseConstraints("rules", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		agree(t, p, network)
	}
}
