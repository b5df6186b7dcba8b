package prior

import (
	"math"
	"math/rand/v2"
	"testing"

	"elicit/internal/constraint/bias"
)

const candidates = 6

func maskOf(bits int) (m bias.Mask) {
	for i := range candidates {
		if bits>>i&1 == 1 {
			m = m.Or(bias.Bit(i))
		}
	}
	return m
}

// weigh sums the chances of the non-empty sets of rules that pass a test.
func weigh(spared []float64, passes func(rules bias.Mask) bool) (total float64) {
	for bits := 1; bits < 1<<candidates; bits++ {
		chance := 1.0
		for i, p := range spared {
			chance *= math.Abs(float64(bits>>i&1) - p)
		}
		if passes(maskOf(bits)) {
			total += chance
		}
	}
	return total
}

func TestPosteriorAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	some := func() int { return rng.IntN(1 << candidates) }
	for range 300 {
		spared := make([]float64, candidates)
		for i := range spared {
			spared[i] = 0.05 + 0.9*rng.Float64()
		}
		live := some() | 1
		k := Knowledge{Given: maskOf(live | some()), Live: maskOf(live)}
		var needs []bias.Mask
		for range rng.IntN(MaxNeeds + 1) {
			if need := maskOf(live & some()); !need.Empty() {
				needs = append(needs, need)
				k.Need(need)
			}
		}
		fits := func(rules bias.Mask) bool {
			for _, need := range needs {
				if !rules.Meets(need) {
					return false
				}
			}
			return rules.Within(k.Live)
		}
		var p Posterior
		p.condition(spared, maskOf(-1), &k)
		asked, each := maskOf(some()), make([]float64, candidates)
		p.each(each, 1)
		linked, fitting := weigh(spared, func(bias.Mask) bool { return true }), weigh(spared, fits)
		for name, pair := range map[string][2]float64{
			"Survival": {p.Survival, fitting / linked},
			"Exposure": {p.Exposure, weigh(spared, func(r bias.Mask) bool { return r.Within(k.Given) && !fits(r) }) / linked},
			"Any":      {p.Any(asked), weigh(spared, func(r bias.Mask) bool { return fits(r) && r.Meets(asked) }) / fitting},
			"each":     {each[0], weigh(spared, func(r bias.Mask) bool { return fits(r) && r.Has(0) }) / fitting},
		} {
			if math.Abs(pair[0]-pair[1]) > 1e-9 {
				t.Fatalf("%s is %v, want %v, given %+v", name, pair[0], pair[1], k)
			}
		}
	}
}
