package relax

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	sweepsPerStep = 3
	movesPerBlock = 4
	longestRest   = 3
	// multiplierRate is how far a sweep moves the multipliers. All the way, they oscillate.
	multiplierRate = 0.4
	// maxCost is past any cost, and fits an int.
	maxCost = 4e18
)

// A column is one solution of a block, as a cell for each slot, and its share in the block's mixture.
type column struct {
	cells []int32
	share float64
	price float64
}

// A Search solves a model's linear programme by the method of multipliers, and rounds it. One goroutine uses it at a time.
type Search struct {
	*Model
	random *rand.Rand
	spend  func(work int) bool

	columns        [][]column // By block.
	fruitless      []int      // By block: how many times running it had no new column. It is asked that much less often.
	failures       []float64  // By block: how its detours have fared lately.
	fixed          []bool     // By block.
	mix, bonus     []float64  // By cell: its share, and what is taken off its price.
	totals         []float64  // By row, as are the next two.
	multipliers    []float64
	prices         []float64
	guides         []float64 // What a detour charges for a block's own row.
	rounding       bool
	stiffness      float64
	least, largest float64 // The costs of one unit.
	work           int     // Not yet reported.

	cellPrices, distances, detours []float64 // Scratch.
	change                         []float64 // Scratch, by row.
	changed                        []int
}

// NewSearch returns a search that reports its work to spend.
func (m *Model) NewSearch(random *rand.Rand, spend func(work int) bool) *Search {
	cells, rows := len(m.slots), len(m.rows)
	s := &Search{
		Model: m, random: random, spend: spend, columns: make([][]column, len(m.blocks)),
		fruitless: make([]int, len(m.blocks)), fixed: make([]bool, len(m.blocks)),
		mix: make([]float64, cells), bonus: make([]float64, cells), cellPrices: make([]float64, cells),
		totals: make([]float64, rows), multipliers: make([]float64, rows), prices: make([]float64, rows), change: make([]float64, rows),
		failures: make([]float64, len(m.blocks)), guides: make([]float64, rows),
	}
	s.least, s.largest = m.measure()
	return s
}

// quote prices the cells of a block.
func (s *Search) quote(k *block, prices []float64, withBonus bool) {
	work := 0
	for _, slot := range k.slots {
		for cell := slot.first; cell < slot.first+slot.size; cell++ {
			price := s.costs[cell]
			if withBonus {
				price -= s.bonus[cell]
			}
			for _, e := range s.entries[cell] {
				price += prices[e.row] * e.weight
			}
			s.cellPrices[cell], work = price, work+1+len(s.entries[cell])
		}
	}
	s.work += work / 4
}

func (s *Search) priceOf(cells []int32) (price float64) {
	for _, cell := range cells {
		price += s.cellPrices[cell]
	}
	return price
}

// shortest returns the block's cheapest solution at the quoted prices, and its price. It spoils the quote.
func (s *Search) shortest(k *block) (cells []int32, price float64) {
	// With each slot's cheapest cell at zero, a path may skip the slots that it does not care about.
	cells = make([]int32, len(k.slots))
	for i, slot := range k.slots {
		own := s.cellPrices[slot.first : slot.first+slot.size]
		least := slices.Min(own)
		cells[i], price = int32(slot.first+slices.Index(own, least)), price+least
		for value := range own {
			own[value] -= least
		}
	}
	distances, prices := slices.Grow(s.distances[:0], len(k.ends))[:len(k.ends)], s.cellPrices
	s.distances, distances[0] = distances, 0
	for n := 1; n < len(k.ends); n++ {
		least := math.Inf(1)
		for _, a := range k.arcs[k.ends[n-1]:k.ends[n]] {
			if distance := prices[a.cell] + distances[a.to]; distance < least { // The built-in min is slower, for the sake of NaN.
				least = distance
			}
		}
		distances[n] = least
	}
	for n := int32(len(k.ends) - 1); n > 0; {
		a := s.bestArc(k, n)
		cells[slices.Index(k.slots, s.slots[a.cell])], n = a.cell, a.to
	}
	s.work += 10 + len(k.arcs)/4
	return cells, price + distances[len(k.ends)-1]
}

// bestArc returns the arc by which the shortest path leaves a node.
func (s *Search) bestArc(k *block, n int32) arc {
	arcs := k.arcs[k.ends[n-1]:k.ends[n]]
	return arcs[slices.IndexFunc(arcs, func(a arc) bool { return s.cellPrices[a.cell]+s.distances[a.to] == s.distances[n] })]
}

// shift adds to the share of some cells.
func (s *Search) shift(cells []int32, share float64) {
	for _, cell := range cells {
		s.mix[cell] += share
		for _, e := range s.entries[cell] {
			s.totals[e.row] += share * e.weight
			s.reprice(e.row)
		}
	}
}

func (s *Search) reprice(id int) {
	stiffness := s.stiffness / s.rows[id].unit
	s.prices[id] = s.rows[id].price(s.totals[id]+s.multipliers[id]/stiffness, stiffness)
}

// curvature bounds how fast the prices turn against moving share from one column to another.
func (s *Search) curvature(from, to []int32) (curvature float64) {
	for i := range from {
		if from[i] == to[i] {
			continue
		}
		for sign, cell := range [2]int32{from[i], to[i]} {
			for _, e := range s.entries[cell] {
				s.change[e.row] += float64(2*sign-1) * e.weight
				s.changed = append(s.changed, e.row)
			}
		}
	}
	for _, id := range s.changed {
		curvature += s.stiffness / s.rows[id].unit * s.change[id] * s.change[id]
		s.change[id] = 0
	}
	s.work += len(s.changed)
	s.changed = s.changed[:0]
	return curvature
}

// improve adds a block's cheapest column, and moves share from dear columns to cheap ones (pairwise Frank-Wolfe steps).
func (s *Search) improve(id int, fresh bool) {
	k, columns := s.blocks[id], s.columns[id]
	if fresh && s.random.IntN(1+s.fruitless[id]) == 0 {
		var cells []int32
		if s.rounding && len(k.rows) > 0 {
			cells = s.detour(id)
		} else {
			s.quote(k, s.prices, true)
			cells, _ = s.shortest(k)
		}
		if cells == nil {
			return
		}
		if len(columns) == 0 {
			s.columns[id] = []column{{cells: cells, share: 1}}
			s.shift(cells, 1)
			return
		}
		if !slices.ContainsFunc(columns, func(c column) bool { return slices.Equal(c.cells, cells) }) {
			columns, s.fruitless[id] = append(columns, column{cells: cells}), 0
		} else {
			s.fruitless[id] = min(s.fruitless[id]+1, longestRest)
		}
	}
	for range min(movesPerBlock, 2*(len(columns)-1)) {
		s.quote(k, s.prices, true)
		var cheap, dear *column
		for i := range columns {
			c := &columns[i]
			if c.price = s.priceOf(c.cells); cheap == nil || c.price < cheap.price {
				cheap = c
			}
			if c.share > 0 && (dear == nil || c.price > dear.price) {
				dear = c
			}
		}
		s.work += len(columns) * len(k.slots) / 6
		if dear.price <= cheap.price+1e-9 {
			break
		}
		moved := min(dear.share, (dear.price-cheap.price)/s.curvature(dear.cells, cheap.cells))
		dear.share, cheap.share = dear.share-moved, cheap.share+moved
		s.shift(dear.cells, -moved)
		s.shift(cheap.cells, moved)
		s.work += len(k.slots) * 2
	}
	s.columns[id] = slices.DeleteFunc(columns, func(c column) bool { return c.share <= 0 })
}

// step gives each block a new column and mixes again, moving the multipliers towards the prices after each sweep.
// It reports whether there may be more work.
func (s *Search) step() bool {
	for sweep := range sweepsPerStep {
		for _, id := range s.random.Perm(len(s.blocks)) {
			if !s.fixed[id] {
				s.improve(id, sweep == 0)
			}
		}
		for id := range s.rows {
			s.multipliers[id] += multiplierRate * (s.prices[id] - s.multipliers[id])
			s.reprice(id)
		}
	}
	s.work += sweepsPerStep*(4*len(s.rows)+2*len(s.blocks)) + len(s.mix)/4 + 10
	return s.report()
}

func (s *Search) report() bool {
	work := s.work
	s.work = 0
	return s.spend(work)
}
