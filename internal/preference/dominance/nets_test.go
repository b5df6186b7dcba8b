package dominance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"elicit/model"
)

// randomNet has up to so many values and parents an attribute. The share missing of its rules
// is left out, as many again rank only some values, and as many leave some pairs open.
func randomNet(t testing.TB, random *rand.Rand, size, values, parents int, missing float64) *Net {
	t.Helper()
	attributes := make(model.Attributes, size)
	for a := range attributes {
		attributes[a].Name = fmt.Sprint("x", a)
		for value := range 2 + random.IntN(values-1) {
			attributes[a].Values = append(attributes[a].Values, strconv.Itoa(value))
		}
	}
	net, order := model.NewCPNet(attributes), random.Perm(size)
	for i, a := range order {
		table := &net.Tables[a]
		for _, earlier := range random.Perm(i)[:min(i, random.IntN(parents+1))] {
			table.Parents = append(table.Parents, order[earlier])
		}
		slices.Sort(table.Parents)
		contexts, _ := attributes.Contexts(table.Parents)
		for context := range contexts {
			rule := random.Perm(len(attributes[a].Values))
			switch chance := random.Float64(); {
			case chance < missing:
			case chance < 2*missing:
				table.Rules[context] = rule[:2]
			case chance < 3*missing:
				table.Set(context, model.NewPreference(rule, [][2]int{{0, 1}, {0, len(rule) - 1}}))
			default:
				table.Rules[context] = rule
			}
		}
	}
	prepared, err := New(net)
	if err != nil {
		t.Fatal(err)
	}
	return prepared
}

func randomOutcome(random *rand.Rand, n *Net) model.Outcome {
	o := make(model.Outcome, len(n.Attributes))
	for a := range o {
		o[a] = random.IntN(n.size(a))
	}
	return o
}

// randomFixed fixes about a quarter of the attributes.
func randomFixed(random *rand.Rand, n *Net) model.Outcome {
	fixed := randomOutcome(random, n)
	for a := range fixed {
		if random.IntN(4) > 0 {
			fixed[a] = model.Unset
		}
	}
	return fixed
}

func agrees(o, fixed model.Outcome) bool {
	return slices.EqualFunc(o, fixed, func(value, wanted int) bool { return wanted == model.Unset || value == wanted })
}

// bruteForce is a net's whole order of dominance, from the definition alone.
type bruteForce struct {
	outcomes []model.Outcome
	// above[i][j] says that outcome j dominates outcome i.
	above [][]bool
}

func newBruteForce(net *model.CPNet) bruteForce {
	b := bruteForce{outcomes: []model.Outcome{{}}}
	for _, attribute := range net.Attributes {
		var longer []model.Outcome
		for _, o := range b.outcomes {
			for value := range attribute.Values {
				longer = append(longer, append(slices.Clone(o), value))
			}
		}
		b.outcomes = longer
	}
	flips := make([][]int, len(b.outcomes))
	for i, from := range b.outcomes {
		for j, to := range b.outcomes {
			if net.Prefers(to, from) {
				flips[i] = append(flips[i], j)
			}
		}
	}
	for i := range b.outcomes {
		above := make([]bool, len(b.outcomes))
		for waiting := slices.Clone(flips[i]); len(waiting) > 0; waiting = waiting[1:] {
			if j := waiting[0]; !above[j] {
				above[j], waiting = true, append(waiting, flips[j]...)
			}
		}
		b.above = append(b.above, above)
	}
	return b
}

func (b bruteForce) index(o model.Outcome) int {
	i, _ := slices.BinarySearchFunc(b.outcomes, o, slices.Compare)
	return i
}
