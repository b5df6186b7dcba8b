package relax

import (
	"cmp"
	"math"
	"slices"
)

const (
	// beamWidth is how many paths a detour follows at a time.
	beamWidth = 12
	// Against the largest cost of a unit: how far one unit a slot past a limit moves its guide, and what it is taken to cost a path.
	guideRate, excessCost = 0.17, 0.03
	// That cost doubles each time that a block's detour fails, so many times at most.
	mostFailures = 8
)

// A path is the start of a block's solution.
type path struct {
	before          int32 // Its place in the beam before.
	cell, node      int32
	price, estimate float64
	state           float64 // A hash of its totals.
}

// detour returns a cheap solution of a block that also keeps the limits which its diagram had no room for, or nil.
// It is a beam search. A path is judged by its cheapest ending in the diagram, and by how far that would pass the limits.
func (s *Search) detour(block int) []int32 {
	k, scale := s.blocks[block], s.largest*math.Exp2(s.failures[block])
	for _, id := range k.rows {
		s.prices[id] = s.guides[id]
	}
	s.quote(k, s.prices, true)
	s.shortest(k)
	rows, ahead := len(k.rows), s.endings(k)
	start := int32(len(k.ends) - 1)
	for i, id := range k.rows {
		r, total := s.rows[id], ahead[i]+s.detours[int(start)*rows+i]
		rate := guideRate * s.largest / r.unit / float64(len(k.slots))
		s.guides[id] = r.price(total+s.guides[id]/rate, rate)
	}
	beams, totals, next := [][]path{{{node: start}}}, make([]float64, rows), []path(nil)
	for at, slot := range k.slots {
		add(ahead, -1, s.ownWeights[s.cheapestCell(slot)])
		next = next[:0]
		for from, p := range beams[at] {
			for _, a := range k.leaving(p.node, slot) {
				q := path{before: int32(from), cell: a.cell, node: a.to, price: p.price + s.cellPrices[a.cell]}
				next = append(next, s.judge(k, q, totals[from*rows:], ahead, len(k.slots)-at-1, scale))
			}
		}
		s.work += len(next) * (6 + rows/2)
		slices.SortFunc(next, func(a, b path) int { return cmp.Compare(a.estimate, b.estimate) })
		beam, reached := make([]path, 0, beamWidth), make([]float64, 0, beamWidth*rows)
		for _, p := range next {
			if len(beam) < beamWidth && !slices.ContainsFunc(beam, func(q path) bool { return q.node == p.node && q.state == p.state }) {
				beam, reached = append(beam, p), append(reached, totals[int(p.before)*rows:][:rows]...)
				add(reached[len(reached)-rows:], 1, s.ownWeights[p.cell])
			}
		}
		beams, totals = append(beams, beam), reached
	}
	within := true
	for i, id := range k.rows {
		s.reprice(id)
		within = within && s.rows[id].allows(int(totals[i]))
	}
	if !within {
		s.failures[block] = min(s.failures[block]+1, mostFailures)
		return nil
	}
	s.failures[block] = max(s.failures[block]-0.25, 0)
	cells := make([]int32, len(k.slots))
	for at, place := len(cells), int32(0); at > 0; at-- {
		cells[at-1], place = beams[at][place].cell, beams[at][place].before
	}
	return cells
}

func add(totals []float64, sign float64, weights []float64) {
	for i, weight := range weights {
		totals[i] += sign * weight
	}
}

func (s *Search) cheapestCell(slot *slot) int {
	return slot.first + slices.Index(s.cellPrices[slot.first:], 0)
}

// endings returns the totals of the block's own rows if each slot takes its cheapest cell, and notes for each node
// what its shortest path changes in them.
func (s *Search) endings(k *block) (cheapest []float64) {
	rows := len(k.rows)
	s.detours = append(s.detours[:0], make([]float64, len(k.ends)*rows)...)
	for n := 1; n < len(k.ends); n++ {
		a, own := s.bestArc(k, int32(n)), s.detours[n*rows:][:rows]
		copy(own, s.detours[int(a.to)*rows:])
		add(own, 1, s.ownWeights[a.cell])
		add(own, -1, s.ownWeights[s.cheapestCell(s.slots[a.cell])])
	}
	s.work += len(k.arcs)/4 + len(k.ends)*(1+rows/3)
	cheapest = make([]float64, rows)
	for _, slot := range k.slots {
		add(cheapest, 1, s.ownWeights[s.cheapestCell(slot)])
	}
	return cheapest
}

// judge estimates the price of a path that has so many slots to go. The fewer they are, the dearer it is to make up for an excess.
func (s *Search) judge(k *block, p path, before, ahead []float64, left int, scale float64) path {
	p.estimate = p.price + s.distances[p.node]
	urgency := excessCost * scale * float64(len(k.slots)) / (float64(left) + 1e-6)
	weights, detours := s.ownWeights[p.cell], s.detours[int(p.node)*len(k.rows):]
	for i, id := range k.rows {
		r, total := s.rows[id], before[i]+weights[i]
		if p.state = p.state*math.Pi + total; total > float64(r.most) {
			p.estimate += 1e6 * scale
		}
		total += ahead[i] + detours[i]
		if excess := max(total-float64(r.most), float64(r.least)-total); excess > 0 {
			p.estimate += urgency * excess / math.Sqrt(r.unit)
		}
		if left == 0 { // The guide has only stood in for the row's cost.
			p.estimate += r.cost(int(total)) - s.prices[id]*total
		}
	}
	return p
}

// leaving lists the arcs by which a slot gets its value at a node, which may skip that slot.
func (k *block) leaving(node int32, s *slot) (arcs []arc) {
	if node > 0 {
		if arcs := k.arcs[k.ends[node-1]:k.ends[node]]; int(arcs[0].cell) >= s.first && int(arcs[0].cell) < s.first+s.size {
			return arcs
		}
	}
	for value := range s.size {
		arcs = append(arcs, arc{int32(s.first + value), node})
	}
	return arcs
}
