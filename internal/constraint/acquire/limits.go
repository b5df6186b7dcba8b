package acquire

import (
	"elicit/events"
	"elicit/internal/constraint/limits"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
)

// findBounds asks until no measure is open. It follows the relations, which its questions then respect.
func (t *turn) findBounds() (bool, error) {
	if len(t.space.Limits.Measures) == 0 {
		return false, nil
	}
	if t.bounds == nil {
		settings := t.settings()
		settings.Rules = t.suits(events.Question{Form: events.Rule})
		t.bounds = limits.New(strategy.Env{Space: t.space, Settings: settings, Rand: t.rng})
	}
	if t.space.Limits.OpenCount() > 0 && t.stopAtSkips() {
		return true, nil
	}
	err := t.bounds.Next(t.ctx, t)
	return t.space.Limits.OpenCount() > 0, err
}

// recheckLimits asks a person again about a limit that they denied, once a nogood looks like a fragment of it.
func (t *turn) recheckLimits() (busy bool, _ error) {
	if len(t.space.LimitRules()) > 0 && t.settings().Person {
		for _, n := range t.space.Nogoods() {
			busy = !t.voteAll(limits.Denials(t.space.Limits, n.Noes[0]), 2) || busy
		}
	}
	return busy, nil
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
