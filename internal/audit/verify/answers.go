package verify

import (
	"cmp"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/measures"
	"elicit/model"
)

// An answer is a question, with the answers to all its askings counted as votes.
type answer struct {
	id      events.QuestionID // Of the first asking.
	askings []*events.Entry
	// verdict is Yes or No by the majority; in a tie, by the earliest vote. It is empty without a vote.
	verdict  events.Verdict
	disputed bool
	// amendment is that of the earliest yes, where the verdict is one.
	amendment *events.Amendment

	values model.Assignment   // Of an assignment question.
	rule   []model.Constraint // Of a rule question about relations.
	// members holds the rule once it is found that no yes breaks it.
	members *constraintSet
}

// answers is a ledger's questions, and what its yeses leave of the language.
type answers struct {
	ledger *events.Ledger
	bias   *bias.Bias
	byID   []*answer // Repeats share their first asking's.
	yeses  []*answer
	// unrefuted holds the candidates that no yes breaks.
	unrefuted *bias.Set
	catalogue *measures.Catalogue
	intervals []interval // By measure.
}

func newAnswers(ledger *events.Ledger, language *bias.Bias, catalogue *measures.Catalogue) answers {
	return answers{ledger: ledger, bias: language, unrefuted: language.Everything(), catalogue: catalogue, intervals: newIntervals(catalogue)}
}

// Read takes note of what the ledger now says of a question. It reports false if that overturns a verdict
// that the checker had, which is then of no more use.
func (s *answers) Read(id events.QuestionID) bool {
	for _, entry := range s.ledger.Entries()[len(s.byID):] {
		s.byID = append(s.byID, s.interpret(entry))
	}
	a := s.byID[id-1]
	before, amendment := a.verdict, a.amendment
	if a.count(); before != "" {
		return before == a.verdict && amendment == a.amendment
	}
	if s.widen(a); a.verdict == events.Yes && a.values != nil {
		s.accept(a)
	}
	if asked := a.askings[0]; a.verdict == events.No && asked.Step == events.OtherRelations {
		denied, _ := s.bias.Problem.ParseEach(asked.Denies)
		for _, c := range denied {
			if candidate, ok := s.bias.Find(c); ok {
				s.unrefuted.Remove(candidate.Scope, bias.Bit(candidate.Index))
			}
		}
	}
	return true
}

// interpret leaves a question that cannot be read without values or a rule, so that nothing can rest on it.
func (s *answers) interpret(entry *events.Entry) *answer {
	if entry.Repeats != 0 {
		first := s.byID[entry.Repeats-1]
		first.askings = append(first.askings, entry)
		return first
	}
	a := &answer{id: entry.ID, askings: []*events.Entry{entry}}
	switch entry.Form {
	case events.Assignment:
		a.values, _ = s.bias.Problem.Assignment(entry.Values)
	case events.Rule:
		if len(entry.Bounds)+len(entry.Denies) == 0 {
			a.rule, _ = s.bias.Problem.ParseEach(entry.Constraints)
		}
	}
	return a
}

func (a *answer) count() {
	var earliest events.Verdict
	var yeses, noes int
	a.amendment = nil
	for _, asking := range a.askings {
		for _, vote := range asking.Answers {
			if asking.Withdrawn || vote.Verdict == events.Skip {
				continue
			}
			if earliest = cmp.Or(earliest, vote.Verdict); vote.Verdict == events.No {
				noes++
			} else if yeses++; yeses == 1 {
				a.amendment = vote.Amendment
			}
		}
	}
	a.verdict = [...]events.Verdict{events.No, earliest, events.Yes}[1+cmp.Compare(yeses, noes)]
	if a.disputed = yeses > 0 && noes > 0; a.verdict != events.Yes {
		a.amendment = nil
	}
}

func (s *answers) accept(yes *answer) {
	for t := range s.bias.Violations(yes.values, s.unrefuted) {
		s.unrefuted.Remove(t.Scope, t.Mask)
	}
	s.yeses = append(s.yeses, yes)
}

// answer returns a question that has a verdict, or nil.
func (s *answers) answer(id events.QuestionID) *answer {
	if id < 1 || int(id) > len(s.byID) || s.byID[id-1].verdict == "" {
		return nil
	}
	return s.byID[id-1]
}

// noes yields the rejected assignments.
func (s *answers) noes(yield func(*answer) bool) {
	for i, a := range s.byID {
		if int(a.id) == i+1 && a.verdict == events.No && a.values != nil && !yield(a) {
			return
		}
	}
}

// breaker returns a yes that breaks a constraint, or nil.
func (s *answers) breaker(c model.Constraint) *answer {
	if candidate, ok := s.bias.Find(c); ok && s.unrefuted.Has(candidate) {
		return nil
	}
	for _, yes := range s.yeses {
		if c.Rejects(yes.values) {
			return yes
		}
	}
	return nil
}

// grants reports whether a constraint is part of a rule that had a yes, and that no yes breaks.
func (s *answers) grants(a *answer, c model.Constraint) bool {
	if a.members == nil && a.verdict == events.Yes && !s.broken(a.rule) {
		a.members = newSet(s.bias, a.rule)
	}
	return a.members != nil && a.members.has(c)
}

func (s *answers) broken(constraints []model.Constraint) bool {
	return slices.ContainsFunc(constraints, func(c model.Constraint) bool { return s.breaker(c) != nil })
}

// suspects lists the candidates that a no breaks and no yes does. One of them is among the oracle's rules.
func (s *answers) suspects(no *answer) []model.Constraint {
	return s.bias.Constraints(bias.Candidates(s.bias.Violations(no.values, s.unrefuted)))
}
