package search

import (
	"math"

	"elicit/events"
	"elicit/internal/preference/swaps"
)

// A family is an attribute, its swaps in one fold, and the scores of parent sets against them.
type family struct {
	data      *swaps.Data
	attribute int
	values    int
	swaps     []swaps.Swap
	bestFit   bool

	// total is the weight of all the swaps, and leads has each one's wins less its losses.
	total int64
	leads []int64
	duels []swaps.Duel
	// penalties has the cost in nats of naming each number of parents, and factorials that of ordering so many values.
	penalties, factorials []float64
	// naming is the cost of saying which attribute has parents. Rules with no exception are spared it.
	naming float64
	ranker swaps.Ranker
	// scores holds the empty set, and the sets that beat it.
	scores map[events.ParentSet]int64
	floor  int64
}

// A fit sums up the best table for some parents.
type fit struct {
	// lead is the weight of the swaps that agree with it, less that of the rest.
	lead int64
	// length is the cost in nats of stating its rules.
	length float64
}

func newFamily(data *swaps.Data, attribute, fold int, bestFit bool) *family {
	f := &family{data: data, attribute: attribute, values: len(data.Attributes[attribute].Values), bestFit: bestFit}
	if bestFit {
		f.swaps = data.Swaps(attribute, swaps.Without(fold))
	} else {
		f.swaps = data.Weighted(attribute, swaps.Without(fold))
	}
	f.total, f.leads = swaps.Total(f.swaps), make([]int64, len(f.swaps))
	for i, s := range f.swaps {
		f.leads[i] = s.Wins - s.Losses
	}
	f.penalties, f.naming = penalties(len(data.Attributes)), math.Log(float64(len(data.Attributes)))
	f.factorials = make([]float64, f.values+1)
	for k := 2; k < len(f.factorials); k++ {
		f.factorials[k] = f.factorials[k-1] + math.Log(float64(k))
	}
	f.floor = f.score(0, f.fit(nil))
	f.scores = map[events.ParentSet]int64{0: f.floor}
	return f
}

// penalties charges k parents for naming one of the sets of at most k, among n attributes.
func penalties(n int) []float64 {
	charges, exactly, atMost := make([]float64, n), 1.0, 1.0
	for k := 1; k < n; k++ {
		exactly *= float64(n-k) / float64(k)
		atMost += exactly
		charges[k] = math.Log(atMost)
	}
	return charges
}

func (f *family) pairs() int { return f.values * (f.values - 1) / 2 }

// score counts the swaps that agree, for the best fit. Otherwise it is the nats saved, against
// coin flips, by stating the parents, their rules, and which swaps are exceptions.
func (f *family) score(parents int, fit fit) int64 {
	agreeing := (f.total + fit.lead) / 2
	if f.bestFit {
		return agreeing
	}
	length := fit.length + f.penalties[parents]
	if parents > 0 && agreeing > 0 && agreeing < f.total {
		length += f.naming
	}
	return int64(math.Round(swaps.Saved(agreeing, f.total) - swaps.Nat*length))
}

// useful is the most parents that could still beat having none.
func (f *family) useful() int {
	most := 0
	for most+1 < len(f.penalties) && f.score(most+1, fit{lead: f.total}) > f.floor {
		most++
	}
	return most
}

func (f *family) record(set events.ParentSet, fit fit) {
	if score := f.score(set.Len(), fit); score > f.floor {
		f.scores[set] = score
	}
}

// fit sorts the swaps by context, which suits any number of contexts.
func (f *family) fit(parents []int) (total fit) {
	for _, duels := range f.data.ByContext(f.attribute, parents, f.swaps) {
		f.addContext(&total, duels)
	}
	return total
}

// addContext ranks one context's values. It overwrites the duels.
func (f *family) addContext(total *fit, duels []swaps.Duel) {
	decided, all := duels[:0], int64(0)
	for _, duel := range duels {
		if duel.Wins != duel.Losses {
			decided, all = append(decided, duel), all+duel.Wins+duel.Losses
		}
	}
	order, agreeing := f.ranker.Rank(decided, nil, f.exactValues())
	total.lead += 2*agreeing - all
	total.length += f.ruleLength(len(order), len(decided))
}

// ruleLength is the cost of an order of the values, or of one bit for each pair compared if that is less.
func (f *family) ruleLength(values, pairs int) float64 {
	return min(f.factorials[values], float64(pairs)*math.Ln2)
}

// exactValues trades exact orders of many values for speed, unless the best fit is wanted.
func (f *family) exactValues() int {
	if f.bestFit {
		return swaps.ExactValues
	}
	return 6
}
