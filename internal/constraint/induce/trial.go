package induce

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	walks = 100 // For each size and rule.
	// leastEffect is how many rearrangements in a hundred a limit must rule out, on some size. A slighter one is more likely
	// to come from how the solutions were gathered. A deep candidate must rule out as many more, and one with breaches must rule out half.
	leastEffect = 15
)

// A trial compares the solutions of each sample with their rearrangements.
type trial []*walk

func newTrial(samples []*sample, rules []*candidate) (t trial) {
	for _, s := range samples {
		t = append(t, newWalk(s))
	}
	for _, c := range rules {
		t.keep(c)
	}
	return t
}

func (t trial) keep(c *candidate) {
	for n, w := range t {
		w.keep(c.constraints(w.problem, n))
	}
}

// choose goes through the candidates rank by rank, and takes the most surprising for as long as that is enough.
func (t trial) choose(ctx context.Context, candidates []*candidate) (rules []*candidate) {
	for len(candidates) > 0 && ctx.Err() == nil {
		best, peers, rank := candidates[0], 0, candidates[0].rank()
		for ; peers < len(candidates) && slices.Equal(candidates[peers].rank(), rank); peers++ {
			if c := candidates[peers]; t.measure(ctx, c)-c.enough > best.surprise-best.enough {
				best = c
			}
		}
		if best.surprise < best.enough {
			candidates = candidates[peers:]
			continue
		}
		t.keep(best)
		rules, candidates = append(rules, best), slices.DeleteFunc(candidates, func(c *candidate) bool { return c == best })
	}
	return rules
}

// measure gives a candidate its surprise, which is Fisher's exact test, summed over the samples:
// how unlikely it is that so many of the breaches are among the rearrangements.
func (t trial) measure(ctx context.Context, c *candidate) float64 {
	effect := 0
	c.surprise, c.sizes = 0, 0
	for n, o := range c.observations {
		ours, byDraw := 0, [2]int{}
		for _, s := range o.seen {
			ours += bit(!c.holds(n, s))
		}
		for i, values := range t[n].others(ctx, c.op == model.OpEq && c.depth == simple && c.breaches == 0) {
			if byDraw[i%2] += bit(c.rejects(n, values)); i == walks/4 && byDraw == [2]int{} {
				break // Most candidates follow from the rules so far.
			}
		}
		// Neither a liking for some values nor the lack of one may pass for a rule.
		theirs := 2 * min(byDraw[0], byDraw[1])
		c.surprise, effect = c.surprise+fisher(len(o.seen), ours, theirs), max(effect, theirs)
		c.sizes += bit(theirs > 0)
	}
	limit, deep := c.op != model.OpEq, c.depth > simple
	// A deep limit that only one of several sizes shows would tie the whole model to those sizes, and is seldom a rule.
	if effect < leastEffect*(bit(limit)+bit(deep)) || c.breaches > 0 && effect < walks/2 || limit && deep && c.sizes < min(2, len(t)) {
		c.surprise = 0
	}
	return c.surprise
}

// fisher is minus the logarithm of the chance that the solutions have at most their share of all the breaches.
func fisher(solutions, ours, theirs int) float64 {
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	breaches, chance := ours+theirs, 0.0
	for k := max(0, breaches-walks); k <= ours; k++ {
		chance += math.Exp(choose(solutions, k) + choose(walks, breaches-k) - choose(solutions+walks, breaches))
	}
	return -math.Log(chance)
}

// withoutExplained tries each of the later ranks again, among all the other rules, if it or one taken after it is deep.
// What they only make likely is no rule itself.
func withoutExplained(ctx context.Context, samples []*sample, rules []*candidate) []*candidate {
	for _, c := range slices.Clone(rules) {
		at := slices.Index(rules, c)
		if c.class() >= compoundEqualities && slices.ContainsFunc(rules[at+1:], func(later *candidate) bool { return c.depth+later.depth > simple }) {
			if others := slices.Delete(slices.Clone(rules), at, at+1); newTrial(samples, others).measure(ctx, c) < c.enough {
				rules = others
			}
		}
	}
	return rules
}

// withoutImplied drops the rules that the others are proved to imply on every sample, the earliest first.
// A fixed cell stays: where a domain is tight, the others may force it on those sizes alone.
func withoutImplied(ctx context.Context, samples []*sample, rules []*candidate) []*candidate {
	for i := 0; i < len(rules)-1; i++ {
		others := slices.Delete(slices.Clone(rules), i, i+1)
		needed := rules[i].class() == fixedCells
		for n := 0; n < len(samples) && !needed; n++ {
			p, premises := samples[n].problem, slices.Clone(samples[n].problem.Known)
			for _, other := range others {
				premises = append(premises, other.constraints(p, n)...)
			}
			if goals := rules[i].constraints(p, n); goals != nil {
				_, outcome, _ := solve.New(p, p.Pairwise(premises)).Find(ctx, solve.Options{BreakOneOf: p.Pairwise(goals), Budget: solve.Quick}) // An error proves nothing.
				needed = outcome != solve.None
			}
		}
		if !needed {
			rules, i = others, i-1
		}
	}
	return rules
}

func (c *candidate) constraints(p *model.Problem, sample int) (constraints []model.Constraint) {
	for _, e := range c.observations[sample].instances {
		if constraint, err := p.Constrain(c.stated(e, c.op, c.constant.values[sample])); err == nil {
			constraints = append(constraints, constraint)
		}
	}
	return constraints
}
