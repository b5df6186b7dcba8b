package nogood

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/closing"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	stepLeap = "leap"
	// After the last yes, the search has drawsPerValue random leaps for each barred value and each doubtful set of twins,
	// or leastDraws. With the listed ones they are at most half as many as the session's other questions, but from leastLeaps to mostLeaps.
	drawsPerValue, leastDraws, leastLeaps, mostLeaps = 60, 300, 1200, 4000
	// With fewExamples, more is likely to be locked, so the search is twice as long and has the most leaps.
	fewExamples = 32
	// standInTries is in how many surroundings a stand-in is tried.
	standInTries = 4
	// maxBarredDomain is the largest domain whose values are each tried.
	maxBarredDomain = 32
)

// A leaper is one pass that breaks several nogoods at once. False ones can cover for each other: if a product needs
// one of b and c and no yes has c, then it seems to need b and to bar c, and neither can be broken alone with a yes.
type leaper struct {
	*Learner
	bare    *solve.Solver
	network []model.Constraint
	// needs are the ways to break the nogoods that ask for an option, and listed the stand-ins to try in them.
	needs  []need
	listed []standIn
	// barred holds the values that no yes has, in each order that may bring related ones together.
	barred [][]model.Binding
	// twins are sets of options that are alike in every yes, where few examples bear that out.
	twins [][]model.Binding
	// seen lists the options that some yes has on.
	seen []model.Binding
}

// A need is a nogood's way in which some options, its members, are off.
type need struct {
	way model.Assignment
	// members are those options, switched on.
	members []model.Binding
}

// A standIn is an option that may meet a need too, and how unlikely that is.
type standIn struct {
	need   *need
	option model.Binding
	doubt  float64
}

func (l *Learner) leaps() pass {
	s := &leaper{Learner: l, bare: solve.New(l.problem, l.problem.Known), network: l.space.Network()[len(l.problem.Known):]}
	barred := l.barredValues()
	s.barred = orders(l.problem, barred)
	s.listOptions()
	s.listStandIns(barred)
	failed, others := 0, 0
	for _, q := range l.space.Questions() {
		switch {
		case q.Asked.Step != stepLeap:
			others++
		case q.Verdict == events.Yes:
			failed = 0
		default:
			failed++
		}
	}
	draws := drawsPerValue * (len(barred) + len(s.twins))
	if draws > 0 {
		draws = max(draws, leastDraws)
	}
	patience := min(max(leastLeaps, others/2), mostLeaps)
	if l.examples.Count() <= fewExamples {
		draws, patience = 2*draws, mostLeaps
	}
	left, revision := min(len(s.listed)+draws, patience-failed), l.space.Revision()
	tries := 4 * left // A small problem runs out of new questions.
	return func(ctx context.Context, _ Asker) (probe closing.Probe, more bool, err error) {
		if tries--; left <= 0 || tries < 0 || revision != l.space.Revision() {
			return probe, false, nil
		}
		var a model.Assignment
		if len(s.listed) > 0 && (draws == 0 || tries%3 > 0) {
			a, err = s.leap(ctx, s.listed[0].need.way, s.listed[0].option)
			s.listed = s.listed[1:]
		} else if draws > 0 {
			a, err = s.draw(ctx)
		}
		if a != nil && l.asked[coverage.Key(a)] == nil {
			left, probe = left-1, closing.Probe{Values: a, Step: stepLeap}
		}
		return probe, true, err
	}
}

// barredValues lists the values that no yes has, of variables with few. An option that many examples all have is no accident.
func (l *Learner) barredValues() (values []model.Binding) {
	for _, b := range l.search.odds.literals {
		off, _, is := l.option(b.Var)
		settled := is && b == off && l.examples.Count() > fewExamples || l.problem.Variables[b.Var].Domain.Len() > maxBarredDomain
		if l.accepted.count(b) == 0 && !settled && !l.space.BreaksKnown(model.Assignment{b}) {
			values = append(values, b)
		}
	}
	return values
}

// An option is a variable with two values, of which the first is off.
func (l *Learner) option(v model.Var) (off, on model.Binding, is bool) {
	domain := l.problem.Variables[v].Domain
	return model.Binding{Var: v, Value: domain.Min()}, model.Binding{Var: v, Value: domain.Max()}, domain.Len() == 2
}

func (s *leaper) listOptions() {
	sets := map[string]int{}
	for v := range model.Var(len(s.problem.Variables)) {
		_, on, is := s.option(v)
		yeses := s.accepted.with(on)
		if !is || yeses.None() {
			continue
		}
		if s.seen = append(s.seen, on); s.examples.IntersectionCardinality(yeses) < coverage.CommonExamples {
			key := fmt.Sprint(yeses.Words())
			if _, known := sets[key]; !known {
				sets[key], s.twins = len(s.twins), append(s.twins, nil)
			}
			s.twins[sets[key]] = append(s.twins[sets[key]], on)
		}
	}
	s.twins = slices.DeleteFunc(s.twins, func(set []model.Binding) bool { return len(set) < 3 })
}

// listStandIns lists the tries that they have left, the likeliest first.
func (s *leaper) listStandIns(barred []model.Binding) {
	options := slices.Concat(s.seen, slices.DeleteFunc(slices.Clone(barred), func(b model.Binding) bool {
		_, on, _ := s.option(b.Var)
		return b != on
	}))
	for _, n := range s.space.Nogoods() {
		next := need{way: n.Noes[0].Values.On(n.Scope)}
		for _, b := range next.way {
			if off, on, is := s.option(b.Var); is && b == off {
				next.members = append(next.members, on)
			}
		}
		if next.members != nil {
			s.needs = append(s.needs, next)
		}
	}
	for i := range s.needs {
		n := &s.needs[i]
		doubt, tried := s.doubts(n), s.rejected.containing(n.way)
		for _, option := range options {
			if _, own := n.way.Value(option.Var); own {
				continue
			}
			d, plausible := doubt(option)
			d += float64(bits.Len(uint(distance(n.members, option.Var)))) / 2
			for turn := tried.IntersectionCardinality(s.rejected.with(option)); plausible && turn < standInTries; turn++ {
				s.listed = append(s.listed, standIn{n, option, d + 2*float64(turn)})
			}
		}
	}
	slices.SortStableFunc(s.listed, func(a, b standIn) int { return cmp.Compare(a.doubt, b.doubt) })
}

// doubts returns a function that says whether an option may stand in for a need's members, and how many examples tell against it.
func (s *leaper) doubts(n *need) func(model.Binding) (float64, bool) {
	premise, met, uses := slices.Clone(n.way), bitset.New(0), 0
	for _, member := range n.members {
		premise = slices.DeleteFunc(premise, func(b model.Binding) bool { return b.Var == member.Var })
		met.InPlaceUnion(s.accepted.with(member))
		uses += s.accepted.count(member)
	}
	needing := s.accepted.containing(premise)
	examples := func(yeses *bitset.BitSet) float64 { return float64(s.examples.IntersectionCardinality(yeses)) }
	exactlyOne, group := uses == int(needing.Count()), len(n.members) > 1
	// How many examples of an option would have lacked the members, if it had nothing to do with them.
	against := func(yeses *bitset.BitSet) float64 {
		return examples(yeses) * (1 - examples(met)/float64(s.examples.Count()+1))
	}
	return func(option model.Binding) (float64, bool) {
		switch yeses := s.accepted.with(option); {
		case yeses.None() && group: // An alternative that no example has.
			return 0, exactlyOne
		case yeses.None():
			return 2, exactlyOne
		case group && met.IsSuperSet(yeses): // A member that has only been on beside others.
			return against(yeses) / 2, against(yeses) < coverage.CommonExamples && s.blocked(n, option)
		default: // An alternative that has only been on elsewhere.
			doubt := against(needing)
			if group {
				doubt = min(doubt, examples(yeses)*examples(needing)/float64(s.examples.Count()+1))
			}
			return 2 + doubt, doubt < 2 && yeses.IntersectionCardinality(met.Union(needing)) == 0
		}
	}
}

// blocked reports whether a pair that no yes has keeps an option out of a need's challenges.
func (s *leaper) blocked(n *need, option model.Binding) bool {
	return slices.ContainsFunc(n.way, func(b model.Binding) bool { return !s.accepted.together(b, option) })
}

// leap returns an assignment with a way and some more values, which otherwise keeps to the network as far as it can; or nil.
func (s *leaper) leap(ctx context.Context, way model.Assignment, values ...model.Binding) (model.Assignment, error) {
	options := solve.Options{Fixed: way, Prefer: solve.Order(s.rng.IntN(3)), Nearest: true, Seed: s.rng.Uint64(), Budget: solve.Quick}
	if options.Hint = s.implied(way); s.rng.IntN(3) == 0 {
		options.Hint = s.accepted.around(way, s.rng)
	}
	options.Assume = slices.DeleteFunc(slices.Clone(s.network), func(c model.Constraint) bool { return c.Rejects(way) })
	around, outcome, err := s.bare.Find(ctx, options)
	if outcome != solve.Found {
		return nil, err
	}
	// What seems to follow from the way may have followed only from the members that the new values replace.
	options.Fixed, options.Hint = joined(values, way), familiar(s.search.odds.unseen, joined(values), around, around)
	options.Assume = slices.DeleteFunc(options.Assume, func(c model.Constraint) bool { return c.Rejects(options.Fixed) })
	a, outcome, err := s.bare.Find(ctx, options)
	if outcome == solve.None {
		options.Assume = slices.DeleteFunc(options.Assume, func(c model.Constraint) bool { return len(way.On(c.Scope)) > 0 })
		a, _, err = s.bare.Find(ctx, options)
	}
	return a, err
}

// draw returns a random leap, or nil. It parts some twins, or has barred values beside an option or in a need.
func (s *leaper) draw(ctx context.Context) (model.Assignment, error) {
	if i := s.rng.IntN(len(s.twins) + len(s.barred[0])); i < len(s.twins) {
		var gone []model.Binding
		for _, on := range s.together(s.twins[i]) {
			off, _, _ := s.option(on.Var)
			gone = append(gone, off)
		}
		return s.leap(ctx, joined(gone, s.twins[i]))
	}
	values := s.together(s.barred[s.rng.IntN(len(s.barred))])
	var way model.Assignment
	switch choice := s.rng.IntN(2); {
	case choice == 0 && len(s.needs) > 0:
		way = nearby(s.Learner, s.needs, func(n need) int { return distance(n.members, values[0].Var) / (len(n.members) * len(n.members)) }).way
	case len(s.seen) > 0: // What a value needs is likely to be rare, or an example would have had it.
		way = model.Assignment{nearby(s.Learner, s.seen, func(b model.Binding) int {
			return []int{distance(values, b.Var), s.accepted.count(b)}[len(values)%2]
		})}
	}
	return s.leap(ctx, way, values...)
}

// together picks values that may need each other: one alone, a run, its ends, a part of it,
// or all that are declared right after one.
func (s *leaper) together(order []model.Binding) []model.Binding {
	length := 2 + s.skewed(len(order))
	first := s.rng.IntN(max(1, len(order)-length+1))
	run := slices.Clone(order[first:min(first+length, len(order))])
	switch s.rng.IntN(6) {
	case 0:
		return []model.Binding{order[s.rng.IntN(len(order))]}
	case 1, 2:
		return []model.Binding{run[0], run[len(run)-1]}
	case 3:
		return append(run[:1], slices.DeleteFunc(run[1:], func(model.Binding) bool { return s.rng.IntN(2) == 0 })...)
	case 4:
		return run
	default:
		end := first + 1
		for end < len(order) && order[end].Var == order[end-1].Var+1 {
			end++
		}
		return order[first:end]
	}
}

// skewed draws a number below a limit, each order of magnitude about as often as the next.
func (l *Learner) skewed(limit int) int {
	return l.rng.IntN(min(limit, 1<<l.rng.IntN(bits.Len(uint(limit))+1)))
}

// nearby draws an item, by preference one with a low key.
func nearby[T any](l *Learner, items []T, key func(T) int) T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return key(a) - key(b) })[l.skewed(len(items))]
}

// orders sorts values as they are declared, which counts twice, and by how their variables' names begin and end.
func orders(problem *model.Problem, values []model.Binding) [][]model.Binding {
	by := func(key func(string) string) []model.Binding {
		return slices.SortedStableFunc(slices.Values(values), func(a, b model.Binding) int {
			return strings.Compare(key(problem.Variables[a.Var].Name), key(problem.Variables[b.Var].Name))
		})
	}
	backwards := func(name string) string {
		letters := []rune(strings.ToLower(name))
		slices.Reverse(letters)
		return string(letters)
	}
	return [][]model.Binding{values, values, by(strings.ToLower), by(backwards)}
}
