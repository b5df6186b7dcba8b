package prior

import (
	"math"

	"elicit/internal/constraint/guided/shape"
	"elicit/model"
)

// The features of a pair of variables.
const (
	constant         = iota
	byShape          // The log odds that the views give.
	degrees          // How often each of the two is linked.
	busier           // The same, of the one that is linked more often.
	saturation       // How near one is to having as many links as any.
	shared           // How many neighbours they share.
	sharedAny        // Whether they share one.
	leastLinkLogOdds // How much more often than usual one is linked to the other's neighbours: the lower figure,
	mostLinkLogOdds  // and the higher.
	twinsLinked      // Twins of one are linked to the other.
	twinsApart       // Twins of one are not.
	besideLinked     // Move one of the two by a step, and the pair is linked.
	besideApart      // Or it is not.
	movedLinked      // Move both.
	movedApart
	laterHasOlder // The later of the two is already linked to an earlier variable, as a child is to its one parent.
	featureCount
)

type features [featureCount]float64

// priorWeights start the regression: it trusts the views, and expects like to go with like.
var priorWeights = [featureCount]struct{ weight, spread float64 }{
	constant:         {0, 0.4},
	byShape:          {1, 0.1},
	degrees:          {0, 0.3},
	busier:           {0, 0.3},
	saturation:       {0, 0.5},
	shared:           {0.2, 0.4},
	sharedAny:        {0, 0.4},
	leastLinkLogOdds: {0.2, 0.4},
	mostLinkLogOdds:  {0.2, 0.4},
	twinsLinked:      {0.5, 0.8},
	twinsApart:       {-0.5, 0.8},
	besideLinked:     {0.2, 0.45},
	besideApart:      {0, 0.45},
	movedLinked:      {0.2, 0.45},
	movedApart:       {0, 0.45},
	laterHasOlder:    {0, 0.5},
}

// describe fills in the features of a pair x < y, to which the shape alone gave some chance.
func (g *graph) describe(x, y model.Var, chance float64, f *features) {
	n, m := &g.nodes[x], &g.nodes[y]
	f[constant], f[byShape] = 1, logit(chance)
	if chance >= accountedFor {
		return
	}
	f[degrees], f[busier] = n.lift+m.lift, max(n.lift, m.lift)
	full := max(n.count.linked, m.count.linked) / (g.busiest + 1)
	f[saturation] = full * full * full * full
	f[laterHasOlder] = number(m.earlier > 0)

	both, onlyN, onlyM := n.overlap(m)
	if both > 0 {
		f[shared], f[sharedAny] = math.Log(float64(both+1)), 1
	}
	usual := g.usualRate()
	a, b := m.linkLogOdds(both, onlyN, usual), n.linkLogOdds(both, onlyM, usual)
	f[leastLinkLogOdds], f[mostLinkLogOdds] = min(a, b), max(a, b)

	n.consultTwins(m, f)
	m.consultTwins(n, f)
	for _, step := range g.steps {
		g.consultNeighbours(x, y, step, f)
	}
}

// linkLogOdds compares how often n is linked within some group with how often it is linked at all, in log odds.
func (n *node) linkLogOdds(linked, apart int, usual float64) float64 {
	if linked+apart == 0 {
		return 0
	}
	rate := (n.count.linked + 1) / (n.count.all + 1/usual + 1)
	return math.Log((float64(linked) + rate) * (1 - rate) / ((float64(apart) + 1 - rate) * rate))
}

// consultTwins lets n's twins vote on a link to m, each with half the say of the one before.
func (n *node) consultTwins(m *node, f *features) {
	say := 1.0
	for _, t := range n.twins {
		switch {
		case m.linked.Test(uint(t.of)):
			f[twinsLinked] += say * t.likeness
		case m.apart.Test(uint(t.of)):
			f[twinsApart] += say * t.likeness
		default:
			continue
		}
		say /= 2
	}
}

func (g *graph) consultNeighbours(x, y model.Var, step shape.Step, f *features) {
	consult := func(x, y model.Var, linked, apart int) {
		switch {
		case x == shape.None || y == shape.None:
		case g.nodes[x].linked.Test(uint(y)):
			f[linked]++
		case g.nodes[x].apart.Test(uint(y)):
			f[apart] += 0.5
		}
	}
	for side := range 2 {
		consult(step[x][side], y, besideLinked, besideApart)
		consult(x, step[y][side], besideLinked, besideApart)
		consult(step[x][side], step[y][side], movedLinked, movedApart)
		consult(step[x][side], step[y][1-side], movedLinked, movedApart)
	}
}
