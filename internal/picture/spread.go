package picture

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/layout"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/spatial/r2"
)

const (
	// Up to this many nodes stand in a ring, where they keep their places as the network grows.
	largestRing = 14
	nodeGap     = 16
	// springWork bounds the nodes and ties that a layout visits, over all its rounds.
	springWork = 600_000
)

// spread places nodes around the origin, apart from one another, with the members of each tie close together.
func spread(nodes []shape, ties [][]int) {
	if len(nodes) <= largestRing {
		ring(nodes)
		return
	}
	g := newSprings(len(nodes), ties)
	forces := layout.EadesR2{
		Updates:   min(400, max(30, springWork/(len(g.ends)+g.count))),
		Repulsion: 1, Rate: 0.1, Theta: 0.8,
		Src: rand.NewPCG(1, 1),
	}
	optimizer := layout.NewOptimizerR2(g, forces.Update)
	for optimizer.Update() {
	}
	for i := range nodes {
		nodes[i].at = optimizer.Coord2(int64(i))
	}
	fit(nodes)
	separate(nodes)
}

func ring(nodes []shape) {
	widest := 0.0
	for _, node := range nodes {
		widest = max(widest, node.half.X)
	}
	n := float64(len(nodes))
	radius := r2.Vec{X: max(90, n*(widest+nodeGap)/3), Y: max(80, n*14)}
	for i := range nodes {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / n)
		nodes[i].at = r2.Vec{X: radius.X * sin, Y: -radius.Y * cos}
	}
	separate(nodes)
}

// separate moves each node, from the middle outwards, to the nearest place where it covers no other.
func separate(nodes []shape) {
	order := make([]*shape, len(nodes))
	for i := range nodes {
		order[i] = &nodes[i]
	}
	slices.SortStableFunc(order, func(a, b *shape) int { return cmp.Compare(r2.Norm2(a.at), r2.Norm2(b.at)) })
	for i, node := range order {
		home := node.at
		for step := 1.0; slices.ContainsFunc(order[:i], func(other *shape) bool { return other.overlaps(node.grown(nodeGap)) }); step++ {
			const goldenAngle = 2.39996
			sin, cos := math.Sincos(step * goldenAngle)
			node.at = r2.Add(home, r2.Scale(12*math.Sqrt(step), r2.Vec{X: cos, Y: sin}))
		}
	}
}

// fit centres the nodes, and scales them to leave room for the lines between them.
func fit(nodes []shape) {
	var centre r2.Vec
	area, squares := 0.0, 0.0
	for _, node := range nodes {
		centre = r2.Add(centre, r2.Scale(1/float64(len(nodes)), node.at))
		area += 4 * (node.half.X + nodeGap) * (node.half.Y + nodeGap)
	}
	for _, node := range nodes {
		squares += r2.Norm2(r2.Sub(node.at, centre))
	}
	// Points spread evenly over a disc have a mean square distance of its area over 2π.
	scale := math.Sqrt(1.6 * area / (2 * math.Pi) / max(squares/float64(len(nodes)), 1e-9))
	for i := range nodes {
		nodes[i].at = r2.Scale(scale, r2.Sub(nodes[i].at, centre))
	}
}

// springs is the graph that gonum lays out. Unlike gonum's own graphs, it lists its nodes
// in a fixed order, so that one network always gives one picture.
type springs struct {
	*simple.WeightedUndirectedGraph
	ends  [][]graph.Node
	count int
}

// newSprings joins a pair directly, and a larger tie through a hidden hub. One more hub
// pulls weakly on every node, so that unconnected parts stay in sight.
func newSprings(nodes int, ties [][]int) *springs {
	g := &springs{WeightedUndirectedGraph: simple.NewWeightedUndirectedGraph(0, 0), ends: make([][]graph.Node, nodes+1)}
	for _, tie := range ties {
		if len(tie) == 2 {
			g.join(tie[0], tie[1])
			continue
		}
		g.ends = append(g.ends, nil)
		for _, member := range tie {
			g.join(len(g.ends)-1, member)
		}
	}
	// A spring is as weak as its busier end is busy, or the steps would overshoot.
	for from, ends := range g.ends {
		for _, to := range ends {
			g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(from), to, 2/float64(max(len(ends), len(g.ends[to.ID()])))))
		}
	}
	for node := range nodes {
		g.join(nodes, node)
		g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(nodes), simple.Node(node), 1.5/float64(nodes)))
	}
	return g
}

func (g *springs) join(a, b int) {
	g.ends[a], g.ends[b] = append(g.ends[a], simple.Node(b)), append(g.ends[b], simple.Node(a))
	g.count++
}

func (g *springs) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, len(g.ends), func(id int) graph.Node { return simple.Node(id) })
}

func (g *springs) From(id int64) graph.Nodes { return iterator.NewOrderedNodes(g.ends[id]) }
