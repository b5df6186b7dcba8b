package prior

import (
	"math"

	"elicit/internal/acquire/guided/shape"
	"elicit/internal/bias"
	"elicit/model"
)

// Forms learns what the constraints on linked scopes of one size say: for each form (a relation, and an
// order of the variables) the odds that it is a rule. It keeps odds for all scopes, and for each class of
// each view, and predicts by the view that has done best.
type Forms struct {
	views   []shape.View
	ids     map[bias.Form]int
	overall []odds
	byClass [][][]odds // By view, class and form; nil until the class is met.
	contest contest
	best    int

	// version changes when predictions have drifted enough to be worth making again.
	version int
	drift   float64

	spared, surprise []float64 // Scratch.
}

// odds count the evidence for and against a form.
type odds struct{ pro, con float64 }

// A Menu lists the forms of a table's candidates.
type Menu struct {
	all bias.Mask
	ids []int
}

// NewForms returns a predictor that has seen no answer.
func NewForms(s *shape.Shape, arity int) *Forms {
	f := &Forms{
		views: s.Views, ids: map[bias.Form]int{}, contest: newContest(s.Views), version: 1,
		spared: make([]float64, bias.MaxPerScope), surprise: make([]float64, bias.MaxPerScope),
	}
	for i := range s.Views {
		f.byClass = append(f.byClass, make([][]odds, s.Views[i].ClassesOf(arity)))
	}
	return f
}

// Menu introduces a table. Tightness is the share of tuples that each candidate forbids: at first the
// loose candidates are the likelier, since a network of tight ones would have no solution.
func (f *Forms) Menu(table *bias.Table, tightness []float64) *Menu {
	const firstCount, secondRule = 0.5, 0.3
	appeal := func(i int) float64 { return 0.1 + (1-tightness[i])*(1-tightness[i]) }
	total := 0.0
	for i := range table.Forms {
		total += appeal(i)
	}
	menu := &Menu{all: table.All}
	for i, form := range table.Forms {
		if _, met := f.ids[form]; !met {
			f.ids[form] = len(f.overall)
			share := appeal(i) / total
			pro := firstCount * math.Sqrt(share*6)
			f.overall = append(f.overall, odds{pro, pro / (secondRule * share)})
		}
		menu.ids = append(menu.ids, f.ids[form])
	}
	return menu
}

// Version changes whenever earlier posteriors and classes should no longer be used.
func (f *Forms) Version() int { return f.version }

// Class is all that the predictions for a scope depend on, beside its table and knowledge.
func (f *Forms) Class(vars []model.Var) int { return f.views[f.best].Class(vars) }

// Predict sets p to the posterior of a linked scope.
func (f *Forms) Predict(p *Posterior, menu *Menu, class int, k *Knowledge) {
	spared := append(p.spared[:0], make([]float64, len(menu.ids))...)
	f.fill(spared, menu, f.byClass[f.best][class])
	p.condition(spared, menu.all, k)
}

// fill sets each candidate's chance not to be a rule. A class's own counts are added to the overall
// odds, which weigh about as much as two scopes.
func (f *Forms) fill(spared []float64, menu *Menu, class []odds) {
	const overallScopes = 2
	rules := 0.0
	for i, id := range menu.ids {
		o := f.overall[id]
		spared[i] = clamp(o.con / (o.pro + o.con))
		rules += 1 - spared[i]
	}
	weight := overallScopes / min(rules, 1)
	for i, id := range menu.ids {
		if id < len(class) {
			spared[i] = clamp((class[id].con + weight*spared[i]) / (class[id].pro + class[id].con + weight))
		}
	}
}

// Learn takes in a change in the knowledge of a scope, whose chance of being linked was as given.
func (f *Forms) Learn(vars []model.Var, menu *Menu, before, after *Knowledge, chance float64) {
	// Whether a scope counts depends only on what was believed beforehand, so leaving some out adds no bias.
	const worthClassing = 0.1
	if before.Linked() || chance > worthClassing {
		for i := 1; i < len(f.views); i++ {
			class := &f.byClass[i][f.views[i].Class(vars)]
			*class = append(*class, make([]odds, len(f.overall)-len(*class))...)
			f.contest.weights[i] *= f.update(*class, *class, menu, before, after, chance)
		}
		f.contest.weights[0] *= f.update(f.overall, nil, menu, before, after, chance)
		f.contest.rescale()
		f.best = f.contest.leaders(1)[0]
		f.version++
		return
	}
	f.update(f.overall, nil, menu, before, after, chance)
	const noticeable = 0.05
	if f.drift += chance; after.Linked() || f.drift > noticeable {
		f.version, f.drift = f.version+1, 0
	}
}

// update counts the change for each form that it made likelier, and against each that it made less
// likely. It returns the chance that the class gave the change.
func (f *Forms) update(counts, class []odds, menu *Menu, before, after *Knowledge, chance float64) float64 {
	spared, surprise := f.spared[:len(menu.ids)], f.surprise[:len(menu.ids)]
	f.fill(spared, menu, class)
	var was, now Posterior
	was.condition(spared, menu.all, before)
	now.condition(spared, menu.all, after)
	wasLinked, nowLinked := Linked(before, was.Survival, chance), Linked(after, now.Survival, chance)

	clear(surprise)
	now.each(surprise, nowLinked)
	was.each(surprise, -wasLinked)
	// That the scope is linked at all is news for Links, and no credit to any form.
	usual := (nowLinked - wasLinked) / (1 - was.none(menu.all))
	for i, id := range menu.ids {
		if change := surprise[i] - usual*(1-spared[i]); change > 0 {
			counts[id].pro += change / spared[i]
		} else {
			counts[id].con -= change / (1 - spared[i])
		}
	}
	return clamp(evidence(after, now.Survival, chance) / evidence(before, was.Survival, chance))
}
