package relax

import (
	"container/heap"
	"encoding/binary"
	"slices"
)

// longestDetour bounds the paths that one detour tries.
const longestDetour = 200_000

// A path is the start of a block's solution.
type path struct {
	before          *path
	cell, node      int32
	length          int
	totals          []int // Of the block's own rows.
	price, estimate float64
}

type paths []*path

func (p paths) Len() int           { return len(p) }
func (p paths) Less(i, j int) bool { return p[i].estimate < p[j].estimate }
func (p paths) Swap(i, j int)      { p[i], p[j] = p[j], p[i] }
func (p *paths) Push(x any)        { *p = append(*p, x.(*path)) }

func (p *paths) Pop() any {
	last := (*p)[len(*p)-1]
	*p = (*p)[:len(*p)-1]
	return last
}

// detour returns a block's cheapest solution that also keeps the limits which its diagram had no room for, or nil.
// It is A* (Hart et al. 1968), guided by the distances that shortest has just left.
func (s *Search) detour(k *block) (cells []int32) {
	open, seen := paths{{node: int32(len(k.ends) - 1), totals: make([]int, len(k.rows))}}, map[string]bool{}
	var key []byte
	for len(open) > 0 && len(seen) < longestDetour {
		p := heap.Pop(&open).(*path)
		key = binary.AppendUvarint(binary.AppendUvarint(key[:0], uint64(p.node)), uint64(p.length))
		within, under := true, true
		for i, id := range k.rows {
			key = binary.AppendVarint(key, int64(p.totals[i]))
			within, under = within && s.rows[id].allows(p.totals[i]), under && p.totals[i] <= s.rows[id].most
		}
		if s.work += 60; !under || seen[string(key)] {
			continue
		}
		if seen[string(key)] = true; p.length < len(k.slots) {
			for _, a := range k.leaving(p.node, k.slots[p.length]) {
				heap.Push(&open, s.extend(k, p, a))
			}
		} else if within {
			for ; p.before != nil; p = p.before {
				cells = append(cells, p.cell)
			}
			slices.Reverse(cells)
			return cells
		}
	}
	return nil
}

// leaving lists the arcs by which a slot gets its value at a node, which may skip that slot.
func (k *block) leaving(node int32, s *slot) (arcs []arc) {
	if node > 0 {
		if arcs := k.arcs[k.ends[node-1]:k.ends[node]]; int(arcs[0].cell) >= s.first && int(arcs[0].cell) < s.first+s.size {
			return arcs
		}
	}
	for value := range s.size {
		arcs = append(arcs, arc{int32(s.first + value), node})
	}
	return arcs
}

func (s *Search) extend(k *block, p *path, a arc) *path {
	next := &path{before: p, cell: a.cell, node: a.to, length: p.length + 1, totals: slices.Clone(p.totals), price: p.price + s.cellPrices[a.cell]}
	next.estimate = next.price + s.distances[a.to]
	for _, e := range s.entries[a.cell] {
		if i := slices.Index(k.rows, e.row); i >= 0 {
			next.totals[i] += int(e.weight)
		}
	}
	for i, id := range k.rows {
		if r, total := s.rows[id], next.totals[i]; next.length == len(k.slots) { // The row's price has only stood in for its cost.
			next.estimate += r.cost(total) - s.prices[id]*float64(total) - r.cheapest(s.prices[id])
		}
	}
	return next
}
