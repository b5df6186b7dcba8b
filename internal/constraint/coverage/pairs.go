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
	// barred holds the literals that no solution has, and tested those that have been searched for alone.
	barred, tested *bitset.BitSet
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
	p.first, p.barred, p.tested = append(p.first, n), bitset.New(n), bitset.New(n)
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

// Clone returns a copy that changes apart.
func (p *Pairs) Clone() *Pairs {
	c := *p
	c.open, c.clashes, c.barred, c.tested = slices.Clone(p.open), slices.Clone(p.clashes), p.barred.Clone(), p.tested.Clone()
	for k := range p.literals {
		c.open[k], c.clashes[k] = p.open[k].Clone(), p.clashes[k].Clone()
	}
	return &c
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
		for k := p.first[b.Var]; k < p.first[b.Var+1]; k++ {
			if p.literals[k].Value == b.Value {
				present.Set(k)
			}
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

// Forbid rules out the pairs that break a constraint on one variable or two. It passes those of two to a function, if there is one.
func (p *Pairs) Forbid(c model.Constraint, each func(k, l uint)) {
	if len(c.Scope) == 0 || len(c.Scope) > 2 {
		return
	}
	x, y := c.Scope[0], c.Scope[len(c.Scope)-1]
	for k := p.first[x]; k < p.first[x+1]; k++ {
		if x == y && !c.Relation.Holds([]model.Value{p.literals[k].Value}) {
			p.RuleOut(k, k)
		}
		for l := p.first[y]; l < p.first[y+1] && x != y; l++ {
			if !c.Relation.Holds([]model.Value{p.literals[k].Value, p.literals[l].Value}) {
				if p.RuleOut(k, l); each != nil {
					each(k, l)
				}
			}
		}
	}
}

// RuleOut closes a pair that no question is to have. One literal given twice stands for all its pairs.
func (p *Pairs) RuleOut(k, l uint) {
	if k == l {
		p.barred.Set(k)
		for m := range p.open[k].Clone().EachSet() {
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

// Propagate rules out the pairs of one literal that follow from the others ruled out: it clashes with
// whatever clashes with a variable's last value.
func (p *Pairs) Propagate(k uint) {
	excluded := p.clashes[k].Union(p.barred)
	for fresh := p.clashes[k].Clone(); fresh.Any(); {
		next := bitset.New(excluded.Len())
		for m := range fresh.EachSet() {
			v := p.literals[m].Var
			last, left := excluded.NextClear(p.first[v])
			other, more := excluded.NextClear(last + 1)
			if end := p.first[v+1]; left && last < end && (!more || other >= end) && int(end-p.first[v]) == p.problem.Variables[v].Domain.Len() {
				next.InPlaceUnion(p.clashes[last])
			}
		}
		fresh = next.Difference(excluded)
		excluded.InPlaceUnion(fresh)
	}
	for m := range excluded.Intersection(p.open[k]).EachSet() {
		p.RuleOut(k, m)
	}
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
	if p.Propagate(k); k != l && !p.open[k].Test(l) {
		return nil, solve.None, nil
	}
	pair := slices.Compact(model.Assignment{p.literals[min(k, l)], p.literals[max(k, l)]})
	options := solve.Options{Fixed: pair, Hint: p.fill(pair, rng), Seed: rng.Uint64(), Budget: solve.Quick}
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

// fill gives each variable in turn the value that clashes with none so far, and makes the most open pairs.
func (p *Pairs) fill(part model.Assignment, rng *rand.Rand) model.Assignment {
	chosen, excluded := p.Present(part), p.barred.Clone()
	for k := range chosen.EachSet() {
		excluded.InPlaceUnion(p.clashes[k])
	}
	a := slices.Repeat(model.Assignment{{Var: -1}}, len(p.problem.Variables))
	for _, b := range part {
		a[b.Var] = b
	}
	for _, v := range rng.Perm(len(a)) {
		levels := p.first[v+1] - p.first[v]
		if a[v].Var >= 0 || levels == 0 {
			continue
		}
		best, most, start := uint(0), -1, rng.UintN(levels)
		for i := range levels {
			if m := p.first[v] + (start+i)%levels; !excluded.Test(m) {
				if gain := int(p.open[m].IntersectionCardinality(chosen)); gain > most {
					best, most = m, gain
				}
			}
		}
		if most > -1 {
			a[v] = p.literals[best]
			chosen.Set(best)
			excluded.InPlaceUnion(p.clashes[best])
		}
	}
	return slices.DeleteFunc(a, func(b model.Binding) bool { return b.Var < 0 })
}
