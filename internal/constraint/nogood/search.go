package nogood

import (
	"context"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/closing"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// evenRisk is the risk of a question that is as likely to have a no as a yes, and so tells the most.
	evenRisk = math.Ln2
	// promisingOdds is what a value's likeliest pair must have for the value to be looked at again.
	promisingOdds = 0.1
	// maxBlind is how many complete questions may be spent on finding the first yes.
	maxBlind = 1000
)

// A search looks for noes: first among the pairs of values, then among whole solutions.
type search struct {
	odds *odds
	// tries counts the questions that were built on each pair.
	tries map[[2]uint]int
	// design is the present pass over the solutions, and passed how far the nogoods had come when it began.
	design *closing.Design
	passed versionspace.Revision
	// pass counts the passes before it that changed nothing.
	pass int
	// asked counts its questions and passes.
	asked int
}

// Blind reports whether complete questions have failed to find a single yes.
func (l *Learner) Blind() bool {
	return l.complete() && len(l.accepted.all) == 0 && len(l.space.Strays()) > 0
}

// SearchPairs asks about the pairs of values that no yes has, the likeliest to be forbidden first and the others many at a time.
// It reports whether any is left.
func (l *Learner) SearchPairs(ctx context.Context, ask Asker) (busy bool, err error) {
	if l.search == nil {
		return false, nil
	}
	if l.catchUp(); l.complete() && len(l.accepted.all) == 0 {
		return l.SearchSolutions(ctx, ask)
	}
	o := l.search.odds
	for ask.Room() > 0 && o.pairs.Open() > 0 {
		taken := l.taken()
		k, m, found := l.seed(taken)
		if !found {
			break
		}
		solution, outcome, err := o.pairs.Through(ctx, l.solver, k, m, l.rng)
		if outcome == solve.None && err == nil {
			continue
		}
		var part, question model.Assignment
		if order, risks := o.gather(k, m, o.pairs.Present(solution), evenRisk, taken); outcome == solve.Found && err == nil {
			// A program rejects a budget only once all is assigned.
			if n := len(order); n > 2 && (risks[n-1]-evenRisk > evenRisk-risks[n-2] || n == len(solution)) {
				order = order[:n-1]
			}
			part = o.values(order)
			question, err = l.pose(ctx, part, nil)
		}
		if err != nil {
			return true, err
		}
		// A pair that comes up again had a skip, or a no for another kind of rule. The closing check will come back to it.
		if l.search.tries[[2]uint{k, m}]++; question == nil || l.search.tries[[2]uint{k, m}] > maxSkips {
			o.pairs.RuleOut(k, m)
		} else if q := ask.Test(question, strategy.Step{Name: stepPairs}); q != nil && l.complete() {
			l.about[q] = part
		}
	}
	return o.pairs.Open() > 0, nil
}

// taken lists the values of the questions in flight and the noes in hand, whose pairs are being seen to.
func (l *Learner) taken() (sets []*bitset.BitSet) {
	for _, q := range l.space.InFlight() {
		sets = append(sets, l.search.odds.pairs.Present(q.Values))
	}
	for _, t := range l.tasks {
		sets = append(sets, l.search.odds.pairs.Present(t.no.Values))
	}
	return sets
}

// seed picks the open pair to build a question on: a promising value's likeliest, or else that of any value.
func (l *Learner) seed(taken []*bitset.BitSet) (k, m uint, found bool) {
	o := l.search.odds
	n := uint(len(o.literals))
	likeliest := func(k uint) (uint, float64) {
		free := o.pairs.Partners(k).Clone()
		for _, set := range taken {
			if set.Test(k) && o.of(k, k) > 0 {
				return 0, 0
			} else if set.Test(k) {
				free.InPlaceDifference(set)
			}
		}
		if free.None() {
			return 0, 0
		}
		m, odds := o.likeliest(k, free)
		if odds > promisingOdds && m != k && o.share[m] > 0 {
			m = o.commonest(free)
		}
		return m, odds
	}
	for ; len(o.promising) > 0; o.promising = o.promising[1:] {
		if m, odds := likeliest(o.promising[0]); odds > promisingOdds {
			return o.promising[0], m, true
		}
	}
	start := l.rng.UintN(n)
	for i := range n {
		if m, odds := likeliest((start + i) % n); odds > 0 {
			return (start + i) % n, m, true
		}
	}
	return 0, 0, false
}

// SearchSolutions looks for longer rules among whole solutions, until a pass over them changes nothing. Then it looks for
// nogoods that are too general, and starts again if there are any. It reports whether it has yet to finish.
func (l *Learner) SearchSolutions(ctx context.Context, ask Asker) (busy bool, err error) {
	s := l.search
	if s == nil || l.settings.Person && !l.complete() {
		return false, nil
	}
	for l.catchUp(); err == nil; l.catchUp() {
		changed := s.design == nil || s.passed != l.space.Revision() || l.Blind() && s.asked < maxBlind
		switch {
		case !changed && s.design.Done() && (s.pass == len(l.passes())-1 || l.Blind()):
			return slices.ContainsFunc(l.space.InFlight(), func(q *versionspace.Question) bool { return q.Asked.Purpose == "" }), nil
		case ask.Room() == 0:
			return true, nil
		case s.design != nil && !s.design.Done():
			err = l.follow(ctx, ask)
		case len(l.tasks)+len(l.space.InFlight()) > 0:
			return true, nil
		default:
			if s.pass++; changed {
				s.pass = 0
			} else if s.pass == 1 {
				err = l.prune(ctx, ask)
				l.catchUp()
			}
			s.design = l.passes()[s.pass](closing.Env{Space: l.space, Solver: l.solver, CompleteOnly: l.complete(), Rand: l.rng})
			s.passed, s.asked = l.space.Revision(), s.asked+1
		}
	}
	return true, err
}

// passes lists the designs that must in turn change nothing. The last asks too much of a person.
func (l *Learner) passes() []func(closing.Env) *closing.Design {
	passes := []func(closing.Env) *closing.Design{closing.Solutions, closing.Breaches}
	if l.complete() && !l.settings.Person {
		return append(passes, closing.Unlocks)
	}
	return passes
}

func (l *Learner) follow(ctx context.Context, ask Asker) error {
	l.search.design.Solver = l.solver
	probe, err := l.search.design.Next(ctx)
	if probe.Values != nil && ask.Test(probe.Values, strategy.Step{Name: probe.Step, Call: probe.Call}) != nil {
		l.search.asked++
	}
	return err
}

// prune drops the nogoods that the others imply, the longest first. Complete questions cannot tell them from
// the oracle's own rules, and each would keep another from being broken alone.
func (l *Learner) prune(ctx context.Context, ask Asker) error {
	if !l.complete() {
		return nil
	}
	// One that alone accounts for some no is needed.
	needed := map[*versionspace.Nogood]bool{}
	for _, q := range l.space.Questions() {
		if q.Verdict != events.No {
			continue
		}
		if n := l.space.Blame(q); n != nil && !needed[n] {
			needed[n] = !slices.ContainsFunc(l.space.Nogoods(), func(other *versionspace.Nogood) bool { return other != n && other.Rejects(q.Values) })
		}
	}
	kept := slices.Clone(l.space.Nogoods())
	slices.SortStableFunc(kept, func(a, b *versionspace.Nogood) int { return len(a.Scope) - len(b.Scope) })
	solver := solve.New(l.problem, l.problem.Known)
	var implied events.Superseded
	for i, n := range slices.Backward(slices.Clone(kept)) {
		if needed[n] {
			continue
		}
		options := solve.Options{BreakOneOf: []model.Constraint{n.Constraint}, Budget: solve.Quick}
		for _, other := range slices.Concat(kept[:i], kept[i+1:]) {
			options.Assume = append(options.Assume, other.Constraint)
		}
		if _, outcome, err := solver.Find(ctx, options); err != nil {
			return err
		} else if outcome == solve.None {
			kept, implied.Constraints = slices.Delete(kept, i, i+1), append(implied.Constraints, l.problem.Format(n.Constraint))
		}
	}
	if implied.Constraints != nil {
		ask.Conclude(implied)
	}
	return nil
}
