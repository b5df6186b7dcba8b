package limits

import (
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
)

const (
	// evenBuckets is how many parts a wide interval is cut into, besides those that noes and like rows single out.
	evenBuckets = 16
	// priorRows is how many like rows the prior counts for.
	priorRows = 1.5
	// presumption is the chance from which a no is put down to one bound, and that is not asked about again.
	presumption = 0.9
	// The narrowest noes are weighed, in a few rounds. That bounds the time of a move.
	mostWeighed, rounds = 400, 3
)

// beliefs are the chances of all bounds at one moment: the prior, what like rows have turned out to have,
// and the noes that are not yet explained.
type beliefs struct {
	limits  *versionspace.Limits
	pending []*versionspace.LimitClause
	// clauses lists the pending ones that suspect each measure.
	clauses map[*measures.Measure][]*versionspace.LimitClause
	// presumed holds the levels of the bounds that the noes all but forced at the last moment.
	presumed map[*measures.Measure]int
	beliefs  []*belief // By measure, as needed.
	peers    []*peers  // By class, as needed.
}

// peers counts the measures of a class by the level at which they are bounded, and by the level that they have reached.
type peers struct{ bounded, reached []levelCount }

type levelCount struct{ level, count int }

func tally(counts []levelCount, level int) []levelCount {
	if i := slices.IndexFunc(counts, func(c levelCount) bool { return c.level == level }); i >= 0 {
		counts[i].count++
		return counts
	}
	return append(counts, levelCount{level, 1})
}

func between(counts []levelCount, from, to int) (sum float64) {
	for _, c := range counts {
		if from <= c.level && c.level < to {
			sum += float64(c.count)
		}
	}
	return sum
}

func newBeliefs(l *versionspace.Limits, last *beliefs, blind func(*versionspace.LimitClause) bool) *beliefs {
	b := &beliefs{
		limits: l, pending: l.Pending(), clauses: map[*measures.Measure][]*versionspace.LimitClause{},
		beliefs: make([]*belief, len(l.Measures)), peers: make([]*peers, len(l.Classes)), presumed: map[*measures.Measure]int{},
	}
	if last != nil {
		for m := range last.clauses {
			belief := last.of(m)
			level := belief.quantile(0.5) - 1
			if l.Of(m).Open() && level >= l.Of(m).Accepted && belief.below(level+1) >= presumption {
				b.presumed[m] = level
			}
		}
	}
	// The narrowest go first, and explain the others away.
	slices.SortStableFunc(b.pending, func(x, y *versionspace.LimitClause) int { return len(x.Suspects) - len(y.Suspects) })
	weighed := slices.DeleteFunc(slices.Clone(b.pending), blind)
	for _, clause := range weighed {
		for _, s := range clause.Suspects {
			b.clauses[s.Measure] = append(b.clauses[s.Measure], clause)
		}
	}
	weighed = weighed[:min(len(weighed), mostWeighed)]
	ratios := make([][]float64, len(weighed))
	for range rounds {
		for i, clause := range weighed {
			ratios[i] = b.condition(clause, ratios[i])
		}
	}
	return b
}

// condition is one step of belief propagation. It takes back what a no last said for each of its suspects,
// and says it again in the light of the other noes. It returns the new likelihood ratios.
func (b *beliefs) condition(clause *versionspace.LimitClause, ratios []float64) []float64 {
	const otherCause = 1e-6
	for i, ratio := range ratios {
		b.of(clause.Suspects[i].Measure).weigh(clause.Suspects[i].Level+1, ratio, true)
	}
	judged := func(s versionspace.Suspect) float64 {
		if s.Shown {
			return 1
		}
		return b.of(s.Measure).foreseen(s.Level + 1)
	}
	none, ratios := 1-otherCause, ratios[:0]
	for _, s := range clause.Suspects {
		innocent := max(1-judged(s)*b.of(s.Measure).below(s.Level+1), otherCause)
		none, ratios = none*innocent, append(ratios, innocent)
	}
	for i, s := range clause.Suspects {
		others := none / ratios[i]
		ratios[i] = (1 - (1-judged(s))*others) / (1 - others)
		b.of(s.Measure).weigh(s.Level+1, ratios[i], false)
	}
	return ratios
}

// target returns the level that a test of a measure should reach, and the chance of a no. That is the level most in doubt,
// or a sure no that no answer has given yet on so few cells.
func (b *beliefs) target(m *measures.Measure) (level int, chance float64) {
	const nearlyEven = 0.45
	belief := b.of(m)
	level = belief.quantile(nearlyEven)
	alone := func(c *versionspace.LimitClause) bool { return len(c.Question.Values) <= len(m.Sites(level)[0]) }
	if belief.below(level) >= presumption && slices.ContainsFunc(b.clauses[m], alone) {
		return max(level-1, belief.cuts[0]+1), belief.below(level - 1)
	}
	return level, belief.below(level)
}

func (b *beliefs) peersOf(m *measures.Measure) *peers {
	if b.peers[m.Class] == nil {
		p := &peers{}
		for _, peer := range b.limits.Classes[m.Class] {
			in := b.limits.Of(peer)
			p.reached = tally(p.reached, in.Accepted)
			if level, presumed := b.presumed[peer]; presumed {
				p.bounded = tally(p.bounded, level)
			} else if in.Stated < peer.Top && !in.Open() {
				p.bounded = tally(p.bounded, in.Accepted)
			}
		}
		b.peers[m.Class] = p
	}
	return b.peers[m.Class]
}

// of returns the belief about a measure. It is built level by level from the chance that the bound is there if it is
// no tighter, which like rows estimate without bias even while their own bounds are unknown.
func (b *beliefs) of(m *measures.Measure) *belief {
	if b.beliefs[m.ID] != nil {
		return b.beliefs[m.ID]
	}
	in, peers, prior := b.limits.Of(m), b.peersOf(m), exists(m)
	belief := &belief{cuts: b.cuts(m), tolerated: in.Tolerated}
	hazard := func(from, to int) float64 {
		below := prior * tighter(m, from)
		chance := (prior*tighter(m, to) - below) / (1 - below)
		bounded := between(peers.bounded, from, to)
		if own, presumed := b.presumed[m]; presumed && from <= own && own < to {
			bounded--
		}
		chance = (priorRows*chance + bounded) / (priorRows + bounded + between(peers.reached, to, math.MaxInt))
		if from == in.Accepted { // Past solutions pile up against a limit.
			odds := chance / (1 - chance) * math.Pow(float64(1+in.Attained), 1.3)
			chance = odds / (1 + odds)
		}
		return min(max(chance, 1e-9), 0.99)
	}
	left := 1.0
	belief.mass = make([]float64, 0, len(belief.cuts))
	for i, to := range belief.cuts[1:] {
		chance := left * hazard(belief.cuts[i], to)
		belief.mass, left = append(belief.mass, chance), left-chance
	}
	belief.mass = append(belief.mass, left)
	if p := in.Statement; in.Open() && p != nil && p.Answers[0].Values != nil {
		// A no showed that there is a bound, and nothing singles out the level of that no.
		belief.weigh(in.Proved, 1/hazard(in.Proved, in.Proved+1), false)
	}
	b.beliefs[m.ID] = belief
	return belief
}

// cuts divides an interval evenly, and also around the levels of like rows and after the lowest that noes have lost.
func (b *beliefs) cuts(m *measures.Measure) []int {
	in := b.limits.Of(m)
	cuts, width := append(make([]int, 0, 2*evenBuckets+2), in.Accepted+1, in.Proved), max(1, (in.Proved-in.Accepted)/evenBuckets)
	if width > 1 {
		for _, clause := range b.clauses[m] {
			i := slices.IndexFunc(clause.Suspects, func(s versionspace.Suspect) bool { return s.Measure == m })
			cuts = append(cuts, clause.Suspects[i].Level+1)
		}
		cuts = slices.Compact(slices.Sorted(slices.Values(cuts)))
		cuts = append(cuts[:min(len(cuts), evenBuckets)], in.Proved)
		for _, peer := range b.peersOf(m).bounded {
			cuts = append(cuts, peer.level, peer.level+1)
		}
	}
	for level := in.Accepted; level < in.Proved; level += width {
		cuts = append(cuts, level)
	}
	cuts = slices.DeleteFunc(cuts, func(level int) bool { return level <= in.Accepted || level > in.Proved })
	slices.Sort(cuts)
	return slices.Insert(slices.Compact(cuts), 0, in.Accepted)
}
