package nogood

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// sureOdds are those at which a pair that has had a no is conjectured without a control.
	sureOdds = 5
	// maxPairQuestions bounds a task's questions about suspect pairs.
	maxPairQuestions = 60
	// maxGuesses is how many values are changed alone, the likeliest first, before a difference is halved.
	maxGuesses = 3
	// sureEvidence is the log odds at which a value is taken as needed without a question.
	sureEvidence = 5
	// clashOdds are those from which a pair is kept out of a question that is about something else.
	clashOdds = 0.05
)

// An isolation is the part of a task that only complete questions need.
type isolation struct {
	// focus is the part of the no that the rest only completes, and about that of the question asked.
	focus, about model.Assignment
	// guesses are the values that have been changed alone, and guessed how many of them for the next needed value.
	guesses []model.Binding
	guessed int
	// tried counts the larger parts of the present difference, and narrowed says that one of an earlier had a yes.
	tried    int
	narrowed bool
	// tests is how many noes the cube has yet to have in other surroundings.
	tests int
}

// isolate is shrink for complete questions. It returns the next, or nil once the task has its cube.
//
// No value can be left out, only changed, and a change may break a rule of its own. So only a yes shows anything:
// one of the values in which it differs from the no is needed.
func (l *Learner) isolate(ctx context.Context, t *task) (question model.Assignment, err error) {
	if t.cube == nil && t.needed == nil && l.search != nil && len(t.noes) < maxPairQuestions {
		question, err = l.suspectPair(ctx, t)
	}
	for t.cube == nil && question == nil && err == nil {
		if t.near == nil {
			t.near = l.accepted.nearest(t.no.Values, t.needed)
		}
		if t.near == nil {
			t.cube = l.accepted.minimal(t.needed)
			t.tests = min(2, max(1, len(t.cube)-1))
		} else {
			question, err = l.between(ctx, t)
		}
	}
	if question != nil || err != nil || t.tests <= 0 {
		return question, err
	}
	t.aside = true
	if question, err = l.pose(ctx, t.cube, l.accepted.among(&l.independent, t.cube, l.rng)); t.rejected(question) {
		question = nil
	}
	if question == nil {
		t.tests = 0
	}
	return question, err
}

// suspectPair returns a question about half of the pairs that a task's no has and no yes does, or nil. Where one alone has had
// a no, that is the cube, provided that a control without it has a yes: a longer rule may be broken instead.
func (l *Learner) suspectPair(ctx context.Context, t *task) (model.Assignment, error) {
	o, no := l.search.odds, t.no.Values
	part := o.half(t.focus)
	if part == nil {
		part = o.half(no)
	}
	if part == nil {
		return nil, nil
	}
	if !slices.Equal(part, t.focus) {
		if question, err := l.pose(ctx, part, l.accepted.nearest(no, l.accepted.byRarity(part)[:1])); question != nil && !t.rejected(question) || err != nil {
			t.about = part
			return question, err
		}
	}
	k, m, odds := o.top(o.pairs.Present(no))
	if t.cube, t.tests = o.values(slices.Compact([]uint{k, m})), 0; k == m || odds > sureOdds {
		return nil, nil
	}
	// The value to keep is the one that no yes nearby has: changing that would only lead back there.
	apart := func(b model.Binding) int { return len(without(no, l.accepted.nearest(no, model.Assignment{b}))) }
	kept := slices.MaxFunc(t.cube, func(a, b model.Binding) int { return apart(a) - apart(b) })
	control, err := l.pose(ctx, model.Assignment{kept}, no)
	if control == nil || l.accepted.contains(control) || t.rejected(control) {
		return nil, err
	}
	return control, nil
}

// between returns a solution that takes some values from a task's nearest yes, and the others from its no.
// If none is left to ask, it takes the likeliest value of their difference as needed.
func (l *Learner) between(ctx context.Context, t *task) (model.Assignment, error) {
	no, yes := t.no.Values, t.near
	changes, evidence := l.likeliestFirst(without(yes, no), t)
	careful, suspects := t.narrowed || !l.hurried(), t.uncleared(changes)
	if len(changes) > 1 && (careful || evidence < sureEvidence) {
		for chunk := range l.chunks(t, changes, suspects, careful) {
			if a, err := l.mix(ctx, no, yes, chunk); err != nil || a != nil && !t.rejected(a) {
				// Once a value is known to be needed the no stays put, since the next may be for another rule.
				t.aside = t.needed != nil
				return a, err
			}
		}
	}
	if careful && len(suspects) > 0 {
		changes = suspects
	}
	t.needed, t.near = joined(t.needed, model.Assignment{no[changes[0].Var]}), nil
	t.guessed, t.tried, t.narrowed = 0, 0, false
	return nil, nil
}

// uncleared drops the changes that some no between a task's no and its yes has. Unless that broke another rule, they do not help.
func (t *task) uncleared(changes []model.Binding) []model.Binding {
	suspects := slices.Clone(changes)
	for _, q := range t.noes {
		if !slices.ContainsFunc(q.Values, func(b model.Binding) bool { return b != t.no.Values[b.Var] && b != t.near[b.Var] }) {
			suspects = slices.DeleteFunc(suspects, func(b model.Binding) bool { return q.Values[b.Var] == b })
		}
	}
	return suspects
}

// mix returns a solution strictly between a no and a yes that has some values of the yes, or nil.
// It takes more of them where it would otherwise have a pair that is likely to be forbidden.
func (l *Learner) mix(ctx context.Context, no, yes model.Assignment, chunk []model.Binding) (model.Assignment, error) {
	agreed := without(no, without(no, yes))
	for {
		options := solve.Options{Fixed: joined(agreed, chunk), Hint: no, Nearest: true, Seed: l.rng.Uint64(), Budget: solve.Quick}
		a, outcome, err := l.solver.Find(ctx, options)
		if outcome != solve.Found || len(without(without(a, no), yes)) > 0 || slices.Equal(a, yes) {
			return nil, err
		}
		chunk = without(a, no)
		clashing := l.clashing(chunk, without(a, yes))
		if clashing == nil {
			return a, nil
		}
		chunk = append(chunk, yes.On(clashing)...)
	}
}

// clashing lists the variables whose kept values are likely to be forbidden beside the changed ones.
func (l *Learner) clashing(changed, kept model.Assignment) (vars []model.Var) {
	if l.search == nil {
		return nil
	}
	o := l.search.odds
	among := o.pairs.Present(changed)
	for k := range o.pairs.Present(kept).EachSet() {
		if _, odds := o.likeliest(k, among); odds > clashOdds {
			vars = append(vars, o.literals[k].Var)
		}
	}
	return vars
}

// chunks yields the parts of a difference that are left to try: the likeliest changes alone, ever smaller parts of the suspects
// if noes can be trusted, and then stretches as in delta debugging. Halves do for one cause, and all but a quarter finds two.
func (l *Learner) chunks(t *task, changes, suspects []model.Binding, careful bool) iter.Seq[[]model.Binding] {
	return func(yield func([]model.Binding) bool) {
		for _, b := range changes {
			if t.needed != nil && t.guessed < maxGuesses && !slices.Contains(t.guesses, b) {
				if t.guessed, t.guesses = t.guessed+1, append(t.guesses, b); !yield(l.entourage(b, changes, t.no.Values)) {
					return
				}
			}
		}
		for size := len(suspects); careful && size > 0; size /= 2 {
			for chunk := range slices.Chunk(suspects, (size+1)/2) {
				if !yield(chunk) {
					return
				}
			}
		}
		for stretches := t.stretches(changes, careful); t.tried < len(stretches); {
			if t.tried++; !yield(stretches[t.tried-1]) {
				return
			}
		}
	}
}

// stretches cuts a difference in the order of declaration, where options that belong together tend to be.
func (t *task) stretches(changes []model.Binding, careful bool) (chunks [][]model.Binding) {
	changes = slices.SortedFunc(slices.Values(changes), func(a, b model.Binding) int {
		return cmp.Or(distance(t.needed, a.Var)-distance(t.needed, b.Var), int(a.Var-b.Var))
	})
	half, quarter := (len(changes)+1)/2, (len(changes)+3)/4
	for size := 3; size < half && t.needed != nil && !careful; size *= 3 {
		chunks = append(chunks, changes[:size])
	}
	chunks = append(chunks, changes[:half], changes[half:])
	for from := 0; from < len(changes) && len(changes) > 2 && (t.needed == nil || careful); from += quarter {
		chunks = append(chunks, slices.Concat(changes[:from], changes[min(from+quarter, len(changes)):]))
	}
	return chunks
}

// entourage adds to one change of a no the others that it seems to bring along: those seen only with it,
// and those of values that a yes would have had beside it by now.
func (l *Learner) entourage(change model.Binding, changes []model.Binding, no model.Assignment) []model.Binding {
	const expected = 3
	yeses := l.accepted
	return slices.DeleteFunc(slices.Clone(changes), func(b model.Binding) bool {
		clashes := !yeses.together(change, no[b.Var]) && yeses.count(change)*yeses.count(no[b.Var]) >= expected*len(yeses.all)
		return !clashes && yeses.together(b, no[change.Var])
	})
}

// likeliestFirst sorts the changes that turn a task's no into a yes by how likely each is to satisfy the rule,
// and returns the evidence for the first. Such a value goes with the needed ones in the yeses, and is often declared near them.
func (l *Learner) likeliestFirst(changes model.Assignment, t *task) ([]model.Binding, float64) {
	yeses, scores := l.accepted, make([]float64, len(l.problem.Variables))
	given := yeses.containing(t.needed)
	sample := given.Intersection(&l.independent)
	for _, b := range changes {
		// Of those that are alike in the sample, the commonest stands for the others.
		scores[b.Var] = float64(given.IntersectionCardinality(yeses.with(b))) / float64(given.Count())
		if t.skips > 0 {
			scores[b.Var] = l.rng.Float64()
		} else if t.needed != nil {
			lacking := l.independent.Difference(yeses.with(t.no.Values[b.Var]))
			scores[b.Var] += association(sample, lacking, l.independent.Count()) - math.Log(float64(distance(t.needed, b.Var)))
		}
	}
	sorted := slices.SortedStableFunc(slices.Values(changes), func(a, b model.Binding) int { return cmp.Compare(scores[b.Var], scores[a.Var]) })
	return sorted, scores[sorted[0].Var]
}

// distance is how far from the nearest of some variables another is declared.
func distance(values []model.Binding, v model.Var) int {
	least := math.MaxInt32
	for _, b := range values {
		least = min(least, int(max(b.Var-v, v-b.Var)))
	}
	return least
}

// association is the log-likelihood ratio by which two sets, of a total, overlap more than by chance; or 0.
func association(a, b *bitset.BitSet, total uint) (ratio float64) {
	n, x, y, both := float64(total), float64(a.Count()), float64(b.Count()), float64(a.IntersectionCardinality(b))
	if both*n <= x*y {
		return 0
	}
	for _, cell := range [][3]float64{{both, x, y}, {x - both, x, n - y}, {y - both, n - x, y}, {n - x - y + both, n - x, n - y}} {
		if cell[0] > 0 {
			ratio += cell[0] * math.Log(cell[0]*n/(cell[1]*cell[2]))
		}
	}
	return ratio
}

func (t *task) rejected(a model.Assignment) bool {
	return slices.ContainsFunc(t.noes, func(no *versionspace.Question) bool { return slices.Equal(no.Values, a) })
}

// pose returns a question about some values, or nil if the network rules them out. A complete question takes the other
// values from a base, by default a yes, but for those that no yes has beside them: it should have no other reason for a no.
func (l *Learner) pose(ctx context.Context, part, base model.Assignment) (model.Assignment, error) {
	if !l.complete() {
		if l.space.Forbids(part) || l.space.BreaksKnown(part) {
			return nil, nil
		}
		return slices.Clone(part), nil
	}
	if base == nil {
		base = l.accepted.around(part, l.rng)
	}
	options := solve.Options{Fixed: part, Hint: base, Assume: l.space.Limits.Attained(), Nearest: true, Seed: l.rng.Uint64(), Budget: solve.Quick}
	if l.search != nil {
		// An option that must be switched on is taken from a yes that has the new values, along with all that it needs.
		donor := l.accepted.around(without(part, base), l.rng)
		options.Prefer, options.Hint = solve.Low, slices.DeleteFunc(familiar(l.search.odds.pairs, part, base, donor), func(b model.Binding) bool {
			return b == base[b.Var] && b != donor[b.Var] && b.Value == l.problem.Variables[b.Var].Domain.Min()
		})
	}
	a, _, err := l.solver.Find(ctx, options)
	return a, err
}

// familiar changes those values of a solution that make an open pair with a part, to a donor's or any that make none.
func familiar(pairs *coverage.Pairs, part, base, donor model.Assignment) model.Assignment {
	strange, a := bitset.New(0), slices.Clone(base)
	for k := range pairs.Present(part).EachSet() {
		strange.InPlaceUnion(pairs.Partners(k))
	}
	changed := make([]bool, len(base))
	for k := range strange.Intersection(pairs.Present(base)).EachSet() {
		changed[pairs.Literals()[k].Var] = true
	}
	for k, b := range pairs.Literals() {
		if changed[b.Var] && !strange.Test(uint(k)) && (a[b.Var] == base[b.Var] || b == donor[b.Var]) {
			a[b.Var] = b
		}
	}
	return a
}
