package solve

import (
	"math"
	"math/bits"
	"slices"
)

// movable is how many variables in conflict one move of a walk looks at.
const movable = 48

// A walk is tabu search (Hertz and de Werra 1987) on the tables that hold for good. It only gives the engine its phases,
// but so finds solutions of large, loose networks that are beyond clause learning.
type walk struct {
	*attempt
	places   []place // By variable.
	troubled []*node // Every variable in conflict, and some that no longer are.
}

type place struct {
	value    int
	clashes  []int // By value: the arcs that rule it out.
	tabu     []int // By value: the move until which it may not be taken.
	troubled bool
}

// walk moves until no table is broken, or the work is done.
func (a *attempt) walk(work Budget) {
	w := walk{attempt: a, places: make([]place, len(a.nodes))}
	nodes := slices.DeleteFunc(slices.Clone(a.used), func(n *node) bool { return n.arcs == nil })
	for _, n := range nodes {
		values := a.domain(n.variable).Len()
		w.places[n.variable] = place{value: max(a.sat.Phase(n.Var), 0), clashes: make([]int, values), tabu: make([]int, values)}
	}
	for _, n := range nodes {
		w.spread(n, +1)
	}
	for move, end := 0, a.spent+work; len(w.troubled) > 0 && a.spent < end && a.spend(4); move++ {
		if n, value := w.bestMove(move); n != nil {
			p := &w.places[n.variable]
			p.tabu[p.value] = move + 2 + a.random.IntN(10) + min(len(w.troubled), movable)*3/5
			w.spread(n, -1)
			p.value = value
			w.spread(n, +1)
		}
	}
	for _, n := range nodes {
		a.sat.SetPhase(n.Var, w.places[n.variable].value)
	}
}

// bestMove is the change that leaves the least broken, and is not tabu.
func (w *walk) bestMove(move int) (best *node, value int) {
	least, ties := math.MaxInt, 0
	for range min(len(w.troubled), movable) {
		n := w.troubled[0]
		p := &w.places[n.variable]
		if w.troubled, p.troubled = w.troubled[1:], false; !w.check(n) || w.fixed[n.variable] != unset {
			continue
		}
		w.spend(1 + len(p.clashes)/2)
		for live := w.sat.Live(n.Var) &^ (1 << p.value); live != 0; live &= live - 1 {
			i := bits.TrailingZeros64(live)
			change := p.clashes[i] - p.clashes[p.value]
			if change > least || p.tabu[i] > move {
				continue
			}
			if change < least {
				least, ties = change, 0
			}
			if ties++; w.random.IntN(ties) == 0 {
				best, value = n, i
			}
		}
	}
	return best, value
}

// check lists a variable as troubled if it is in conflict, and reports whether it is listed.
func (w *walk) check(n *node) bool {
	p := &w.places[n.variable]
	if !p.troubled && p.clashes[p.value] > 0 {
		p.troubled, w.troubled = true, append(w.troubled, n)
	}
	return p.troubled
}

// spread counts a variable's value in its neighbours' clashes, or out of them.
func (w *walk) spread(n *node, sign int) {
	w.spend(len(n.arcs))
	for _, a := range n.arcs {
		if clashes := w.places[a.to.variable].clashes; a.guard == w.forGood {
			for out := ^a.allowed[w.places[n.variable].value] & (1<<len(clashes) - 1); out != 0; out &= out - 1 {
				clashes[bits.TrailingZeros64(out)] += sign
			}
			w.check(a.to)
		}
	}
}
