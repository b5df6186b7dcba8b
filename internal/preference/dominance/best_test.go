package dominance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/model"
)

func TestRankedListsEachOutcomeAfterAllThatDominateIt(t *testing.T) {
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 5))
		n := randomNet(t, random, 1+int(seed%5), 3, 3, float64(seed%3)/10)
		b, fixed := newBruteForce(n.CPNet), randomFixed(random, n)
		listed := make([]bool, len(b.outcomes))
		for choice := range n.Ranked(fixed) {
			i := b.index(choice.Outcome)
			if listed[i] || !agrees(choice.Outcome, fixed) {
				t.Fatalf("seed %d: %v is repeated, or lacks %v", seed, choice.Outcome, fixed)
			}
			listed[i] = true
			for j, o := range b.outcomes {
				if b.above[i][j] && agrees(o, fixed) && !listed[j] {
					t.Fatalf("seed %d: %v comes before %v, which dominates it", seed, choice.Outcome, o)
				}
			}
		}
		for i, o := range b.outcomes {
			if agrees(o, fixed) && !listed[i] {
				t.Fatalf("seed %d: %v is missing", seed, o)
			}
		}
	}
}

func TestAChoiceNamesTheRulesThatItLacks(t *testing.T) {
	n, _ := New(dinner())
	for wine, want := range map[int][]Gap{model.Unset: {{Attribute: 1, Context: 0}}, 1: nil} {
		for choice := range n.Ranked(model.Outcome{model.Unset, wine}) {
			if choice.Outcome[0] != 0 || !slices.Equal(choice.Gaps, want) {
				t.Errorf("with wine %d the best is %+v, want fish and gaps %v", wine, choice, want)
			}
			break
		}
	}
}

// randomNetwork constrains the net's attributes but the last, and one more variable, which comes last in their place.
func randomNetwork(t testing.TB, random *rand.Rand, n *Net, size int) (*model.Problem, []model.Constraint) {
	t.Helper()
	spec := &model.ProblemSpec{}
	for a, attribute := range n.Attributes {
		spec.Variables = append(spec.Variables, model.VariableSpec{Name: attribute.Name, Domain: model.Range(0, n.size(a)-1)})
	}
	spec.Variables[len(spec.Variables)-1].Name = "hidden"
	problem, err := spec.Compile()
	if err != nil {
		t.Fatal(err)
	}
	forms := []string{"%s != %s", "%s <= %s", "%s + %s != 2", "%s + %s > 0", "%s == 0 || %s == 1"}
	network := make([]model.Constraint, size)
	for i := range network {
		scope := random.Perm(len(spec.Variables))
		text := fmt.Sprintf(forms[random.IntN(len(forms))], spec.Variables[scope[0]].Name, spec.Variables[scope[1]].Name)
		if i == 2 { // A budget over all the variables.
			text = fmt.Sprintf("count(%s) <= %d", text, len(scope))
			for _, v := range spec.Variables {
				text = fmt.Sprintf("sum(%s, count(%[1]s == 1)) + %s", v.Name, text)
			}
		}
		if network[i], err = problem.ParseConstraint(text); err != nil {
			t.Fatal(err)
		}
	}
	return problem, network
}

func feasible(problem *model.Problem, network []model.Constraint, o model.Outcome) bool {
	assignment := make(model.Assignment, len(o))
	for v, value := range o {
		assignment[v] = model.Binding{Var: model.Var(v), Value: value}
	}
	for hidden := range problem.Variables[len(o)-1].Domain.Len() {
		assignment[len(o)-1].Value = hidden
		if !slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Rejects(assignment) }) {
			return true
		}
	}
	return false
}

func TestUndominatedMatchesBruteForce(t *testing.T) {
	sizes := map[int]int{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 6))
		n := randomNet(t, random, 2+int(seed%5), 2+int(seed%2), 3, float64(seed%3)/10)
		b, fixed := newBruteForce(n.CPNet), randomFixed(random, n)
		problem, network := randomNetwork(t, random, n, random.IntN(6))
		var candidates []int
		for i, o := range b.outcomes {
			if agrees(o, fixed) && feasible(problem, network, o) {
				candidates = append(candidates, i)
			}
		}
		want := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool {
			return slices.ContainsFunc(candidates, func(j int) bool { return b.above[i][j] })
		})

		constraints, err := n.Constrain(problem, network)
		if err != nil {
			t.Fatal(err)
		}
		for _, budget := range []int{60, plenty} {
			choices, ending, err := n.Undominated(t.Context(), constraints, fixed, plenty, budget)
			var got []int
			for _, choice := range choices {
				got = append(got, b.index(choice.Outcome))
			}
			slices.Sort(got)
			partial := ending == OutOfBudget && budget < plenty && !slices.ContainsFunc(got, func(i int) bool { return !slices.Contains(want, i) })
			if err != nil || !partial && (ending != Complete || !slices.Equal(got, want)) {
				t.Fatalf("seed %d, budget %d: got %v, %s (%v), want %v", seed, budget, got, ending, err, want)
			}
		}
		sizes[min(len(want), 3)]++
	}
	if len(sizes) != 4 {
		t.Errorf("only these numbers of undominated outcomes were tested: %v", sizes)
	}
}

func BenchmarkUndominated(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 7))
	for b.Loop() {
		n := randomNet(b, random, 30, 2, 4, 0)
		constraints, err := n.Constrain(randomNetwork(b, random, n, 15))
		if err == nil {
			_, _, err = n.Undominated(b.Context(), constraints, slices.Repeat(model.Outcome{model.Unset}, 30), 10, plenty)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
