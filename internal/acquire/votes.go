package acquire

import (
	"math"
	"slices"

	"elicit/events"
	"elicit/internal/evidence"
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
	return max(2, int(math.Ceil(math.Log(float64(chances+1)/risk)/math.Log((1-noise)/noise))))
}

// vote asks a question again unless its verdict leads by a margin. It reports whether the vote is over.
func (t *turn) vote(q *evidence.Question, margin int) bool {
	if q.Margin() >= margin || q.Skips >= maxRepeatSkips || len(q.Askings) >= maxAskings {
		return true
	}
	if !t.inFlight(func(other *evidence.Question) bool { return other == q }) {
		t.put(events.Asked{Question: q.Asked.Question, Purpose: events.Check, Repeats: q.ID()})
	}
	return false
}

// voteAll holds several votes at once.
func (t *turn) voteAll(questions []*evidence.Question, margin int) bool {
	over := true
	for _, q := range questions {
		over = t.vote(q, margin) && over
	}
	return over
}

// settleDisputes asks again where two answers to one question differ, and withdraws the losers.
func (t *turn) settleDisputes() (bool, error) {
	t.disputed = slices.DeleteFunc(t.disputed, func(q *evidence.Question) bool { return q.Against == 0 })
	for _, q := range t.disputed {
		if t.concluded || !t.vote(q, max(2, t.lead(0))) {
			continue
		}
		winner := q.Verdict
		if q.Margin() == 0 {
			winner = ""
		}
		t.withdraw(q, winner, events.Withdrawn{Reason: "outvoted when asked again"})
	}
	return len(t.disputed) > 0, nil
}

// withdraw takes back every asking of a question that has a yes or a no other than the one to keep.
func (t *turn) withdraw(q *evidence.Question, keep events.Verdict, why events.Withdrawn) {
	loses := func(a events.Answered) bool { return a.Verdict != keep && a.Verdict != events.Skip }
	for _, id := range q.Askings {
		if entry := t.ledger.Entry(id); !entry.Withdrawn && slices.ContainsFunc(entry.Answers, loses) {
			why.Question = id
			t.record(why)
		}
	}
}
