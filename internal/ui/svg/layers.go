package svg

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	layerGap = 44
	sweeps   = 6
)

// A stop is a node, or a place where a long arc crosses a layer.
type stop struct {
	shape
	layer      int
	neighbours []*stop
}

// reach is the room that a stop needs on each side. Arcs may run close together.
func (s *stop) reach() float64 {
	if s.half.X == 0 {
		return 3
	}
	return s.half.X + nodeGap/2
}

// An arc runs between two nodes, given by their positions in a list.
type arc struct{ from, to int }

// stack places nodes in layers, each below its neighbours that come earlier in the order,
// and returns the stops on each arc's way, ends included.
func stack(nodes []*stop, order []int, arcs []arc) [][]*stop {
	layers := assignLayers(nodes, order, arcs)
	routes := make([][]*stop, len(arcs))
	for i, a := range arcs {
		from, to := nodes[a.from], nodes[a.to]
		step := cmp.Compare(to.layer, from.layer)
		route := []*stop{from}
		for layer := from.layer + step; layer != to.layer; layer += step {
			crossing := &stop{layer: layer}
			route, layers[layer] = append(route, crossing), append(layers[layer], crossing)
		}
		route = append(route, to)
		for j, next := range route[1:] {
			route[j].neighbours, next.neighbours = append(route[j].neighbours, next), append(next.neighbours, route[j])
		}
		routes[i] = route
	}
	top := 0.0
	for _, layer := range layers {
		top += level(layer, top) + layerGap
		pack(layer)
	}
	for range sweeps {
		for _, layer := range layers {
			untangle(layer)
		}
		slices.Reverse(layers)
	}
	return routes
}

// assignLayers fills no layer beyond a few nodes, so that the picture is about as tall as it is wide.
func assignLayers(nodes []*stop, order []int, arcs []arc) [][]*stop {
	widest := max(3, int(1.2*math.Sqrt(float64(len(nodes)))))
	adjacent := make([][]int, len(nodes))
	for _, a := range arcs {
		adjacent[a.from], adjacent[a.to] = append(adjacent[a.from], a.to), append(adjacent[a.to], a.from)
	}
	var layers [][]*stop
	placed := make([]bool, len(nodes))
	for _, i := range order {
		node := nodes[i]
		for _, other := range adjacent[i] {
			if placed[other] {
				node.layer = max(node.layer, nodes[other].layer+1)
			}
		}
		for node.layer < len(layers) && len(layers[node.layer]) == widest {
			node.layer++
		}
		if node.layer == len(layers) {
			layers = append(layers, nil)
		}
		layers[node.layer], placed[i] = append(layers[node.layer], node), true
	}
	return layers
}

// level sets a layer's top, and returns its height. An arc crosses the whole of it.
func level(layer []*stop, top float64) float64 {
	half := 0.0
	for _, s := range layer {
		half = max(half, s.half.Y)
	}
	for _, s := range layer {
		if s.half == (r2.Vec{}) {
			s.half.Y = half
		}
		s.at.Y = top + half
	}
	return 2 * half
}

// untangle orders a layer by where its stops' neighbours stand, which is the barycentre heuristic.
func untangle(layer []*stop) {
	for _, s := range layer {
		s.at.X = 0
		for _, neighbour := range s.neighbours {
			s.at.X += neighbour.at.X / float64(len(s.neighbours))
		}
	}
	slices.SortStableFunc(layer, func(a, b *stop) int { return cmp.Compare(a.at.X, b.at.X) })
	pack(layer)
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
