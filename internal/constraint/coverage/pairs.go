package coverage

import (
	"context"
	"math"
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

// Partners returns the literals with which one makes an open pair. The caller must not change them.
func (p *Pairs) Partners(k uint) *bitset.BitSet { return p.open[k] }

// Present returns the literals that an assignment has.
func (p *Pairs) Present(a model.Assignment) *bitset.BitSet {
	present := bitset.New(uint(len(p.literals)))
	for _, b := range a {
		if i := slices.Index(p.literals[p.first[b.Var]:p.first[b.Var+1]], b); i >= 0 {
			present.Set(p.first[b.Var] + uint(i))
		}
	}
	return present
}

// Show closes the pairs that an assignment contains, and returns how many were open.
func (p *Pairs) Show(a model.Assignment) (closed int) {
	present := p.Present(a)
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
				p.RuleOut(k, k)
			}
			for l := p.first[y]; l < p.first[y+1] && x != y; l++ {
				if !c.Relation.Holds([]model.Value{p.literals[k].Value, p.literals[l].Value}) {
					p.RuleOut(k, l)
				}
			}
		}
	}
}

// RuleOut closes a pair that no question is to have. One literal given twice stands for all its pairs.
func (p *Pairs) RuleOut(k, l uint) {
	for m := uint(0); k == l && m < uint(len(p.literals)); m++ {
		if m != k {
			p.RuleOut(k, m)
		}
	}
	if p.open[k].Test(l) {
		p.openCount--
	}
	p.open[k].Clear(l)
	p.open[l].Clear(k)
	p.clashes[k].Set(l)
	p.clashes[l].Set(k)
}

// Extend looks for a solution that has one open pair, picked at random, and as many others as come easily.
// None says that it has ruled the pair out instead. With Unknown it returns the values that it started from,
// which have the pair and may break constraints. There must be an open pair.
func (p *Pairs) Extend(ctx context.Context, solver *solve.Solver, rng *rand.Rand) (model.Assignment, solve.Outcome, error) {
	k, l := p.pick(rng)
	return p.Through(ctx, solver, k, l, rng)
}

// Through is Extend for a given pair, or for one literal given twice.
func (p *Pairs) Through(ctx context.Context, solver *solve.Solver, k, l uint, rng *rand.Rand) (model.Assignment, solve.Outcome, error) {
	pair := slices.Compact(model.Assignment{p.literals[min(k, l)], p.literals[max(k, l)]})
	options := solve.Options{Fixed: pair, Hint: p.fill(pair, nil, 1, rng), Seed: rng.Uint64(), Budget: solve.Quick}
	a, outcome, err := solver.Find(ctx, options)
	if outcome != solve.None || err != nil {
		if outcome != solve.Found {
			a = options.Hint
		}
		return a, outcome, err
	}
	p.RuleOut(k, l)
	if !p.tested.Test(k) && k != l {
		p.tested.Set(k)
		options.Fixed = model.Assignment{p.literals[k]}
		if _, outcome, err = solver.Find(ctx, options); outcome == solve.None {
			p.RuleOut(k, k)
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

// Familiar extends some values to all variables with as few open pairs as it can, and otherwise as the hint has it.
func (p *Pairs) Familiar(part, hint model.Assignment, rng *rand.Rand) model.Assignment {
	return p.fill(part, hint, -1, rng)
}

// fill gives each variable in turn the value that clashes with none so far, and makes the most open pairs, or the fewest.
func (p *Pairs) fill(part, hint model.Assignment, worth int, rng *rand.Rand) model.Assignment {
	chosen, hinted, barred := p.Present(part), p.Present(hint), bitset.New(uint(len(p.literals)))
	for k := range chosen.EachSet() {
		barred.InPlaceUnion(p.clashes[k])
	}
	a := slices.Clone(part)
	for _, v := range rng.Perm(len(p.problem.Variables)) {
		levels := p.first[v+1] - p.first[v]
		if _, given := part.Value(model.Var(v)); given || levels == 0 {
			continue
		}
		best, most, start := uint(0), math.MinInt, rng.UintN(levels)
		for i := range levels {
			if m := p.first[v] + (start+i)%levels; !barred.Test(m) {
				if gain := worth * int(p.open[m].IntersectionCardinality(chosen)); gain > most || gain == most && hinted.Test(m) {
					best, most = m, gain
				}
			}
		}
		if most > math.MinInt {
			a = append(a, p.literals[best])
			chosen.Set(best)
			barred.InPlaceUnion(p.clashes[best])
		}
	}
	a.Sort()
	return a
}
