package relax

import (
	"cmp"
	"math"
	"slices"
)

// These were tuned on generated wards and on Curtois and Qu's instance 8. Results change little within a factor of three.
const (
	// stiffness is the price of one unit past a limit, against the largest cost of a unit.
	stiffness = 0.2
	// noise is the largest random bonus, and firstPull the first for a cell's own share, against the least cost of a unit.
	noise, firstPull = 0.3, 0.2
	pullGrowth       = 1.05
	// The steps between two bounds, before a rounding starts to pull, and at most in one rounding.
	boundSteps, freeSteps, roundingSteps = 10, 20, 400
)

// measure finds the least and the largest cost of one unit.
func (m *Model) measure() (least, largest float64) {
	costs := slices.Clone(m.costs)
	for _, r := range m.rows {
		for i := 1; i < len(r.hull); i++ {
			costs = append(costs, slope(r.hull[i-1], r.hull[i])*math.Sqrt(r.unit))
		}
	}
	for _, cost := range costs {
		if cost = math.Abs(cost); cost > 0 {
			least, largest = min(cmp.Or(least, cost), cost), max(largest, cost)
		}
	}
	return max(least, 1), max(largest, 1)
}

// Bound solves the linear programme until the bound stalls. It returns a cost that no solution is below,
// or false if it has proved that there is no solution.
func (s *Search) Bound() (least int, feasible bool) {
	if s.refuted {
		return 0, false
	}
	clear(s.bonus)
	s.rounding = false
	s.stiffness = stiffness * s.largest
	best := math.Inf(-1)
	for steps, gained := 1, 0; best <= s.dearest && steps < gained+gained/2+10*boundSteps && s.step(); steps++ {
		if steps%boundSteps != 0 {
			continue
		}
		if bound := s.bound(); bound > best {
			if bound > best+max(0.02, math.Abs(bound)/10_000) {
				gained = steps
			}
			best = bound
		}
	}
	return int(math.Ceil(min(max(best, -maxCost), maxCost))), best <= s.dearest
}

// bound is a least cost, by the present multipliers, less more than rounding errors can have added.
func (s *Search) bound() float64 {
	bound, magnitude := s.constant, 1+math.Abs(s.constant)+s.mass+s.largest*float64(len(s.costs))
	for id, r := range s.rows {
		bound += r.cheapest(s.multipliers[id])
		magnitude += (math.Abs(s.multipliers[id]) + s.largest) * float64(r.total)
	}
	for _, k := range s.blocks {
		s.quote(k, s.multipliers, false)
		_, price := s.shortest(k)
		bound += price
	}
	return bound - 1e-10*magnitude
}

// Round gives each cell a growing bonus for the share that it has, until every block has one solution and the rows' limits hold.
// The values are a position for each variable, which the given share of the blocks keep. It changes the others
// to a good guess, which need not be a solution.
func (s *Search) Round(values []int, kept float64) {
	if !s.rounding { // The bound's columns may break a block's own rows, which could hold a mixture against any pull.
		s.rounding, s.stiffness = true, stiffness*s.largest
		copy(s.guides, s.multipliers)
		for id, k := range s.blocks {
			if len(k.rows) > 0 {
				s.empty(id)
			}
		}
	}
	for _, id := range s.random.Perm(len(s.blocks))[:int(kept*float64(len(s.blocks)))] {
		s.keep(id, values)
	}
	luck := make([]float64, len(s.bonus))
	for cell := range luck {
		luck[cell] = noise * s.least * s.random.Float64()
	}
	copy(s.bonus, luck)
	s.stiffness = stiffness * s.largest * math.Exp2(2*s.random.Float64()-1)
	pull := firstPull * min(s.least, s.largest/20)
	for steps := 0; steps < roundingSteps && s.step() && (steps < freeSteps || !s.whole()); steps++ {
		if steps < freeSteps {
			continue
		}
		for cell, share := range s.mix {
			s.bonus[cell] = luck[cell] + pull*share
		}
		pull = min(pull*pullGrowth, s.largest)
	}
	clear(s.fixed)
	for _, columns := range s.columns {
		if len(columns) == 0 {
			continue
		}
		for _, cell := range slices.MaxFunc(columns, func(a, b column) int { return cmp.Compare(a.share, b.share) }).cells {
			if slot := s.slots[cell]; slot.variable >= 0 {
				values[slot.variable] = int(cell) - slot.first
			}
		}
	}
}

// keep fixes a block at the given values. A path through them tells what its gates are.
func (s *Search) keep(id int, values []int) {
	for _, slot := range s.blocks[id].slots {
		clear(s.cellPrices[slot.first : slot.first+slot.size])
		if slot.variable >= 0 {
			s.cellPrices[slot.first+values[slot.variable]] = -1
		}
	}
	cells, _ := s.shortest(s.blocks[id])
	s.empty(id)
	s.columns[id], s.fixed[id] = []column{{cells: cells, share: 1}}, true
	s.shift(cells, 1)
}

func (s *Search) empty(id int) {
	for _, c := range s.columns[id] {
		s.shift(c.cells, -c.share)
	}
	s.columns[id] = nil
	for _, row := range s.blocks[id].rows {
		s.multipliers[row] = 0
	}
}

func (s *Search) broken(row int) bool { return !s.rows[row].allows(int(math.Round(s.totals[row]))) }

func (s *Search) whole() bool {
	for id := range s.rows {
		if s.broken(id) {
			return false
		}
	}
	return !slices.ContainsFunc(s.columns, func(c []column) bool { return len(c) != 1 })
}
