package nogood

import (
	"context"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/closing"
	"elicit/internal/constraint/coverage"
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
	// maxLowerings is how often an option is switched off before that is given up.
	maxLowerings = 6
	// maxBlind is how many complete questions may be spent on finding the first yes.
	maxBlind = 1000
)

// A search looks for noes: first among the pairs of values, then among whole solutions.
type search struct {
	odds *odds
	// tries counts the questions that were built on each pair.
	tries map[[2]uint]int
	// lowered holds the questions that have switched each option off.
	lowered map[uint][]*versionspace.Question
	// challenged are the nogoods of the last pass of challenges, and withstood holds those that have had all theirs.
	challenged []*versionspace.Nogood
	withstood  map[*versionspace.Nogood]bool
	// pass is the present pass over the solutions, and passed how far the nogoods had come when it began.
	pass   pass
	passed versionspace.Revision
	// fruitless counts its questions since the network was last seen to change, to latest.
	fruitless int
	latest    versionspace.Revision
	// clean counts the passes in a row that changed nothing, with the present one.
	clean int
	// rotated says that the search for missing rules has once been clean, and now comes last.
	rotated bool
	// asked counts its questions and passes.
	asked int
}

// A pass makes the questions of one part of the search. It may return none and yet have more.
type pass func(context.Context, Asker) (probe closing.Probe, more bool, err error)

// Challenges reports whether the search breaks each nogood alone in several surroundings. The learner may be nil.
func (l *Learner) Challenges() bool { return l != nil && l.search != nil && l.complete() }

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
	pairs := l.search.odds.pairs
	for ask.Room() > 0 && pairs.Open() > 0 && err == nil {
		taken := l.taken()
		switch k, m, found := l.seed(taken); {
		case !found:
			return true, nil
		case k != m && l.mustLower(k):
			err = l.lower(ctx, k, ask)
		default:
			err = l.askAround(ctx, k, m, taken, ask)
		}
	}
	return pairs.Open() > 0, err
}

// askAround asks about a pair, with as many other open ones as leave a yes an even bet; or rules it out.
func (l *Learner) askAround(ctx context.Context, k, m uint, taken []*bitset.BitSet, ask Asker) error {
	o := l.search.odds
	solution, outcome, err := o.pairs.Through(ctx, l.solver, k, m, l.rng)
	if outcome == solve.None || err != nil {
		return err
	}
	among := o.pairs.Present(solution)
	if l.complete() && (o.off.Test(k) || o.off.Test(m)) {
		among = among.Intersection(o.off).Set(k).Set(m)
	}
	var part, question model.Assignment
	if order, risks := o.gather(k, m, among, evenRisk, taken); outcome == solve.Found {
		// A program rejects a budget only once all is assigned.
		if n := len(order); n > 2 && (risks[n-1]-evenRisk > evenRisk-risks[n-2] || n == len(solution)) {
			order = order[:n-1]
		}
		part = o.values(order)
		question, err = l.pose(ctx, part, nil)
	}
	// A pair that comes up again had a skip, or a no for another kind of rule. The closing check will come back to it.
	if l.search.tries[[2]uint{k, m}]++; question == nil || l.search.tries[[2]uint{k, m}] > maxSkips {
		o.pairs.RuleOut(k, m)
	} else if q := ask.Test(question, strategy.Step{Name: stepPairs}); q != nil && l.complete() {
		l.about[q] = part
	}
	return err
}

// lower switches an option off in a yes, with whatever seems to need it. A no is then for a group that is left with no member,
// which has to be known before questions can leave a yes far behind.
func (l *Learner) lower(ctx context.Context, k uint, ask Asker) error {
	off := model.Assignment{l.search.odds.literals[k]}
	on := model.Assignment{{Var: off[0].Var, Value: l.problem.Variables[off[0].Var].Domain.Max()}}
	question, err := l.pose(ctx, off, l.accepted.around(on, l.rng))
	q := l.asked[coverage.Key(question)]
	if question != nil && q == nil {
		if q = ask.Test(question, strategy.Step{Name: stepLower}); q != nil {
			l.about[q] = off
		}
	}
	l.search.lowered[k] = append(l.search.lowered[k], q)
	return err
}

// mustLower reports whether a value is an option's being off, which has so far had only noes.
func (l *Learner) mustLower(k uint) bool {
	asked := l.search.lowered[k]
	return l.complete() && l.search.odds.off.Test(k) && len(asked) < maxLowerings &&
		!slices.ContainsFunc(asked, func(q *versionspace.Question) bool { return q == nil || q.Verdict != events.No })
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
// For complete questions, what options need goes before what they exclude, so that all the others can then be left out.
func (l *Learner) seed(taken []*bitset.BitSet) (k, m uint, found bool) {
	o := l.search.odds
	for ; len(o.promising) > 0; o.promising = o.promising[1:] {
		k = o.promising[0]
		if m, odds := o.partner(k, o.pairs.Partners(k), taken); odds > promisingOdds || odds > 0 && l.mustLower(k) {
			return k, m, true
		}
	}
	n := uint(len(o.literals))
	for k = 0; k < n && l.complete(); k++ {
		if !o.off.Test(k) {
			if m, odds := o.partner(k, o.off, taken); odds > 0 {
				return k, m, true
			}
		}
	}
	start := l.rng.UintN(n)
	for i := range n {
		k = (start + i) % n
		if m, odds := o.partner(k, o.pairs.Partners(k), taken); odds > 0 {
			return k, m, true
		}
	}
	return 0, 0, false
}

// partner picks, among some values, the one to ask about with a value, and returns the greatest odds of any. It leaves out taken pairs.
func (o *odds) partner(k uint, among *bitset.BitSet, taken []*bitset.BitSet) (uint, float64) {
	if o.pairs.Partners(k).IntersectionCardinality(among) == 0 {
		return 0, 0
	}
	free := o.pairs.Partners(k).Intersection(among)
	for _, set := range taken {
		if set.Test(k) && !o.seen.Test(k) {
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

// SearchSolutions looks for longer rules among whole solutions, until a pass over them changes nothing. Then it looks for
// nogoods that are too general, and starts again if there are any. It reports whether it has yet to finish.
func (l *Learner) SearchSolutions(ctx context.Context, ask Asker) (busy bool, err error) {
	s := l.search
	if s == nil || l.settings.Person && !l.complete() {
		return false, nil
	}
	for l.catchUp(); err == nil; l.catchUp() {
		changed := s.clean == 0 || s.passed != l.space.Revision() || l.Blind() && s.asked < maxBlind
		switch {
		case !changed && s.pass == nil && (s.clean == len(l.passes()) || l.Blind()):
			return slices.ContainsFunc(l.space.InFlight(), func(q *versionspace.Question) bool { return q.Asked.Purpose == "" }), nil
		case ask.Room() == 0:
			return true, nil
		case s.pass != nil:
			err = l.follow(ctx, ask)
		case len(l.tasks)+len(l.space.InFlight()) > 0:
			return true, nil
		default:
			if s.clean++; changed {
				s.clean = 1
			} else if l.complete() && s.clean == 2 && !s.rotated {
				// What the later passes change seldom calls for the first, which is the slowest to plan.
				s.rotated, s.clean = true, 1
			}
			s.pass, s.passed, s.asked = l.passes()[s.clean-1](), l.space.Revision(), s.asked+1
		}
	}
	return true, err
}

// passes lists the passes that must in turn change nothing.
func (l *Learner) passes() []func() pass {
	of := func(plan func(closing.Env) *closing.Design) func() pass {
		return func() pass {
			design := plan(closing.Env{Space: l.space, Solver: l.solver, CompleteOnly: l.complete(), Rand: l.rng})
			return func(ctx context.Context, _ Asker) (probe closing.Probe, more bool, err error) {
				if design.Solver = l.solver; !design.Done() {
					probe, err = design.Next(ctx)
				}
				return probe, !design.Done(), err
			}
		}
	}
	if !l.complete() {
		return []func() pass{of(closing.Solutions), of(closing.Breaches)}
	}
	if l.search.rotated {
		return []func() pass{l.challenges, l.leaps, of(closing.Solutions)}
	}
	return []func() pass{of(closing.Solutions), l.challenges, l.leaps}
}

func (l *Learner) follow(ctx context.Context, ask Asker) error {
	probe, more, err := l.search.pass(ctx, ask)
	s := l.search
	if now := l.space.Revision(); now != s.latest {
		s.latest, s.fruitless = now, 0
	}
	if limit, set := l.settings.ProbeLimit(); set && s.fruitless >= limit && len(l.accepted.all) > 0 {
		probe, more = closing.Probe{}, false
	}
	if probe.Values != nil && ask.Test(probe.Values, strategy.Step{Name: probe.Step, Call: probe.Call}) != nil {
		s.asked, s.fruitless = s.asked+1, s.fruitless+1
	}
	if !more {
		s.pass, s.fruitless = nil, 0
	}
	return err
}
