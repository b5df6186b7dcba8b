package swaps

import (
	"slices"

	"elicit/events"
	"elicit/model"
)

// Judge counts how a net orders the swaps in part of the data.
func (d *Data) Judge(net *model.CPNet, part Part) (accuracy events.Accuracy) {
	for attribute, table := range net.Tables {
		for _, s := range d.Swaps(attribute, part) {
			with, against := s.judged(table.Rules[d.Context(table.Parents, s.At)])
			weight := float64(s.Weight)
			accuracy = accuracy.Plus(events.Accuracy{
				Right: with, Wrong: against, Unknown: s.Wins + s.Losses - with - against,
				Lead: weight * float64(with-against), Weight: weight * float64(with+against),
			})
		}
	}
	return accuracy
}

// sides returns a swap's two outcomes.
func (d *Data) sides(attribute int, s Swap) (first, second model.Outcome) {
	first, second = d.unpack(s.At), d.unpack(s.At)
	first[attribute], second[attribute] = int(s.A), int(s.B)
	return first, second
}

// JudgeBy counts how a relation orders the swaps.
func (d *Data) JudgeBy(prefers func(attribute int, better, worse model.Outcome) bool) (accuracy events.Accuracy) {
	for attribute := range d.Attributes {
		for _, s := range d.Swaps(attribute, Part{}) {
			switch first, second := d.sides(attribute, s); {
			case prefers(attribute, first, second):
				accuracy.Right, accuracy.Wrong = accuracy.Right+s.Wins, accuracy.Wrong+s.Losses
			case prefers(attribute, second, first):
				accuracy.Right, accuracy.Wrong = accuracy.Right+s.Losses, accuracy.Wrong+s.Wins
			default:
				accuracy.Unknown += s.Wins + s.Losses
			}
		}
	}
	return accuracy
}

// Covers reports whether another table holds only swaps, of values that d has.
func (d *Data) Covers(other *Data) bool {
	return !other.Survey() && len(other.wideRows) == 0 && !slices.ContainsFunc(other.Places(d.Attributes), func(places []model.Place) bool {
		return slices.ContainsFunc(places, func(p model.Place) bool { return p.From != p.To })
	})
}

// JudgeWide counts how a net's ranking, fitted to one part of the data, orders the pairs in
// another that differ in several attributes.
func (d *Data) JudgeWide(net *model.CPNet, training, part Part) events.Accuracy {
	return d.judgeWide(net, training, d.wide(part), d.unpack)
}

// judgeWide takes the rows of any table of pairs, and gets their outcomes, which are nil where the net has no such value.
func (d *Data) judgeWide(net *model.CPNet, training Part, rows []int32, outcome func(at int32) model.Outcome) (a events.Accuracy) {
	if len(rows) == 0 {
		return a
	}
	ranking := d.Ranking(net, training)
	for _, row := range rows {
		lead := 0.0
		if better, worse := outcome(2*row), outcome(2*row+1); ranking != nil && better != nil && worse != nil {
			lead = ranking.Compare(better, worse)
		}
		switch {
		case lead > 0:
			a.Right++
		case lead < 0:
			a.Wrong++
		default:
			a.Unknown++
		}
	}
	a.Lead, a.Weight = float64(a.Right-a.Wrong), float64(a.Right+a.Wrong)
	return a
}

// Test counts how a net learned from d orders every pair of a table from ReadTest, or every swap of a rated one.
// A tie, a missing cell and a value that d never had all count as unknown. A guess is put to the test like any other order.
func (d *Data) Test(net *model.CPNet, test *Data) (accuracy events.Accuracy) {
	translate := test.translator(d.Attributes, false)
	accuracy = test.JudgeBy(func(attribute int, better, worse model.Outcome) bool {
		better, worse = translate(better), translate(worse)
		return better != nil && worse != nil && net.Order(attribute, better).Prefers(better[attribute], worse[attribute])
	})
	accuracy = accuracy.Plus(d.judgeWide(net, Part{}, test.wideRows, func(at int32) model.Outcome { return translate(test.unpack(at)) }))
	if !test.Rated {
		accuracy.Unknown += int64(test.Rows()+test.Incomplete) - accuracy.Total()
	}
	return accuracy
}
