package guided

import (
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// chains finds the candidates that two constraints imply by way of a variable that they share,
// as x < y and y <= z imply x < z. It only proposes them: the space checks each proof.
type chains struct {
	*beliefs
	read       int
	proved     map[bias.Scope]bias.Mask // What has been chained so far, on each pair.
	neighbours [][]model.Var
	joins      map[[3]leg]bias.Mask
	// Most triples are like the one before, and comparing with that is cheaper than hashing.
	last     [3]leg
	lastJoin bias.Mask
}

// A leg is a pair's proved candidates, taken from one of its variables to the other.
type leg struct {
	grid      *grid
	proved    bias.Mask
	backwards bool // From the later variable to the earlier.
}

func newChains(b *beliefs) *chains {
	return &chains{
		beliefs: b, proved: map[bias.Scope]bias.Mask{},
		neighbours: make([][]model.Var, len(b.valueSamples)), joins: map[[3]leg]bias.Mask{},
	}
}

// extend follows up each pair on which something new has been proved.
func (c *chains) extend(ask strategy.Asker) {
	first, end := c.bias.Span(2)
	for ; c.read < len(c.space.Trail()); c.read++ {
		s := c.space.Trail()[c.read]
		if s < first || s >= end {
			continue
		}
		proved := provedOn(c.space, s)
		if proved.Empty() || proved.Within(c.proved[s]) {
			continue
		}
		x, y := c.bias.Vars(s)[0], c.bias.Vars(s)[1]
		if c.proved[s].Empty() {
			c.neighbours[x], c.neighbours[y] = append(c.neighbours[x], y), append(c.neighbours[y], x)
		}
		c.proved[s] = proved
		forth, back := c.leg(x, y), c.leg(y, x)
		for _, z := range c.neighbours[y] {
			c.chain(ask, forth, x, y, z)
		}
		for _, z := range c.neighbours[x] {
			c.chain(ask, back, y, x, z)
		}
	}
}

func provedOn(space *versionspace.Space, s bias.Scope) bias.Mask {
	return space.Held(s).Or(space.Implied(s))
}

// chain proposes what the first leg, from x to y, and the constraints on y and z imply of x and z.
func (c *chains) chain(ask strategy.Asker, first leg, x, y, z model.Var) {
	if x == z || c.space.Open(c.bias.Pair(x, z)).Empty() {
		return
	}
	goal := c.bias.Pair(x, z)
	implied := c.joined([3]leg{first, c.leg(y, z), {grid: c.grid(goal), backwards: x > z}})
	if !implied.Meets(c.space.Open(goal)) {
		return
	}
	premises := append(c.strongest(c.bias.Pair(x, y)), c.strongest(c.bias.Pair(y, z))...)
	for _, i := range c.bias.Table(goal).StrongestFirst {
		if implied.Has(i) && c.space.Open(goal).Has(i) {
			ask.Imply(bias.Candidate{Scope: goal, Index: i}, premises...)
		}
	}
}

// joined remembers what join returns.
func (c *chains) joined(legs [3]leg) bias.Mask {
	if legs != c.last {
		implied, known := c.joins[legs]
		if !known {
			implied = join(legs)
			c.joins[legs] = implied
		}
		c.last, c.lastJoin = legs, implied
	}
	return c.lastJoin
}

func (c *chains) leg(from, to model.Var) leg {
	s := c.bias.Pair(from, to)
	return leg{c.grid(s), provedOn(c.space, s), from > to}
}

// strongest lists the proved candidates of a scope that no other there implies.
func (c *chains) strongest(s bias.Scope) []bias.Candidate {
	var found []bias.Candidate
	var kept bias.Mask
	for _, i := range c.bias.Table(s).StrongestFirst {
		if provedOn(c.space, s).Has(i) && !c.grid(s).implying(i).Meets(kept) {
			found, kept = append(found, bias.Candidate{Scope: s, Index: i}), kept.Or(bias.Bit(i))
		}
	}
	return found
}

// join returns the candidates of the third leg that no values break which the first two allow.
func join(legs [3]leg) bias.Mask {
	onward := make([]bias.Mask, legs[1].size(0)) // For each value of y, the values of z that it allows.
	for y := range onward {
		for z := range legs[1].size(1) {
			if !legs[1].breaks(y, z).Meets(legs[1].proved) {
				onward[y] = onward[y].Or(bias.Bit(z))
			}
		}
	}
	implied := legs[2].grid.table.All
	for x := range legs[0].size(0) {
		var reached bias.Mask
		for y := range onward {
			if !legs[0].breaks(x, y).Meets(legs[0].proved) {
				reached = reached.Or(onward[y])
			}
		}
		for z := range reached.Members() {
			implied = implied.Without(legs[2].breaks(x, z))
		}
	}
	return implied
}

// size is the size of the value sample at the leg's start (0) or end (1).
func (l leg) size(end int) int {
	if l.backwards {
		end = 1 - end
	}
	return l.grid.Sizes[end]
}

func (l leg) breaks(from, to int) bias.Mask {
	if l.backwards {
		from, to = to, from
	}
	return l.grid.Cells[l.grid.CellAt[from+to*l.grid.Strides[1]]].Violated
}
