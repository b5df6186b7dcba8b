package model

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// A Link says that one value is preferred to another.
type Link struct{ Better, Worse int }

// A Preference is what one rule establishes: a partial order of an attribute's values.
type Preference struct {
	// Order lists the values so that none follows one that it is preferred to.
	Order Order
	// Links is nil if each value in Order is preferred to the next. Otherwise only what follows
	// from the links is known. They are sorted by the place of their better value.
	Links []Link
}

// NewPreference keeps, of an order, what follows from the pairs of its values that were compared.
func NewPreference(order Order, compared [][2]int) Preference {
	places := make(map[int]int, len(order))
	for place, value := range order {
		places[value] = place
	}
	below, neighbours := make([][]int, len(order)), map[int]bool{}
	for _, pair := range compared {
		a, hasA := places[pair[0]]
		b, hasB := places[pair[1]]
		if upper, lower := min(a, b), max(a, b); hasA && hasB {
			if below[upper] = append(below[upper], lower); lower == upper+1 {
				neighbours[upper] = true
			}
		}
	}
	if len(neighbours) >= len(order)-1 {
		return Preference{Order: order}
	}
	// A link that others imply is left out: taking the nearest values first reaches its end before it.
	links, reached := []Link{}, make([]big.Int, len(order))
	for upper := range slices.Backward(order) {
		slices.Sort(below[upper])
		for _, lower := range below[upper] {
			if all := &reached[upper]; all.Bit(lower) == 0 {
				all.SetBit(all.Or(all, &reached[lower]), lower, 1)
				links = append(links, Link{order[upper], order[lower]})
			}
		}
	}
	slices.Reverse(links)
	return Preference{order, links}
}

// preferenceOf joins pairs, each with its better value first. It fails if there are none, or they run in a circle.
func preferenceOf(pairs [][2]int) (Preference, bool) {
	below, waiting := map[int][]int{}, map[int]int{}
	for _, pair := range pairs {
		below[pair[0]] = append(below[pair[0]], pair[1])
		waiting[pair[1]]++
	}
	order := slices.DeleteFunc(slices.Sorted(maps.Keys(below)), func(value int) bool { return waiting[value] > 0 })
	for place := 0; place < len(order); place++ {
		for _, worse := range below[order[place]] {
			if waiting[worse]--; waiting[worse] == 0 {
				order = append(order, worse)
				delete(waiting, worse)
			}
		}
	}
	return NewPreference(order, pairs), len(order) > 0 && len(waiting) == 0
}

// pairs lists the links, each with its better value first.
func (p Preference) pairs() (pairs [][2]int) {
	for _, chain := range p.Chains() {
		for place := range len(chain) - 1 {
			pairs = append(pairs, [2]int{chain[place], chain[place+1]})
		}
	}
	return pairs
}

// Above lists the values that are known to be preferred to this one, best first. The caller must not change them.
func (p Preference) Above(value int) []int {
	earlier := p.Order[:max(0, slices.Index(p.Order, value))]
	if p.Links == nil {
		return earlier
	}
	reaches := map[int]bool{value: true}
	for _, link := range slices.Backward(p.Links) {
		if reaches[link.Worse] {
			reaches[link.Better] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(earlier), func(other int) bool { return !reaches[other] })
}

// Prefers reports whether a is known to be preferred to b.
func (p Preference) Prefers(a, b int) bool { return slices.Contains(p.Above(b), a) }

// Guessed lists each place in the order whose value is not known to be preferred to the next.
func (p Preference) Guessed() (places []int) {
	for place := 0; p.Links != nil && place+1 < len(p.Order); place++ {
		if !slices.Contains(p.Links, Link{p.Order[place], p.Order[place+1]}) {
			places = append(places, place)
		}
	}
	return places
}

// Reversed prefers the other way round.
func (p Preference) Reversed() Preference {
	order := slices.Clone(p.Order)
	slices.Reverse(order)
	return NewPreference(order, p.pairs())
}

// Chains states all that is known: the longest chain of values, and then each link that is not in it.
func (p Preference) Chains() []Order {
	switch {
	case p.Links == nil && len(p.Order) > 0:
		return []Order{p.Order}
	case len(p.Links) == 0:
		return nil
	}
	length, next := map[int]int{}, map[int]int{}
	for _, link := range slices.Backward(p.Links) {
		if length[link.Worse] >= length[link.Better] {
			length[link.Better], next[link.Better] = length[link.Worse]+1, link.Worse
		}
	}
	var longest Order
	inLongest := map[Link]bool{}
	for value, more := slices.MaxFunc(p.Order, func(a, b int) int { return cmp.Compare(length[a], length[b]) }), true; more; value, more = next[value] {
		longest, inLongest[Link{value, next[value]}] = append(longest, value), true
	}
	chains := []Order{longest}
	for _, link := range p.Links {
		if !inLongest[link] {
			chains = append(chains, Order{link.Better, link.Worse})
		}
	}
	return chains
}

// Known words a preference, as in "red over white, and red over green", or "unknown".
func (a Attribute) Known(p Preference) string {
	var chains []string
	for _, chain := range p.Chains() {
		chains = append(chains, a.Ranking(chain))
	}
	return cmp.Or(strings.Join(chains, ", and "), a.Ranking(nil))
}

// Preference returns what the table establishes in a context. It is empty where there is no rule.
func (t *CPTable) Preference(context Context) Preference {
	return Preference{t.Rules[context], t.Partial[context]}
}

// Set gives the table a rule.
func (t *CPTable) Set(context Context, p Preference) {
	t.Rules[context] = p.Order
	if p.Links == nil {
		delete(t.Partial, context)
		return
	}
	if t.Partial == nil {
		t.Partial = map[Context][]Link{}
	}
	t.Partial[context] = p.Links
}

// Preference is what the net establishes about an attribute in the outcome's context.
func (n *CPNet) Preference(attribute int, o Outcome) Preference {
	table := &n.Tables[attribute]
	return table.Preference(n.Attributes.Context(table.Parents, o))
}
