package utility

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"elicit/model"
)

// Sure is how many standard errors one value must lead another by, for their order to be no guess. Where a prior knows
// something, as a population does of a person, that is enough.
const Sure = 1

// SureAmong raises that for so many attributes, of which some may not matter at all (Bonferroni's correction).
func SureAmong(attributes int) float64 {
	return -distuv.UnitNormal.Quantile(distuv.UnitNormal.CDF(-Sure) / float64(attributes))
}

// cells returns the features that each value of an attribute has in an outcome: its own, and its terms with its parents.
func (d *Design) cells(attribute int, o model.Outcome) []sparse {
	cells := make([]sparse, len(d.Attributes[attribute].Values))
	o = slices.Clone(o)
	for _, b := range d.blocks {
		for o[attribute] = 0; b.Child == attribute && o[attribute] < len(cells); o[attribute]++ {
			first, second := b.bases[0], b.bases[1]
			cells[o[attribute]] = b.appendTo(cells[o[attribute]], first.rows[o[first.attribute]], second.rows[o[second.attribute]])
		}
	}
	return cells
}

// Net reads rules and strengths off the weights. A rule orders an attribute's values by their utility, on average over
// its children. One is known to be preferred to another if it leads whatever the children are, and by so many standard errors.
func (e Estimate) Net(sure float64) *model.CPNet {
	net := e.Unruled()
	for attribute, table := range net.Tables {
		strengths := model.Strengths{Parents: table.Parents}
		for _, o := range net.Attributes.EachContext(table.Parents) {
			var utilities []float64
			for _, cell := range e.cells(attribute, o) {
				utilities = append(utilities, cell.dot(e.Weights))
			}
			strengths.Utilities = append(strengths.Utilities, utilities)
		}
		net.Strengths = append(net.Strengths, strengths)
	}
	for attribute, strengths := range net.Strengths {
		for context, o := range net.Attributes.EachContext(strengths.Parents) {
			cells, utilities := e.cells(attribute, o), strengths.Utilities[context]
			setRule(&net.Tables[attribute], context, utilities, func(a, b int) bool {
				lead, variance := utilities[a]-utilities[b], e.covary(cells[a], cells[a])+e.covary(cells[b], cells[b])-2*e.covary(cells[a], cells[b])
				return lead > sure*math.Sqrt(variance) && lead+leastThroughChildren(net, attribute, a, b) > 0
			})
		}
	}
	return net
}

// leastThroughChildren is the least that an attribute's children add to the lead of one of its values over another.
// The effects of a child's parents add up, so the values of its other parents make no difference.
func leastThroughChildren(net *model.CPNet, attribute, a, b int) (sum float64) {
	first, second := make(model.Outcome, len(net.Attributes)), make(model.Outcome, len(net.Attributes))
	first[attribute], second[attribute] = a, b
	for _, s := range net.Strengths {
		least, others := math.Inf(1), s.Utilities[net.Attributes.Context(s.Parents, second)]
		for value, utility := range s.Utilities[net.Attributes.Context(s.Parents, first)] {
			least = min(least, utility-others[value])
		}
		sum += least
	}
	return sum
}

func (e Estimate) covary(first, second sparse) (sum float64) {
	for _, a := range first {
		sum += a.value * second.dot(e.Covariance[a.column*e.Size:])
	}
	return sum
}

// setRule orders values by their utilities, and claims only the pairs that are known. With none, there is no rule.
func setRule(table *model.CPTable, context model.Context, utilities []float64, known func(better, worse int) bool) {
	order := make(model.Order, len(utilities))
	for value := range order {
		order[value] = value
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(utilities[b], utilities[a]) })
	var pairs [][2]int
	for place, better := range order {
		for _, worse := range order[place+1:] {
			if known(better, worse) {
				pairs = append(pairs, [2]int{better, worse})
			}
		}
	}
	if pairs != nil {
		table.Set(context, model.NewPreference(order, pairs))
	}
}
