package acquire

import (
	"cmp"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
)

// confirm asks again the answers that the network rests on, where answers can be wrong. A wrong no adds
// a constraint, and a wrong yes loses one. Once both sorts are believed, so is all that follows from them.
func (t *turn) confirm() (bool, error) {
	if t.settings().Noise == 0 {
		return false, nil
	}
	if t.check.doubts == nil {
		t.check.doubts = t.doubts()
	}
	doubts := &t.check.doubts
	for len(*doubts) > 0 && t.vote((*doubts)[0].question, (*doubts)[0].margin) {
		*doubts = (*doubts)[1:]
	}
	for i := 1; i < len(*doubts) && t.Room() > 0; i++ {
		t.vote((*doubts)[i].question, (*doubts)[i].margin)
	}
	if len(*doubts) > 0 {
		return true, nil
	}
	if rule := t.space.DeniedRule(); rule != nil {
		t.withdraw(rule, "", events.Withdrawn{Reason: "each of the rule's constraints was confirmed alone"})
	}
	return false, nil
}

// A doubt is a question whose verdict must lead by a margin.
type doubt struct {
	question *versionspace.Question
	margin   int
}

// doubts lists the votes to hold. The list is never nil.
func (t *turn) doubts() []doubt {
	// A person who has stated the rules, and that there are no others, has confirmed the answers that led to them.
	stated := t.otherRelations() != nil && t.otherRelations().Verdict == events.No
	var yeses []*versionspace.Question
	ordinary := map[events.Verdict]int{}
	for _, q := range t.space.Questions() {
		if q.Verdict == events.Yes && q.Values != nil && !stated {
			yeses = append(yeses, q)
		}
		if q.Asked.Purpose == "" {
			ordinary[q.Verdict]++
		}
	}
	yesMargin, noMargin := t.lead(ordinary[events.No]), t.lead(ordinary[events.Yes])
	return append(t.doubtYeses(yeses, yesMargin), slices.Concat(t.doubtNoes(noMargin, stated), t.doubtBounds(yesMargin, noMargin), t.doubtNogoods(yesMargin, noMargin))...)
}

// doubtNoes lists the noes and the rules behind learned constraints. A constraint that completes a pattern
// is no surprise, and the pattern counts as one vote for it.
func (t *turn) doubtNoes(margin int, stated bool) []doubt {
	var doubts []doubt
	listed := map[*versionspace.Question]bool{}
	for _, c := range t.space.Learned() {
		for _, q := range t.space.Proof(c).Answers {
			switch {
			case listed[q], stated && (q.Values == nil || t.finder().Regular(c)):
			case margin > 2 && t.finder().Regular(c):
				doubts = append(doubts, doubt{q, margin - 1})
			default:
				doubts = append(doubts, doubt{q, margin})
			}
			listed[q] = true
		}
	}
	return doubts
}

// doubtYeses picks yeses to repeat, so that each refuted candidate has been refuted margin times.
// Any yeses will do for that, so the largest go first and spare most of the others.
func (t *turn) doubtYeses(yeses []*versionspace.Question, margin int) []doubt {
	// short[n] holds the candidates that have been refuted at most n times.
	short := make([]*bias.Set, margin)
	for n := range short {
		short[n] = t.space.Bias.Everything()
	}
	count := func(yes *versionspace.Question) {
		for term := range t.space.Bias.Violations(yes.Values, short[margin-1]) {
			for n := margin - 1; n > 0; n-- {
				short[n].Remove(term.Scope, term.Mask.Without(short[n-1].At(term.Scope)))
			}
			short[0].Remove(term.Scope, term.Mask)
		}
	}
	for _, yes := range yeses {
		votes := min(yes.Margin(), margin)
		if yes.Asked.Purpose == events.Example {
			votes = margin // A past solution is a record, not a recollection.
		}
		for range votes {
			count(yes)
		}
	}
	slices.SortStableFunc(yeses, func(a, b *versionspace.Question) int { return cmp.Compare(len(b.Values), len(a.Values)) })
	doubts := []doubt{}
	for _, yes := range yeses {
		votes := yes.Margin()
		for ; votes < margin && t.space.Bias.BreaksAny(yes.Values, short[margin-1]); votes++ {
			count(yes)
		}
		if votes > yes.Margin() {
			doubts = append(doubts, doubt{yes, votes})
		}
	}
	return doubts
}
