package limits

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// deduce draws the conclusions that need no search, and reports whether there were any.
func (s *Strategy) deduce() (concluded bool) {
	for _, no := range s.beliefs.pending {
		for _, suspect := range no.Suspects {
			switch {
			case s.limits.Of(suspect.Measure).Proved <= suspect.Level:
			case len(no.Suspects) == 1:
				s.record(suspect.Bound, finding{noes: []*versionspace.LimitClause{no}})
				concluded = true
			case suspect.Kind == measures.Never:
				concluded = s.presumeBan(suspect.Bound) || concluded
			}
		}
	}
	for _, proof := range s.limits.Learned()[s.read:] {
		if s.read++; proof.Bound.Kind == measures.Never {
			concluded = s.banPlaces(proof.Bound) || concluded
		}
	}
	return concluded
}

// A finding is what a search made of a bound: a proof, a breach on its slice, or within its budget neither.
type finding struct {
	proved bool
	breach measures.Cells
	// A proof uses these.
	bounds []measures.Bound
	given  []model.Constraint
	noes   []*versionspace.LimitClause
}

// prove searches for a way to pass a measure's accepted level whose answer is unknown. If there is none, it records the bound.
func (s *Strategy) prove(ctx context.Context, m *measures.Measure, budget solve.Budget) (finding, error) {
	goal, kept := s.tightest(m), s.around(m.Slice, func(in *versionspace.Interval) int { return in.Stated })
	// A no that has lost an implied bound would tell nothing.
	kept = append(kept, s.around(m.Slice, func(in *versionspace.Interval) int { return in.Proved })...)
	f, err := s.search(ctx, goal, kept, s.limits.Pending(), budget)
	if f.breach != nil && s.settings.CompleteOnly {
		f, err = s.searchWhole(ctx, goal, f.breach, budget)
	}
	if !f.proved {
		return f, err
	}
	// Where no slice lies between the two levels, the result should give the one that can be reached.
	own := func(b measures.Bound) bool { return b.Measure == m }
	if p := s.limits.Of(m).Statement; p != nil && slices.ContainsFunc(f.bounds, own) && p.Answers[0].Values != nil {
		for _, no := range p.Answers {
			f.noes = append(f.noes, &versionspace.LimitClause{Question: no})
		}
	}
	s.record(goal, f)
	return f, nil
}

// around lists the bounds, at some level of their intervals, that a slice's variables have a part in.
func (s *Strategy) around(slice *measures.Slice, level func(*versionspace.Interval) int) (bounds []measures.Bound) {
	for _, m := range s.limits.Touching(slice.Vars) {
		if b := (measures.Bound{Measure: m, Level: level(s.limits.Of(m))}); b.Level < m.Top {
			bounds = append(bounds, b)
		}
	}
	return bounds
}

func (s *Strategy) record(goal measures.Bound, f finding) {
	e := events.Bounded{Bound: goal.String()}
	for _, no := range f.noes {
		e.Because = append(e.Because, no.Question.ID())
	}
	for _, b := range f.bounds {
		e.By = append(e.By, b.String())
	}
	for _, c := range f.given {
		e.By = append(e.By, s.space.Problem().Format(c))
	}
	s.ask.Conclude(e)
}

// trim drops from the result each bound that the others on and across its slice imply, the least plain first.
func (s *Strategy) trim(ctx context.Context) error {
	state := [2]int{len(s.limits.Learned()), len(s.given)}
	if s.trimmed == state {
		return nil
	}
	s.take(s.space.WithoutBounds()) // What the result leaves out may have been left out for these very bounds.
	stated := s.limits.Stated()
	slices.SortStableFunc(stated, func(x, y measures.Bound) int { return rank(y.Measure) - rank(x.Measure) })
	for _, b := range stated {
		others := s.around(b.Slice, func(in *versionspace.Interval) int { return in.Stated })
		others = slices.DeleteFunc(others, func(other measures.Bound) bool { return other == b })
		f, err := s.search(ctx, b, others, nil, usualBudget)
		if err != nil {
			return err
		}
		if f.proved {
			s.record(b, f)
		}
	}
	s.trimmed, s.solver = state, newSolver(s.space.Problem())
	return nil
}

// search looks for values of the goal's slice that break it, lose no kept bound, break nothing given, and spare a suspect of
// each no. What the prover cannot decide goes to the solver, which takes in bounds on other slices only as it runs into them.
func (s *Strategy) search(ctx context.Context, goal measures.Bound, kept []measures.Bound, noes []*versionspace.LimitClause, budget solve.Budget) (f finding, _ error) {
	choices := make([][]measures.Bound, len(noes))
	for i, no := range noes {
		choices[i] = suspectsOf(no)
	}
	implied := func(b measures.Bound) bool { return b.Level < s.limits.Of(b.Measure).Stated }
	walked := s.prover.Break(goal, slices.DeleteFunc(slices.Clone(kept), implied), choices)
	if walked.Proved {
		for _, i := range walked.Choices {
			f.noes = append(f.noes, noes[i])
		}
		f.proved, f.bounds = true, walked.Bounds
		return f, nil
	}
	for _, v := range goal.Slice.Vars {
		for _, g := range s.givenOf[v] {
			if c := s.given[g]; c.Scope[0] == v && model.Within(c.Scope, goal.Slice.Vars) {
				f.given = append(f.given, c)
			}
		}
	}
	if walked.Breach != nil && lostOf(kept, walked.Breach) == nil && !rejects(f.given, s.limits.Assignment(walked.Breach)) {
		return finding{breach: walked.Breach}, ctx.Err()
	}
	f.bounds = slices.DeleteFunc(slices.Clone(kept), func(b measures.Bound) bool { return b.Slice != goal.Slice })
	for {
		a, err := s.solver.attempt(ctx, goal, &f, solve.Options{Budget: budget})
		if a == nil {
			return f, err
		}
		if breach := s.limits.Cells(a.On(goal.Slice.Vars)); !f.exclude(breach, kept, noes) {
			return finding{breach: breach}, nil
		}
	}
}

// exclude adds the bounds that some values have lost to the premises, or else a no that they repeat. It reports whether there was any.
func (f *finding) exclude(cells measures.Cells, kept []measures.Bound, noes []*versionspace.LimitClause) bool {
	lost, no := lostOf(kept, cells), repeated(cells, noes)
	if f.bounds = append(f.bounds, lost...); len(lost) == 0 && no != nil {
		f.noes = append(f.noes, no)
	}
	return len(lost) > 0 || no != nil
}

// repeated returns a no whose every suspect some values have lost, or nil.
func repeated(cells measures.Cells, noes []*versionspace.LimitClause) *versionspace.LimitClause {
	for _, no := range noes {
		if !slices.ContainsFunc(no.Suspects, func(suspect versionspace.Suspect) bool { return !suspect.Lost(cells) }) {
			return no
		}
	}
	return nil
}

func suspectsOf(no *versionspace.LimitClause) []measures.Bound {
	bounds := make([]measures.Bound, len(no.Suspects))
	for i, suspect := range no.Suspects {
		bounds[i] = suspect.Bound
	}
	return bounds
}

func rejects(constraints []model.Constraint, a model.Assignment) bool {
	return slices.ContainsFunc(constraints, func(c model.Constraint) bool { return c.Rejects(a) })
}
