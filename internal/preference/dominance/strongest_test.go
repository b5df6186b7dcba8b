package dominance

import (
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/internal/testkit/families"
	"elicit/model"
)

func TestTheStrongestAreTheTrueTop(t *testing.T) {
	problem, attributes, feasible := families.Van(2)
	for seed := range uint64(6) {
		random, net := rand.New(rand.NewPCG(seed, 0)), model.NewCPNet(attributes)
		for a := range attributes {
			s := model.Strengths{Parents: random.Perm(a)[:min(a, random.IntN(2))]}
			contexts, _ := attributes.Contexts(s.Parents)
			for range contexts {
				s.Utilities = append(s.Utilities, families.NewTaste(attributes, nil, 1, random)[a])
			}
			net.Strengths = append(net.Strengths, s)
		}
		n, _ := New(net)
		constraints, err := n.Constrain(problem, problem.Known)
		if err != nil {
			t.Fatal(err)
		}
		fixed := randomFixed(random, n)
		var want, got []float64
		for _, o := range feasible {
			if agrees(o, fixed) {
				want = append(want, -n.Utility(o))
			}
		}
		slices.Sort(want)
		choices, ending, err := n.Strongest(t.Context(), constraints, fixed, 5, 50_000_000)
		for _, choice := range choices {
			got = append(got, -*choice.Utility)
		}
		if err != nil || ending == OutOfBudget || !slices.Equal(got, want[:min(5, len(want))]) {
			t.Errorf("seed %d: got %v, %v, %v", seed, got, ending, err)
		}
	}
}
