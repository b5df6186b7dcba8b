package acquire

import (
	"math"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/versionspace"
)

const (
	// risk is the accepted chance that wrong noes, or wrong yeses, survive confirmation.
	risk = 0.01
	// maxAskings and maxRepeatSkips end a vote that will not be decided.
	maxAskings     = 60
	maxRepeatSkips = 2
)

// lead is the margin of votes at which an answer is believed, when so many questions could have gone wrong.
// Each step of the margin divides the odds of an error by (1 - noise) / noise.
func (l *Learner) lead(chances int) int {
	noise := l.settings().Noise
	if noise == 0 {
		return 1
	}
	steps := math.Ceil(math.Log(float64(chances+1)/risk) / math.Log((1-noise)/noise))
	return int(min(max(2, steps), maxAskings))
}

// vote asks a question again unless its verdict leads by a margin. It reports whether the vote is over.
func (t *turn) vote(q *versionspace.Question, margin int) bool {
	return q.Margin() >= margin || t.repeat(q, t.nextToAsk(q))
}

// repeat asks a question again, of one source or of any, unless it is in flight. It reports true if it is no use to.
func (t *turn) repeat(q *versionspace.Question, source string) (spent bool) {
	if q.Skips >= maxRepeatSkips || len(q.Askings) >= maxAskings || !t.suits(q.Asked.Question) {
		return true
	}
	if !t.inFlight(func(other *versionspace.Question) bool { return other == q }) {
		t.put(events.Asked{Question: q.Asked.Question, Purpose: events.Check, Repeats: q.ID(), For: source})
	}
	return false
}

// voteAll holds several votes at once.
func (t *turn) voteAll(questions []*versionspace.Question, margin int) bool {
	over := true
	for _, q := range questions {
		over = t.vote(q, margin) && over
	}
	return over
}

// secondOpinions asks again, before anything is built on them, the answers that would mislead the most:
// those that another answer contradicts and, where answers can be wrong, those that clear or suspect many candidates.
func (t *turn) secondOpinions() (bool, error) {
	margin := max(2, t.lead(0))
	t.unsure = slices.DeleteFunc(t.unsure, func(q *versionspace.Question) bool {
		return q.Verdict == "" || !t.dispute(q) && t.vote(q, margin)
	})
	return len(t.unsure) > 0, nil
}

// deservesSecondOpinion says which answers secondOpinions is for. A no on one scope costs little if it is
// wrong, and waits for the confirmation at the end. So does every answer of a person, who would
// meet an immediate repeat with annoyance and the same key.
func (l *Learner) deservesSecondOpinion(q *versionspace.Question) bool {
	if l.settings().Noise > 0 && l.space.Unbounded() && upsets(q) {
		return true // Nogoods would be found to fit it.
	}
	if _, _, differ := l.sides(q); differ || q.Against > 0 {
		return true
	}
	if l.settings().Noise == 0 || l.settings().Person || q.Asked.Purpose != "" {
		return false
	}
	_, oneScope := l.space.Bias.Scope(q.Values.Vars()...)
	return q.Verdict == events.Yes || q.Values != nil && !oneScope
}

// upsets reports whether a probe did not have the answer that the network predicts.
func upsets(q *versionspace.Question) bool {
	if q.Asked.Step == events.ExceptionProbe {
		return q.Verdict == events.Yes
	}
	return q.Asked.Purpose == events.Probe && q.Verdict == events.No
}

// withdrawOutvoted leaves each question with one answer. It comes last, since until then the losers
// must count against the winners' margin.
func (t *turn) withdrawOutvoted() {
	for _, q := range t.space.Questions() {
		if q.Against == 0 {
			continue
		}
		winner := q.Verdict
		if q.Margin() == 0 {
			winner = ""
		}
		t.withdraw(q, winner, events.Withdrawn{Reason: "outvoted when asked again"})
	}
}

// withdraw takes back every asking of a question that has a yes or a no other than the one to keep.
func (t *turn) withdraw(q *versionspace.Question, keep events.Verdict, why events.Withdrawn) {
	loses := func(a events.Answered) bool { return a.Verdict != keep && a.Verdict != events.Skip }
	for _, id := range q.Askings {
		if entry := t.ledger.Entry(id); !entry.Withdrawn && slices.ContainsFunc(entry.Answers, loses) {
			why.Question = id
			t.record(why)
		}
	}
}
