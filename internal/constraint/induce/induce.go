// Package induce finds rules over axes in solutions alone, of one size or several, with constants that follow the size.
//
// A grammar lists quantities: terms over rows, columns, blocks, diagonals, windows and neighbouring cells.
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
	// margin is the surprise, in nats, that a rule needs beyond what the best of all the quantities would have by luck.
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
		requirements := c.requirements(samples)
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
	tried := 0
	largest := slices.MaxFunc(samples, func(a, b *sample) int { return len(a.box) - len(b.box) })
	constants := map[*model.Array][]constant{}
	for _, a := range largest.problem.Arrays {
		if !slices.ContainsFunc(samples, func(s *sample) bool { return !alike(s, largest, a.Name) }) {
			constants[a] = constantsOf(samples, a.Name)
		}
	}
	for _, q := range quantitiesOf(largest.problem, samples) {
		if ctx.Err() != nil {
			return nil
		}
		// The limits of one roster differ from row to row, which is what measures are for.
		_, roster := largest.problem.Blank(q.array.First)
		if constants[q.array] != nil && (len(samples) > 1 || !roster || q.kind == distinctCells) {
			candidates, tried = append(candidates, candidatesOf(samples, q, constants[q.array])...), tried+1
		}
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return slices.Compare(a.rank(), b.rank()) })
	t := make(trial, len(samples))
	for n, s := range samples {
		t[n] = newWalk(s)
	}
	return t.choose(ctx, candidates, math.Log(float64(tried))+margin)
}

// alike reports whether two samples have an array with the same dimensions and kind of value.
func alike(s, other *sample, name string) bool {
	a, b := s.problem.Array(name), other.problem.Array(name)
	return a != nil && b != nil && len(a.Shape) == len(b.Shape) && s.problem.Variables[a.First].Domain.Named() == other.problem.Variables[b.First].Domain.Named()
}

// requirements lists the sizes that the rule depends on, and that the samples do not vary. A count of none or one is taken to stay.
func (c *candidate) requirements(samples []*sample) (lines []string) {
	if c.byCase || c.op != model.OpEq && c.sizes == 1 && len(samples) > 1 { // One size cannot show how a limit follows the size.
		for _, s := range samples {
			lines = append(lines, sizeIs(s, c.array.Name))
		}
		slices.Sort(lines)
		return []string{"require " + strings.Join(slices.Compact(lines), " || ")}
	}
	if c.kind == tally && c.constant.cost == 0 && c.constant.values[0] <= 1 {
		return nil
	}
	first := samples[0].problem.Array(c.array.Name)
	for d, size := range first.Shape {
		axis := samples[0].problem.AxisName(first, d)
		if slices.Contains(c.along, axis) && !slices.ContainsFunc(samples, func(s *sample) bool { return s.problem.Array(first.Name).Shape[d] != size }) {
			lines = append(lines, fmt.Sprintf("require size(%s) == %d", axis, size))
		}
	}
	return lines
}
