package guided

import (
	"math"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

const (
	// evenBet is the risk of a question whose answer tells the most.
	evenBet = math.Ln2
	// unlikely is the chance of a no below which the aim is to refute many candidates, not to find a rule.
	unlikely = 0.03
	// likely is the chance of a no from which a question carries nothing but its like.
	likely = 0.3
	// kindred is how likely those must be, relative to the offer that the question is built on.
	kindred = 0.4
	// someGain tells a gain, which is at least one, from the rounding errors of sums.
	someGain = 0.5
)

// A packer builds a question around an offer. It adds variables until a yes is an even bet.
type packer struct {
	*draft
	offers *offers
	skips  *skipLimits
	anchor offer
	// clearing says that the aim is to refute many candidates, not to find a rule.
	clearing bool
	budget   float32 // The risk to aim at.
}

// pack returns a question, or nil if the offer's cell cannot be reached with the values at hand.
func (p *packer) pack(anchor offer) model.Assignment {
	anchor.chance = p.ruleYield.discount(anchor.chance)
	p.anchor, p.clearing, p.budget = anchor, anchor.chance < unlikely, evenBet
	p.reset(false)
	if !p.plant(anchor) {
		return nil
	}
	if p.full {
		return p.assignment()
	}
	defer p.offers.restore(len(p.offers.taken))
	p.fill()
	switch {
	case p.clearing && p.total.risk < evenBet*3/4 && len(p.placed) < p.skips.largest:
		p.polish()
	case !p.clearing && anchor.chance < likely:
		// Unlikely candidates ride along on the risk that is left.
		p.clearing, p.budget = true, min(p.total.risk+evenBet/2, evenBet)
		p.fill()
	}
	return p.assignment()
}

// fill adds variables while the budget lasts and any is worth adding.
func (p *packer) fill() {
	const mostWork = 60_000_000
	for p.total.risk < p.budget && p.work < mostWork && len(p.placed) < p.skips.largest {
		if !p.grow() && !p.plantAnother() {
			return
		}
	}
}

// affords reports whether a price brings the question nearer to an even bet, and is worth its risk.
func (p *packer) affords(cost price) bool {
	if p.total.risk+cost.risk/2 > p.budget {
		return false
	}
	if p.clearing {
		return cost.gain > someGain
	}
	return cost.focus > kindred*p.anchor.chance*max(cost.risk, kindred*p.anchor.chance)
}

// merit is what a price gives for its risk. A margin on the risk favours larger steps among equally good ones.
func (p *packer) merit(cost price) float32 {
	if p.clearing {
		return cost.gain / (cost.risk + evenBet/8)
	}
	return cost.focus / (cost.risk + p.anchor.chance)
}

// grow gives one more variable a value, and reports false if none is worth it.
func (p *packer) grow() bool {
	choice := newChoice(p.rng, 0)
	for v, prices := range p.prices {
		if p.values[v] != unset || p.skips.about[v] {
			continue
		}
		for value, cost := range prices {
			if cost.gain < someGain || cost.risk > certainRisk/2 {
				continue
			}
			if merit := p.merit(cost); merit >= choice.merit && p.affords(cost) && p.allows(model.Var(v), value) {
				choice.consider(model.Var(v), value, merit)
			}
		}
	}
	if choice.value != unset {
		p.place(choice.v, choice.value)
	}
	return choice.value != unset
}

// plantAnother adds a scope that shares no variable with the question so far.
func (p *packer) plantAnother() bool {
	tries := 8
	if p.clearing {
		tries = 64
	}
	for range tries {
		next, found := p.offers.next()
		if !found || !p.clearing && next.chance < kindred*p.anchor.chance {
			return false
		}
		if p.plant(next) {
			return true
		}
	}
	return false
}

// plant gives a scope's variables the least risky of some tuples of the offered cell.
func (p *packer) plant(o offer) bool {
	vars := p.bias.Vars(o.scope)
	for _, v := range vars {
		if p.values[v] != unset || p.skips.about[v] {
			return false
		}
	}
	if len(p.placed)+len(vars) > p.skips.largest {
		return false
	}
	first := len(p.placed) == 0
	best, cost := p.safest(o)
	if !first && !p.affords(cost) {
		return false
	}
	p.full = first && cost.risk >= p.budget && p.anchor.chance >= likely
	before, placed := p.total, 0
	for ; placed < len(vars) && p.allows(vars[placed], best[placed]); placed++ {
		p.place(vars[placed], best[placed])
	}
	// Scopes that join old variables with several new ones have only now been charged.
	if placed == len(vars) && p.total.risk-before.risk < cost.risk+evenBet/4 && !p.barred(o.scope, best) {
		return true
	}
	for _, v := range slices.Backward(vars[:placed]) {
		p.lift(v)
	}
	return false
}

// safest returns the sample of a cell that adds the least risk, and its price.
func (p *packer) safest(o offer) (best bias.Tuple, cost price) {
	vars := p.bias.Vars(o.scope)
	samples := p.scopes[o.scope].posterior.grid.samples[o.cell]
	var costs [maxSamples]price
	for inner := range p.bias.Within(vars) {
		if len(p.bias.Vars(inner)) > 1 {
			g, byCell := p.quote(inner, 1)
			for i, sample := range samples {
				costs[i] = costs[i].plus(byCell[g.cellOf(p.bias.Vars(inner), vars, sample)])
			}
		}
	}
	cost.risk = math.MaxFloat32
	start := p.rng.IntN(len(samples))
	for k := range samples {
		i := (start + k) % len(samples)
		for at, v := range vars {
			costs[i] = costs[i].plus(p.prices[v][samples[i][at]])
		}
		if costs[i].risk < cost.risk {
			best, cost = samples[i], costs[i]
		}
	}
	return best, cost
}

// barred reports whether a tuple is sure of a no, on its scope or inside it.
func (p *packer) barred(s bias.Scope, t bias.Tuple) bool {
	vars := p.bias.Vars(s)
	for inner := range p.bias.Within(vars) {
		o := p.scopes[inner].posterior
		if o.odds[o.grid.cellOf(p.bias.Vars(inner), vars, t)].bar > 0 {
			return true
		}
	}
	return false
}
