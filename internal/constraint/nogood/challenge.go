package nogood

import (
	"context"
	"maps"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/closing"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	stepChallenge = "challenge"
	// Each nogood is challenged leastChallenges times, and in its share of spareChallenges, which at least leastSharing share.
	leastChallenges, spareChallenges, leastSharing = 2, 80, 10
	// One that the examples hardly bear out gets gentleChallenges more.
	gentleChallenges = 3
	// While it has not been seen with some likely escape, a pair is challenged up to pairChallenges more times,
	// and a longer nogood up to longChallenges. Single values share valueChallenges.
	pairChallenges, longChallenges, valueChallenges = 4, 24, 300
)

// A challenger is one pass over the nogoods that breaks each alone, in several surroundings. A complete no may have had
// another cause, and a nogood then stands for a longer one: some other value, its escape, makes it acceptable.
type challenger struct {
	*Learner
	bare     *solve.Solver
	breaches *coverage.Breaches
	// nogoods are those of the start of the pass, and queue those still to come.
	nogoods []*versionspace.Nogood
	queue   []*trial
	singles int
	// redundant would each keep another from being broken alone, so they are dropped at the end.
	redundant map[*versionspace.Nogood]bool
}

// A trial is how far one nogood has been challenged.
type trial struct {
	*versionspace.Nogood
	// alone are the noes that break no other nogood, and count is how many of them were challenges.
	alone []model.Assignment
	count int
	// ways are the combinations of values that it forbids, and that the others may allow.
	ways []model.Assignment
}

func (l *Learner) challenges() pass {
	c := &challenger{Learner: l, bare: solve.New(l.problem, l.problem.Known), nogoods: slices.Clone(l.space.Nogoods())}
	c.breaches, c.redundant = coverage.NewBreaches(l.problem, c.others(nil)), map[*versionspace.Nogood]bool{}
	// A pair need not be challenged again, unless a nogood that narrowed its surroundings has gone.
	var freed []model.Var
	for _, n := range l.search.challenged {
		if n.Lapsed {
			freed = append(freed, n.Scope...)
		}
	}
	l.search.challenged = c.nogoods
	maps.DeleteFunc(l.search.withstood, func(n *versionspace.Nogood, _ bool) bool {
		return len(n.Scope) > 2 || slices.ContainsFunc(n.Scope, func(v model.Var) bool { return slices.Contains(freed, v) })
	})
	once, twice, breaking := bitset.New(0), bitset.New(0), map[*versionspace.Nogood]*bitset.BitSet{}
	for _, n := range c.nogoods {
		breaking[n] = l.rejected.breaking(n.Constraint, n.Noes[0].Values)
		twice.InPlaceUnion(once.Intersection(breaking[n]))
		if once.InPlaceUnion(breaking[n]); len(n.Scope) == 1 {
			c.singles++
		}
	}
	for _, n := range c.nogoods {
		if l.search.withstood[n] && breaking[n].DifferenceCardinality(twice) > 0 {
			continue
		}
		t := &trial{Nogood: n, ways: c.breaches.Of(n.Constraint)}
		for i := range breaking[n].Difference(twice).EachSet() {
			if t.alone = append(t.alone, l.rejected.all[i]); l.challenged.Test(i) {
				t.count++
			}
		}
		c.queue = append(c.queue, t)
	}
	// Of those that imply each other, the shortest stay.
	slices.SortStableFunc(c.queue, func(a, b *trial) int { return len(b.Scope) - len(a.Scope) })
	return c.next
}

// others lists the network without one nogood.
func (c *challenger) others(n *versionspace.Nogood) (network []model.Constraint) {
	for _, other := range c.space.Nogoods() {
		if other != n && !c.redundant[other] {
			network = append(network, other.Constraint)
		}
	}
	for _, b := range c.space.Limits.Stated() {
		network = append(network, b.Constraints()...)
	}
	return append(network, c.space.Bias.Constraints(c.space.Learned())...)
}

func (c *challenger) next(ctx context.Context, ask Asker) (closing.Probe, bool, error) {
	if len(c.queue) == 0 {
		var dropped events.Superseded
		for _, n := range c.nogoods {
			if c.redundant[n] {
				dropped.Constraints = append(dropped.Constraints, c.problem.Format(n.Constraint))
			}
		}
		if dropped.Constraints != nil {
			ask.Conclude(dropped)
		}
		return closing.Probe{}, false, nil
	}
	t := c.queue[0]
	a, err := c.challenge(ctx, t)
	if a == nil {
		c.queue, c.search.withstood[t.Nogood] = c.queue[1:], true
	}
	return closing.Probe{Values: a, Step: stepChallenge}, true, err
}

// challenge returns the next assignment that breaks a nogood alone, or nil. The first is among the highest
// values, the second among the lowest, and the others among those that it has not been seen with.
func (c *challenger) challenge(ctx context.Context, t *trial) (model.Assignment, error) {
	least, most := c.quota(t)
	for !t.Lapsed && len(t.ways) > 0 && t.count < most {
		way := max(0, slices.IndexFunc(t.ways, func(way model.Assignment) bool { return !t.has(way) }))
		options := solve.Options{Fixed: t.ways[way], Nearest: true, Seed: c.rng.Uint64(), Budget: solve.Quick}
		due := t.count < least || !t.has(options.Fixed)
		implied, escapes := c.implied(options.Fixed), model.Assignment(nil)
		if t.count >= min(2, least) {
			escapes = c.escapes(t, options.Fixed)
		}
		if escapes = without(joined(implied, escapes), implied); !due && escapes == nil {
			break
		}
		switch options.Hint = implied; {
		case t.count < 2:
			options.Prefer = []solve.Order{solve.High, solve.Low}[t.count]
		case t.count < least && t.count%2 == 0:
			options.Hint = c.gentle(options.Fixed)
		default:
			options.Hint = joined(implied, escapes)
		}
		options.Assume = c.others(t.Nogood)
		a, outcome, err := c.bare.Find(ctx, options)
		switch {
		case err != nil:
			return nil, err
		case outcome != solve.Found:
			t.ways = slices.Delete(t.ways, way, way+1)
			continue
		case !due && len(without(escapes, a)) == len(escapes):
			return nil, nil
		}
		if t.count++; c.asked[coverage.Key(a)] == nil {
			t.alone, t.ways = append(t.alone, a), append(t.ways[1:], t.ways[0])
			return a, nil
		}
	}
	if t.Lapsed || t.alone != nil {
		return nil, nil
	}
	_, outcome, err := c.bare.Find(ctx, solve.Options{Assume: c.others(t.Nogood), BreakOneOf: []model.Constraint{t.Constraint}, Budget: solve.Quick})
	if outcome == solve.None {
		c.redundant[t.Nogood] = true
	}
	return nil, err
}

// quota is how many challenges a nogood gets in any case, and at most.
func (c *challenger) quota(t *trial) (least, most int) {
	least = leastChallenges + spareChallenges/max(len(c.nogoods), leastSharing)
	if len(t.ways) == 1 && c.search.odds.inGroup(t.ways[0]) {
		return least - 1, least - 1
	}
	if c.doubtful(t.ways) {
		least += gentleChallenges
	}
	switch len(t.Scope) {
	case 1:
		most = valueChallenges / max(c.singles, leastSharing)
	case 2:
		most = pairChallenges
	default:
		most = longChallenges
	}
	return least, least + most + len(t.ways) - 1
}

// doubtful reports whether chance could well have kept a nogood's first way out of the examples.
func (c *challenger) doubtful(ways []model.Assignment) bool {
	const telling = 5
	total := float64(c.examples.Count())
	expected := total
	for _, way := range ways[:min(1, len(ways))] {
		for _, b := range way {
			expected *= float64(c.examples.IntersectionCardinality(c.accepted.with(b))) / max(1, total)
		}
	}
	return expected < telling && len(ways) > 0 && len(ways[0]) > 1
}

// implied lists the options that every yes with some value of a way has on. The rules that ask for them may be
// missing from the network, because they follow from the nogood that is being broken.
func (l *Learner) implied(way model.Assignment) (options model.Assignment) {
	pairs, never := l.search.odds.unseen, bitset.New(0)
	for k := range pairs.Present(way).Intersection(l.search.odds.seen).EachSet() {
		never.InPlaceUnion(pairs.Partners(k))
	}
	for k := range never.Intersection(l.search.odds.off).EachSet() {
		if _, on, is := l.option(pairs.Literals()[k].Var); is && !never.Test(k+1) {
			options = append(options, on)
		}
	}
	return options
}

// gentle returns a yes with one of a way's values, changed so as to have no other pair that is new. A nogood may
// mask rules that follow from it, and these surroundings are the likeliest to keep them.
func (c *challenger) gentle(way model.Assignment) model.Assignment {
	base := c.accepted.around(without(way, way[c.rng.IntN(len(way)):][:1]), c.rng)
	return familiar(c.search.odds.unseen, way, base, base)
}

func (t *trial) has(part model.Assignment) bool {
	return slices.ContainsFunc(t.alone, func(no model.Assignment) bool { return no.Contains(part) })
}

// escapes gives each variable a value, if it has one, that some yes has and no breach of a nogood has had.
// Of a pair it lists only the likely ones, since any other is common enough to come up by itself: those of variables
// that have shared a nogood with its own, and options that no yes has beside both its values.
func (c *challenger) escapes(t *trial, way model.Assignment) (values model.Assignment) {
	likely := func(b model.Binding) bool {
		off, _, is := c.option(b.Var)
		return len(way) > 2 || slices.ContainsFunc(way, func(own model.Binding) bool {
			return c.neighbours[own.Var].Test(uint(b.Var)) || (!is || b != off) && !c.accepted.together(b, own)
		})
	}
	for v, columns := range c.accepted.columns {
		if _, own := way.Value(model.Var(v)); own || len(columns) < 2 {
			continue
		}
		start := c.rng.IntN(len(columns))
		for i := range columns {
			b := model.Binding{Var: model.Var(v), Value: columns[(start+i)%len(columns)].value}
			if !slices.ContainsFunc(t.alone, func(no model.Assignment) bool { return no[v] == b }) && likely(b) {
				values = append(values, b)
				break
			}
		}
	}
	return values
}
