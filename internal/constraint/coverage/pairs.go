package coverage

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	// maxLiterals bounds the values, of all variables together, whose pairs are followed. Each table then takes 8 MB.
	maxLiterals = 8192
	// Of an integer domain with more than allLevels values, sampledLevels are followed, evenly spread.
	allLevels     = 32
	sampledLevels = 16
)

// Pairs follows the pairs of values, of two variables, that are still to be seen in a yes.
type Pairs struct {
	problem  *model.Problem
	literals []model.Binding // Sorted.
	first    []uint          // Each variable's first literal, and at last their number.
	sampled  bool

	// open and clashes have a row for each literal: its partners that are still to be seen, and those that no solution has.
	open, clashes []*bitset.BitSet
	openCount     int
	// tested holds the literals that have been searched for alone.
	tested *bitset.BitSet
}

// NewPairs returns all of a problem's pairs, none of them seen.
func NewPairs(problem *model.Problem) *Pairs {
	p := &Pairs{problem: problem}
	share := levelShare(problem)
	for v, variable := range problem.Variables {
		size := variable.Domain.Len()
		levels := min(levelsOf(variable.Domain), share, maxLiterals-len(p.literals))
		p.first, p.sampled = append(p.first, uint(len(p.literals))), p.sampled || levels < size
		for i := range levels {
			p.literals = append(p.literals, model.Binding{Var: model.Var(v), Value: variable.Domain.At(i * (size - 1) / max(1, levels-1))})
		}
	}
	n := uint(len(p.literals))
	p.first, p.tested = append(p.first, n), bitset.New(n)
	for _, l := range p.literals {
		row := bitset.New(n).SetAll().FlipRange(p.first[l.Var], p.first[l.Var+1])
		p.open, p.clashes = append(p.open, row), append(p.clashes, bitset.New(n))
		p.openCount += int(row.Count())
	}
	p.openCount /= 2
	return p
}

func levelsOf(d *model.Domain) int {
	if d.Named() || d.Len() <= allLevels {
		return d.Len()
	}
	return sampledLevels
}

// levelShare is the most values that one variable may have, so that all fit.
func levelShare(problem *model.Problem) int {
	for share := maxLiterals; ; share = share * 7 / 8 {
		total := 0
		for _, v := range problem.Variables {
			total += min(levelsOf(v.Domain), share)
		}
		if total <= maxLiterals || share <= 2 {
			return share
		}
	}
}

// Literals lists the values whose pairs are followed.
func (p *Pairs) Literals() []model.Binding { return p.literals }

// Open counts the pairs that are neither seen nor ruled out.
func (p *Pairs) Open() int { return p.openCount }

// Show closes the pairs that an assignment contains, and returns how many were open.
func (p *Pairs) Show(a model.Assignment) (closed int) {
	present := bitset.New(uint(len(p.literals)))
	for _, b := range a {
		if i := slices.Index(p.literals[p.first[b.Var]:p.first[b.Var+1]], b); i >= 0 {
			present.Set(p.first[b.Var] + uint(i))
		}
	}
	for l := range present.EachSet() {
		closed += int(p.open[l].IntersectionCardinality(present))
		p.open[l].InPlaceDifference(present)
	}
	p.openCount -= closed / 2
	return closed / 2
}

// Forbid rules out the pairs that break a constraint on one variable or two.
func (p *Pairs) Forbid(network []model.Constraint) {
	for _, c := range network {
		if len(c.Scope) == 0 || len(c.Scope) > 2 {
			continue
		}
		x, y := c.Scope[0], c.Scope[len(c.Scope)-1]
		for k := p.first[x]; k < p.first[x+1]; k++ {
			if x == y && !c.Relation.Holds([]model.Value{p.literals[k].Value}) {
				p.ruleOutAll(k)
			}
			for l := p.first[y]; l < p.first[y+1] && x != y; l++ {
				if !c.Relation.Holds([]model.Value{p.literals[k].Value, p.literals[l].Value}) {
					p.ruleOut(k, l)
				}
			}
		}
	}
}

func (p *Pairs) ruleOut(k, l uint) {
	if p.open[k].Test(l) {
		p.openCount--
	}
	p.open[k].Clear(l)
	p.open[l].Clear(k)
	p.clashes[k].Set(l)
	p.clashes[l].Set(k)
}

func (p *Pairs) ruleOutAll(k uint) {
	for l := range uint(len(p.literals)) {
		p.ruleOut(k, l)
	}
}

// Extend looks for a solution that has one open pair, picked at random, and as many others as come easily.
// None says that it has ruled the pair out instead. With Unknown it returns the values that it started from,
// which have the pair and may break constraints. There must be an open pair.
func (p *Pairs) Extend(ctx context.Context, solver *solve.Solver, rng *rand.Rand) (model.Assignment, solve.Outcome, error) {
	k, l := p.pick(rng)
	options := solve.Options{Fixed: model.Assignment{p.literals[k], p.literals[l]}, Hint: p.pack(k, l, rng), Seed: rng.Uint64(), Budget: solve.Quick}
	options.Fixed.Sort()
	a, outcome, err := solver.Find(ctx, options)
	if outcome != solve.None || err != nil {
		if outcome != solve.Found {
			a = options.Hint
		}
		return a, outcome, err
	}
	p.ruleOut(k, l)
	if !p.tested.Test(k) {
		p.tested.Set(k)
		options.Fixed = model.Assignment{p.literals[k]}
		if _, outcome, err = solver.Find(ctx, options); outcome == solve.None {
			p.ruleOutAll(k)
		}
	}
	return nil, solve.None, err
}

func (p *Pairs) pick(rng *rand.Rand) (k, l uint) {
	n := uint(len(p.literals))
	for k = rng.UintN(n); p.open[k].None(); {
		k = (k + 1) % n
	}
	l, found := p.open[k].NextSet(rng.UintN(n))
	if !found {
		l, _ = p.open[k].NextSet(0)
	}
	return k, l
}

// pack adds to a pair, variable by variable, the value that closes the most pairs and clashes with none so far.
func (p *Pairs) pack(k, l uint, rng *rand.Rand) (a model.Assignment) {
	chosen, barred := bitset.New(uint(len(p.literals))).Set(k).Set(l), p.clashes[k].Union(p.clashes[l])
	for _, v := range rng.Perm(len(p.problem.Variables)) {
		levels := p.first[v+1] - p.first[v]
		if levels == 0 || model.Var(v) == p.literals[k].Var || model.Var(v) == p.literals[l].Var {
			continue
		}
		best, most, start := uint(0), -1, rng.UintN(levels)
		for i := range levels {
			if m := p.first[v] + (start+i)%levels; !barred.Test(m) {
				if gain := int(p.open[m].IntersectionCardinality(chosen)); gain > most {
					best, most = m, gain
				}
			}
		}
		if most >= 0 {
			chosen.Set(best)
			barred.InPlaceUnion(p.clashes[best])
		}
	}
	for m := range chosen.EachSet() {
		a = append(a, p.literals[m])
	}
	return a
}
