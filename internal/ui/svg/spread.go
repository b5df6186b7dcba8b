package svg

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
	springWork = 200_000
)

// spread places nodes around the origin, apart from one another, with the members of each tie close together.
func spread(nodes []shape, ties [][]int) {
	if len(nodes) <= largestRing {
		ring(nodes)
		return
	}
	g := newSprings(len(nodes), ties)
	rounds := min(300, max(100, springWork/(len(g.ends)+g.count)))
	forces := layout.EadesR2{Updates: rounds, Theta: 1, Src: rand.NewPCG(1, 1)}
	optimizer := layout.NewOptimizerR2(g, forces.Update)
	g.optimizer = optimizer
	// The nodes start in a heap, which full repulsion would blow apart; and they must come to rest.
	for round := range rounds {
		done := float64(round) / float64(rounds)
		forces.Repulsion, forces.Rate = math.Pow(0.1/float64(len(g.ends)*len(g.ends)), max(0, 1-4*done)), min(0.2, 0.5*(1.02-done))
		optimizer.Update()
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

// fit centres the nodes, scales them to leave room for the lines between them, and pulls in any that were flung away.
func fit(nodes []shape) {
	median := func(of func(shape) float64) float64 {
		values := make([]float64, len(nodes))
		for i, node := range nodes {
			values[i] = of(node)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	centre := r2.Vec{X: median(func(s shape) float64 { return s.at.X }), Y: median(func(s shape) float64 { return s.at.Y })}
	distance := func(s shape) float64 { return r2.Norm(r2.Sub(s.at, centre)) }
	room := median(func(s shape) float64 { return 4 * (s.half.X + nodeGap) * (s.half.Y + nodeGap) })
	// The inner half of the nodes gets a disc of half as much room again as it needs.
	inner, radius := max(median(distance), 1e-9), math.Sqrt(0.75*room*float64(len(nodes))/math.Pi)
	for i, node := range nodes {
		nodes[i].at = r2.Scale(radius/max(inner, distance(node)/2), r2.Sub(node.at, centre))
	}
}

// springs is the graph that gonum lays out. Unlike gonum's own graphs, it lists its nodes
// in a fixed order, so that one network always gives one picture.
type springs struct {
	*simple.WeightedUndirectedGraph
	ends      [][]graph.Node
	count     int
	optimizer layout.OptimizerR2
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

// Weight softens a long spring. Those of gonum stiffen as they stretch, until the steps overshoot and diverge.
func (g *springs) Weight(a, b int64) (float64, bool) {
	weight, ok := g.WeightedUndirectedGraph.Weight(a, b)
	length := r2.Norm(r2.Sub(g.optimizer.Coord2(a), g.optimizer.Coord2(b)))
	return weight / max(1, math.Log(length)), ok
}
