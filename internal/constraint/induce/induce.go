// Package induce finds rules over axes in solutions alone, of one size or several, with constants that follow the size.
//
// A quantity is a term, on a site, of a view: say the difference, of neighbours, among the sums of the rows.
// Each of the three comes from a short list, and the grammar is their product.
// What a quantity always comes to is a candidate. A candidate becomes a rule if the solutions keep to it
// far better than do their rearrangements within the rules found before it.
package induce

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"elicit/model"
)

const (
	maxSolutions = 300 // Of one size; more add time and no evidence that matters.
	maxCells     = 2500
	// maxWork is the work on one sample after which no more deep quantities are looked at. It takes about a second.
	maxWork = 150_000_000
	// margin is the surprise, in nats, that a rule needs beyond what the best of the quantities of its depth would have by luck.
	// Each depth adds one, as does each choice in its constant.
	margin = 5
)

// A Sample is solutions of one problem. Those that leave a variable out are passed over.
type Sample struct {
	Problem   *model.Problem
	Solutions []model.Assignment
}

// A Finding is a line of a model that suits every sample's problem.
type Finding struct {
	Rule string
	// Surprise is minus the logarithm of the chance that the solutions keep to it so well by luck. It is 0 for a "require" line.
	Surprise float64
}

type sample struct {
	problem   *model.Problem
	box       []model.Interval // By Var, as is each solution.
	solutions [][]model.Value
	work      int // What observing it has taken so far.
}

func valuesOf(a model.Assignment) []model.Value {
	values := make([]model.Value, len(a))
	for i, b := range a {
		values[i] = b.Value
	}
	return values
}

func samplesOf(given []Sample) (samples []*sample) {
	for _, g := range given {
		s := &sample{problem: g.Problem, box: g.Problem.Box()}
		seen := map[string]bool{} // A repeat is no new evidence.
		for _, a := range g.Solutions {
			values := valuesOf(a)
			if key := fmt.Sprint(values); len(a) == len(s.box) && !seen[key] {
				seen[key], s.solutions = true, append(s.solutions, values)
			}
		}
		if all := s.solutions; len(all) > maxSolutions {
			s.solutions = make([][]model.Value, maxSolutions)
			for i := range s.solutions {
				s.solutions[i] = all[i*len(all)/maxSolutions]
			}
		}
		if s.solutions != nil && len(s.box) <= maxCells {
			samples = append(samples, s)
		}
	}
	slices.SortStableFunc(samples, func(a, b *sample) int { return len(a.box) - len(b.box) }) // The smallest refutes at least cost.
	return samples
}

// Rules returns the firm rules, of which one solution in twelve may break some. Those that follow a "require" line hold only on those sizes.
func Rules(ctx context.Context, given []Sample) ([]Finding, error) {
	samples := samplesOf(given)
	rules := search(ctx, samples)
	// A faulty solution also hides the rules that it only just misses, so look again without it.
	if slices.ContainsFunc(rules, func(c *candidate) bool { return c.breaches > 0 }) {
		samples = withoutBreaches(samples, rules)
		rules = search(ctx, samples)
	}
	var anySize, someSizes []Finding
	for _, c := range withoutImplied(ctx, samples, rules) {
		requirements := c.requirements()
		for _, line := range requirements {
			if !slices.Contains(someSizes, Finding{Rule: line}) {
				someSizes = append(someSizes, Finding{Rule: line})
			}
		}
		if requirements == nil {
			anySize = append(anySize, Finding{c.String(), c.surprise})
		} else {
			someSizes = append(someSizes, Finding{c.String(), c.surprise})
		}
	}
	return append(anySize, someSizes...), ctx.Err()
}

func withoutBreaches(samples []*sample, rules []*candidate) (clean []*sample) {
	for n, s := range samples {
		kept := &sample{problem: s.problem, box: s.box}
		for i, values := range s.solutions {
			if !slices.ContainsFunc(rules, func(c *candidate) bool { return !c.holds(n, c.observations[n].seen[i]) }) {
				kept.solutions = append(kept.solutions, values)
			}
		}
		if kept.solutions != nil {
			clean = append(clean, kept)
		}
	}
	return clean
}

// search returns the candidates that pass the trial. It stops short if the context ends.
func search(ctx context.Context, samples []*sample) []*candidate {
	if samples == nil {
		return nil
	}
	var candidates []*candidate
	views, constants, tried := viewsOf(samples), map[*model.Array][]constant{}, [unused]int{}
	for _, v := range views {
		if v.array != nil && v.domain != nil {
			constants[v.array] = constantsOf(samples, v)
		}
	}
	for _, q := range quantitiesOf(views) {
		if q.depth > simple && samples[len(samples)-1].work > maxWork {
			break
		}
		// A roster's limits differ from row to row, which is what measures are for. Only several sizes add to them.
		_, roster := samples[0].problem.Blank(q.view.array.First)
		if ctx.Err() == nil && (!roster || q.kind == distinctCells || len(samples) > 1 && q.depth <= bit(q.kind == condition)) {
			candidates = append(candidates, candidatesOf(samples, q, constants[q.view.array])...)
			tried[q.depth]++
		}
	}
	for _, c := range candidates {
		c.enough = math.Log(float64(slices.Max(tried[:c.depth+1]))) + margin + float64(c.depth+c.constant.cost)
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return slices.Compare(a.rank(), b.rank()) })
	return withoutExplained(ctx, samples, newTrial(samples, nil).choose(ctx, candidates))
}

// requirements lists the sizes that the rule depends on, and that the samples do not vary. None, and a count of one, are taken to stay.
func (c *candidate) requirements() (lines []string) {
	samples := len(c.observations)
	if c.constant.byCase || c.op != model.OpEq && c.sizes == 1 && samples > 1 { // One size cannot show how a limit follows the size.
		for n := range samples {
			lines = append(lines, sizeIs(c.view.shape, n))
		}
		slices.Sort(lines)
		return []string{"require " + strings.Join(slices.Compact(lines), " || ")}
	}
	if n := c.constant.values[0]; c.kind > condition && c.constant.cost == 0 && (n == 0 || n == 1 && c.kind == tally) {
		return nil
	}
	for _, x := range c.along {
		if slices.Min(x.sizes) == slices.Max(x.sizes) {
			lines = append(lines, "require "+sizeIs([]axis{x}, 0))
		}
	}
	return lines
}
