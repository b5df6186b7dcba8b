package limits

import (
	"cmp"
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
)

// No number of noes short of one for each cell could force a ban on a whole slice. So it is part of the bias that a value
// which no yes has there, and which has had a no in a few cells far apart, is banned from them all.

const week = 7

// spotChecks is in how many cells. Where no past solution speaks for the ban, a timeline has one on each day of the week,
// so that a ban on some weekdays does not pass for it.
func (s *Strategy) spotChecks(never *measures.Measure) int {
	const few = 3
	if never.Slice.Timed && !s.hasHistory() && !s.settings.CompleteOnly {
		return min(week, len(never.Steps))
	}
	return min(few, len(never.Steps))
}

// spotChecked lists noes to a banned value alone, one for each place in the slice that has had one.
func (s *Strategy) spotChecked(never *measures.Measure) (noes []*versionspace.LimitClause, places []int) {
	for _, no := range s.beliefs.clauses[never] {
		if at := slices.Index(never.Slice.Vars, no.Question.Values[0].Var); len(no.Question.Values) == 1 && !slices.Contains(places, at) {
			noes, places = append(noes, no), append(places, at)
		}
	}
	return noes, places
}

// spotCheck asks about a value that may be banned, in the cell that is farthest from those tried: in the week, and then
// in the slice. It reports false if there is none whose answer is unknown.
func (s *Strategy) spotCheck(never *measures.Measure) bool {
	vars := never.Slice.Vars
	_, tried := s.spotChecked(never)
	apart := func(at int) int {
		least := math.MaxInt
		for _, other := range tried {
			gap := max(at-other, other-at)
			least = min(least, min(gap%week, week-gap%week)*len(vars)+gap)
		}
		return least
	}
	places := s.rng.Perm(len(vars))
	slices.SortStableFunc(places, func(x, y int) int { return cmp.Compare(apart(y), apart(x)) })
	proved := s.around(never.Slice, func(in *versionspace.Interval) int { return in.Proved })
	for _, at := range places {
		cells := s.limits.Cells(nil)
		cells[vars[at]] = never.When.Value
		if !s.settings.CompleteOnly && lostOf(proved, cells) == nil && repeated(cells, s.beliefs.pending) == nil && !rejects(s.given, s.limits.Assignment(cells)) {
			s.send(cells, "test", never.Slice)
			return true
		}
	}
	return false
}

// presumeBan records a ban once enough noes can be put down to nothing else but their own cells. It reports whether it did.
// In a complete question a value always comes in some run and beside some others, so there it is enough
// that no other bound accounts for all the noes.
func (s *Strategy) presumeBan(ban measures.Bound) bool {
	same := func(other versionspace.Suspect) bool {
		return other.Slice == ban.Slice && other.When == ban.When && other.Level == 0 && (other.Kind == measures.Never || other.Kind == measures.Count)
	}
	noes, _ := s.spotChecked(ban.Measure)
	noes = slices.DeleteFunc(noes, func(no *versionspace.LimitClause) bool {
		return slices.ContainsFunc(no.Suspects, func(other versionspace.Suspect) bool { return !same(other) && other.Kind != measures.Place })
	})
	if s.settings.CompleteOnly {
		noes = slices.DeleteFunc(slices.Clone(s.beliefs.clauses[ban.Measure]), func(no *versionspace.LimitClause) bool { return !s.space.Complete(no.Question) })
		blamed, harmless := map[*measures.Measure]int{}, map[*measures.Measure]bool{}
		for _, no := range noes {
			for _, other := range no.Suspects {
				harmless[other.Measure] = harmless[other.Measure] || same(other)
				if blamed[other.Measure]++; blamed[other.Measure] == len(noes) && !harmless[other.Measure] {
					return false
				}
			}
		}
	}
	if len(noes) < s.spotChecks(ban.Measure) {
		return false
	}
	s.record(ban, finding{noes: noes})
	return true
}

// banPlaces closes the bans on single cells that a ban on their slice implies.
func (s *Strategy) banPlaces(ban measures.Bound) (concluded bool) {
	for _, m := range s.limits.Touching(ban.Slice.Vars) {
		if m.Kind == measures.Place && m.When == ban.When && s.limits.Of(m).Open() {
			s.record(s.tightest(m), finding{bounds: []measures.Bound{ban}})
			concluded = true
		}
	}
	return concluded
}
