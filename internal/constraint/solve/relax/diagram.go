package relax

import (
	"encoding/binary"
	"math"

	"elicit/internal/constraint/solve/circuit"
)

// A ref is a node of a reduced decision diagram (Bryant 1986), with a branch for each value.
type ref int32

const (
	never ref = iota
	always
)

type node struct {
	slot     *slot
	children []ref
}

// A builder makes the diagrams of one block. Once it is full, its results mean nothing.
type builder struct {
	*compiler
	nodes    []node
	unique   map[string]ref
	chosen   map[[3]ref]ref
	ofLit    map[circuit.Lit]ref
	root     ref
	room     int
	full     bool
	branches int    // Made so far.
	latest   int    // The branches that the last item took, which after a long sum is the diagram's size.
	stack    []ref  // Scratch.
	key      []byte // Scratch.
}

func newBuilder(c *compiler, room int) *builder {
	end := node{slot: &slot{order: math.MaxInt}}
	return &builder{
		compiler: c, nodes: []node{end, end}, root: always, room: room,
		unique: map[string]ref{}, chosen: map[[3]ref]ref{}, ofLit: map[circuit.Lit]ref{},
	}
}

// absorb narrows the block's diagram by an item, and reports whether there was room. It does not start on a long sum
// that has no chance: each branch is repeated for a good share of the totals that matter.
func (b *builder) absorb(it item) bool {
	if b.full {
		return false
	}
	before := b.branches
	if n := b.At(it.lit); len(b.Support(it.lit)) > short {
		if totals := min(n.Threshold, n.Sum.Total-n.Threshold+1); totals/4 > b.room/max(b.latest, branchesPerPlace*len(b.Support(it.lit))) {
			return false
		}
	}
	if root := b.choose(b.item(it), b.root, never); b.room >= 0 {
		b.root, b.latest = root, b.branches-before
	}
	b.full = b.room < 0
	return !b.full
}

// branch returns the node with a child for each of the slot's values.
func (b *builder) branch(s *slot, child func(value int) ref) ref {
	if b.room, b.branches = b.room-s.size, b.branches+s.size; b.room < 0 {
		return never
	}
	start, alike := len(b.stack), true
	for value := range s.size {
		next := child(value)
		b.stack = append(b.stack, next)
		alike = alike && next == b.stack[start]
	}
	children := b.stack[start:]
	if b.stack = b.stack[:start]; alike {
		return children[0]
	}
	b.key = binary.AppendUvarint(b.key[:0], uint64(s.first))
	for _, next := range children {
		b.key = binary.AppendUvarint(b.key, uint64(next))
	}
	r := b.unique[string(b.key)]
	if r == never {
		r = ref(len(b.nodes))
		b.unique[string(b.key)], b.nodes = r, append(b.nodes, node{s, append([]ref(nil), children...)})
	}
	return r
}

// choose returns the diagram that follows then where the test holds, and otherwise elsewhere.
func (b *builder) choose(test, then, otherwise ref) ref {
	switch {
	case test == always || then == otherwise:
		return then
	case test == never || b.room < 0:
		return otherwise
	case then == always && otherwise == never:
		return test
	}
	key := [3]ref{test, then, otherwise}
	r, known := b.chosen[key]
	if !known {
		top := b.nodes[test].slot
		for _, other := range key[1:] {
			if s := b.nodes[other].slot; s.order < top.order {
				top = s
			}
		}
		r = b.branch(top, func(value int) ref {
			return b.choose(b.child(test, top, value), b.child(then, top, value), b.child(otherwise, top, value))
		})
		b.chosen[key] = r
	}
	return r
}

func (b *builder) child(r ref, s *slot, value int) ref {
	if n := &b.nodes[r]; n.slot == s {
		return n.children[value]
	}
	return r
}

// test returns the diagram that holds on the values of a slot that pass.
func (b *builder) test(s *slot, passes func(value int) bool) ref {
	return b.branch(s, func(value int) ref {
		if passes(value) {
			return always
		}
		return never
	})
}

// literal returns the diagram of a literal.
func (b *builder) literal(l circuit.Lit) ref {
	r, known := b.ofLit[l]
	if known {
		return r
	}
	n := b.At(l)
	if n.Sum == nil {
		return b.test(b.slotOf(l), func(value int) bool { return n.HoldsAt(value) == (l > 0) })
	}
	ends, made := [2]ref{never, always}, map[[2]int]ref{}
	if l < 0 {
		ends = [2]ref{always, never}
	}
	var rest func(term, missing, left int) ref
	rest = func(term, missing, left int) ref {
		switch {
		case missing <= 0:
			return ends[1]
		case missing > left || b.room < 0:
			return ends[0]
		}
		key, t := [2]int{term, missing}, n.Sum.Terms[term]
		if _, known := made[key]; !known {
			b.room--
			made[key] = b.choose(b.literal(t.Lit), rest(term+1, missing-t.Weight, left-t.Weight), rest(term+1, missing, left-t.Weight))
		}
		return made[key]
	}
	b.ofLit[l] = rest(0, n.Threshold, n.Sum.Total)
	return b.ofLit[l]
}

// An arc gives a slot a value, and leads to an earlier node.
type arc struct{ cell, to int32 }

// A block is variables whose constraints are one diagram. Its cheapest solution is a shortest path.
type block struct {
	slots []*slot // In the diagram's order.
	rows  []int   // Those on its slots alone.
	arcs  []arc
	ends  []int32 // Those of node i lie from ends[i-1] to ends[i]. Node 0 is the goal, and the last is the start.
}

// flatten copies the part of a diagram that a node reaches, and notes each node's new number.
func (k *block) flatten(b *builder, r ref, numbers []int32) {
	if r == always || numbers[r] > 0 {
		return
	}
	n := b.nodes[r]
	for _, child := range n.children {
		if child != never {
			k.flatten(b, child, numbers)
		}
	}
	for value, child := range n.children {
		if child != never {
			k.arcs = append(k.arcs, arc{int32(n.slot.first + value), numbers[child]})
		}
	}
	numbers[r], k.ends = int32(len(k.ends)), append(k.ends, int32(len(k.arcs)))
}
