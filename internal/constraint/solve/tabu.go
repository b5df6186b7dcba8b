package solve

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"elicit/model"
)

// One move looks at no more than so many variables in conflict, and so many values of each.
const (
	movableVariables = 48
	movableValues    = tableValues
)

// A repair is tabu search over complete assignments (Hertz and de Werra 1987). It uses only the values
// that propagation has left.
type repair struct {
	*network
	random *rand.Rand

	value []int
	// clashes counts, for each value of each variable that has arcs, the arcs that rule it out.
	clashes [][]int32
	broken  []bool // By rule, for those without tables.
	strain  []int  // How many of those each variable is in.
	total   int

	troubled worklist // Holds every variable in conflict, and some that no longer are.
	tabu     map[[2]int]int
	moves    int
}

// newRepair starts from the given values, and fills in the unset ones with the fewest clashes.
func newRepair(n *network, start []int, random *rand.Rand) *repair {
	r := &repair{
		network: n, random: random, value: make([]int, len(n.sets)), clashes: make([][]int32, len(n.sets)),
		broken: make([]bool, len(n.rules)), strain: make([]int, len(n.sets)), tabu: map[[2]int]int{},
	}
	for x := range n.sets {
		if r.value[x] = unset; len(n.nodes[x].arcs) > 0 {
			r.clashes[x] = make([]int32, len(n.sets[x].words)*wordBits)
		}
	}
	for x, i := range start {
		if i != unset && n.sets[x].has(i) {
			r.place(model.Var(x), i)
		}
	}
	for x := range n.sets {
		if r.value[x] == unset {
			r.place(model.Var(x), r.calmest(model.Var(x)))
		}
	}
	for x := range n.sets {
		r.recheck(model.Var(x))
	}
	return r
}

func (r *repair) calmest(x model.Var) int {
	best := r.sets[x].pick(r.random)
	if r.clashes[x] != nil {
		for i := range r.sets[x].members() {
			if r.clashes[x][i] < r.clashes[x][best] {
				best = i
			}
		}
	}
	return best
}

// run moves until nothing is broken or the work is done, and reports whether nothing is.
func (r *repair) run(work Budget) bool {
	fewest := r.total
	for end := r.spent + work; r.total > 0 && r.spent < end && r.spend(1); r.moves++ {
		x, i := r.bestMove(fewest)
		if x == unset {
			continue
		}
		r.tabu[[2]int{int(x), r.value[x]}] = r.moves + 2 + r.random.IntN(10) + min(r.troubled.len(), movableVariables)*3/5
		r.total -= r.clashesAt(x, r.value[x])
		r.spread(x, -1)
		r.place(x, i)
		r.recheck(x)
		fewest = min(fewest, r.total)
	}
	return r.total == 0
}

// bestMove is the change that leaves the least broken. A tabu one counts only if it beats the record.
func (r *repair) bestMove(record int) (bestVar model.Var, bestValue int) {
	bestVar, least, ties := unset, math.MaxInt, 0
	for turns, seen := r.troubled.len(), 0; turns > 0 && seen < movableVariables; turns-- {
		x := model.Var(r.troubled.take())
		now := r.clashesAt(x, r.value[x]) + r.strain[x]
		if now == 0 {
			continue
		}
		r.troubled.add(int32(x))
		seen++
		set := &r.sets[x]
		r.spend(1 + min(set.size, movableValues)/2)
		for k, i := 0, set.lo; k < min(set.size, movableValues); k++ {
			if set.size > movableValues {
				i = set.pick(r.random)
			} else if k > 0 {
				i = set.from(i + 1)
			}
			change := r.clashesAt(x, i) - now
			if i == r.value[x] || change > least {
				continue
			}
			change += r.strainAt(x, i)
			if change > least || r.tabu[[2]int{int(x), i}] > r.moves && r.total+change >= record {
				continue
			}
			if change < least {
				least, ties = change, 0
			}
			if ties++; r.random.IntN(ties) == 0 {
				bestVar, bestValue = x, i
			}
		}
	}
	return bestVar, bestValue
}

func (r *repair) clashesAt(x model.Var, i int) int {
	if r.clashes[x] == nil {
		return 0
	}
	return int(r.clashes[x][i])
}

func (r *repair) strainAt(x model.Var, i int) (broken int) {
	was := r.value[x]
	r.value[x] = i
	for _, id := range r.nodes[x].rules {
		if r.spend(len(r.rules[id].scope)); r.rules[id].rejects(r.value) {
			broken++
		}
	}
	r.value[x] = was
	return broken
}

func (r *repair) place(x model.Var, i int) {
	r.value[x] = i
	r.total += r.clashesAt(x, i)
	r.troubled.add(int32(x))
	r.spread(x, +1)
}

// spread counts a variable's value in its neighbours' clashes, or out of them.
func (r *repair) spread(x model.Var, sign int32) {
	for _, a := range r.nodes[x].arcs {
		clashes := r.clashes[a.to]
		for w, word := range a.row(r.value[x]) {
			r.spend(1 + bits.OnesCount64(word)/8)
			for ; word != 0; word &= word - 1 {
				clashes[w*wordBits+bits.TrailingZeros64(word)] += sign
			}
		}
		if i := r.value[a.to]; i != unset && clashes[i] > 0 {
			r.troubled.add(int32(a.to))
		}
	}
}

// recheck brings a variable's rules without tables up to date.
func (r *repair) recheck(x model.Var) {
	for _, id := range r.nodes[x].rules {
		rule := r.rules[id]
		if r.spend(len(rule.scope)); rule.rejects(r.value) == r.broken[id] {
			continue
		}
		r.broken[id] = !r.broken[id]
		change := -1
		if r.broken[id] {
			change = +1
		}
		r.total += change
		for _, y := range rule.scope {
			r.strain[y] += change
			r.troubled.add(int32(y))
		}
	}
}
