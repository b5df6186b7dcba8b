package limits

import (
	"cmp"
	"context"
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// evenBet is the risk of a question whose answer tells the most.
	evenBet = math.Ln2
	// likely is the chance from which a bound is tested alone.
	likely = 0.35
	// mostTries is how often one level is tested. Doubt that outlasts them is between bounds that break together.
	mostTries = 5
)

// test asks about the likely bound that makes the plainest rule, on as few cells as break it.
func (s *Strategy) test(ctx context.Context) (bool, error) {
	for _, m := range s.likely() {
		a, cells := aim{anchor: m, alone: true}, s.limits.Cells(nil)
		a.level, _ = s.beliefs.target(m)
		breach := measures.Bound{Measure: m, Level: a.level}
		if s.tries[breach] == mostTries {
			s.tested[m] = s.progress(m.Slice)
			continue
		}
		score, found := s.newDraft(a, cells, s.site(a), s.start(m.Slice)).anneal(s.rng)
		if found && score.risk < evenBet && s.put(cells, "test", m.Slice) {
			s.tries[breach]++
			return true, nil
		}
		if s.tested[m] = s.progress(m.Slice); !found {
			if p, err := s.prove(ctx, m); err != nil || p.proved {
				return true, err
			}
		}
	}
	return false, nil
}

// likely lists the measures that are worth a test, the plainest first and then the likeliest.
func (s *Strategy) likely() (found []*measures.Measure) {
	b, strangers := s.beliefs, 0
	for _, slice := range s.order {
		progress := s.progress(slice)
		// Before a yes to the whole slice, a no on it suspects much else. So one such slice at a time is enough.
		if progress > 0 && !s.busy[slice] && !s.grounded(slice) {
			if strangers++; strangers > 1 && !slices.ContainsFunc(slice.Measures, s.blamed) {
				continue
			}
		}
		for _, m := range slice.Measures {
			switch {
			case s.busy[slice] || !s.limits.Of(m).Open() || s.tested[m] == progress:
			case m.Kind == measures.Place && b.clauses[m] == nil && b.peersOf(m).bounded == nil:
			case m.Kind == measures.Never && b.of(m).exists() >= likely && len(s.sightings(m)) < spotChecks(m):
				found = append(found, m)
			case s.inDoubt(m):
				found = append(found, m)
			}
		}
	}
	slices.SortStableFunc(found, func(x, y *measures.Measure) int {
		return cmp.Or(rank(x)-rank(y), cmp.Compare(b.of(y).exists(), b.of(x).exists()))
	})
	return found
}

func (s *Strategy) inDoubt(m *measures.Measure) bool {
	_, chance := s.beliefs.target(m)
	return chance >= likely
}

// blamed reports whether the noes point to a measure.
func (s *Strategy) blamed(m *measures.Measure) bool {
	return s.beliefs.clauses[m] != nil && s.beliefs.of(m).exists() >= likely
}

// grounded reports whether a yes has had all of a slice's variables.
func (s *Strategy) grounded(slice *measures.Slice) bool {
	return len(slice.Vars) == 1 || slices.ContainsFunc(slice.Measures, func(m *measures.Measure) bool {
		return (m.Kind == measures.Count || m.Kind == measures.Total) && s.limits.Of(m).Witness != nil
	})
}

// site chooses the variables of one place where a bound can be broken. A ban on a value is tried far from where it was before.
func (s *Strategy) site(a aim) []model.Var {
	if s.settings.CompleteOnly {
		return a.anchor.Slice.Vars
	}
	sites := a.anchor.Sites(a.level)
	if a.anchor.Kind != measures.Never {
		return sites[s.rng.IntN(len(sites))]
	}
	const week = 7
	tried := s.sightings(a.anchor)
	apart := func(at int) int {
		least := math.MaxInt
		for _, other := range tried {
			gap := max(at-other, other-at)
			least = min(least, min(gap%week, week-gap%week)*len(sites)+gap)
		}
		return least
	}
	return sites[slices.MaxFunc(s.rng.Perm(len(sites)), func(x, y int) int { return cmp.Compare(apart(x), apart(y)) })]
}

// sightings lists the places in a slice at which a value has had a no, being alone there.
func (s *Strategy) sightings(never *measures.Measure) (places []int) {
	for _, clause := range s.beliefs.clauses[never] {
		if at := s.onlyPlace(never, clause); at >= 0 {
			places = append(places, at)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(places)))
}

func (s *Strategy) onlyPlace(never *measures.Measure, clause *versionspace.LimitClause) int {
	if values := clause.Question.Values; len(values) == 1 {
		return slices.Index(never.Slice.Vars, values[0].Var)
	}
	return -1
}

// start returns values for a slice to begin a search from: those of a yes to it or to a like slice, if there is one.
func (s *Strategy) start(slice *measures.Slice) measures.Cells {
	cells := s.limits.Cells(nil)
	var models []*measures.Slice
	for _, m := range s.limits.Classes[slice.Measures[0].Class] {
		models = append(models, m.Slice)
	}
	for _, like := range append([]*measures.Slice{slice}, models[:min(len(models), 8)]...) {
		for _, i := range s.rng.Perm(len(like.Measures)) {
			yes := s.limits.Of(like.Measures[i]).Witness
			if yes == nil || len(yes.Values) < len(slice.Vars) || len(yes.Values.On(like.Vars)) < len(slice.Vars) {
				continue
			}
			accepted := s.limits.Cells(yes.Values.On(like.Vars))
			for at, v := range slice.Vars {
				cells[v] = accepted[like.Vars[at]]
			}
			return cells
		}
	}
	for _, v := range slice.Vars {
		cells[v] = s.rng.Int32N(int32(s.space.Problem().Variables[v].Domain.Len()))
	}
	return cells
}

// settle takes the measures that no search has broken to the solver, until it finds a breach to ask about.
func (s *Strategy) settle(ctx context.Context) (moved bool, err error) {
	s.prover.budget = lastBudget
	defer func() { s.prover.budget = usualBudget }()
	// Until a slice has had a yes, its counts are suspects of the noes on all that crosses it.
	for _, slice := range append(slices.DeleteFunc(slices.Clone(s.order), s.grounded), s.order...) {
		open := s.open(slice)
		if s.busy[slice] || len(open) == 0 {
			continue
		}
		// What the noes point to goes first, and the rest then follows from it.
		later := func(m *measures.Measure) int { return -min(len(s.beliefs.clauses[m]), 1) }
		slices.SortStableFunc(open, func(x, y *measures.Measure) int { return cmp.Or(later(x)-later(y), rank(x)-rank(y)) })
		for _, m := range open {
			p, err := s.prove(ctx, m)
			switch {
			case err != nil:
				return true, err
			case p.breach != nil:
				s.askBreach(m, p.breach)
				return true, nil
			case !p.proved:
				s.undecided(m)
			}
		}
		return true, nil
	}
	return false, nil
}

// askBreach makes the best of the solver's way to break a bound.
func (s *Strategy) askBreach(m *measures.Measure, breach measures.Cells) {
	a, cells := aim{anchor: m, alone: s.beliefs.of(m).exists() >= likely}, s.limits.Cells(nil)
	if !s.grounded(m.Slice) && s.rng.IntN(2) == 0 {
		a.even, a.fullness = m.Slice, s.rng.Float64()
	}
	a.level, _ = s.beliefs.target(m)
	if _, found := s.newDraft(a, cells, m.Slice.Vars, breach).anneal(s.rng); !found || !s.put(cells, "breach", m.Slice) {
		s.put(breach, "breach", m.Slice)
	}
}
