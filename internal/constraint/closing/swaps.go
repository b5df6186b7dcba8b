package closing

import (
	"context"
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	// trustedExamples is how many examples must have some options on together before they are taken to go together.
	trustedExamples = 8
	// A group of up to smallGroup options is split in every way, and a larger one in at most maxSplits.
	smallGroup, maxSplits = 7, 256
)

// swaps looks for an alternative that no yes has had. If a needs exactly one of b and c, and every yes so far had b,
// complete questions suggest that a needs b and excludes c. Neither can be broken alone with a yes, so this breaks both.
// It also parts the options that have always gone together. An option is a variable with two values, of which the first is off.
func (d *Design) swaps() part {
	var queue []swap
	listed := false
	return func(ctx context.Context) (Probe, bool, error) {
		if !listed {
			on, yeses := d.options()
			queue, listed = append(d.alternatives(on, yeses), d.splits(on)...), true
		}
		for tries := 0; len(queue) > 0 && tries < triesPerCall; tries++ {
			s := queue[0]
			queue = queue[1:]
			kept, tried := d.learned(func(t *target) bool { return !t.Rejects(s.values) }), 0
			for _, q := range d.Space.Questions() {
				if q.Asked.Step == events.ExceptionProbe && q.Values.Contains(s.values) && !rejects(kept, q.Values) {
					tried++
				}
			}
			if tried > s.turn {
				continue
			}
			a, outcome, err := d.bare.Find(ctx, solve.Options{Fixed: s.values, Assume: kept, Prefer: directions[s.turn], Seed: d.Rand.Uint64(), Budget: solve.Quick})
			if outcome == solve.Found && !d.asked.Has(a) || err != nil {
				return Probe{Values: a, Step: events.ExceptionProbe}, true, err
			}
		}
		return Probe{}, len(queue) > 0, nil
	}
}

// A swap is values that break several constraints at once. Its first turn is among the lowest other values, and a second among the highest.
type swap struct {
	values model.Assignment
	turn   int
}

// options returns the complete yeses, by their places among the questions, and for each option those that have it on.
func (d *Design) options() (on []*bitset.BitSet, yeses *bitset.BitSet) {
	on = make([]*bitset.BitSet, len(d.problem.Variables))
	for v, variable := range d.problem.Variables {
		if variable.Domain.Len() == 2 && !inGrid(variable) {
			on[v] = bitset.New(0)
		}
	}
	yeses = bitset.New(0)
	for i, q := range d.Space.Questions() {
		if q.Verdict == events.Yes && d.Space.Complete(q) {
			yeses.Set(uint(i))
			for _, b := range q.Values {
				if on[b.Var] != nil && d.isOn(b) {
					on[b.Var].Set(uint(i))
				}
			}
		}
	}
	return on, yeses
}

// alternatives lists each breach of a clause on options, with one more option on that might stand in for those that are off.
func (d *Design) alternatives(on []*bitset.BitSet, yeses *bitset.BitSet) (swaps []swap) {
	breaches := coverage.NewBreaches(d.problem, d.learned(nil))
	for _, c := range d.learned(nil) {
		if slices.ContainsFunc(c.Scope, func(v model.Var) bool { return on[v] == nil }) {
			continue
		}
		if ways := breaches.Of(c); len(ways) == 1 {
			swaps = append(swaps, d.standIns(ways[0], on, yeses)...)
		}
	}
	return swaps
}

func (d *Design) isOn(b model.Binding) bool {
	return b.Value == d.problem.Variables[b.Var].Domain.Max()
}

// standIns adds to a breach each option that no yes has beside those that are needed, or those that need them.
// An option that is never on fits every clause, so it is tried only where exactly one is needed, and only then on.
func (d *Design) standIns(way model.Assignment, on []*bitset.BitSet, yeses *bitset.BitSet) (swaps []swap) {
	needing, needed, uses := yeses.Clone(), bitset.New(0), uint(0)
	for _, b := range way {
		if d.isOn(b) {
			needing.InPlaceIntersection(on[b.Var])
		} else {
			needed.InPlaceUnion(on[b.Var])
			uses += on[b.Var].Count()
		}
	}
	exactlyOne, either := uses == needing.Count(), needed.Union(needing)
	for v, seen := range on {
		if _, inWay := way.Value(model.Var(v)); uses > 0 && seen != nil && !inWay && (exactlyOne || seen.Any()) && seen.IntersectionCardinality(either) == 0 {
			cube := append(slices.Clone(way), model.Binding{Var: model.Var(v), Value: d.problem.Variables[v].Domain.Max()})
			cube.Sort()
			if swaps = append(swaps, swap{values: cube}); len(way) > 2 { // A real group of alternatives is worth more.
				swaps = append(swaps, swap{cube, 1})
			}
		}
	}
	return swaps
}

// splits lists ways to part the options that are alike in every yes, where few examples bear that out.
// An option may come or go only with several others, so no breach of one constraint would show that it can.
func (d *Design) splits(on []*bitset.BitSet) (swaps []swap) {
	groups, firsts := map[string][]model.Var{}, []string(nil)
	for v, yeses := range on {
		if yeses == nil {
			continue
		}
		if key := fmt.Sprint(yeses.AppendTo(nil)); d.examples(yeses) < trustedExamples {
			if groups[key] = append(groups[key], model.Var(v)); len(groups[key]) == 2 {
				firsts = append(firsts, key)
			}
		}
	}
	for _, key := range firsts {
		group := groups[key]
		for _, changed := range parts(len(group)) {
			cube := make(model.Assignment, len(group))
			for i, v := range group {
				domain := d.problem.Variables[v].Domain
				if cube[i] = (model.Binding{Var: v, Value: domain.Min()}); changed(i) == on[v].None() {
					cube[i].Value = domain.Max()
				}
			}
			swaps = append(swaps, swap{values: cube})
		}
	}
	return swaps
}

// parts lists subsets of a group by their members' places: all if they are few, and otherwise pairs and runs,
// the closest first, since an option is often listed just before those that belong to it.
func parts(size int) (subsets []func(int) bool) {
	if size <= smallGroup {
		for mask := 1; mask < 1<<size; mask++ {
			subsets = append(subsets, func(i int) bool { return mask>>i&1 == 1 })
		}
		return subsets
	}
	for apart := 1; apart < size; apart++ {
		for first := 0; first+apart < size && len(subsets) < maxSplits; first++ {
			subsets = append(subsets,
				func(i int) bool { return first <= i && i <= first+apart }, func(i int) bool { return i == first || i == first+apart })
		}
	}
	return subsets
}
