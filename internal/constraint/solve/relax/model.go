// Package relax bounds and searches a network by Lagrangian decomposition.
//
// Variables that narrow constraints tie together form blocks, such as the rows of a roster. Each block is solved exactly,
// as a shortest path in a decision diagram. The sums that span blocks only set prices. Mixing the blocks' solutions is a
// linear programme (Dantzig and Wolfe 1960), whose prices prove a least cost, or that the counts cannot be met.
package relax

import (
	"cmp"
	"slices"

	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
)

// A slot is a variable, or the truth of a gate that a sum counts. It has a cell for each value.
type slot struct {
	variable    model.Var // Negative for a gate.
	first, size int       // Its cells.
	order       int       // Its place in a diagram.
	block       int
}

// An entry is what a cell adds to a row.
type entry struct {
	row    int
	weight float64
}

// A Model is a relaxation: it has every solution of a network, at its cost, and may have more. Searches can share it.
type Model struct {
	blocks  []*block
	rows    []*row
	slots   []*slot // By cell, as are the next two.
	costs   []float64
	entries [][]entry
	// ownWeights is what a cell adds to each of its block's own rows.
	ownWeights [][]float64
	constant   float64
	dearest    float64 // No solution costs more.
	mass       float64 // The cost's weights together, whatever their signs. Rounding errors grow with it.
	refuted    bool
}

// A compiler makes a model.
type compiler struct {
	*Model
	problem *model.Problem
	*circuit.Circuit
	blockOf []int // By variable.
	slotsBy map[circuit.Lit]*slot
	rowOf   map[*circuit.Sum]*row
	// inner lists what each block's diagram may take in.
	inner map[int][]item
}

// An item is a literal that must hold, or else a gate that a slot reports.
type item struct {
	lit  circuit.Lit
	slot *slot
}

// New relaxes the network in which the literals hold. It does about so much work beyond what the short constraints need,
// and reports that to spend as it goes. It returns nil if spend stops it.
func New(problem *model.Problem, gates *circuit.Circuit, required []circuit.Lit, cost circuit.Linear, work int, spend func(int) bool) *Model {
	c := &compiler{
		Model: &Model{constant: float64(cost.Constant), dearest: float64(cost.Constant)}, problem: problem, Circuit: gates,
		slotsBy: map[circuit.Lit]*slot{}, rowOf: map[*circuit.Sum]*row{}, inner: map[int][]item{},
	}
	required = c.conjuncts(nil, required)
	slices.SortFunc(required, func(a, b circuit.Lit) int { return cmp.Or(len(c.Support(a))-len(c.Support(b)), int(a-b)) })
	c.partition(required)
	for _, l := range required {
		if k, inside := c.home(l); inside {
			c.inner[k] = append(c.inner[k], item{lit: l})
			c.reportTerms(l)
		} else {
			c.limit(l)
		}
	}
	for _, t := range cost.Terms {
		c.charge(t)
	}
	if !c.addBlocks(work/branchWork, spend) {
		return nil
	}
	c.ownWeights = make([][]float64, len(c.slots))
	for _, k := range c.blocks {
		c.weighOwnRows(k)
	}
	for _, r := range c.rows {
		c.refuted = !r.envelop() || c.refuted
	}
	return c.Model
}

// reportTerms gives the short gates that a long sum counts their slots, which it needs if it becomes a row.
func (c *compiler) reportTerms(l circuit.Lit) {
	for i := 0; len(c.Support(l)) > short && i < len(c.At(l).Sum.Terms); i++ {
		if term := c.At(l).Sum.Terms[i].Lit; len(c.Support(term)) <= short {
			c.slotOf(term)
		}
	}
}

func (m *Model) weighOwnRows(k *block) {
	for _, s := range k.slots {
		for cell := s.first; cell < s.first+s.size; cell++ {
			m.ownWeights[cell] = make([]float64, len(k.rows))
			for _, e := range m.entries[cell] {
				if i := slices.Index(k.rows, e.row); i >= 0 {
					m.ownWeights[cell][i] = e.weight
				}
			}
		}
	}
}

func (c *compiler) conjuncts(found, lits []circuit.Lit) []circuit.Lit {
	for _, l := range lits {
		if inputs := c.Conjuncts(l); inputs != nil {
			found = c.conjuncts(found, inputs)
		} else if l.Node() != circuit.True {
			found = append(found, l)
		}
		c.refuted = c.refuted || l == -circuit.True
	}
	return found
}

// slotOf returns the slot of a leaf's variable, or of a gate. A gate's slot is free unless a diagram takes the gate in.
func (c *compiler) slotOf(l circuit.Lit) *slot {
	n, key := c.At(l), l.Node()
	if n.Sum == nil {
		key = -circuit.Lit(n.Var)
	}
	if c.slotsBy[key] != nil {
		return c.slotsBy[key]
	}
	k, inside := c.home(l)
	s := &slot{variable: n.Var, first: len(c.slots), size: c.problem.Variables[n.Var].Domain.Len(), order: int(n.Var) << 32, block: k}
	if n.Sum != nil {
		s.variable, s.size, s.order = -1, 2, int(slices.Max(c.Support(l)))<<32+1+s.first
		if inside {
			c.inner[k] = append(c.inner[k], item{key, s})
		}
	}
	for range s.size {
		c.slots, c.costs, c.entries = append(c.slots, s), append(c.costs, 0), append(c.entries, nil)
	}
	c.slotsBy[key] = s
	return s
}

// cells lists those on which a literal holds.
func (c *compiler) cells(l circuit.Lit) (cells []int) {
	s, n := c.slotOf(l), c.At(l)
	for value := range s.size {
		if holds := n.Sum == nil && n.HoldsAt(value) || n.Sum != nil && value == 1; holds == (l > 0) {
			cells = append(cells, s.first+value)
		}
	}
	return cells
}
