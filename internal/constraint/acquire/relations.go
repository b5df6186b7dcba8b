package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/ui/words"
	"elicit/model"
)

// Relations are learned before bounds, and without waiting for them. So one whose no a bound could also
// account for is not yet forced, and the stages here put it to the test.

const (
	isolateStep = "isolate"
	// mostWays is in how many ways such a relation is broken.
	mostWays = 8
)

// isolateRelations asks about each new relation's no on its variables alone, since a false one would mislead both searches.
func (t *turn) isolateRelations() (bool, error) {
	return t.testRelations(&t.isolated, func(c bias.Candidate) (parts []model.Assignment) {
		for _, no := range t.space.Proof(c).Answers {
			parts = append(parts, no.Values.On(t.space.Bias.Vars(c.Scope)))
		}
		return parts
	}), nil
}

// separateRelations breaks in their other ways the relations that are still in doubt once the bounds are settled.
// That two shifts of a day differ looks, on one crew, just like that crew working at most once a day.
func (t *turn) separateRelations() (bool, error) {
	var breaches *coverage.Breaches
	return t.testRelations(&t.separated, func(c bias.Candidate) []model.Assignment {
		if breaches == nil {
			breaches = coverage.NewBreaches(t.space.Problem(), nil)
		}
		ways := breaches.Of(t.space.Bias.Constraint(c))
		return ways[:min(len(ways), mostWays)]
	}), nil
}

// testRelations asks about some breaches of each doubtful relation from a place on. It reports whether any is unanswered.
func (t *turn) testRelations(from *int, breaches func(bias.Candidate) []model.Assignment) (busy bool) {
	if len(t.space.Limits.Measures) == 0 || t.settings().CompleteOnly {
		return false
	}
	for learned := t.space.Learned(); *from < len(learned); *from++ {
		if !t.doubtful(learned[*from]) {
			continue
		}
		for _, a := range breaches(learned[*from]) {
			asked := func(q *versionspace.Question) bool {
				return slices.Equal(q.Values, a) && (q.Verdict != "" || q.Skips > 0)
			}
			if t.space.BreaksKnown(a) || slices.ContainsFunc(t.space.Questions(), asked) {
				continue
			}
			if t.Room() == 0 {
				return true
			}
			t.putAssignment(a, events.Check, strategy.Step{Name: isolateStep})
		}
	}
	return t.inFlight(func(q *versionspace.Question) bool { return q.Asked.Step == isolateStep })
}

// doubtful reports whether a bound could account for a no that a relation rests on, and no rule vouches for it.
func (t *turn) doubtful(c bias.Candidate) bool {
	grants := func(rule *versionspace.Question) bool {
		return rule.Verdict == events.Yes && slices.Contains(rule.Members, c)
	}
	return slices.ContainsFunc(t.space.Proof(c).Answers, t.space.Limits.Doubts) && !slices.ContainsFunc(t.space.Rules(), grants)
}

// askOtherRelations asks a person, each time that they have stated a rule about a plan's relations, whether there is another.
// Their no spares them the full grids that would otherwise refute the rest.
func (t *turn) askOtherRelations() (bool, error) {
	const mostDenied = 10_000
	rules, asked := t.space.Rules(), t.otherRelations()
	switch open := t.space.OpenCount(); {
	case asked != nil && slices.Contains(t.space.InFlight(), asked):
		return true, nil
	case open == 0 || open > mostDenied || len(t.space.Limits.Measures) == 0 || len(rules) == 0 || t.waiting() || len(t.space.Pending()) > 0:
		return false, nil
	}
	last, question := rules[len(rules)-1], events.Question{Form: events.Rule, Limit: &events.Limit{}}
	if last.Verdict != events.Yes || asked != nil && asked.ID() > last.ID() || !t.suits(question) {
		return false, nil
	}
	open := t.space.OpenCandidates()
	unrelated := func(c bias.Candidate) bool {
		return t.space.Held(c.Scope).Empty() && t.space.Bias.Constraint(c).Relation.String() == "a != b"
	}
	question.Text = "Apart from the rules so far, is there one that ties two entries together, on any days? For example:\n- " +
		words.Constraint(t.space.Problem(), t.space.Bias.Constraint(open[max(0, slices.IndexFunc(open, unrelated))]))
	t.put(events.Asked{Question: question, Step: events.OtherRelations, Denies: t.space.Texts(open)})
	return true, nil
}

// otherRelations returns the latest question that askOtherRelations put, or nil.
func (l *Learner) otherRelations() *versionspace.Question {
	for _, q := range slices.Backward(l.space.LimitRules()) {
		if q.Asked.Step == events.OtherRelations {
			return q
		}
	}
	return nil
}
