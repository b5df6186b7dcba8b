package limits

import (
	"cmp"
	"context"
	"math"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	// evenBet is the risk of a question whose answer tells the most.
	evenBet = math.Ln2
	// likely is the chance from which a bound is tested alone.
	likely = 0.35
	// mostTries is how often one level is tested. Doubt that outlasts them is between bounds that break together.
	mostTries = 5
	// mostCompared is among how many breaches the safest is chosen.
	mostCompared = 4
)

// test asks about the likely bound that makes the plainest rule, on as few cells as break it.
func (s *Strategy) test(ctx context.Context) (bool, error) {
	for _, m := range s.likely() {
		if m.Kind == measures.Never && s.spotCheck(m) {
			return true, nil
		}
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
		if s.tested[m] = s.progress(m.Slice); found {
			continue
		}
		s.tries[breach]++
		if f, err := s.prove(ctx, m, solve.Quick); err != nil || f.proved {
			return true, err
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
		if progress > 0 && !s.work[slice.ID].busy && !s.grounded(slice) {
			if strangers++; strangers > 1 && !slices.ContainsFunc(slice.Measures, s.blamed) {
				continue
			}
		}
		for _, m := range slice.Measures {
			switch {
			case s.work[slice.ID].busy || !s.limits.Of(m).Open() || s.tested[m] == progress || overall(m) && s.baffling(slice):
			case m.Kind == measures.Place && b.clauses[m] == nil && b.peersOf(m).bounded == nil:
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
	if m.Kind == measures.Never && !s.settings.CompleteOnly {
		checked, _ := s.spotChecked(m)
		return s.beliefs.of(m).exists() >= likely && len(checked) < s.spotChecks(m)
	}
	_, chance := s.beliefs.target(m)
	return chance >= likely
}

// blamed reports whether the noes point to a measure.
func (s *Strategy) blamed(m *measures.Measure) bool {
	return s.beliefs.clauses[m] != nil && s.beliefs.of(m).exists() >= likely
}

// site chooses the variables of one place where a bound can be broken.
func (s *Strategy) site(a aim) []model.Var {
	if s.settings.CompleteOnly {
		return a.anchor.Slice.Vars
	}
	sites := a.anchor.Sites(a.level)
	return sites[s.rng.IntN(len(sites))]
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

// settle takes the measures that no search has broken to the prover, until it finds a breach to ask about.
func (s *Strategy) settle(ctx context.Context) (moved bool, err error) {
	// Until a slice has had a yes, its counts are suspects of the noes on all that crosses it.
	order := append(slices.DeleteFunc(slices.Clone(s.order), s.grounded), s.order...)
	// What is hard now may be easy once the rest is known.
	for _, budget := range []solve.Budget{solve.Quick, lastBudget} {
		for _, slice := range order {
			if progress := s.progress(slice); s.work[slice.ID].busy || progress == 0 || budget < lastBudget && s.work[slice.ID].hard == progress {
				continue
			}
			if moved, err := s.settleSlice(ctx, slice, budget); moved || err != nil {
				return true, err
			}
			s.work[slice.ID].hard = s.progress(slice)
		}
	}
	return false, nil
}

// settleSlice begins with what the noes point to, since the rest may follow from it. A breach that would be rejected
// for some other likely bound waits for that one, or its no would tell next to nothing.
func (s *Strategy) settleSlice(ctx context.Context, slice *measures.Slice, budget solve.Budget) (moved bool, _ error) {
	open := s.open(slice)
	later := func(m *measures.Measure) int {
		switch {
		case m.Kind == measures.Count && !m.Lower && s.limits.Of(m).Accepted == m.Floor && s.beliefs.clauses[m] != nil:
			return -3 // If a value is never allowed, nothing else about it can be tested.
		case s.beliefs.of(m).exists() >= presumption:
			return -2
		}
		return -min(len(s.beliefs.clauses[m]), 1)
	}
	slices.SortStableFunc(open, func(x, y *measures.Measure) int { return cmp.Or(later(x)-later(y), rank(x)-rank(y)) })
	var safest measures.Cells
	leastRisk, compared := math.Inf(1), 0
	for _, m := range open {
		if m.Kind == measures.Never && s.spotCheck(m) {
			return true, nil
		}
		f, err := s.prove(ctx, m, budget)
		switch moved = moved || f.proved; {
		case err != nil || f.proved && safest != nil:
			return true, err
		case f.breach != nil:
			compared++
			if cells, risk := s.improve(m, f.breach); risk < leastRisk {
				safest, leastRisk = cells, risk
			}
		case !f.proved && budget == lastBudget:
			s.undecided(m)
			moved = true
		}
		if leastRisk < 2*evenBet || compared == mostCompared {
			break
		}
	}
	if safest != nil {
		s.send(safest, "breach", slice)
	}
	return moved || safest != nil, nil
}

// improve makes the best of the prover's way to break a bound, and returns the risk that it is rejected for another.
func (s *Strategy) improve(m *measures.Measure, breach measures.Cells) (measures.Cells, float64) {
	a, cells := aim{anchor: m, alone: s.beliefs.clauses[m] != nil || s.beliefs.of(m).exists() >= likely}, s.limits.Cells(nil)
	a.level, _ = s.beliefs.target(m)
	if score, found := s.newDraft(a, cells, m.Slice.Vars, breach).anneal(s.rng); found {
		if cells, unknown := s.suited(cells); unknown {
			return cells, score.risk
		}
	}
	return breach, 0
}
