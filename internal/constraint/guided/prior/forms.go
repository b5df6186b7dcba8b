package prior

import (
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided/shape"
	"elicit/model"
)

// Forms learns what the constraints on linked scopes of one size say: for each form (a relation, and an
// order of the variables) the odds that it is a rule. It keeps odds for all scopes, and for each class of
// each view, and predicts by the view that has done best.
type Forms struct {
	shape   *shape.Shape
	ids     map[formKey]int
	overall []odds
	byClass [][][]odds // By view, class and form; nil until the class is met.
	mixture mixture
	best    int
	met     int // How many forms have been met. With only one, classes have nothing to tell apart.

	// version changes when predictions have drifted enough to be worth making again.
	version int
	drift   float64

	spared, surprise []float64 // Scratch.
}

// odds count the evidence for and against a form.
type odds struct {
	pro, con float64
	// met says that the form has been the best explanation of some no. Until then, noes that it merely
	// could explain do not count for it: most relations of a language are never used.
	met bool
}

// NewForms returns a predictor that has seen no answer.
func NewForms(s *shape.Shape, arity int) *Forms {
	f := &Forms{
		shape: s, ids: map[formKey]int{}, mixture: newMixture(s.Views), version: 1,
		spared: make([]float64, bias.MaxPerScope), surprise: make([]float64, bias.MaxPerScope),
	}
	for i := range s.Views {
		f.byClass = append(f.byClass, make([][]odds, s.Views[i].ClassesOf(arity)))
	}
	return f
}

// Version changes whenever earlier posteriors and classes should no longer be used.
func (f *Forms) Version() int { return f.version }

// Class is all that the predictions for a scope depend on, beside its table and knowledge.
func (f *Forms) Class(vars []model.Var) int { return f.shape.Views[f.best].Class(vars) }

// Predict sets p to the posterior of a linked scope.
func (f *Forms) Predict(p *Posterior, index *FormIndex, class int, k *Knowledge) {
	spared := slices.Grow(p.spared[:0], len(index.ids))[:len(index.ids)]
	f.fill(spared, index, f.byClass[f.best][class])
	p.condition(spared, index.all, k)
}

// fill sets each candidate's chance not to be a rule. A class's own counts are added to the overall
// odds, which weigh about as much as five scopes.
func (f *Forms) fill(spared []float64, index *FormIndex, class []odds) {
	const overallScopes = 5
	rules := 0.0
	for i, id := range index.ids {
		o := f.overall[id]
		spared[i] = clamp(o.con / (o.pro + o.con))
		rules += 1 - spared[i]
	}
	weight := overallScopes / min(rules, 1)
	for i, id := range index.ids {
		if id < len(class) {
			spared[i] = clamp((class[id].con + weight*spared[i]) / (class[id].pro + class[id].con + weight))
		}
	}
}

// Learn takes in a change in the knowledge of a scope, whose chance of being linked was as given.
func (f *Forms) Learn(vars []model.Var, index *FormIndex, before, after *Knowledge, chance float64) {
	// Whether a scope counts depends only on what was believed beforehand, so leaving some out adds no bias.
	const worthClassing, noticeable = 0.1, 0.05
	change := change{index, before, after, chance}
	switch {
	case !before.Linked() && chance < worthClassing:
	case f.met < 2:
		f.learnClass(0, vars, &change)
	default:
		for view := range f.byClass {
			f.mixture.weights[view] *= f.learnClass(view, vars, &change)
		}
		f.mixture.rescale()
		f.best = f.mixture.leaders(1)[0]
	}
	f.update(f.overall, nil, &change)
	if f.drift += chance; after.Linked() || f.drift > noticeable {
		f.version, f.drift = f.version+1, 0
	}
}

// A change is news of one scope.
type change struct {
	index         *FormIndex
	before, after *Knowledge
	chance        float64 // That the scope is linked, before its own answers are counted.
}

func (f *Forms) learnClass(view int, vars []model.Var, c *change) float64 {
	class := &f.byClass[view][f.shape.Views[view].Class(vars)]
	*class = append(*class, make([]odds, len(f.overall)-len(*class))...)
	return f.update(*class, *class, c)
}

// update counts the change for each form that it made likelier, and against each that it made less
// likely. It returns the chance that the class gave the change.
func (f *Forms) update(counts, class []odds, c *change) float64 {
	index, before, after, chance := c.index, c.before, c.after, c.chance
	spared, surprise := f.spared[:len(index.ids)], f.surprise[:len(index.ids)]
	f.fill(spared, index, class)
	var was, now Posterior
	was.condition(spared, index.all, before)
	now.condition(spared, index.all, after)
	wasLinked, nowLinked := Linked(before, was.Survival, chance), Linked(after, now.Survival, chance)

	clear(surprise)
	now.each(surprise, nowLinked)
	was.each(surprise, -wasLinked)
	// That the scope is linked at all is news for Links, and no credit to any form.
	usual := (nowLinked - wasLinked) / (1 - was.none(index.all))
	refuted, likeliest := before.Live.Without(after.Live), now.likeliest(after)
	for i, id := range index.ids {
		overall := &f.overall[id]
		if !overall.met && likeliest.Has(i) {
			overall.met = true
			f.met++
		}
		switch rise := surprise[i] - usual*(1-spared[i]); {
		case !overall.met && !refuted.Has(i):
		case rise > 0:
			counts[id].pro += rise / spared[i]
		default:
			counts[id].con -= rise / (1 - spared[i])
		}
	}
	return clamp(evidence(after, now.Survival, chance) / evidence(before, was.Survival, chance))
}
