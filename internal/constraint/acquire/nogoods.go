package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/nogood"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// nogoodLearner returns nil where only the language may be learned, and other strategies do that better.
func (l *Learner) nogoodLearner() *nogood.Learner {
	space, problem := l.space, l.space.Problem()
	if (l.nogoods == nil || !l.nogoods.Current()) && (space.Unbounded() || l.settings().CompleteOnly && longClauses(problem)) {
		// Relations and a plan's measures bring questions of their own, which the closing check completes.
		plan := slices.ContainsFunc(space.Limits.Slices, func(s *measures.Slice) bool { return s.Timed }) ||
			slices.ContainsFunc(problem.Arrays, func(a *model.Array) bool { return len(a.Shape) > 1 })
		searches := !space.Unbounded() || len(problem.Language) == 0 && !plan
		l.nogoods = nogood.New(strategy.Env{Space: space, Settings: l.settings(), Rand: l.rng}, searches)
	}
	return l.nogoods
}

// longClauses reports whether a language is of clauses alone, some on more than two variables. A complete no then
// suspects every longer clause around its cause, and no number of questions in reach would prove the short one.
func longClauses(problem *model.Problem) bool {
	return slices.ContainsFunc(problem.Language, func(r *model.Relation) bool { return r.Arity() > 2 }) &&
		!slices.ContainsFunc(problem.Language, func(r *model.Relation) bool { return !coverage.IsClause(r) })
}

// findNogoods explains the noes that no candidate does, and spends the other workers on the search for more.
// Whole solutions are searched only once the bounds are known, which would cause most of their noes.
func (t *turn) findNogoods() (bool, error) {
	learner := t.nogoodLearner()
	if learner == nil {
		return false, nil
	}
	explaining, err := learner.Explain(t.ctx, t)
	if err != nil || t.concluded || explaining && t.stopAtSkips() {
		return true, err
	}
	searching, err := learner.SearchPairs(t.ctx, t)
	if err == nil && !searching && t.space.Limits.OpenCount() == 0 {
		searching, err = learner.SearchSolutions(t.ctx, t)
	}
	if searching {
		t.stopAtSkips()
	} else if learner.Blind() {
		t.record(events.Ended{Status: events.Stopped, Cause: events.Inseparable, Reason: "no complete assignment had a yes, so give a few with --examples"})
	}
	return explaining || searching, err
}

// Test implements nogood.Asker.
func (t *turn) Test(a model.Assignment, step strategy.Step) *versionspace.Question {
	return t.putAssignment(a, "", step)
}

// doubtNogoods lists the noes behind the nogoods, and the yeses that alone keep one from being shorter.
func (t *turn) doubtNogoods(yesMargin, noMargin int) (doubts []doubt) {
	for _, n := range t.space.Nogoods() {
		for _, no := range n.Noes {
			doubts = append(doubts, doubt{no, noMargin})
		}
		way := n.Noes[0].Values.On(n.Scope)
		for i := 0; i < len(way) && len(way) > 1; i++ {
			rest, votes := slices.Concat(way[:i], way[i+1:]), 0
			for _, q := range t.space.Questions() {
				if votes < yesMargin && q.Verdict == events.Yes && q.Values.Contains(rest) {
					votes += q.Margin()
				}
			}
			if yes := t.space.Accepted(rest); votes < yesMargin && yes != nil && yes.Asked.Purpose != events.Example {
				doubts = append(doubts, doubt{yes, yesMargin})
			}
		}
	}
	return doubts
}
