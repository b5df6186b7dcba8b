package closing

import (
	"context"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// swaps looks for an alternative that no yes has had. If a needs exactly one of b and c, and every yes so far had b,
// complete questions suggest that a needs b and excludes c. Neither can be broken alone with a yes, so this breaks both.
// An option is a variable with two values, of which the first is off.
func (d *Design) swaps() part {
	var cubes []model.Assignment
	listed := false
	return func(ctx context.Context) (Probe, bool, error) {
		if !listed {
			cubes, listed = d.alternatives(), true
		}
		for tries := 0; len(cubes) > 0 && tries < triesPerCall; tries++ {
			cube := cubes[0]
			cubes = cubes[1:]
			kept := d.learned(func(t *target) bool { return !t.Rejects(cube) })
			tried := func(q *versionspace.Question) bool {
				return q.Asked.Step == events.ExceptionProbe && q.Values.Contains(cube) && !rejects(kept, q.Values)
			}
			if slices.ContainsFunc(d.Space.Questions(), tried) {
				continue
			}
			a, outcome, err := d.bare.Find(ctx, solve.Options{Fixed: cube, Assume: kept, Prefer: solve.Low, Seed: d.Rand.Uint64(), Budget: solve.Quick})
			if outcome == solve.Found || err != nil {
				return Probe{Values: a, Step: events.ExceptionProbe}, true, err
			}
		}
		return Probe{}, len(cubes) > 0, nil
	}
}

// alternatives lists each breach of a clause on options, with one more option on that might stand in for those that are off.
func (d *Design) alternatives() (cubes []model.Assignment) {
	on := make([]*bitset.BitSet, len(d.problem.Variables)) // For each option, the yeses that have it.
	for v, variable := range d.problem.Variables {
		if variable.Domain.Len() == 2 && !inGrid(variable) {
			on[v] = bitset.New(0)
		}
	}
	yeses := bitset.New(0)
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
	breaches := coverage.NewBreaches(d.problem, d.learned(nil))
	for _, c := range d.learned(nil) {
		if slices.ContainsFunc(c.Scope, func(v model.Var) bool { return on[v] == nil }) {
			continue
		}
		if ways := breaches.Of(c); len(ways) == 1 {
			cubes = append(cubes, d.standIns(ways[0], on, yeses)...)
		}
	}
	return cubes
}

func (d *Design) isOn(b model.Binding) bool {
	return b.Value == d.problem.Variables[b.Var].Domain.Max()
}

// standIns adds to a breach each option that no yes has beside those that are needed, or those that need them.
// An option that is never on fits every clause, so it is tried only where exactly one is needed, and only then on.
func (d *Design) standIns(way model.Assignment, on []*bitset.BitSet, yeses *bitset.BitSet) (cubes []model.Assignment) {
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
			cubes = append(cubes, cube)
		}
	}
	return cubes
}
