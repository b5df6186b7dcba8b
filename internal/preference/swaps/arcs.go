package swaps

import (
	"math"
	"slices"

	"elicit/events"
	"elicit/model"
)

// Nat is the weight of one independent comparison, and the score of one nat. Both are whole numbers, so that no sum depends on its order.
const Nat = 1000

// AnyArc is what a net is charged, in nats, for having arcs at all: odds of about fifty to one. It keeps noise from yielding one.
const AnyArc = 4

// Unruled returns the net with these parents and no rules.
func Unruled(attributes model.Attributes, parents []events.ParentSet) *model.CPNet {
	net := model.NewCPNet(attributes)
	for attribute, set := range parents {
		net.Tables[attribute].Parents = slices.Collect(set.All)
	}
	return net
}

// Parents returns each attribute's.
func Parents(net *model.CPNet) (parents []events.ParentSet) {
	for _, table := range net.Tables {
		parents = append(parents, events.SetOf(table.Parents...))
	}
	return parents
}

// Arcs names a net's arcs, by child and then by parent.
func Arcs(net *model.CPNet) []events.Arc {
	arcs := []events.Arc{}
	for child, table := range net.Tables {
		for _, parent := range table.Parents {
			arcs = append(arcs, events.Arc{Parent: net.Attributes[parent].Name, Child: net.Attributes[child].Name})
		}
	}
	return arcs
}

// Weighted lists the swaps of one attribute, each counted as the thousandths of an independent comparison that it is worth.
func (d *Data) Weighted(attribute int, part Part) []Swap {
	swaps := slices.Clone(d.Swaps(attribute, part))
	for i, s := range swaps {
		weight := Nat * float64(s.Weight)
		swaps[i].Wins, swaps[i].Losses = int64(weight*float64(s.Wins)+0.5), int64(weight*float64(s.Losses)+0.5)
	}
	return swaps
}

// Total counts the comparisons in some swaps.
func Total(swaps []Swap) (total int64) {
	for _, s := range swaps {
		total += s.Wins + s.Losses
	}
	return total
}

// Saved is what rules save against coin flips, in nats for each comparison counted, if it is also said which are exceptions.
func Saved(agreeing, total int64) float64 {
	saved := float64(total) * math.Ln2
	if share := float64(agreeing) / float64(total); agreeing > 0 && agreeing < total {
		saved += float64(total) * (share*math.Log(share) + (1-share)*math.Log(1-share))
	}
	return saved
}

// Agreeing counts the swaps of an attribute that its best table with these parents agrees with.
func (d *Data) Agreeing(attribute int, parents events.ParentSet, swaps []Swap) (total int64) {
	var ranker Ranker
	for _, duels := range d.ByContext(attribute, slices.Collect(parents.All), swaps) {
		_, agreeing := ranker.Rank(duels, nil, ExactValues)
		total += agreeing
	}
	return total
}

// Needed drops each parent without which as many swaps agree, until none can go.
func (d *Data) Needed(attribute int, parents events.ParentSet) events.ParentSet {
	if parents == 0 {
		return parents
	}
	all, _ := d.pool(attribute, slices.Collect(parents.All), d.Swaps(attribute, Whole))
	agreeing := d.Agreeing(attribute, parents, all)
	kept := parents
	for parent := range parents.All {
		if fewer := kept &^ events.SetOf(parent); d.Agreeing(attribute, fewer, all) >= agreeing {
			kept = fewer
		}
	}
	if kept == parents {
		return kept
	}
	return d.Needed(attribute, kept) // The best order of many values is not exact, so another may now be able to go.
}

// Missed lists arcs that refute the claim that no net scores better: each is allowed, and gains more than any rules for it could cost.
func (d *Data) Missed(parents []events.ParentSet, claim events.Structured, settings events.Settings) []events.Arc {
	n, most := len(parents), claim.UpTo
	if claim.Exact {
		most = n
	}
	return slices.Concat(Parallel(n, func(child int) (missed []events.Arc) {
		if parents[child].Len() >= settings.ParentBound(most) {
			return nil
		}
		earns := d.gainTest(child, parents[child], settings.BestFit)
		for parent := range (events.Others(n, child) &^ parents[child]).All {
			wider := slices.Clone(parents)
			wider[child] |= events.SetOf(parent)
			if _, cycle := Unruled(d.Attributes, wider).Sorted(); (cycle == nil || settings.AllowCycles) && earns(wider[child]) {
				missed = append(missed, events.Arc{Parent: d.Attributes[parent].Name, Child: d.Attributes[child].Name})
			}
		}
		return missed
	})...)
}

// gainTest returns a test of whether wider parents are sure to score better than these.
func (d *Data) gainTest(child int, parents events.ParentSet, bestFit bool) func(wider events.ParentSet) bool {
	swaps, worth := d.Swaps(child, Whole), func(agreeing int64) float64 { return float64(agreeing) }
	if !bestFit {
		swaps = d.Weighted(child, Whole)
		total := Total(swaps)
		worth = func(agreeing int64) float64 { return Saved(agreeing, total) / Nat }
	}
	now, utmost := worth(d.Agreeing(child, parents, swaps)), worth(Total(swaps))
	rule, _ := math.Lgamma(float64(len(d.Attributes[child].Values) + 1))
	return func(wider events.ParentSet) bool {
		contexts, numbered := d.Attributes.Contexts(slices.Collect(wider.All))
		bar := now
		if !bestFit {
			bar += float64(contexts)*rule + float64(wider.Len()+1)*math.Log(float64(len(d.Attributes))) + AnyArc + 1
		}
		return numbered && utmost > bar && worth(d.Agreeing(child, wider, swaps)) > bar
	}
}
