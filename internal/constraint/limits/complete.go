package limits

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
)

// mostBases is how many yeses are compared as the rest of a complete question.
const mostBases = 16

// complete gives the other variables of a question values that add no suspect, as far as it can. It takes them from the yes
// that fits best, and has the solver mend each measure that then passes its accepted level. One that cannot stay there may
// go as far as is proved. It reports whether the answer to what it returns is unknown.
func (s *Strategy) complete(question measures.Cells) (cells measures.Cells, unknown bool) {
	ctx := context.Background() // The budgets keep it short.
	var allowed, kept []measures.Bound
	for _, m := range s.limits.Measures {
		if lost, _ := m.Level(question); max(lost, s.limits.Of(m).Accepted) < m.Top {
			allowed = append(allowed, measures.Bound{Measure: m, Level: max(lost, s.limits.Of(m).Accepted)})
		}
	}
	for cells = s.base(question, allowed); ; {
		a, passed := s.limits.Assignment(cells), lostOf(allowed, cells)
		if len(passed) == 0 && !rejects(s.given, a) {
			return cells, repeated(cells, s.beliefs.pending) == nil
		}
		// After a failed search the cells are as they were, and pass the same bounds again.
		kept = append(kept, slices.DeleteFunc(passed, func(b measures.Bound) bool { return slices.Contains(kept, b) })...)
		options := solve.Options{
			Fixed: s.limits.Assignment(question), Assume: slices.Concat(s.given, s.solver.stating(kept...)),
			Hint: a, Seed: s.rng.Uint64(), Budget: 4 * solve.Quick,
		}
		if a, _, _ = s.solver.Find(ctx, options); a != nil {
			cells = s.limits.Cells(a)
			continue
		}
		conflict, outcome, _ := s.solver.Refute(ctx, options)
		i := slices.IndexFunc(kept, func(b measures.Bound) bool {
			return b.Level < s.limits.Of(b.Measure).Proved && (outcome != solve.None || uses(conflict, s.solver.constraints[b]))
		})
		if i < 0 {
			return cells, false
		}
		allowed[slices.Index(allowed, kept[i])].Level = s.limits.Of(kept[i].Measure).Proved
		kept = slices.Delete(kept, i, i+1)
	}
}

// searchWhole goes on from a breach of one slice to a complete one. Where the other slices leave no room for any,
// as when no one would be left for the second weekend, that proves the goal.
func (s *Strategy) searchWhole(ctx context.Context, goal measures.Bound, breach measures.Cells, budget solve.Budget) (finding, error) {
	var proved []measures.Bound
	for _, m := range s.limits.Measures {
		if in := s.limits.Of(m); max(in.Proved, in.Accepted) < m.Top {
			proved = append(proved, measures.Bound{Measure: m, Level: max(in.Proved, in.Accepted)})
		}
	}
	f := finding{given: slices.Clone(s.given)}
	f.bounds = slices.DeleteFunc(slices.Clone(proved), func(b measures.Bound) bool { return b.Slice != goal.Slice })
	for {
		cells, unknown := s.complete(breach)
		if unknown {
			return finding{breach: cells}, nil
		}
		a, err := s.solver.attempt(ctx, goal, &f, solve.Options{Hint: s.limits.Assignment(cells), Budget: budget})
		if a == nil {
			return f, err
		}
		if cells, breach = s.limits.Cells(a), s.limits.Cells(a.On(goal.Slice.Vars)); !f.exclude(cells, proved, s.beliefs.pending) {
			return finding{breach: cells}, nil
		}
	}
}

// base lays a question over the complete yes on which it disturbs the least, or without one, over the lowest values.
func (s *Strategy) base(question measures.Cells, allowed []measures.Bound) (best measures.Cells) {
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
			if passed := len(lostOf(allowed, cells)); best == nil || passed < least {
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

func lostOf(bounds []measures.Bound, cells measures.Cells) (lost []measures.Bound) {
	for _, b := range bounds {
		if b.Lost(cells) {
			lost = append(lost, b)
		}
	}
	return lost
}
