package swaps

import (
	"cmp"
	"slices"

	"elicit/events"
	"elicit/model"
)

// Fit returns the net with these parents that agrees with the most swaps in part of the data.
// A rule ranks only the values that were compared in its context. Where swaps leave the order
// open, the pairs that differ in several attributes decide, and then the attribute's other swaps.
func (d *Data) Fit(parents []events.ParentSet, part Part) *model.CPNet {
	net := Unruled(d.Attributes, parents)
	var loose *Ranking
	if len(d.wideRows) > 0 {
		loose = d.Ranking(net, part)
	}
	net.Tables = Parallel(len(parents), func(attribute int) model.CPTable { return d.fitTable(attribute, net.Tables[attribute], loose, part) })
	return net
}

func (d *Data) fitTable(attribute int, table model.CPTable, loose *Ranking, part Part) model.CPTable {
	var ranker Ranker
	swaps := d.Swaps(attribute, part)
	overall := make([]float64, len(d.Attributes[attribute].Values))
	for _, duels := range d.ByContext(attribute, nil, swaps) {
		order, _ := ranker.Rank(duels, nil, ExactValues)
		for place, value := range order {
			overall[value] = float64(len(order) - place)
		}
	}
	prior := func(context model.Context, duels []Duel) model.Order {
		values := table.Rules[context]
		for _, duel := range duels {
			values = append(values, int(duel.A), int(duel.B))
		}
		slices.SortFunc(values, func(a, b int) int {
			byUtility := 0
			if loose != nil {
				byUtility = cmp.Compare(loose.utility(term{context, attribute, b}), loose.utility(term{context, attribute, a}))
			}
			return cmp.Or(byUtility, cmp.Compare(overall[b], overall[a]), cmp.Compare(a, b))
		})
		return slices.Clone(slices.Compact(values))
	}
	for context, duels := range d.ByContext(attribute, table.Parents, d.wideSwaps(attribute, table.Parents, part)) {
		table.Rules[context] = prior(context, duels)
	}
	for context, duels := range d.ByContext(attribute, table.Parents, swaps) {
		rule := prior(context, duels)
		order, _ := ranker.Rank(duels, rule, ExactValues)
		table.Rules[context] = append(rule[:0], order...)
	}
	return table
}

// A Rule is a row of a table, with the evidence for it.
type Rule struct {
	events.StatedRule
	// Known is as much of the order as follows from the pairs of values that were compared in this context.
	Known model.Preference
}

// A Count has the rules for an attribute that the data bears on, in order, and how its swaps agree with them.
type Count struct {
	Rules     []Rule
	Agreement events.Accuracy
}

// Recount counts the evidence for each of a net's tables.
func (d *Data) Recount(net *model.CPNet) []Count {
	return Parallel(len(net.Tables), func(attribute int) Count { return d.recount(attribute, net.Tables[attribute]) })
}

func (d *Data) recount(attribute int, table model.CPTable) (c Count) {
	contexts, swaps := table.Known(), d.Swaps(attribute, Whole)
	compared := make([][][2]int, len(contexts))
	tally := func(swaps []Swap) []events.Accuracy {
		counts := make([]events.Accuracy, len(contexts))
		for context, duels := range d.ByContext(attribute, table.Parents, swaps) {
			if i, ruled := slices.BinarySearch(contexts, context); ruled {
				for _, duel := range duels {
					with, against := duel.judged(table.Rules[context])
					counts[i].Right, counts[i].Wrong = counts[i].Right+with, counts[i].Wrong+against
					compared[i] = append(compared[i], [2]int{int(duel.A), int(duel.B)})
				}
			}
		}
		return counts
	}
	narrow, wide := tally(swaps), tally(d.wideSwaps(attribute, table.Parents, Whole))
	for i, context := range contexts {
		support := events.Support{For: narrow[i].Right, Against: narrow[i].Wrong, WideFor: wide[i].Right, WideAgainst: wide[i].Wrong}
		if order := table.Rules[context]; support != (events.Support{}) {
			c.Rules = append(c.Rules, Rule{events.StatedRule{Context: context, Order: order, Support: support}, model.NewPreference(order, compared[i])})
		}
		c.Agreement = c.Agreement.Plus(narrow[i])
	}
	c.Agreement.Unknown = Total(swaps) - c.Agreement.Total()
	return c
}

// judged counts the comparisons that go with and against an order: none, if it lacks one of the values.
func (d Duel) judged(order model.Order) (with, against int64) {
	switch {
	case order.Prefers(int(d.A), int(d.B)):
		return d.Wins, d.Losses
	case order.Prefers(int(d.B), int(d.A)):
		return d.Losses, d.Wins
	}
	return 0, 0
}

// Shortfall counts how many more swaps some other rules with the same parents agree with than this table's, which order them all.
func (d *Data) Shortfall(attribute int, table model.CPTable) (total int64) {
	var ranker Ranker
	for context, duels := range d.ByContext(attribute, table.Parents, d.Swaps(attribute, Whole)) {
		total += ranker.Shortfall(duels, table.Rules[context])
	}
	return total
}
