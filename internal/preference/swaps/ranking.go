package swaps

import (
	"encoding/binary"
	"math"
	"slices"

	"elicit/model"
)

// Bounds on the work of fitting a ranking.
const (
	mostPairs   = 50_000
	fewestSteps = 40
	mostSteps   = 400
	stepBudget  = 20_000_000
)

// A term is the utility of an attribute's value in one context of its parents.
type term struct {
	context          model.Context
	attribute, value int
}

// A Ranking orders outcomes by a sum of utilities, one for each attribute's value in its context.
// Every improving flip of its net raises that sum.
type Ranking struct {
	net *model.CPNet
	// terms numbers the terms that the rules or the data mention. Any other is 0.
	terms     map[term]int32
	utilities []float64
	// byValue lists the terms of each value of each attribute, and chains those of each of its rules, best first.
	byValue, chains [][][]int32
}

// A sample is a comparison, as the terms that only the first outcome has and those that only the second has.
type sample struct {
	first, second []int32
	wins, losses  float64
}

// Ranking fits utilities to part of the data by logistic regression, keeping them consistent with
// the net. It returns nil if the net has rules and a cycle, since there may then be no such utilities.
func (d *Data) Ranking(net *model.CPNet, part Part) *Ranking {
	order, cycle := net.Sorted()
	if cycle != nil && slices.ContainsFunc(net.Tables, func(t model.CPTable) bool { return len(t.Rules) > 0 }) {
		return nil
	}
	n := len(net.Tables)
	r := &Ranking{net: net, terms: map[term]int32{}, byValue: make([][][]int32, n), chains: make([][][]int32, n)}
	for attribute, table := range net.Tables {
		r.byValue[attribute] = make([][]int32, len(net.Attributes[attribute].Values))
		for _, context := range table.Known() {
			var chain []int32
			for _, value := range table.Rules[context] {
				chain = append(chain, r.number(term{context, attribute, value}))
			}
			r.chains[attribute] = append(r.chains[attribute], chain)
		}
	}
	r.fit(d.samples(r, part), order)
	return r
}

// Compare is positive if the first outcome ranks above the second, negative if below, and 0 for a tie.
func (r *Ranking) Compare(first, second model.Outcome) (lead float64) {
	r.differences(first, second, func(a, b term) { lead += r.utility(a) - r.utility(b) })
	return lead
}

// Backs reports whether the utilities fall along a rule's order, give or take rounding.
func (r *Ranking) Backs(attribute int, context model.Context, order model.Order) bool {
	const rounding = 1e-6
	for place := range len(order) - 1 {
		if r.utility(term{context, attribute, order[place]}) < r.utility(term{context, attribute, order[place+1]})-rounding {
			return false
		}
	}
	return true
}

func (r *Ranking) differences(first, second model.Outcome, visit func(a, b term)) {
	for attribute, table := range r.net.Tables {
		a := term{r.net.Attributes.Context(table.Parents, first), attribute, first[attribute]}
		b := term{r.net.Attributes.Context(table.Parents, second), attribute, second[attribute]}
		if a != b {
			visit(a, b)
		}
	}
}

func (r *Ranking) utility(t term) float64 {
	if i, ok := r.terms[t]; ok {
		return r.utilities[i]
	}
	return 0
}

func (r *Ranking) number(t term) int32 {
	i, ok := r.terms[t]
	if !ok {
		i = int32(len(r.terms))
		r.terms[t] = i
		r.byValue[t.attribute][t.value] = append(r.byValue[t.attribute][t.value], i)
	}
	return i
}

// samples lists the comparisons in part of the data, evenly thinned if there are very many.
func (d *Data) samples(r *Ranking, part Part) []sample {
	var samples []sample
	// A survey puts the same few pairs to everybody.
	places := map[string]int{}
	var key []byte
	add := func(first, second model.Outcome, wins, losses float64) {
		key = key[:0]
		for i := range first {
			key = binary.AppendUvarint(key, uint64(first[i]*MaxValues+second[i]))
		}
		if i, seen := places[string(key)]; seen {
			samples[i].wins, samples[i].losses = samples[i].wins+wins, samples[i].losses+losses
			return
		}
		places[string(key)] = len(samples)
		s := sample{wins: wins, losses: losses}
		r.differences(first, second, func(a, b term) {
			s.first, s.second = append(s.first, r.number(a)), append(s.second, r.number(b))
		})
		samples = append(samples, s)
	}
	wide := d.wide(part)
	stride := 1 + d.Rows()/mostPairs
	for i := 0; i < len(wide); i += stride {
		add(d.unpack(2*wide[i]), d.unpack(2*wide[i]+1), 1, 0)
	}
	for attribute := range d.Attributes {
		swaps := d.Swaps(attribute, part)
		for i := 0; i < len(swaps); i += max(stride, len(swaps)*len(d.Attributes)/mostPairs) {
			s := swaps[i]
			first, second := d.sides(nil, nil, attribute, s)
			add(first, second, float64(s.Wins)*float64(s.Weight), float64(s.Losses)*float64(s.Weight))
		}
	}
	return samples
}

// fit runs accelerated gradient ascent with a unit Gaussian prior, and restores consistency after each step.
func (r *Ranking) fit(samples []sample, order []int) {
	// Stiffness bounds each term's curvature, so that a step cannot overshoot.
	stiffness, size := slices.Repeat([]float64{1}, len(r.terms)), len(r.terms)+1
	for _, s := range samples {
		size += len(s.first)
		for i := range s.first {
			curvature := (s.wins + s.losses) * float64(len(s.first)) / 2
			stiffness[s.first[i]] += curvature
			stiffness[s.second[i]] += curvature
		}
	}
	r.utilities = make([]float64, len(r.terms))
	ahead, next := make([]float64, len(r.terms)), make([]float64, len(r.terms))
	for step := range min(max(stepBudget/size, fewestSteps), mostSteps) {
		gradient(next, ahead, samples)
		for i := range next {
			next[i] = ahead[i] + next[i]/stiffness[i]
		}
		r.restore(next, stiffness, order)
		momentum := float64(step) / float64(step+3)
		for i := range next {
			ahead[i] = next[i] + momentum*(next[i]-r.utilities[i])
		}
		r.utilities, next = next, r.utilities
	}
}

func gradient(slopes, utilities []float64, samples []sample) {
	for i, utility := range utilities {
		slopes[i] = -utility
	}
	for _, s := range samples {
		lead := 0.0
		for i := range s.first {
			lead += utilities[s.first[i]] - utilities[s.second[i]]
		}
		surprise := s.wins - (s.wins+s.losses)/(1+math.Exp(-lead))
		for i := range s.first {
			slopes[s.first[i]] += surprise
			slopes[s.second[i]] -= surprise
		}
	}
}

// restore spaces each rule's values further apart than the attribute's children can swing when it
// flips. That makes the utilities consistent with the net.
func (r *Ranking) restore(utilities, stiffness []float64, order []int) {
	const margin = 1e-4
	swings := make([]float64, len(order))
	for _, attribute := range slices.Backward(order) {
		for _, chain := range r.chains[attribute] {
			space(utilities, stiffness, chain, swings[attribute]*(1+margin)+margin)
		}
		parents := r.net.Tables[attribute].Parents
		contexts, _ := r.net.Attributes.Contexts(parents)
		swing := 0.0
		for _, terms := range r.byValue[attribute] {
			low, high := 0.0, 0.0
			if model.Context(len(terms)) == contexts {
				low, high = utilities[terms[0]], utilities[terms[0]]
			}
			for _, i := range terms {
				low, high = min(low, utilities[i]), max(high, utilities[i])
			}
			swing = max(swing, high-low)
		}
		for _, parent := range parents {
			swings[parent] += swing
		}
	}
}

// space moves a chain's utilities as little as it can to have each exceed the next by gap,
// by pooling adjacent violators.
func space(utilities, stiffness []float64, chain []int32, gap float64) {
	type pool struct {
		sum, weight float64
		start       int
	}
	pools := make([]pool, 0, 8)
	for place, i := range chain {
		p := pool{(utilities[i] + gap*float64(place)) * stiffness[i], stiffness[i], place}
		for last := len(pools) - 1; last >= 0 && pools[last].sum/pools[last].weight < p.sum/p.weight; last-- {
			p, pools = pool{p.sum + pools[last].sum, p.weight + pools[last].weight, pools[last].start}, pools[:last]
		}
		pools = append(pools, p)
	}
	for _, p := range slices.Backward(pools) {
		for place := p.start; place < len(chain); place++ {
			utilities[chain[place]] = p.sum/p.weight - gap*float64(place)
		}
		chain = chain[:p.start]
	}
}
