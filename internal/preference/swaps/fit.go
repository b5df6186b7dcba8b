package swaps

import (
	"cmp"
	"slices"

	"elicit/events"
	"elicit/model"
)

// Unruled returns the net with these parents and no rules.
func Unruled(attributes model.Attributes, parents []events.ParentSet) *model.CPNet {
	net := model.NewCPNet(attributes)
	for attribute, set := range parents {
		net.Tables[attribute].Parents = slices.Collect(set.All)
	}
	return net
}

// Fit returns the net with these parents that agrees with the most swaps in part of the data.
// A rule ranks only the values that were compared in its context. Where swaps leave the order
// open, the pairs that differ in several attributes decide, and then the attribute's other swaps.
func (d *Data) Fit(parents []events.ParentSet, part Part) *model.CPNet {
	net := Unruled(d.Attributes, parents)
	var loose *Ranking
	if len(d.wideRows) > 0 {
		loose = d.Ranking(net, part)
	}
	net.Tables = EachAttribute(d, func(attribute int) model.CPTable { return d.fitTable(attribute, net.Tables[attribute], loose, part) })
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

// Agreeing counts the swaps of an attribute that its best table with these parents agrees with.
func (d *Data) Agreeing(attribute int, parents []int, swaps []Swap) (total int64) {
	var ranker Ranker
	for _, duels := range d.ByContext(attribute, parents, swaps) {
		_, agreeing := ranker.Rank(duels, nil, ExactValues)
		total += agreeing
	}
	return total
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
	return EachAttribute(d, func(attribute int) Count {
		rules, unordered := d.recount(attribute, net.Tables[attribute])
		c := Count{rules, events.Accuracy{Unknown: unordered}}
		for _, rule := range rules {
			c.Agreement.Right, c.Agreement.Wrong = c.Agreement.Right+rule.For, c.Agreement.Wrong+rule.Against
		}
		return c
	})
}

// recount returns, in order, an attribute's rules that the data bears on, and counts the swaps that no rule orders.
func (d *Data) recount(attribute int, table model.CPTable) (rules []Rule, unordered int64) {
	contexts := table.Known()
	rules = make([]Rule, len(contexts))
	compared := make([][][2]int, len(contexts))
	tally := func(swaps []Swap, add func(s *events.Support, with, against int64)) (unordered int64) {
		for context, duels := range d.ByContext(attribute, table.Parents, swaps) {
			i, ruled := slices.BinarySearch(contexts, context)
			for _, duel := range duels {
				with, against := duel.judged(table.Rules[context])
				if unordered += duel.Wins + duel.Losses - with - against; ruled {
					add(&rules[i].Support, with, against)
					compared[i] = append(compared[i], [2]int{int(duel.A), int(duel.B)})
				}
			}
		}
		return unordered
	}
	tally(d.wideSwaps(attribute, table.Parents, Part{}), func(s *events.Support, with, against int64) {
		s.WideFor, s.WideAgainst = s.WideFor+with, s.WideAgainst+against
	})
	unordered = tally(d.Swaps(attribute, Part{}), func(s *events.Support, with, against int64) {
		s.For, s.Against = s.For+with, s.Against+against
	})
	for i, context := range contexts {
		order := table.Rules[context]
		rules[i].Context, rules[i].Order, rules[i].Known = context, order, model.NewPreference(order, compared[i])
	}
	return slices.DeleteFunc(rules, func(r Rule) bool { return r.Support == events.Support{} }), unordered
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
	for context, duels := range d.ByContext(attribute, table.Parents, d.Swaps(attribute, Part{})) {
		total += ranker.Shortfall(duels, table.Rules[context])
	}
	return total
}
