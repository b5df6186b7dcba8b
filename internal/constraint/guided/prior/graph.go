package prior

import (
	"math"
	"math/bits"

	"github.com/bits-and-blooms/bitset"

	"elicit/internal/constraint/guided/shape"
	"elicit/model"
)

// A graph records which pairs are known to be linked, and which apart. It leaves out the links that
// the shape accounts for: that two cells share a row says nothing of whether they share a region.
type graph struct {
	nodes []node
	steps []shape.Step
	total count
	// busiest is the most links that any variable has.
	busiest float64

	links    [][2]model.Var // Every link, accounted for or not.
	reviewed int            // The next link to review.
	changed  []model.Var    // The variables whose twins are out of date.
}

type node struct {
	linked, apart *bitset.BitSet
	count         count
	earlier       int     // Its links to variables declared before it.
	lift          float64 // The log of how much more often than others it is linked.
	twins         []twin
	changed       bool
}

// A twin is a variable that has been linked to much the same others.
type twin struct {
	of       model.Var
	likeness float64 // From 0 to 1.
}

func newGraph(variables int, steps []shape.Step) *graph {
	g := &graph{nodes: make([]node, variables), steps: steps}
	for i := range g.nodes {
		g.nodes[i].linked, g.nodes[i].apart = bitset.New(uint(variables)), bitset.New(uint(variables))
	}
	return g
}

// accountedFor is the chance from which a link is put down to the shape.
const accountedFor = 0.8

// mark records the label of a pair x < y, to which the shape alone gave some chance.
func (g *graph) mark(x, y model.Var, label Label, byShape float64) {
	if label.Linked {
		g.links = append(g.links, [2]model.Var{x, y})
	}
	g.set(x, y, label.Linked && byShape < accountedFor, label.Absent > 0.5)
}

func (g *graph) set(x, y model.Var, linked, apart bool) {
	links := number(linked) - number(g.nodes[x].linked.Test(uint(y)))
	known := links + number(apart) - number(g.nodes[x].apart.Test(uint(y)))
	if links == 0 && known == 0 {
		return
	}
	g.total.linked, g.total.all = g.total.linked+links, g.total.all+known
	g.nodes[y].earlier += int(links)
	for _, end := range [2][2]model.Var{{x, y}, {y, x}} {
		n := &g.nodes[end[0]]
		n.linked.SetTo(uint(end[1]), linked)
		n.apart.SetTo(uint(end[1]), apart)
		n.count.linked, n.count.all = n.count.linked+links, n.count.all+known
		if !n.changed {
			n.changed, g.changed = true, append(g.changed, end[0])
		}
	}
}

// review looks again at whether the shape accounts for a few links, and updates what follows from the marks.
func (g *graph) review(links int, byShape func([]model.Var) float64) {
	for range min(links, len(g.links)) {
		g.reviewed = (g.reviewed + 1) % len(g.links)
		if pair := &g.links[g.reviewed]; !g.nodes[pair[0]].apart.Test(uint(pair[1])) {
			g.set(pair[0], pair[1], byShape(pair[:]) < accountedFor, false)
		}
	}
	if len(g.changed) == 0 {
		return
	}
	const wordsAReview = 1 << 12
	few := min(len(g.changed), 1+wordsAReview/(len(g.nodes)*len(g.nodes[0].linked.Words())))
	for _, v := range g.changed[:few] {
		g.findTwins(v)
		g.nodes[v].changed = false
	}
	g.changed = g.changed[few:]
	usual := g.usualRate()
	g.busiest = 0
	for i := range g.nodes {
		n := &g.nodes[i]
		n.lift = math.Log((n.count.linked + 1) / (n.count.all*usual + 1))
		g.busiest = max(g.busiest, n.count.linked)
	}
}

func (g *graph) usualRate() float64 { return g.total.rate(0.1) }

// overlap counts the variables linked to both, to n but not m, and to m but not n.
func (n *node) overlap(m *node) (both, onlyN, onlyM int) {
	if n.count.linked+m.count.linked == 0 {
		return 0, 0, 0
	}
	nApart, mLinked, mApart := n.apart.Words(), m.linked.Words(), m.apart.Words()
	for i, linked := range n.linked.Words() {
		both += bits.OnesCount64(linked & mLinked[i])
		onlyN += bits.OnesCount64(linked & mApart[i])
		onlyM += bits.OnesCount64(nApart[i] & mLinked[i])
	}
	return both, onlyN, onlyM
}

// findTwins keeps the few variables most like v, the likest first.
func (g *graph) findTwins(v model.Var) {
	const kept = 8
	n := &g.nodes[v]
	n.twins = n.twins[:0]
	if n.count.linked == 0 {
		return
	}
	for other := range model.Var(len(g.nodes)) {
		both, onlyV, onlyOther := n.overlap(&g.nodes[other])
		if both == 0 || other == v {
			continue
		}
		t := twin{other, float64(both) / float64(both+2*(onlyV+onlyOther)+2)}
		if len(n.twins) < kept {
			n.twins = append(n.twins, t)
		} else if t.likeness <= n.twins[kept-1].likeness {
			continue
		}
		at := len(n.twins) - 1
		for ; at > 0 && n.twins[at-1].likeness < t.likeness; at-- {
			n.twins[at] = n.twins[at-1]
		}
		n.twins[at] = t
	}
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
