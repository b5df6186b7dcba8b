package relax

import (
	"cmp"
	"maps"
	"slices"

	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
)

const (
	// short is the most variables of a constraint that hardly widens a diagram.
	short = 8
	// branchesPerPlace is the room that a short constraint brings for each of its variables.
	branchesPerPlace = 50
	// mostOwnRows bounds the rows that a detour keeps track of. More are left to their prices.
	mostOwnRows = 48
	// branchWork is the work of making one branch of a diagram.
	branchWork = 10
	// largestDiagram bounds the branches made for one block.
	largestDiagram = 5_000_000
)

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
		for _, x := range c.Support(l) {
			if a, b := find(int(c.Support(l)[0])), find(int(x)); a != b {
				if parent[b], size[a] = a, size[a]+size[b]; 2*size[a] > len(parent) {
					return
				}
			}
		}
		if i+1 == len(required) || len(c.Support(required[i+1])) > len(c.Support(l)) {
			for x := range parent {
				c.blockOf[x] = find(x)
			}
		}
	}
}

// home returns the block of a literal's first variable, and whether it has all the others.
func (c *compiler) home(l circuit.Lit) (k int, inside bool) {
	k = c.blockOf[c.Support(l)[0]]
	return k, !slices.ContainsFunc(c.Support(l), func(x model.Var) bool { return c.blockOf[x] != k })
}

// addBlocks shares out room for so many branches, and builds the diagrams. Gates that do not fit become rows.
func (c *compiler) addBlocks(room int, spend func(int) bool) bool {
	byHome := map[int]*block{}
	for i, home := range slices.Sorted(maps.Keys(c.inner)) {
		items := slices.Clone(c.inner[home])
		slices.SortStableFunc(items, c.compareItems)
		share := min(room/max(len(c.inner)-i, 1), largestDiagram)
		b, k := newBuilder(c, share), &block{ends: []int32{0}}
		byHome[home] = k
		for _, it := range items {
			if places := len(c.Support(it.lit)); places <= short {
				b.room += branchesPerPlace * places
			} else {
				b.room = min(b.room, share)
			}
			if !b.absorb(it) && it.slot == nil {
				k.rows = append(k.rows, c.limit(it.lit).id)
			}
		}
		slices.Sort(k.rows)
		if k.rows = slices.Compact(k.rows); len(k.rows) > mostOwnRows {
			k.rows = nil
		}
		if c.refuted = c.refuted || b.root == never; !c.refuted {
			k.flatten(b, b.root, make([]int32, len(b.nodes)))
		}
		if room -= share - min(max(b.room, 0), share); !spend(branchWork * b.branches) {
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
		support, n := c.Support(it.lit), c.At(it.lit)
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
