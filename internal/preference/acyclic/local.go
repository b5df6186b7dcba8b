package acyclic

import (
	"math"
	"math/rand/v2"
	"slices"

	"elicit/events"
)

// arrangeLocally searches over orders of the members. Each restart shakes the best order so far,
// then moves one attribute at a time to its best place.
func arrangeLocally(lists []events.Shortlist, members []int, effort Effort) {
	random := rand.New(rand.NewPCG(effort.Seed, 0x02de2))
	outside, record := ^events.SetOf(members...), int64(math.MinInt64)
	for range effort.Restarts {
		order := slices.Clone(members)
		for range 1 + len(order)/4 {
			i, j := random.IntN(len(order)), random.IntN(len(order))
			order[i], order[j] = order[j], order[i]
		}
		for moved := true; moved; {
			moved = false
			for _, attribute := range slices.Clone(order) {
				moved = reinsert(lists, order, attribute, outside) || moved
			}
		}
		total, before := int64(0), outside
		for _, attribute := range order {
			total += worthWithin(lists[attribute], before)
			before |= events.SetOf(attribute)
		}
		if total > record {
			record = total
			copy(members, order)
		}
	}
}

func worthWithin(list events.Shortlist, allowed events.ParentSet) int64 {
	return worth(list, best(list, allowed))
}

// reinsert moves an attribute to its best place in the order, and reports whether that gained anything.
func reinsert(lists []events.Shortlist, order []int, attribute int, outside events.ParentSet) bool {
	from, self := slices.Index(order, attribute), events.SetOf(attribute)
	others := slices.Delete(order, from, from+1)
	// lost is what the attributes that come before it lose by not having it as a parent.
	worths, lost, before := make([]int64, len(order)), int64(0), outside
	worths[0] = worthWithin(lists[attribute], before)
	for place, other := range others {
		if i := best(lists[other], before|self); lists[other].Sets[i].Has(attribute) {
			lost += worth(lists[other], i) - worthWithin(lists[other], before)
		}
		before |= events.SetOf(other)
		worths[place+1] = worthWithin(lists[attribute], before) - lost
	}
	to := from
	if top := slices.Max(worths); top > worths[from] {
		to = slices.Index(worths, top)
	}
	copy(order[to+1:], others[to:])
	order[to] = attribute
	return to != from
}
