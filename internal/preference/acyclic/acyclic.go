// Package acyclic picks one parent set for each attribute, to score the most without making a cycle.
package acyclic

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"elicit/events"
)

// Shortlist ranks scored sets, the empty one among them, and drops each that does no better
// than the empty set or than itself less one parent.
func Shortlist(scores map[events.ParentSet]int64) (list events.Shortlist) {
	list.Sets = []events.ParentSet{0}
	for set, score := range scores {
		useful := score > scores[0]
		for parent := range set.All {
			if smaller, ok := scores[set&^events.SetOf(parent)]; ok && smaller >= score {
				useful = false
				break
			}
		}
		if useful {
			list.Sets = append(list.Sets, set)
		}
	}
	slices.SortFunc(list.Sets, func(a, b events.ParentSet) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.Len(), b.Len()), cmp.Compare(a, b))
	})
	for _, set := range list.Sets {
		list.Scores = append(list.Scores, scores[set])
	}
	return list
}

// Effort bounds a selection.
type Effort struct {
	// Exactly is the most attributes, all competing to be each other's parents, that are ordered exactly.
	Exactly int
	// Restarts is the number of local searches over the orders of more.
	Restarts int
	Seed     uint64
}

// MaxSets bounds the length of a shortlist.
const MaxSets = math.MaxUint16

// Select returns the best acyclic choice, with the fewest arcs among equals, and an order of the
// attributes that has parents first. Exact is false if it had to search over orders, or if a set
// that was trimmed from a list might have done better.
func Select(lists []events.Shortlist, effort Effort) (parents []events.ParentSet, order []int, exact bool) {
	// The empty set stands in for the trimmed ones, at the most that they could score.
	hopeful := slices.Clone(lists)
	for attribute, list := range lists {
		if last := len(list.Scores) - 1; list.Trimmed {
			hopeful[attribute].Scores = slices.Concat(list.Scores[:last], list.Scores[last-1:last])
		}
	}
	parents, order, exact = choose(hopeful, effort)
	for attribute, set := range parents {
		if set == 0 && lists[attribute].Trimmed {
			parents, order, _ = choose(lists, effort)
			return parents, order, false
		}
	}
	return parents, order, exact
}

func choose(lists []events.Shortlist, effort Effort) (parents []events.ParentSet, order []int, exact bool) {
	exact = true
	for _, component := range components(lists) {
		members := slices.Collect(component.All)
		switch {
		case arrangeFavourites(lists, members):
		case len(members) <= effort.Exactly:
			arrangeExactly(lists, members)
		default:
			arrangeLocally(lists, members, effort)
			exact = false
		}
		order = append(order, members...)
	}
	parents = make([]events.ParentSet, len(lists))
	var before events.ParentSet
	for _, attribute := range order {
		parents[attribute] = lists[attribute].Sets[best(lists[attribute], before)]
		before |= events.SetOf(attribute)
	}
	return parents, order, exact
}

// best finds the first set that uses only allowed attributes. The empty set always does.
func best(list events.Shortlist, allowed events.ParentSet) int {
	return slices.IndexFunc(list.Sets, func(set events.ParentSet) bool { return set.Within(allowed) })
}

// worth puts the score first and the number of arcs, of which a net has under 4096, second.
func worth(list events.Shortlist, i int) int64 { return list.Scores[i]<<12 - int64(list.Sets[i].Len()) }

// components returns the strongly connected components of all the arcs on offer, parents' first.
// No cycle leaves one, so each can be ordered by itself.
func components(lists []events.Shortlist) []events.ParentSet {
	ancestors := make([]events.ParentSet, len(lists))
	for attribute, list := range lists {
		ancestors[attribute] = events.SetOf(attribute)
		for _, set := range list.Sets {
			ancestors[attribute] |= set
		}
	}
	for via := range ancestors {
		for attribute := range ancestors {
			if ancestors[attribute].Has(via) {
				ancestors[attribute] |= ancestors[via]
			}
		}
	}
	// The members of a component share their ancestors, and a subset is the smaller number.
	slices.Sort(ancestors)
	var placed events.ParentSet
	var found []events.ParentSet
	for _, set := range slices.Compact(ancestors) {
		found, placed = append(found, set&^placed), placed|set
	}
	return found
}

// arrangeFavourites orders the members so that each can have its best set, if they can.
func arrangeFavourites(lists []events.Shortlist, members []int) bool {
	for i := range members {
		waiting := events.SetOf(members[i:]...)
		j := slices.IndexFunc(members[i:], func(member int) bool { return lists[member].Sets[0]&waiting == 0 })
		if j < 0 {
			return false
		}
		members[i], members[i+j] = members[i+j], members[i]
	}
	return true
}

// arrangeExactly runs dynamic programming over the subsets of members that come first
// (Silander and Myllymäki's method for Bayesian networks).
func arrangeExactly(lists []events.Shortlist, members []int) {
	k := len(members)
	choices := make([][]uint16, k)
	for i, member := range members {
		choices[i] = bestBySubset(lists[member], members)
	}
	totals, lasts := make([]int64, 1<<k), make([]uint8, 1<<k)
	for set := uint(1); set < 1<<k; set++ {
		totals[set] = math.MinInt64
		for rest := set; rest != 0; rest &= rest - 1 {
			last := bits.TrailingZeros(rest)
			before := set &^ (1 << last)
			if total := totals[before] + worth(lists[members[last]], int(choices[last][before])); total >= totals[set] {
				totals[set], lasts[set] = total, uint8(last)
			}
		}
	}
	original := slices.Clone(members)
	for i, set := k-1, 1<<k-1; i >= 0; i-- {
		members[i] = original[lasts[set]]
		set &^= 1 << lasts[set]
	}
}

// bestBySubset tabulates best for each subset of the members. Attributes that are not members are allowed.
func bestBySubset(list events.Shortlist, members []int) []uint16 {
	table := slices.Repeat([]uint16{MaxSets}, 1<<len(members))
	for i, set := range slices.Backward(list.Sets) {
		subset := 0
		for place, member := range members {
			if set.Has(member) {
				subset |= 1 << place
			}
		}
		table[subset] = uint16(i)
	}
	for half := 1; half < len(table); half *= 2 {
		for start := 0; start < len(table); start += 2 * half {
			with := table[start+half : start+2*half]
			for i, without := range table[start : start+half] {
				with[i] = min(with[i], without)
			}
		}
	}
	return table
}
