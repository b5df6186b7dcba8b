package swaps

import (
	"slices"
	"sync"

	"elicit/events"
	"elicit/model"
)

// A Lead is positive if it prefers the first of two outcomes, negative for the second, and 0 if it cannot tell. It is safe for concurrent use.
type Lead func(first, second model.Outcome) float64

// ByRules orders swaps by a net's rules. A guess is put to the test like any other order.
func ByRules(net *model.CPNet) Lead {
	return func(first, second model.Outcome) float64 {
		attribute, _ := model.Swapped(first, second)
		with, against := Duel{Wins: 1, A: uint16(first[attribute]), B: uint16(second[attribute])}.judged(net.Order(attribute, first))
		return float64(with - against)
	}
}

// ByRanking orders any two outcomes by a net's ranking, which is fitted to part of the data when it is first needed.
func (d *Data) ByRanking(net *model.CPNet, part Part) Lead {
	ranking := sync.OnceValue(func() *Ranking { return d.Ranking(net, part) })
	return func(first, second model.Outcome) float64 {
		if ranking() == nil {
			return 0
		}
		return ranking().Compare(first, second)
	}
}

// verdict counts a swap's comparisons as right or wrong, by how far its first outcome is said to lead.
func (s Swap) verdict(lead float64) events.Accuracy {
	right, wrong, weight := s.Wins, s.Losses, float64(s.Weight)
	if lead == 0 {
		return events.Accuracy{Unknown: right + wrong}
	} else if lead < 0 {
		right, wrong = wrong, right
	}
	return events.Accuracy{Right: right, Wrong: wrong, Lead: weight * float64(right-wrong), Weight: weight * float64(right+wrong)}
}

// Judge counts how a lead orders the swaps in part of the data.
func (d *Data) Judge(lead Lead, part Part) (total events.Accuracy) {
	for _, accuracy := range Parallel(len(d.Attributes), func(attribute int) (accuracy events.Accuracy) {
		var first, second model.Outcome
		for _, s := range d.Swaps(attribute, part) {
			first, second = d.sides(first, second, attribute, s)
			accuracy = accuracy.Plus(s.verdict(lead(first, second)))
		}
		return accuracy
	}) {
		total = total.Plus(accuracy)
	}
	return total
}

// sides returns a swap's two outcomes, in the given buffers.
func (d *Data) sides(first, second model.Outcome, attribute int, s Swap) (_, _ model.Outcome) {
	first = d.unpackTo(first, s.At)
	second = append(second[:0], first...)
	first[attribute], second[attribute] = int(s.A), int(s.B)
	return first, second
}

// JudgeWide counts how a lead orders the pairs in part of the data that differ in several attributes.
func (d *Data) JudgeWide(lead Lead, part Part) (accuracy events.Accuracy) {
	for _, row := range d.wide(part) {
		accuracy = accuracy.Plus(Swap{Duel: Duel{Wins: 1}, Weight: 1}.verdict(lead(d.unpack(2*row), d.unpack(2*row+1))))
	}
	return accuracy
}

// CrossValidate judges each fold by a net, arcs and all, that was learned without it.
func (d *Data) CrossValidate(without func(fold int) *model.CPNet) events.CrossValidated {
	validation := events.CrossValidated{Folds: Folds, Tested: d.TestFolds()}
	validation.Parents = make([][]events.ParentSet, validation.Tested)
	for _, judged := range Parallel(validation.Tested, func(i int) [2]events.Accuracy {
		net := without(i + 1)
		validation.Parents[i] = Parents(net)
		return [2]events.Accuracy{d.Judge(ByRules(net), Only(i+1)), d.JudgeWide(d.ByRanking(net, Without(i+1)), Only(i+1))}
	}) {
		validation.Swaps, validation.Wide = validation.Swaps.Plus(judged[0]), validation.Wide.Plus(judged[1])
	}
	return validation
}

// Covers reports whether another table holds only swaps, of values that d has.
func (d *Data) Covers(other *Data) bool {
	between := func(p model.Place) bool { return p.From != p.To }
	return !other.Survey() && len(other.wideRows) == 0 && !slices.ContainsFunc(slices.Concat(other.Places(d.Attributes)...), between)
}

// Test counts how a net learned from d orders every pair of a table from ReadTest, or every swap of a rated one.
// A tie, a missing cell and a value that d never had all count as unknown.
func (d *Data) Test(net *model.CPNet, test *Data) events.Accuracy {
	translate := test.translator(d.Attributes, false)
	translated := func(lead Lead) Lead {
		return func(first, second model.Outcome) float64 {
			if first, second = translate(first), translate(second); first == nil || second == nil {
				return 0
			}
			return lead(first, second)
		}
	}
	accuracy := test.Judge(translated(ByRules(net)), Whole).Plus(test.JudgeWide(translated(d.ByRanking(net, Whole)), Whole))
	if !test.Rated {
		accuracy.Unknown += int64(test.Rows()+test.Incomplete) - accuracy.Total()
	}
	return accuracy
}
