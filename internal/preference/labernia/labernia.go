// Package labernia implements "Query-based learning of acyclic conditional preference networks from
// noisy data" (Labernia, Yger, Mayag and Atif), with a table of swaps as the oracle.
package labernia

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// Outcomes and contexts are words, with a bit set for each attribute that has its second value.
type word = events.ParentSet

// An example is a swap: in an outcome, one value of an attribute was preferred.
type example struct {
	outcome   word
	turn      float32
	attribute uint8
	preferred uint8
}

// A rule is a row of a table. Listed says that its inverse is in the paper's list L.
type rule struct {
	preferred uint8
	listed    bool
}

// A run is one execution of Algorithm 1. It can pause in searchParent, and carry on from there.
type run struct {
	data     *swaps.Data
	settings events.Settings
	random   *rand.Rand
	// examples are in a random order, round which the equivalence query goes on from next.
	// It has passed quiet of them since the last counterexample.
	examples    []example
	next, quiet int

	parents []events.ParentSet
	tables  []map[word]rule
	// splits holds the counts behind Eq. (1) and (2), for each attribute and candidate. They depend
	// on neither the counterexample nor the net, and an attribute never gains a candidate.
	splits []map[int]events.Split
	calls  int
}

// A splitter scores candidates for a call of searchParent, or returns nil if that must wait.
type splitter func(call, attribute int, candidates events.ParentSet) []events.Split

func newRun(data *swaps.Data, settings events.Settings, fold int) *run {
	n := len(data.Attributes)
	r := &run{
		data: data, settings: settings, random: rand.New(rand.NewPCG(settings.Seed, uint64(fold))),
		parents: make([]events.ParentSet, n), tables: make([]map[word]rule, n), splits: make([]map[int]events.Split, n),
	}
	for attribute := range n {
		r.tables[attribute] = map[word]rule{}
		for _, s := range data.Swaps(attribute, swaps.Without(fold)) {
			var outcome word
			for i, value := range data.Outcome(s.At) {
				outcome |= word(value) << i
			}
			for preferred, count := range [2]int64{s.Wins, s.Losses} {
				// Equal swaps take the turn that the first of them would have in a shuffle of them all.
				if count > 0 {
					r.examples = append(r.examples, example{outcome, float32(r.random.ExpFloat64() / float64(count)), uint8(attribute), uint8(preferred)})
				}
			}
		}
	}
	slices.SortFunc(r.examples, func(a, b example) int {
		if a.turn != b.turn {
			return cmp.Compare(a.turn, b.turn)
		}
		return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.attribute, b.attribute), cmp.Compare(a.preferred, b.preferred))
	})
	return r
}

// learn is Algorithm 1. It reports whether the equivalence query has run out of counterexamples.
func (r *run) learn(split splitter) bool {
	for ; r.quiet < len(r.examples); r.next = (r.next + 1) % len(r.examples) {
		e := r.examples[r.next]
		table, context := r.tables[e.attribute], e.outcome&r.parents[e.attribute]
		held, found := table[context]
		if found && (held.preferred == e.preferred || held.listed) {
			r.quiet++
			continue
		}
		r.quiet = 0
		if !found {
			table[context] = rule{preferred: e.preferred}
			continue
		}
		parent, ready := r.searchParent(e, split)
		switch {
		case !ready:
			return false
		case parent == 0:
			table[context] = rule{held.preferred, true}
		default:
			r.parents[e.attribute] |= parent
			context |= e.outcome & parent
			r.tables[e.attribute] = map[word]rule{context: {preferred: e.preferred}, context ^ parent: {preferred: held.preferred}}
		}
	}
	return true
}

// searchParent is Algorithm 2. It returns a set of one parent, or of none if there is none to add.
func (r *run) searchParent(e example, split splitter) (parent events.ParentSet, ready bool) {
	attribute := int(e.attribute)
	candidates := r.candidates(attribute)
	if candidates != 0 && r.splits[attribute] == nil {
		splits := split(r.calls+1, attribute, candidates)
		if splits == nil {
			return 0, false
		}
		r.splits[attribute] = map[int]events.Split{}
		for candidate := range candidates.All {
			r.splits[attribute][candidate], splits = splits[0], splits[1:]
		}
	}
	r.calls++
	var fewest int64
	var tied []int
	for candidate := range candidates.All {
		counts, value := r.splits[attribute][candidate], e.outcome>>candidate&1
		if counts[1-value][1-e.preferred] == 0 { // Eq. (1).
			continue
		}
		violating := counts[value][1-e.preferred] + counts[1-value][e.preferred] // Eq. (2).
		if tied == nil || violating < fewest {
			fewest, tied = violating, []int{candidate}
		} else if violating == fewest {
			tied = append(tied, candidate)
		}
	}
	if tied == nil {
		return 0, true
	}
	return events.SetOf(tied[r.random.IntN(len(tied))]), true
}

// candidates are the attributes that can become a parent within the bound, and without making a cycle.
func (r *run) candidates(attribute int) events.ParentSet {
	if r.parents[attribute].Len() >= r.settings.ParentBound(bits.TrailingZeros64(model.MaxContexts)) {
		return 0
	}
	descendants := events.SetOf(attribute)
	for before := events.ParentSet(0); !r.settings.AllowCycles && before != descendants; {
		before = descendants
		for child, parents := range r.parents {
			if parents&descendants != 0 {
				descendants |= events.SetOf(child)
			}
		}
	}
	return events.Others(len(r.parents), attribute) &^ r.parents[attribute] &^ descendants
}

func (r *run) net() *model.CPNet {
	net := model.NewCPNet(r.data.Attributes)
	orders, outcome := [2]model.Order{{0, 1}, {1, 0}}, make(model.Outcome, len(r.tables))
	for attribute, rules := range r.tables {
		table := &net.Tables[attribute]
		table.Parents, table.Rules = slices.Collect(r.parents[attribute].All), make(map[model.Context]model.Order, len(rules))
		for context, rule := range rules {
			for _, parent := range table.Parents {
				outcome[parent] = int(context >> parent & 1)
			}
			table.Rules[net.Attributes.Context(table.Parents, outcome)] = orders[rule.preferred]
		}
	}
	return net
}
