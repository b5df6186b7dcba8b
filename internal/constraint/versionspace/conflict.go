package versionspace

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/model"
)

// Unexplained lists the noes that no live candidate accounts for, smallest first, and only one of those
// on the same variables or more. Each is a mistake, or a sign of a rule outside the language.
func (s *Space) Unexplained() []*Question {
	bySize := slices.Clone(s.surprises)
	if s.Unbounded() { // A nogood can explain any other no.
		bySize = slices.Clone(s.contradicted)
	}
	slices.SortStableFunc(bySize, func(a, b *Question) int { return len(a.Values) - len(b.Values) })
	var distinct []*Question
	for _, no := range bySize {
		// A no on more variables says something new only if its values were accepted on the fewer.
		likeEarlier := func(smaller *Question) bool {
			part := no.Values.On(smaller.Values.Vars())
			return len(part) == len(smaller.Values) && (len(part) == len(no.Values) || s.Accepted(part) == nil)
		}
		if !slices.ContainsFunc(distinct, likeEarlier) {
			distinct = append(distinct, no)
		}
	}
	return distinct
}

// Accepted returns the smallest yes that contains an assignment, or nil. Unlike Settled,
// it does not rest on the language.
func (s *Space) Accepted(a model.Assignment) *Question {
	var smallest *Question
	digest := digestOf(a)
	for _, q := range s.questions {
		if q.Verdict == events.Yes && (len(q.Values) > len(a) || q.digest == digest) && q.Values.Contains(a) &&
			(smallest == nil || len(q.Values) < len(smallest.Values)) {
			smallest = q
		}
	}
	return smallest
}

// digestOf is the same for equal assignments, and seldom for others.
func digestOf(a model.Assignment) (digest uint64) {
	const prime = 1099511628211 // FNV's.
	for _, b := range a {
		digest = (digest + uint64(b.Var)<<32 + uint64(b.Value)) * prime
	}
	return digest
}

// Against returns few yeses that leave an unexplained no without a suspect.
func (s *Space) Against(no *Question) []*Question {
	if yes := s.Accepted(no.Values); yes != nil {
		return []*Question{yes}
	}
	return InOrder(append(s.Refuters(s.Refuted(no.Values)), s.Limits.Witnesses(no)...))
}

// Refuted returns the refuted candidates that an assignment breaks.
func (s *Space) Refuted(a model.Assignment) []bias.Term {
	var terms []bias.Term
	for scope := range s.Bias.Within(a.Vars()) {
		refuted := bias.Term{Scope: scope, Mask: s.Bias.Table(scope).All.Without(s.Live(scope))}
		if refuted.Mask = s.Bias.Violated(a, refuted); !refuted.Mask.Empty() {
			terms = append(terms, refuted)
		}
	}
	return terms
}

// Refuters returns few yeses that refute some candidates between them: greedily, and the smaller of two as good.
func (s *Space) Refuters(terms []bias.Term) []*Question {
	if len(terms) == 0 {
		return nil
	}
	terms = slices.Clone(terms)
	yeses := slices.DeleteFunc(slices.Clone(s.questions), func(q *Question) bool { return q.Verdict != events.Yes || q.Values == nil })
	var chosen []*Question
	for len(terms) > 0 {
		var best *Question
		most := 0
		yeses = slices.DeleteFunc(yeses, func(yes *Question) bool {
			refutes := 0
			for _, t := range terms {
				refutes += s.Bias.Violated(yes.Values, t).Count()
			}
			if refutes > most || refutes == most && best != nil && len(yes.Values) < len(best.Values) {
				best, most = yes, refutes
			}
			return refutes == 0
		})
		if best == nil {
			break
		}
		chosen = append(chosen, best)
		for i, t := range terms {
			terms[i].Mask = t.Mask.Without(s.Bias.Violated(best.Values, t))
		}
		terms = slices.DeleteFunc(terms, func(t bias.Term) bool { return t.Mask.Empty() })
	}
	return InOrder(chosen)
}

// AgainstKnown lists the yeses that break a known constraint.
func (s *Space) AgainstKnown() []*Question { return s.againstKnown }

// BrokenRule returns a rule that had a yes, and a yes that breaks one of its constraints; or nil twice.
func (s *Space) BrokenRule() (rule, counterexample *Question) {
	for _, q := range s.rules {
		if q.Verdict != events.Yes {
			continue
		}
		if i := s.refutedMember(q); i >= 0 {
			return q, s.Refuters([]bias.Term{termOf(q.Members[i])})[0]
		}
	}
	return s.brokenLimit()
}

// DeniedRule returns a rule that had a no, though other answers force every one of its constraints.
func (s *Space) DeniedRule() *Question {
	for _, q := range s.rules {
		if q.Verdict == events.No && s.enforced(q.Members) {
			return q
		}
	}
	return nil
}

// enforced reports whether the oracle's own answers show that it rejects each breach of some candidates.
// It need not enforce, on their own variables, the known constraints or those that hold only of complete solutions.
func (s *Space) enforced(candidates []bias.Candidate) bool {
	if slices.ContainsFunc(candidates, func(c bias.Candidate) bool { return !s.held.Has(c) }) {
		return false
	}
	for _, proof := range s.proofsBehind(candidates) {
		if proof.Known || proof.exhaustive || len(proof.ByKnown) > 0 {
			return false
		}
	}
	return true
}

// Rules lists the rule questions in the order asked.
func (s *Space) Rules() []*Question { return s.rules }

// Conflict returns a small set of answers that fit no network of the language, or nil if there is none.
func (s *Space) Conflict() []*Question {
	if len(s.againstKnown) > 0 {
		return s.againstKnown[:1]
	}
	if rule, counterexample := s.BrokenRule(); rule != nil {
		return []*Question{rule, counterexample}
	}
	if unexplained := s.Unexplained(); len(unexplained) > 0 {
		return append(unexplained[:1:1], s.Against(unexplained[0])...)
	}
	if rule := s.DeniedRule(); rule != nil {
		return append([]*Question{rule}, s.Grounds(rule.Members...)...)
	}
	return nil
}

// Testimonies says who answered each question, and how.
func (s *Space) Testimonies(questions []*Question) []events.Testimony {
	testimonies := make([]events.Testimony, len(questions))
	for i, q := range questions {
		testimonies[i] = s.Testimony(q)
	}
	return testimonies
}
