package versionspace

import (
	"iter"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
)

// Grounds returns a small set of answers that force some held or implied candidates, in the order asked:
// the noes and rules of their proofs, and yeses that clear those noes' other suspects.
func (s *Space) Grounds(goals ...bias.Candidate) []*Question {
	var grounds []*Question
	var cleared []bias.Term
	for c, proof := range s.proofsBehind(goals) {
		grounds = append(grounds, proof.Answers...)
		for _, q := range proof.Answers {
			if q.Verdict == events.No {
				cleared = append(cleared, s.rivals(q, c, proof)...)
			}
		}
	}
	return InOrder(append(grounds, s.Refuters(cleared)...))
}

// proofsBehind yields the proofs of some candidates and of all their premises, each once.
func (s *Space) proofsBehind(goals []bias.Candidate) iter.Seq2[bias.Candidate, *Proof] {
	return func(yield func(bias.Candidate, *Proof) bool) {
		seen := map[bias.Candidate]bool{}
		for queue := slices.Clone(goals); len(queue) > 0; queue = queue[1:] {
			c := queue[0]
			if seen[c] || s.proofs[c] == nil {
				continue
			}
			proof := s.Argument(c)
			if !yield(c, proof) {
				return
			}
			seen[c], queue = true, append(queue, proof.By...)
		}
	}
}

// rivals returns the refuted candidates that could otherwise account for a no without the goal.
func (s *Space) rivals(no *Question, goal bias.Candidate, proof *Proof) []bias.Term {
	rivals := s.Refuted(no.Values)
	for k, t := range rivals {
		if t.Scope != goal.Scope {
			continue
		}
		for i := range t.Mask.Members() {
			given := premises{candidates: append([]bias.Candidate{{Scope: t.Scope, Index: i}}, proof.By...), known: proof.ByKnown}
			if s.entails(given, goal) {
				rivals[k].Mask = rivals[k].Mask.Without(bias.Bit(i))
			}
		}
	}
	return slices.DeleteFunc(rivals, func(t bias.Term) bool { return t.Mask.Empty() })
}
