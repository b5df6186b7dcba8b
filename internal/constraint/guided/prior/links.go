package prior

import (
	"elicit/internal/constraint/guided/shape"
	"elicit/model"
)

// A Label is what the answers say of whether a scope is linked, that is, carries a constraint.
// A scope is seldom cleared all at once, so Absent grows from 0 to 1 as its likely candidates fall.
type Label struct {
	Linked bool
	Absent float32
}

func (l Label) counts() count {
	if l.Linked {
		return count{linked: 1, all: 1}
	}
	return count{all: float64(l.Absent)}
}

type count struct{ linked, all float64 }

// rate is the share of a class that is linked. The base prior counts as half a scope more: classes are
// mostly linked throughout or not at all, so a few labels go a long way.
func (c count) rate(basePrior float64) float64 { return (c.linked + basePrior/2) / (c.all + 0.5) }

// Links predicts which scopes of one size are linked. It averages the rates of a scope's classes over
// the leading views. For pairs, a regression then corrects that by the network around them.
type Links struct {
	shape   *shape.Shape
	counts  [][]count // By view and class.
	mixture mixture
	leaders []leader

	graph *graph // Nil unless the scopes are pairs.
	fit   regression
	// trust is the chance that the regression predicts better than the views alone.
	trust float64
}

type leader struct {
	view   *shape.View
	counts []count
	share  float64
}

// NewLinks returns a predictor that knows only the shape.
func NewLinks(s *shape.Shape, variables, arity int) *Links {
	l := &Links{shape: s, mixture: newMixture(s.Views), trust: 0.5}
	for i := range s.Views {
		l.counts = append(l.counts, make([]count, 2*s.Views[i].ClassesOf(arity)))
	}
	if arity == 2 {
		l.graph, l.fit = newGraph(variables, s.Steps), newRegression()
	}
	l.Review()
	return l
}

// Chance is the chance that a scope is linked, before its own answers are counted.
// It also reports whether the shape accounts for the link, so that finding it would tell nothing of others.
func (l *Links) Chance(vars []model.Var) (chance float64, plain bool) {
	chance = l.byShape(vars)
	if plain = chance >= accountedFor; !l.informs(vars, chance) || l.trust < 0.02 {
		return chance, plain
	}
	var x features
	l.graph.describe(vars[0], vars[1], chance, &x)
	return chance + l.trust*(l.fit.predict(&x)-chance), plain
}

// informs reports whether the network around a scope could change its chance enough to matter.
func (l *Links) informs(vars []model.Var, byShape float64) bool {
	const remote = 1e-3
	return l.graph != nil && (byShape > remote || l.graph.nodes[vars[0]].count.linked+l.graph.nodes[vars[1]].count.linked > 0)
}

func (l *Links) byShape(vars []model.Var) float64 {
	basePrior, side := l.basePrior(vars)
	chance := 0.0
	for _, leader := range l.leaders {
		chance += leader.share * leader.counts[2*leader.view.Class(vars)+side].rate(basePrior)
	}
	return clamp(chance)
}

// basePrior also says in which half of its class a scope is counted. Scopes in line are asked about first,
// and what holds of them would otherwise be taken to hold of all.
func (l *Links) basePrior(vars []model.Var) (chance float64, side int) {
	chance, inLine := l.shape.BasePrior(vars)
	return chance, int(number(inLine))
}

// Relabel learns from a change in a scope's label.
func (l *Links) Relabel(vars []model.Var, before, after Label) {
	was, now := before.counts(), after.counts()
	if l.graph != nil {
		chance := l.byShape(vars)
		// What is left of a scope that is well cleared is mostly relations that are never used.
		// Refuting those would teach the regression that no link is likely.
		const wellCleared = 0.25
		if before.Absent < wellCleared && l.informs(vars, chance) && (after.Linked || now.all > was.all) {
			l.train(vars, chance, after.Linked, now.all-was.all)
		}
		l.graph.mark(vars[0], vars[1], after, chance)
	}
	basePrior, side := l.basePrior(vars)
	for i := range l.shape.Views {
		c := &l.counts[i][2*l.shape.Views[i].Class(vars)+side]
		c.linked, c.all = c.linked-was.linked, c.all-was.all
		rate := clamp(c.rate(basePrior))
		l.mixture.weights[i] *= likelihood(after, rate) / likelihood(before, rate)
		c.linked, c.all = c.linked+now.linked, c.all+now.all
	}
	l.mixture.rescale()
}

func likelihood(l Label, chance float64) float64 {
	if l.Linked {
		return chance
	}
	return 1 - float64(l.Absent)*chance
}

// train scores the regression against the views, and then teaches it.
func (l *Links) train(vars []model.Var, byShape float64, linked bool, absent float64) {
	const doubt = 1e-3 // Neither is ever ruled out for good.
	var x features
	l.graph.describe(vars[0], vars[1], byShape, &x)
	news := Label{Linked: linked, Absent: float32(absent)}
	fitted := l.fit.predict(&x)
	with, without := l.trust*likelihood(news, fitted), (1-l.trust)*likelihood(news, byShape)
	l.trust = min(max(with/(with+without), doubt), 1-doubt)
	if linked {
		l.fit.update(&x, fitted, 1, 1)
	} else {
		l.fit.update(&x, fitted, 0, absent)
	}
}

// Review brings up to date what is too costly to redo for each label. Call it before a round of predictions.
func (l *Links) Review() {
	const mostLeaders, linksReviewed = 12, 16
	views, total := l.mixture.leaders(mostLeaders), 0.0
	for _, i := range views {
		total += l.mixture.weights[i]
	}
	l.leaders = l.leaders[:0]
	for _, i := range views {
		l.leaders = append(l.leaders, leader{&l.shape.Views[i], l.counts[i], l.mixture.weights[i] / total})
	}
	if l.graph != nil {
		l.graph.review(linksReviewed, l.byShape)
	}
}
