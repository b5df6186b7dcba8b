package limits

import (
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
)

const (
	// mostBuckets bounds the levels that a belief tells apart. A price has thousands.
	mostBuckets = 32
	// priorRows is how many like rows the prior counts for.
	priorRows = 1.5
	// foresight is the chance that an oracle rejects a count which is lost but not complete.
	foresight = 0.35
	// presumption is the chance from which a no is put down to one bound, and that is not asked about again.
	presumption = 0.9
)

// A belief is the distribution of one measure's bound, over its interval.
type belief struct {
	from, width int
	// mass has the chance of each bucket of levels and, last, that there is no bound tighter than the proved one.
	mass []float64
}

// below is the chance that the bound is below a level, which the oracle would then reject.
func (b *belief) below(level int) (chance float64) {
	left := level - b.from
	for _, mass := range b.mass[:len(b.mass)-1] {
		if left < b.width {
			return chance + mass*float64(max(left, 0))/float64(b.width)
		}
		chance, left = chance+mass, left-b.width
	}
	return chance
}

// exists is the chance that there is a bound still to find.
func (b *belief) exists() float64 { return 1 - b.mass[len(b.mass)-1] }

// quantile is the least level that is rejected with some chance, or else the most that tells anything.
func (b *belief) quantile(chance float64, proved int) int {
	sum := 0.0
	for i, mass := range b.mass[:len(b.mass)-1] {
		if sum+mass >= chance {
			return min(proved, b.from+i*b.width+max(1, int(float64(b.width)*(chance-sum)/mass)))
		}
		sum += mass
	}
	return proved
}

// weigh multiplies the chances of the levels below one, and of the others.
func (b *belief) weigh(level int, under, over float64) {
	total := 0.0
	for i := range b.mass {
		share := min(max(float64(level-b.from-i*b.width)/float64(b.width), 0), 1)
		if i == len(b.mass)-1 {
			share = 0
		}
		b.mass[i] *= share*under + (1-share)*over
		total += b.mass[i]
	}
	for i := range b.mass {
		b.mass[i] /= total
	}
}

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

func newBeliefs(l *versionspace.Limits, last *beliefs) *beliefs {
	b := &beliefs{
		limits: l, pending: l.Pending(), clauses: map[*measures.Measure][]*versionspace.LimitClause{},
		beliefs: make([]*belief, len(l.Measures)), peers: make([]*peers, len(l.Classes)), presumed: map[*measures.Measure]int{},
	}
	if last != nil {
		for m := range last.clauses {
			belief := last.of(m)
			level := belief.quantile(0.5, m.Top) - 1
			if l.Of(m).Open() && level >= l.Of(m).Accepted && belief.below(level+1) >= presumption {
				b.presumed[m] = level
			}
		}
	}
	// The narrowest go first, and explain the others away.
	slices.SortStableFunc(b.pending, func(x, y *versionspace.LimitClause) int { return len(x.Suspects) - len(y.Suspects) })
	for _, clause := range b.pending {
		b.condition(clause)
	}
	return b
}

// condition takes in a no, as if its suspects stayed independent.
func (b *beliefs) condition(clause *versionspace.LimitClause) {
	const otherCause = 1e-6
	judged, innocent := make([]float64, len(clause.Suspects)), make([]float64, len(clause.Suspects))
	none := 1 - otherCause
	for i, s := range clause.Suspects {
		if judged[i] = 1; !s.Shown {
			judged[i] = foresight
		}
		innocent[i] = max(1-judged[i]*b.of(s.Measure).below(s.Level+1), otherCause)
		none *= innocent[i]
	}
	for i, s := range clause.Suspects {
		others := none / innocent[i]
		b.of(s.Measure).weigh(s.Level+1, 1-(1-judged[i])*others, 1-others)
		b.clauses[s.Measure] = append(b.clauses[s.Measure], clause)
	}
}

// target returns the level that a test of a measure should reach, and the chance of a no. That is the level most in doubt,
// or a sure no that no answer has given yet.
func (b *beliefs) target(m *measures.Measure) (level int, chance float64) {
	const nearlyEven = 0.45
	belief := b.of(m)
	level = belief.quantile(nearlyEven, b.limits.Of(m).Proved)
	if b.clauses[m] != nil && belief.below(level) >= presumption {
		return max(level-1, belief.from+1), belief.below(level - 1)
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
	in, peers := b.limits.Of(m), b.peersOf(m)
	levels := max(in.Proved-in.Accepted, 0)
	belief := &belief{from: in.Accepted, width: max(1, (levels+mostBuckets-1)/mostBuckets)}
	hazard := func(from, to int) float64 {
		chance := exists(m) * (tighter(m, to) - tighter(m, from)) / (1 - exists(m)*tighter(m, from))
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
	for from := in.Accepted; from < in.Proved; from += belief.width {
		chance := left * hazard(from, min(from+belief.width, in.Proved))
		belief.mass, left = append(belief.mass, chance), left-chance
	}
	belief.mass = append(belief.mass, left)
	if p := in.Statement; levels > 0 && p != nil && p.Answers[0].Values != nil {
		// A no showed that there is a bound, and nothing singles out the level of that no.
		belief.weigh(in.Proved, 1, hazard(in.Proved, in.Proved+1))
	}
	b.beliefs[m.ID] = belief
	return belief
}

// risk is the chance that the oracle rejects a question for one measure's sake.
func (b *belief) risk(lost, shown int) float64 {
	chance := b.below(shown)
	if lost > shown {
		chance += foresight * (b.below(lost) - chance)
	}
	return chance
}
