package guided

import (
	"math/rand/v2"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/guided/prior"
	"elicit/internal/constraint/guided/shape"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// beliefs keeps, for every scope, the chance of a no for each way to give it values, and ranks the scopes
// by the highest. It teaches the prior each change in the space. The prior then changes for all scopes,
// so their chances are brought up to date lazily, for a bounded effort a question.
type beliefs struct {
	space        *versionspace.Space
	bias         *bias.Bias
	rng          *rand.Rand
	valueSamples []valueSample
	levels       [bias.MaxArity + 1]level // By arity.
	grids        []*grid                  // By table.

	states    map[facts]*scopeState
	scopes    []belief
	ranking   ranking
	remaining float64 // The sum of the costs.
	// needs holds the noes that are put down to one scope, and that nothing held explains yet.
	needs map[bias.Scope][]bias.Mask

	ruleYield ruleYield

	read   int         // How much of the space's trail has been taken in.
	nearby []model.Var // The variables of the latest news, around which chances change the most.
	cursor bias.Scope  // Where the sweep goes on.
	// An age ends when the labels have grown by a set share. Chances from an earlier age are not used.
	age            uint16
	labels, ageEnd float64
}

// A level is the prior for the scopes of one size.
type level struct {
	links *prior.Links
	forms *prior.Forms
}

func newBeliefs(space *versionspace.Space, rng *rand.Rand) *beliefs {
	b := &beliefs{
		space: space, bias: space.Bias, rng: rng, valueSamples: valueSamples(space.Bias),
		grids: make([]*grid, len(space.Bias.Tables())), states: map[facts]*scopeState{},
		scopes: make([]belief, space.Bias.Scopes()), ranking: newRanking(space.Bias.Scopes()),
		needs: map[bias.Scope][]bias.Mask{}, read: len(space.Trail()),
	}
	arrangement := shape.Of(space.Problem())
	for arity := 1; arity <= bias.MaxArity; arity++ {
		if first, end := b.bias.Span(arity); first < end {
			b.levels[arity] = level{prior.NewLinks(arrangement, len(b.valueSamples), arity), prior.NewForms(arrangement, arity)}
		}
	}
	given := sparedByExamples(space)
	for s := range bias.Scope(len(b.scopes)) {
		if s%(1<<12) == 0 && interrupted(space) {
			return b
		}
		g, live := b.grid(s), given.At(s)
		blank := facts{grid: g, index: g.indexes.For(b.bias.Vars(s)), knowledge: prior.Knowledge{Given: live, Live: live}, open: live}
		b.scopes[s].posterior = b.state(blank).inClass(0)
		b.rescore(s)
	}
	// What is already known is taught in a scattered order, so that any part of it is a fair sample.
	changed := slices.Compact(slices.Sorted(slices.Values(space.Trail())))
	rng.Shuffle(len(changed), func(i, j int) { changed[i], changed[j] = changed[j], changed[i] })
	due := 0
	for i, s := range changed {
		if interrupted(space) {
			break
		}
		if i >= due {
			due += 1 + i/32
			b.review()
		}
		b.current(s)
		b.update(s)
	}
	return b
}

// interrupted reports whether the session is being stopped. Beliefs that are cut short then are never used.
func interrupted(space *versionspace.Space) bool {
	select {
	case <-space.Done:
		return true
	default:
		return false
	}
}

func sparedByExamples(space *versionspace.Space) *bias.Set {
	spared := space.Bias.Everything()
	for _, q := range space.Questions() {
		if q.Asked.Purpose == events.Example && q.Verdict == events.Yes {
			for t := range space.Bias.Violations(q.Values, spared) {
				spared.Remove(t.Scope, t.Mask)
			}
		}
	}
	return spared
}

func (b *beliefs) grid(s bias.Scope) *grid {
	table := b.bias.Table(s)
	if b.grids[table.ID] == nil {
		var valueSamples []valueSample
		for _, v := range b.bias.Vars(s) {
			valueSamples = append(valueSamples, b.valueSamples[v])
		}
		b.grids[table.ID] = newGrid(table, valueSamples, b.levels[len(valueSamples)].forms, b.rng)
	}
	return b.grids[table.ID]
}

func (b *beliefs) state(f facts) *scopeState {
	const mostShared = 1 << 15
	s := b.states[f]
	if s == nil {
		if len(b.states) == mostShared {
			clear(b.states) // Most are no longer in use, and the scopes keep those that are.
		}
		s = &scopeState{facts: f, byClass: map[int]*scopePosterior{}}
		b.states[f] = s
	}
	return s
}

// catchUp takes in the changes in the space.
func (b *beliefs) catchUp() {
	b.ruleYield.catchUp(b.space)
	for trail := b.space.Trail(); b.read < len(trail); b.read++ {
		b.update(trail[b.read])
	}
}

// update takes in the changes to one scope.
func (b *beliefs) update(s bias.Scope) {
	belief := &b.scopes[s]
	before := &belief.posterior.facts
	after := b.facts(s, before)
	if after == *before {
		return
	}
	vars := b.bias.Vars(s)
	if after.knowledge != before.knowledge {
		after.grid.forms.Learn(vars, after.index, &before.knowledge, &after.knowledge, float64(belief.chance))
	}
	belief.posterior = b.state(after).inClass(belief.posterior.class)
	b.score(s, vars)
}

func (b *beliefs) facts(s bias.Scope, before *facts) facts {
	held := b.space.Held(s)
	f := facts{grid: before.grid, index: before.index, open: b.space.Open(s), barred: held.Or(b.space.Implied(s))}
	f.knowledge.Given, f.knowledge.Live = before.knowledge.Given, b.space.Live(s)
	for i := range held.Members() {
		// What only follows from other constraints says nothing of the oracle's rules on this scope.
		if proof := b.space.Proof(bias.Candidate{Scope: s, Index: i}); proof.Known || len(proof.Answers) > 0 {
			f.knowledge.Need(f.grid.implying(i).And(f.knowledge.Live))
		}
	}
	for _, need := range b.needs[s] {
		if need = need.And(f.knowledge.Live); !need.Empty() {
			f.knowledge.Need(need)
		}
	}
	return f
}

// rescore predicts a scope afresh, unless it is finished.
func (b *beliefs) rescore(s bias.Scope) {
	belief := &b.scopes[s]
	belief.age = b.age
	if belief.posterior.open.Empty() {
		return
	}
	vars := b.bias.Vars(s)
	if !belief.posterior.knowledge.Linked() {
		chance, plain := b.levels[len(vars)].links.Chance(vars)
		belief.chance, belief.plain = float32(chance), plain
	}
	b.score(s, vars)
}

// score works out what follows from a scope's state and its chance to be linked.
func (b *beliefs) score(s bias.Scope, vars []model.Var) {
	belief := &b.scopes[s]
	if class := belief.posterior.grid.forms.Class(vars); class != belief.posterior.class {
		belief.posterior = belief.posterior.inClass(class)
	}
	o := belief.posterior
	if o.stale() {
		o.refresh()
	}
	belief.linked = float32(prior.Linked(&o.knowledge, o.forms.Survival, float64(belief.chance)))
	b.ranking.set(s, belief.priority())
	cost := belief.questionsLeft()
	b.remaining, belief.cost = b.remaining+float64(cost-belief.cost), cost

	label := prior.Label{Linked: o.knowledge.Linked()}
	if !label.Linked {
		label.Absent = float32(o.forms.Exposure) * (1 - belief.linked)
	}
	const smallChange = 0.12
	if change := label.Absent - belief.label.Absent; label.Linked != belief.label.Linked || max(change, -change) > smallChange {
		b.relabel(belief, vars, label)
	}
}

// relabel teaches the prior whether a scope is linked.
func (b *beliefs) relabel(belief *belief, vars []model.Var, label prior.Label) {
	const mostNearby = 4
	b.levels[len(vars)].links.Relabel(vars, belief.label, label)
	belief.label = label
	b.labels++
	if len(vars) == 2 && !belief.plain {
		for _, v := range vars {
			if !slices.Contains(b.nearby, v) {
				b.nearby = append(b.nearby[max(0, len(b.nearby)+1-mostNearby):], v)
			}
		}
	}
}

// current returns a scope's belief, predicted afresh if it is from an earlier age.
func (b *beliefs) current(s bias.Scope) *belief {
	belief := &b.scopes[s]
	if belief.age != b.age {
		b.rescore(s)
	} else if belief.posterior.stale() {
		b.score(s, b.bias.Vars(s))
	}
	return belief
}

// chance is the chance that some of a term's candidates is among the oracle's rules.
func (b *beliefs) chance(t bias.Term) float64 {
	belief := b.current(t.Scope)
	return float64(belief.linked) * belief.posterior.forms.Any(t.Mask)
}

// review readies the prior for a round of predictions.
func (b *beliefs) review() {
	const growth = 1.25
	if b.labels > b.ageEnd {
		b.age, b.ageEnd = b.age+1, b.labels*growth
	}
	for _, l := range b.levels {
		if l.links != nil {
			l.links.Review()
		}
	}
}

// revise predicts afresh the pairs near the latest news, and a number of other scopes in turn.
func (b *beliefs) revise(others int) {
	b.review()
	for _, v := range b.nearby {
		for other := range model.Var(len(b.valueSamples)) {
			if other != v {
				b.rescore(b.bias.Pair(v, other))
			}
		}
	}
	b.nearby = b.nearby[:0]
	for range min(others, len(b.scopes)) {
		b.cursor = (b.cursor + 1) % bias.Scope(len(b.scopes))
		b.rescore(b.cursor)
	}
}
