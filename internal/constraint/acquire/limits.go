package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/limits"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/ui/words"
)

// findBounds asks until no measure is open. It follows the relations, which its questions then respect.
func (t *turn) findBounds() (bool, error) {
	if len(t.space.Limits.Measures) == 0 {
		return false, nil
	}
	if t.bounds == nil {
		t.bounds = limits.New(strategy.Env{Space: t.space, Settings: t.settings(), Rand: t.rng})
	}
	if t.space.Limits.OpenCount() > 0 && t.stopAtSkips() {
		return true, nil
	}
	err := t.bounds.Next(t.ctx, t)
	return t.space.Limits.OpenCount() > 0, err
}

// isolateRelations asks about each learned relation on its own variables, where its no had others and a bound could
// account for it. Relations are learned without waiting for the bounds, and a false one would mislead both searches.
func (t *turn) isolateRelations() (bool, error) {
	for learned := t.space.Learned(); len(t.space.Limits.Measures) > 0 && t.isolated < len(learned) && !t.settings().CompleteOnly; t.isolated++ {
		c := learned[t.isolated]
		for _, no := range t.space.Proof(c).Answers {
			part := no.Values.On(t.space.Bias.Vars(c.Scope))
			asked := func(q *versionspace.Question) bool { return slices.Equal(q.Values, part) }
			if len(part) == len(no.Values) || !t.space.Limits.Doubts(no) || slices.ContainsFunc(t.space.Questions(), asked) {
				continue
			}
			if t.putAssignment(part, events.Check, strategy.Step{Name: "isolate"}) == nil {
				return true, nil
			}
		}
	}
	return t.inFlight(func(q *versionspace.Question) bool { return q.Asked.Step == "isolate" }), nil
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

// widen brings in the measures and relations that the problem's shape did not call for, once the nogoods look like
// fragments of one: a long nogood, or many on pairs.
func (t *turn) widen() (bool, error) {
	const manyPairs = 8
	pairs, long := 0, false
	for _, n := range t.space.Nogoods() {
		pairs, long = pairs+min(len(n.Scope)-1, 1), long || len(n.Scope) > 2
	}
	if !t.widest && (long || pairs >= manyPairs) {
		if t.widest = true; t.space.MayWiden() {
			t.record(events.Widened{})
		}
	}
	return false, nil
}

// Put implements limits.Asker.
func (t *turn) Put(asked events.Asked) *versionspace.Question { return t.put(asked) }

// doubtBounds lists the answers that hold each interval in place: the noes or the rule behind its bound,
// and the answer that refutes a tighter one. A limit that a person has stated in words is not put to them again.
func (t *turn) doubtBounds(yesMargin, noMargin int) (doubts []doubt) {
	listed := map[*versionspace.Question]bool{nil: true}
	add := func(q *versionspace.Question, margin int) {
		if !listed[q] && q.Asked.Purpose != events.Example && q.Asked.Limit == nil {
			listed[q], doubts = true, append(doubts, doubt{q, margin})
		}
	}
	for _, proof := range t.space.Limits.Learned() {
		for _, q := range proof.Answers {
			add(q, noMargin)
		}
	}
	for _, m := range t.space.Limits.Measures {
		add(t.space.Limits.Of(m).Witness, yesMargin)
	}
	return doubts
}
