package dominance

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"elicit/model"
)

// Strongest lists the outcomes with the fixed values that have the highest utilities, best first: at most so many, and only feasible
// ones unless the constraints are nil. The net must have strengths. If the budget runs out, they are the best that were found.
func (n *Net) Strongest(ctx context.Context, c *Constraints, fixed model.Outcome, most, budget int) ([]Choice, Ending, error) {
	if c == nil {
		c = &Constraints{links: make([]*link, len(fixed)), witness: model.Assignment{}}
	}
	b := bounder{walk: walk{prover: n.newProver(ctx, budget), Constraints: c, given: fixed, most: most, ending: Complete}}
	// The attributes that matter most come first, where their choice cuts the most.
	b.at, b.sequence = slices.Clone(fixed), n.ByImportance()
	if b.feasible() {
		b.setTolls()
		b.branch(0)
	}
	if b.ending == Complete && len(b.found) == most {
		b.ending = Enough
	}
	return b.found, b.ending, cmp.Or(b.err, ctx.Err())
}

// A bounder searches by branch and bound.
type bounder struct {
	walk
	sequence []int
	budgets  []budget
}

func (b *bounder) branch(depth int) {
	if depth == len(b.sequence) {
		choice := b.choice(b.at, b.given)
		choice.Utility = new(b.Utility(b.at))
		place := sort.Search(len(b.found), func(i int) bool { return *b.found[i].Utility < *choice.Utility })
		b.found = slices.Insert(b.found, place, choice)
		b.found = b.found[:min(len(b.found), b.most)]
		return
	}
	type option struct {
		value int
		bound float64
	}
	var options []option
	a := b.sequence[depth]
	for value := range b.size(a) {
		if b.at[a] = value; (b.given[a] == model.Unset || b.given[a] == value) && b.judge(a, value) != model.Never {
			options = append(options, option{value, min(b.bound(nil), b.bound(b.budgets))})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.bound, a.bound) })
	for _, o := range options {
		if b.ending != Complete || len(b.found) == b.most && o.bound <= *b.found[b.most-1].Utility {
			break
		}
		b.at[a] = o.value
		if b.choose(a, o.value); b.feasible() {
			b.branch(depth + 1)
		}
		b.release(a)
	}
	b.at[a] = b.given[a]
}

// bound gives each attribute the highest utility, less these budgets' tolls, that the values chosen so far leave it.
func (b *bounder) bound(budgets []budget) (sum float64) {
	b.budget -= len(b.at)
	for _, budget := range budgets {
		sum += budget.toll * budget.limit
	}
	for a, s := range b.Strengths {
		highest := math.Inf(-1)
		for value := range b.size(a) {
			if b.at[a] != model.Unset && b.at[a] != value {
				continue
			}
			utility := b.highest(s, value, 0, 0)
			for _, budget := range budgets {
				utility -= budget.toll * budget.costs[a][value]
			}
			highest = max(highest, utility)
		}
		sum += highest
	}
	return sum
}

// highest is a value's highest utility in the contexts that begin with so many parents' values.
func (b *bounder) highest(s model.Strengths, value, parents, context int) float64 {
	if parents == len(s.Parents) {
		return s.Utilities[context][value]
	}
	parent := s.Parents[parents]
	highest := b.highest(s, value, parents+1, context*b.size(parent)+max(0, b.at[parent]))
	for other := 1; b.at[parent] == model.Unset && other < b.size(parent); other++ {
		b.budget--
		highest = max(highest, b.highest(s, value, parents+1, context*b.size(parent)+other))
	}
	return highest
}

// Rank is a number that every improving flip raises. It orders all outcomes where the net has no strengths to.
func (n *Net) Rank(o model.Outcome) (rank float64) {
	for a, value := range o {
		rank -= n.weight[a] * float64(place(n.Order(a, o), value))
	}
	return rank
}
