package guided

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"elicit/model"
)

// polish improves, by tabu search, a question that ran out of room before it ran out of risk.
// Each move gives a variable another value, and lifts the variables that then make a no too likely.
func (p *packer) polish() {
	const movesEach, mostWork = 10, 300_000
	if p.work > mostWork/6 {
		return // There is no time for enough moves to matter.
	}
	best, bestGain := slices.Clone(p.values), p.total.gain
	p.load(best)
	freeFrom := make([]int, len(p.values)*maxValues) // The move from which a variable may have a value again.
	lift := func(v model.Var, move int) {
		freeFrom[int(v)*maxValues+p.values[v]] = move + 3 + p.rng.IntN(8)
		p.lift(v)
	}
	for move, limit := 0, p.work+mostWork; move < movesEach*len(p.values) && p.work < limit; move++ {
		v, value := p.bestMove(freeFrom, move)
		if value == unset {
			break
		}
		if p.values[v] != unset {
			lift(v, move)
		}
		p.place(v, value)
		for p.total.risk > evenBet && len(p.placed) > 1 {
			lift(slices.MaxFunc(p.placed[:len(p.placed)-1], p.byRisk), move)
		}
		if p.total.gain > bestGain+someGain && p.total.risk <= evenBet {
			bestGain = p.total.gain
			copy(best, p.values)
		}
	}
	p.load(best)
	for _, v := range slices.Clone(p.placed) {
		if p.prices[v][p.values[v]].gain < someGain {
			p.lift(v)
		}
	}
}

func (p *packer) byRisk(x, y model.Var) int {
	return cmp.Compare(p.prices[x][p.values[x]].risk, p.prices[y][p.values[y]].risk)
}

// bestMove takes each clash to cost about what a variable is worth.
func (p *packer) bestMove(freeFrom []int, move int) (model.Var, int) {
	clash := 2 * p.total.gain / float32(len(p.placed)) / certainRisk
	choice := newChoice(p.rng, -math.MaxFloat32)
	for v, prices := range p.prices {
		if p.skips.about[v] || p.values[v] == unset && len(p.placed) >= p.skips.largest {
			continue
		}
		held := float32(0)
		if p.values[v] != unset {
			held = prices[p.values[v]].gain
		}
		for value, cost := range prices {
			merit := cost.gain - held - clash*cost.risk
			if merit >= choice.merit && value != p.values[v] && freeFrom[v*maxValues+value] <= move && p.allows(model.Var(v), value) {
				choice.consider(model.Var(v), value, merit)
			}
		}
		p.work += len(prices)
	}
	return choice.v, choice.value
}

// A choice is the best value found so far for any variable. Ties are broken at random.
type choice struct {
	rng   *rand.Rand
	v     model.Var
	value int
	merit float32
	ties  int
}

func newChoice(rng *rand.Rand, least float32) choice {
	return choice{rng: rng, value: unset, merit: least}
}

// consider takes a value whose merit is no less than the best so far.
func (c *choice) consider(v model.Var, value int, merit float32) {
	if c.ties++; merit > c.merit {
		c.ties = 1
	}
	if c.ties == 1 || c.rng.IntN(c.ties) == 0 {
		c.v, c.value, c.merit = v, value, merit
	}
}
