package limits

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// spotChecks is at how many places a value must be rejected before it is taken to be banned in the whole slice.
// No number of noes short of one for each cell could force that, so it is part of the bias: a slice in which
// the value was never accepted has no more than two bans on single cells.
func spotChecks(never *measures.Measure) int { return min(3, len(never.Steps)) }

// deduce draws the conclusions that need no search, and reports whether there were any.
func (s *Strategy) deduce() (concluded bool) {
	for _, clause := range s.beliefs.pending {
		for _, suspect := range clause.Suspects {
			switch {
			case s.limits.Of(suspect.Measure).Proved <= suspect.Level:
			case len(clause.Suspects) == 1:
				s.ask.Conclude(events.Bounded{Bound: suspect.String(), Because: []events.QuestionID{clause.Question.ID()}})
				concluded = true
			case suspect.Kind == measures.Never:
				concluded = s.deduceBan(suspect.Bound) || concluded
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

// banPlaces closes the bans on single cells that a ban on their slice implies.
func (s *Strategy) banPlaces(ban measures.Bound) (concluded bool) {
	for _, m := range s.limits.Touching(ban.Slice.Vars) {
		if m.Kind == measures.Place && m.When == ban.When && s.limits.Of(m).Open() {
			s.record(s.tightest(m), finding{bounds: []measures.Bound{ban}}, nil)
			concluded = true
		}
	}
	return concluded
}

// deduceBan bans a value from a slice, once enough noes can be put down to nothing else but their own cells.
func (s *Strategy) deduceBan(ban measures.Bound) bool {
	rival := func(other versionspace.Suspect) bool {
		same := other.Slice == ban.Slice && other.When == ban.When && other.Level == 0 && (other.Kind == measures.Never || other.Kind == measures.Count)
		return !same && other.Kind != measures.Place
	}
	if s.settings.CompleteOnly {
		return s.presumeBan(ban, rival)
	}
	e, places := events.Bounded{Bound: ban.String()}, map[int]bool{}
	for _, clause := range s.beliefs.clauses[ban.Measure] {
		if at := s.onlyPlace(ban.Measure, clause); at >= 0 && !places[at] && !slices.ContainsFunc(clause.Suspects, rival) {
			places[at], e.Because = true, append(e.Because, clause.Question.ID())
		}
	}
	if len(places) < spotChecks(ban.Measure) {
		return false
	}
	s.ask.Conclude(e)
	return true
}

// A finding is what the solver made of a bound: a proof, a breach on its slice, or within its budget neither.
type finding struct {
	proved bool
	breach measures.Cells
	// hint is where the solver starts.
	hint model.Assignment
	// A proof uses these.
	bounds  []measures.Bound
	given   []model.Constraint
	clauses []*versionspace.LimitClause
}

// prove searches for a way to pass a measure's accepted level whose answer is unknown. If there is none, it records the bound.
func (s *Strategy) prove(ctx context.Context, m *measures.Measure) (finding, error) {
	goal := s.tightest(m)
	f, err := s.search(ctx, goal, s.limits.Pending(), nil)
	if !f.proved {
		return f, err
	}
	var noes []*versionspace.Question
	for _, clause := range f.clauses {
		noes = append(noes, clause.Question)
	}
	// Where no slice lies between the two levels, the result should give the one that can be reached.
	own := func(b measures.Bound) bool { return b.Measure == m }
	if p := s.limits.Of(m).Statement; slices.ContainsFunc(f.bounds, own) && p.Answers[0].Values != nil {
		noes = append(noes, p.Answers...)
	}
	s.record(goal, f, noes)
	return f, nil
}

func (s *Strategy) record(goal measures.Bound, f finding, noes []*versionspace.Question) {
	e := events.Bounded{Bound: goal.String()}
	for _, no := range noes {
		e.Because = append(e.Because, no.ID())
	}
	for _, b := range f.bounds {
		e.By = append(e.By, b.String())
	}
	for _, c := range f.given {
		e.By = append(e.By, s.space.Problem().Format(c))
	}
	s.ask.Conclude(e)
}

// trim drops from the result each bound that the others on its slice imply, the least plain first.
func (s *Strategy) trim(ctx context.Context) error {
	state := [2]int{len(s.limits.Learned()), len(s.given)}
	if s.trimmed == state {
		return nil
	}
	s.take(s.space.WithoutBounds()) // What the result leaves out may have been left out for these very bounds.
	stated := s.limits.Stated()
	slices.SortStableFunc(stated, func(x, y measures.Bound) int { return rank(y.Measure) - rank(x.Measure) })
	for _, b := range stated {
		f, err := s.search(ctx, b, nil, b.Measure)
		if err != nil {
			return err
		}
		if f.proved {
			s.record(b, f, nil)
		}
	}
	s.trimmed, s.prover = state, newProver(s.space.Problem())
	return nil
}

// search looks for values of the goal's slice that break it, lose no stated bound but that of one measure, and spare a
// suspect of each clause. It starts from the slice's own bounds, and takes in others only as its breaches run into them.
func (s *Strategy) search(ctx context.Context, goal measures.Bound, pending []*versionspace.LimitClause, without *measures.Measure) (finding, error) {
	var f finding
	var others []measures.Bound
	for _, m := range s.limits.Touching(goal.Slice.Vars) {
		in := s.limits.Of(m)
		if without == nil && in.Proved < in.Stated { // A no that has lost an implied bound would tell nothing.
			others = append(others, measures.Bound{Measure: m, Level: in.Proved})
		}
		switch b := (measures.Bound{Measure: m, Level: in.Stated}); {
		case b.Level == m.Top || m == without:
		case m.Slice == goal.Slice:
			f.bounds = append(f.bounds, b)
		default:
			others = append(others, b)
		}
	}
	if like, found := s.prover.recall(goal, f.bounds); found {
		return finding{proved: true, bounds: like}, nil
	}
	for _, v := range goal.Slice.Vars {
		for _, g := range s.givenOf[v] {
			if c := s.given[g]; c.Scope[0] == v && model.Within(c.Scope, goal.Slice.Vars) {
				f.given = append(f.given, c)
			}
		}
	}
	for {
		a, err := s.prover.attempt(ctx, goal, &f)
		if a == nil {
			return f, err
		}
		breach, before := s.limits.Cells(a.On(goal.Slice.Vars)), len(f.bounds)+len(f.clauses)
		for _, b := range others {
			if b.Lost(breach) {
				f.bounds = append(f.bounds, b)
			}
		}
		repeated := func(no *versionspace.LimitClause) bool { return repeats(breach, no) }
		if i := slices.IndexFunc(pending, repeated); i >= 0 && len(f.bounds)+len(f.clauses) == before {
			f.clauses = append(f.clauses, pending[i])
		}
		switch {
		case len(f.bounds)+len(f.clauses) > before:
		case s.settings.CompleteOnly && without == nil:
			return s.searchWhole(ctx, goal, f, breach)
		default:
			return finding{breach: breach}, nil
		}
	}
}
