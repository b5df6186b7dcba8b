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

// mostBases is how many yeses are compared as the rest of a complete question.
const mostBases = 16

// complete gives the other variables of a question values that add no suspect, as far as it can. It takes them from the yes
// that fits best, and has the solver mend each measure that then passes its accepted level. One that cannot stay there may
// go as far as is proved. It reports whether the answer to what it returns is unknown.
func (s *Strategy) complete(question measures.Cells) (cells measures.Cells, unknown bool) {
	ctx := context.Background() // The budgets keep it short.
	allowed := make([]int, len(s.limits.Measures))
	for i, m := range s.limits.Measures {
		lost, _ := m.Level(question)
		allowed[i] = max(lost, s.limits.Of(m).Accepted)
	}
	cells = s.base(question, allowed)
	if s.completer == nil {
		s.completer = solve.New(s.space.Problem(), nil)
	}
	var kept []*measures.Measure
	bound := func(m *measures.Measure) model.Constraint {
		return s.prover.constraint(measures.Bound{Measure: m, Level: allowed[m.ID]})
	}
	for {
		a, passed := s.limits.Assignment(cells), s.beyond(cells, allowed)
		if len(passed) == 0 && !slices.ContainsFunc(s.given, func(c model.Constraint) bool { return c.Rejects(a) }) {
			return cells, !slices.ContainsFunc(s.beliefs.pending, func(no *versionspace.LimitClause) bool { return repeats(cells, no) })
		}
		options := solve.Options{Fixed: s.limits.Assignment(question), Assume: slices.Clone(s.given), Hint: a, Seed: s.rng.Uint64(), Budget: 4 * solve.Quick}
		kept = slices.DeleteFunc(append(kept, passed...), func(m *measures.Measure) bool { return allowed[m.ID] >= m.Top })
		for _, m := range kept {
			options.Assume = append(options.Assume, bound(m))
		}
		if a, _, _ = s.completer.Find(ctx, options); a != nil {
			cells = s.limits.Cells(a)
			continue
		}
		conflict, outcome, _ := s.completer.Refute(ctx, options)
		i := slices.IndexFunc(kept, func(m *measures.Measure) bool {
			used := func(c model.Constraint) bool {
				return c.Relation == bound(m).Relation && slices.Equal(c.Scope, bound(m).Scope)
			}
			return allowed[m.ID] < s.limits.Of(m).Proved && (outcome != solve.None || slices.ContainsFunc(conflict.Constraints, used))
		})
		if i < 0 {
			return cells, false
		}
		allowed[kept[i].ID] = s.limits.Of(kept[i]).Proved
	}
}

// repeats reports whether some values have lost every suspect of a no.
func repeats(cells measures.Cells, no *versionspace.LimitClause) bool {
	return !slices.ContainsFunc(no.Suspects, func(suspect versionspace.Suspect) bool { return !suspect.Lost(cells) })
}

// searchWhole goes on from a breach of one slice to a complete one. Where the other slices leave no room for any,
// as when no one would be left for the second weekend, that proves the goal.
func (s *Strategy) searchWhole(ctx context.Context, goal measures.Bound, f finding, breach measures.Cells) (finding, error) {
	proved := make([]int, len(s.limits.Measures))
	for i, m := range s.limits.Measures {
		proved[i] = max(s.limits.Of(m).Proved, s.limits.Of(m).Accepted)
	}
	for f.given = slices.Clone(s.given); ; {
		cells, unknown := s.complete(breach)
		if unknown {
			return finding{breach: cells}, nil
		}
		f.hint = s.limits.Assignment(cells)
		a, err := s.prover.attempt(ctx, goal, &f)
		if a == nil {
			return f, err
		}
		cells, breach = s.limits.Cells(a), s.limits.Cells(a.On(goal.Slice.Vars))
		passed := s.beyond(cells, proved)
		for _, m := range passed {
			f.bounds = append(f.bounds, measures.Bound{Measure: m, Level: proved[m.ID]})
		}
		if i := slices.IndexFunc(s.beliefs.pending, func(no *versionspace.LimitClause) bool { return repeats(cells, no) }); i >= 0 {
			f.clauses = append(f.clauses, s.beliefs.pending[i])
		} else if passed == nil {
			return finding{breach: cells}, nil
		}
	}
}

// base lays a question over the complete yes on which it disturbs the least, or without one, over the lowest values.
func (s *Strategy) base(question measures.Cells, allowed []int) (best measures.Cells) {
	over := func(cells measures.Cells) measures.Cells {
		for v, value := range question {
			if cells[v] = max(cells[v], 0); value != measures.Unset {
				cells[v] = value
			}
		}
		return cells
	}
	questions, least, compared := s.space.Questions(), 0, 0
	for _, i := range s.rng.Perm(len(questions)) {
		if q := questions[i]; q.Verdict == events.Yes && s.space.Complete(q) {
			cells := over(s.limits.Cells(q.Values))
			if passed := len(s.beyond(cells, allowed)); best == nil || passed < least {
				best, least = cells, passed
			}
			if compared++; compared == mostBases || least == 0 {
				break
			}
		}
	}
	if best == nil {
		return over(s.limits.Cells(nil))
	}
	return best
}

func (s *Strategy) beyond(cells measures.Cells, allowed []int) (passed []*measures.Measure) {
	for i, m := range s.limits.Measures {
		if allowed[i] < m.Top {
			if lost, _ := m.Level(cells); lost > allowed[i] {
				passed = append(passed, m)
			}
		}
	}
	return passed
}

// presumeBan bans a value from a slice once no other bound accounts for all the noes that have it there. In a complete
// question a value always comes in some run and beside some others, so the ban is never the only suspect.
func (s *Strategy) presumeBan(ban measures.Bound, rival func(versionspace.Suspect) bool) bool {
	noes := slices.DeleteFunc(slices.Clone(s.beliefs.clauses[ban.Measure]), func(no *versionspace.LimitClause) bool { return !s.space.Complete(no.Question) })
	e, blamed := events.Bounded{Bound: ban.String()}, map[*measures.Measure]int{}
	harmless := map[*measures.Measure]bool{} // At its tightest, it says just what the ban does.
	for _, no := range noes {
		e.Because = append(e.Because, no.Question.ID())
		for _, other := range no.Suspects {
			harmless[other.Measure] = harmless[other.Measure] || !rival(other) && other.Kind != measures.Place
			if blamed[other.Measure]++; blamed[other.Measure] == len(noes) && !harmless[other.Measure] {
				return false
			}
		}
	}
	if len(noes) < spotChecks(ban.Measure) {
		return false
	}
	s.ask.Conclude(e)
	return true
}
