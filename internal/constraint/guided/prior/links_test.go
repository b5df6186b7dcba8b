package prior_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"elicit/internal/constraint/guided/prior"
	"elicit/internal/constraint/guided/shape"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// compression labels an instance's pairs in random order, predicting each first. It returns the bits
// that the labels cost, as a share of their cost to someone who knows only how many are linked.
func compression(t *testing.T, in families.Instance) float64 {
	t.Helper()
	problem, target, err := in.Compile()
	if err != nil {
		t.Fatal(err)
	}
	linked := map[[2]model.Var]bool{}
	for _, c := range target {
		linked[[2]model.Var{min(c.Scope[0], c.Scope[1]), max(c.Scope[0], c.Scope[1])}] = true
	}
	n := len(problem.Variables)
	links, rate := prior.NewLinks(shape.Of(problem), n, 2), float64(len(linked))/float64(n*(n-1)/2)
	var cost, blind float64
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(n * n) {
		pair := [2]model.Var{model.Var(i / n), model.Var(i % n)}
		if pair[0] >= pair[1] {
			continue
		}
		links.Review()
		chance, _ := links.Chance(pair[:])
		if linked[pair] {
			cost, blind = cost-math.Log2(chance), blind-math.Log2(rate)
			links.Relabel(pair[:], prior.Label{}, prior.Label{Linked: true})
		} else {
			cost, blind = cost-math.Log2(1-chance), blind-math.Log2(1-rate)
			links.Relabel(pair[:], prior.Label{}, prior.Label{Absent: 1})
		}
	}
	return cost / blind
}

func TestLinksFindsWhatStructureThereIs(t *testing.T) {
	for _, c := range []struct {
		in   families.Instance
		most float64
	}{
		{families.Sudoku(2, 3), 0.1},
		{families.Roster(5, 3, 2, 0, 1).Flattened(), 0.15},
		{families.Meetings(40, 8, 10, 1).Shuffled(1), 0.7},
		{families.Colouring(40, 10, 100, 1), 1.04}, // There is none, and looking for it must cost little.
	} {
		if share := compression(t, c.in); share > c.most {
			t.Errorf("%s cost %.3f of the blind bits, want at most %v", c.in.Name, share, c.most)
		}
	}
}
