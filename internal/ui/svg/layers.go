package svg

import (
	"cmp"
	"math"
	"slices"

	"elicit/internal/lists"
)

const layerGap, nodeGap = 44, 16

// A stop is a node, or a place where a long arc crosses a layer.
type stop struct {
	shape
	layer      int
	neighbours []*stop
}

func (s *stop) join(t *stop) {
	s.neighbours, t.neighbours = append(s.neighbours, t), append(t.neighbours, s)
}

// reach is the room that a stop needs on each side. Arcs may run close together.
func (s *stop) reach() float64 {
	if s.half.X == 0 {
		return 3
	}
	return s.half.X + nodeGap/2
}

// layers are rows of stops, from the top down.
type layers [][]*stop

// add puts one of so many nodes in its layer, or in the first below that has room. That keeps the picture about as tall as it is wide.
func (l *layers) add(node *stop, nodes int) {
	widest := max(3, int(1.2*math.Sqrt(float64(nodes))))
	for node.layer < len(*l) && len((*l)[node.layer]) >= widest {
		node.layer++
	}
	if node.layer == len(*l) {
		*l = append(*l, nil)
	}
	(*l)[node.layer] = append((*l)[node.layer], node)
}

// forest puts each node below the neighbour from which a breadth-first search reaches it.
func forest(nodes []*stop) (l layers) {
	seen := map[*stop]bool{}
	var queue []*stop
	visit := func(node *stop, layer int) {
		if !seen[node] {
			seen[node], node.layer, queue = true, layer, append(queue, node)
			l.add(node, len(nodes))
		}
	}
	for _, root := range nodes {
		for visit(root, 0); len(queue) > 0; queue = queue[1:] {
			for _, next := range queue[0].neighbours {
				visit(next, queue[0].layer+1)
			}
		}
	}
	return l
}

// route joins two nodes through a stop in each layer between them, and returns the way, ends included.
func (l layers) route(from, to *stop) []*stop {
	way, step := []*stop{from}, cmp.Compare(to.layer, from.layer)
	for layer := from.layer + step; layer != to.layer; layer += step {
		crossing := &stop{layer: layer}
		way, l[layer] = append(way, crossing), append(l[layer], crossing)
	}
	way = append(way, to)
	for i, next := range way[1:] {
		way[i].join(next)
	}
	return way
}

// settle gives the stops their places, and orders each layer by where its neighbours stand: the barycentre heuristic.
func settle(l layers) {
	const sweeps = 6
	top := 0.0
	for _, layer := range l {
		half := slices.Max(lists.Map(layer, func(s *stop) float64 { return s.half.Y }))
		for _, s := range layer {
			s.at.Y, s.half.Y = top+half, cmp.Or(s.half.Y, half) // An arc crosses the whole layer.
		}
		top += 2*half + layerGap
		pack(layer)
	}
	for range sweeps {
		for _, layer := range l {
			for _, s := range layer {
				s.at.X = 0
				for _, neighbour := range s.neighbours {
					s.at.X += neighbour.at.X / float64(len(s.neighbours))
				}
			}
			slices.SortStableFunc(layer, func(a, b *stop) int { return cmp.Compare(a.at.X, b.at.X) })
			pack(layer)
		}
		slices.Reverse(l)
	}
}

// pack pushes a layer's stops apart, keeping their order and their mean.
func pack(layer []*stop) {
	pushed := 0.0
	for i, s := range layer[1:] {
		x := max(s.at.X, layer[i].at.X+layer[i].reach()+s.reach())
		pushed, s.at.X = pushed+x-s.at.X, x
	}
	for _, s := range layer {
		s.at.X -= pushed / float64(len(layer))
	}
}
