// Package relax bounds and searches a network by Lagrangian decomposition.
//
// Variables that narrow constraints tie together form blocks, such as the rows of a roster. Each block is solved exactly,
// as a shortest path in a decision diagram. The sums that span blocks only set prices. Mixing the blocks' solutions is a
// linear programme (Dantzig and Wolfe 1960), whose prices prove a least cost, or that the counts cannot be met.
package relax

import (
	"cmp"
	"maps"
	"slices"

	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
)

const (
	// largestDomain bounds the variables that a model takes.
	largestDomain = 256
	// short is the most variables of a constraint that hardly widens a diagram.
	short = 8
	// branchWork is the work of making one branch of a diagram.
	branchWork = 10
	// largestDiagram bounds the branches made for one block.
	largestDiagram = 5_000_000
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
	blocks   []*block
	rows     []*row
	slots    []*slot // By cell, as are the next two.
	costs    []float64
	entries  [][]entry
	constant float64
	dearest  float64 // No solution costs more.
	refuted  bool
}

// Cramped reports whether a diagram lacked the room for one of its block's limits.
func (m *Model) Cramped() bool {
	return slices.ContainsFunc(m.blocks, func(k *block) bool { return len(k.rows) > 0 })
}

// A compiler makes a model.
type compiler struct {
	*Model
	problem  *model.Problem
	circuit  *circuit.Circuit
	supports map[circuit.Lit][]model.Var
	blockOf  []int // By variable.
	slotsBy  map[circuit.Lit]*slot
	rowOf    map[*circuit.Sum]*row
	// inner lists what each block's diagram may take in.
	inner map[int][]item
}

// An item is a literal that must hold, or else a gate that a slot reports.
type item struct {
	lit  circuit.Lit
	slot *slot
}

// New relaxes the network in which the literals hold. It does about as much work as it is allowed,
// and reports that to spend as it goes. It returns nil if a domain is too large, or if spend stops it.
func New(problem *model.Problem, gates *circuit.Circuit, required []circuit.Lit, cost circuit.Linear, work int, spend func(int) bool) *Model {
	c := &compiler{
		Model: &Model{constant: float64(cost.Constant), dearest: float64(cost.Constant)}, problem: problem, circuit: gates,
		supports: map[circuit.Lit][]model.Var{}, slotsBy: map[circuit.Lit]*slot{}, rowOf: map[*circuit.Sum]*row{}, inner: map[int][]item{},
	}
	required = c.conjuncts(nil, required)
	for _, t := range cost.Terms {
		c.support(t.Lit)
	}
	slices.SortStableFunc(required, func(a, b circuit.Lit) int { return len(c.support(a)) - len(c.support(b)) })
	for _, support := range c.supports {
		if len(support) == 1 && problem.Variables[support[0]].Domain.Len() > largestDomain {
			return nil
		}
	}
	c.partition(required)
	for _, l := range required {
		if k, inside := c.home(l); inside {
			c.inner[k] = append(c.inner[k], item{lit: l})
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
	for _, r := range c.rows {
		c.refuted = !r.envelop() || c.refuted
	}
	return c.Model
}

func (c *compiler) conjuncts(found, lits []circuit.Lit) []circuit.Lit {
	for _, l := range lits {
		if inputs := c.circuit.Conjuncts(l); inputs != nil {
			found = c.conjuncts(found, inputs)
		} else if l.Node() != circuit.True {
			found = append(found, l)
		}
		c.refuted = c.refuted || l == -circuit.True
	}
	return found
}

// support lists the variables that a literal depends on, in order.
func (c *compiler) support(l circuit.Lit) []model.Var {
	n := c.circuit.At(l)
	if n != nil && c.supports[l.Node()] == nil {
		support := []model.Var{n.Var}
		if n.Sum != nil {
			for _, t := range n.Sum.Terms {
				support = append(support, c.support(t.Lit)...)
			}
		}
		slices.Sort(support)
		c.supports[l.Node()] = slices.Compact(support)
	}
	return c.supports[l.Node()]
}

// partition joins the variables of ever wider constraints, and stops short of the width at which one block would have most of them.
func (c *compiler) partition(required []circuit.Lit) {
	parent, size := make([]int, len(c.problem.Variables)), slices.Repeat([]int{1}, len(c.problem.Variables))
	for x := range parent {
		parent[x] = x
	}
	find := func(x int) int {
		for ; parent[x] != x; x = parent[x] {
			parent[x] = parent[parent[x]]
		}
		return x
	}
	c.blockOf = slices.Clone(parent)
	for i, l := range required {
		for _, x := range c.support(l) {
			if a, b := find(int(c.support(l)[0])), find(int(x)); a != b {
				if parent[b], size[a] = a, size[a]+size[b]; 2*size[a] > len(parent) {
					return
				}
			}
		}
		if i+1 == len(required) || len(c.support(required[i+1])) > len(c.support(l)) {
			for x := range parent {
				c.blockOf[x] = find(x)
			}
		}
	}
}

// home returns the block of a literal's first variable, and whether it has all the others.
func (c *compiler) home(l circuit.Lit) (k int, inside bool) {
	k = c.blockOf[c.support(l)[0]]
	return k, !slices.ContainsFunc(c.support(l), func(x model.Var) bool { return c.blockOf[x] != k })
}

// slotOf returns the slot of a leaf's variable, or of a gate. A gate's slot is free unless a diagram takes the gate in.
func (c *compiler) slotOf(l circuit.Lit) *slot {
	n, key := c.circuit.At(l), l.Node()
	if n.Sum == nil {
		key = -circuit.Lit(n.Var)
	}
	if c.slotsBy[key] != nil {
		return c.slotsBy[key]
	}
	k, inside := c.home(l)
	s := &slot{variable: n.Var, first: len(c.slots), size: c.problem.Variables[n.Var].Domain.Len(), order: int(n.Var) << 32, block: k}
	if n.Sum != nil {
		s.variable, s.size, s.order = -1, 2, int(slices.Max(c.support(l)))<<32+1+s.first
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
	s, n := c.slotOf(l), c.circuit.At(l)
	for value := range s.size {
		if holds := n.Sum == nil && n.HoldsAt(value) || n.Sum != nil && value == 1; holds == (l > 0) {
			cells = append(cells, s.first+value)
		}
	}
	return cells
}

// addBlocks shares out room for so many branches, and builds the diagrams. Gates that do not fit become rows.
func (c *compiler) addBlocks(room int, spend func(int) bool) bool {
	byHome := map[int]*block{}
	for i, home := range slices.Sorted(maps.Keys(c.inner)) {
		items := slices.Clone(c.inner[home])
		slices.SortStableFunc(items, c.compareItems)
		share := min(room/max(len(c.inner)-i, 1), largestDiagram)
		b := newBuilder(c, share)
		byHome[home] = &block{ends: []int32{0}}
		k := byHome[home]
		for _, it := range items {
			if !b.absorb(func() ref { return b.item(it) }) && it.slot == nil {
				k.rows = append(k.rows, c.limit(it.lit).id)
			}
		}
		slices.Sort(k.rows)
		k.rows = slices.Compact(k.rows)
		if c.refuted = c.refuted || b.root == never; !c.refuted {
			k.flatten(b, b.root, make([]int32, len(b.nodes)))
		}
		if room -= share - max(b.room, 0); !spend(branchWork * (share - b.room)) {
			return false
		}
	}
	for _, s := range slices.SortedFunc(maps.Values(c.slotsBy), func(a, b *slot) int { return cmp.Compare(a.order, b.order) }) {
		k := cmp.Or(byHome[s.block], &block{ends: []int32{0}})
		if byHome[s.block], k.slots = k, append(k.slots, s); len(k.slots) == 1 {
			c.blocks = append(c.blocks, k)
		}
	}
	return true
}

func (b *builder) item(it item) ref {
	if it.slot == nil {
		return b.literal(it.lit)
	}
	is := func(value int) ref { return b.test(it.slot, func(v int) bool { return v == value }) }
	return b.choose(b.literal(it.lit), is(1), is(0))
}

// compareItems orders items so that the diagram grows late: short constraints from the bottom up,
// then sums of gates, which prices could not keep, then the longest sums.
func (c *compiler) compareItems(a, b item) int {
	rank := func(it item) (class, within int) {
		support, n := c.support(it.lit), c.circuit.At(it.lit)
		switch {
		case len(support) <= short:
			return 1, -int(n.Var)
		case len(n.Sum.Terms) < len(support):
			return 2, 0
		}
		return 3, -n.Sum.Total
	}
	classA, withinA := rank(a)
	classB, withinB := rank(b)
	return cmp.Or(classA-classB, withinA-withinB)
}
