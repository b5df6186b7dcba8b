package versionspace

import (
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/measures"
	"elicit/model"
)

// A Question is one assignment or rule, with all its askings. Their answers are votes.
type Question struct {
	// Asked is the first asking.
	Asked   *events.Asked
	Askings []events.QuestionID

	Values  model.Assignment // Of an assignment question.
	Members []bias.Candidate // Of a rule question about relations.
	// Bounds and Denies are those of a rule question about measures, as it was asked.
	Bounds, Denies []measures.Bound

	cleared   []bias.Candidate // The relations that a no denies.
	amendment *events.Amendment
	digest    uint64  // Of the values.
	nogood    *Nogood // The last that was found to account for its no.

	// Verdict is Yes or No by the majority of the standing answers; in a tie the earliest stands.
	// It is empty while there is none.
	Verdict events.Verdict
	// For and Against count the standing answers that agree with the verdict, and that do not.
	For, Against int
	// Skips counts the askings that were skipped or set aside.
	Skips int
}

// ID is the id of the first asking.
func (q *Question) ID() events.QuestionID { return q.Asked.ID }

// InOrder lists some questions in the order asked, each once.
func InOrder(questions []*Question) []*Question {
	return slices.Compact(slices.SortedFunc(slices.Values(questions), func(a, b *Question) int { return int(a.ID() - b.ID()) }))
}

// Margin is the verdict's lead.
func (q *Question) Margin() int { return q.For - q.Against }

// Question returns the question of an asking, or nil if there is none or it is about a conflict.
func (s *Space) Question(id events.QuestionID) *Question {
	if id < 1 || int(id) > len(s.byID) {
		return nil
	}
	return s.byID[id-1]
}

// Complete reports whether a question gives every variable a value.
func (s *Space) Complete(q *Question) bool { return len(q.Values) == len(s.Problem().Variables) }

// Questions lists the questions in the order of their first asking. It only grows.
func (s *Space) Questions() []*Question { return s.questions }

// InFlight lists the questions that await an answer, oldest first.
func (s *Space) InFlight() []*Question {
	var waiting []*Question
	for _, id := range s.ledger.Open() {
		if q := s.Question(id); q != nil {
			waiting = append(waiting, q)
		}
	}
	return waiting
}

func (s *Space) ask(e events.Asked) error {
	if e.Form == events.Conflict {
		s.byID = append(s.byID, nil)
		return nil
	}
	q := s.Question(e.Repeats)
	if q == nil {
		q = &Question{Asked: &s.ledger.Entry(e.ID).Asked}
		if err := s.interpret(q); err != nil {
			return fmt.Errorf("%s: %w", e.ID, err)
		}
		s.questions, s.recent = append(s.questions, q), nil
		if q.aboutMeasures() {
			s.limitRules = append(s.limitRules, q)
		} else if e.Form == events.Rule {
			s.rules = append(s.rules, q)
		}
	} else if e.Form != q.Asked.Form || !slices.Equal(e.Values, q.Asked.Values) || !slices.Equal(e.Constraints, q.Asked.Constraints) {
		return fmt.Errorf("%s differs from %s, which it repeats", e.ID, e.Repeats)
	}
	q.Askings = append(q.Askings, e.ID)
	s.byID = append(s.byID, q)
	return nil
}

// interpret reads a question in the terms of the bias.
func (s *Space) interpret(q *Question) (err error) {
	switch form := q.Asked.Form; {
	case form == events.Rule && q.Asked.Step == events.OtherRelations:
		q.cleared, err = s.candidates(q.Asked.Denies)
		return err
	case form == events.Rule && q.aboutMeasures():
		if q.Bounds, err = s.Limits.parse(q.Asked.Bounds); err == nil {
			q.Denies, err = s.Limits.parse(q.Asked.Denies)
		}
		return err
	case form == events.Assignment:
		q.Values, err = s.Problem().Assignment(q.Asked.Values)
		q.digest = digestOf(q.Values)
	case form == events.Rule:
		q.Members, err = s.candidates(q.Asked.Constraints)
	default:
		err = fmt.Errorf("a %s question has no place in learning constraints", q.Asked.Form)
	}
	if err == nil && len(q.Values)+len(q.Members) == 0 {
		return errors.New("the question is about nothing")
	}
	return err
}

// recount tallies a question's votes, and draws the consequences if its verdict changed.
func (s *Space) recount(id events.QuestionID) {
	q := s.Question(id)
	if q == nil {
		return
	}
	before, skipsBefore, amendment := q.Verdict, q.Skips, q.amendment
	s.tally(q)
	if q.Skips != skipsBefore && q.Values != nil {
		s.skipped.set(q.Values, q.Skips > 0)
	}
	// What was given up may have been given up for this skip.
	reopens := q.Skips < skipsBefore && s.gaveUp() || before != "" && q.amendment != amendment
	if q.Verdict == before {
		if reopens {
			s.rebuild()
		}
		return
	}
	if before != "" {
		s.overturned++
	}
	fallen := func(n *Nogood) bool { return n.refutedBy(q) || before == events.No && slices.Contains(n.Noes, q) }
	if before != "" || s.hasCandidates() {
		reopens = s.dropNogoods(fallen) || reopens
	} else if q.Verdict == events.Yes {
		s.lapse(fallen)
	}
	if before == events.No {
		s.forget(func(fact any) bool { other, _ := fact.(*Question); return other == q })
	}
	if q.Verdict == events.No && q.Values != nil {
		s.history = append(s.history, q)
	}
	switch {
	case reopens:
		s.rebuild()
	case before != "":
		s.refold(q)
	default:
		s.fold(q)
	}
}

func (s *Space) tally(q *Question) {
	q.Verdict, q.For, q.Against, q.Skips = "", 0, 0, 0
	var dissent events.Verdict
	for _, id := range q.Askings {
		entry := s.ledger.Entry(id)
		if entry.Withdrawn {
			continue
		}
		if entry.SetAside && len(entry.Answers) == 0 {
			q.Skips++
		}
		for _, answer := range entry.Answers {
			switch {
			case answer.Verdict == events.Skip:
				q.Skips++
			case q.Verdict == "" || q.Verdict == answer.Verdict:
				q.Verdict = answer.Verdict
				q.For++
			default:
				dissent = answer.Verdict
				q.Against++
			}
		}
	}
	if q.Against > q.For {
		q.Verdict, q.For, q.Against = dissent, q.Against, q.For
	}
	if q.Asked.Limit != nil {
		q.amendment = s.Testimony(q).Amendment
	}
}

// Testimony returns a standing answer that agrees with the question's verdict.
func (s *Space) Testimony(q *Question) events.Testimony {
	for _, id := range q.Askings {
		entry := s.ledger.Entry(id)
		for _, answer := range entry.Answers {
			if !entry.Withdrawn && answer.Verdict == q.Verdict {
				return events.Testimony{Question: entry.Question, Verdict: answer.Verdict, Amendment: answer.Amendment, Source: answer.Source}
			}
		}
	}
	return events.Testimony{Question: q.Asked.Question}
}

func (s *Space) candidates(texts []string) ([]bias.Candidate, error) {
	found := make([]bias.Candidate, len(texts))
	for i, text := range texts {
		var err error
		if found[i], err = s.candidate(text); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (s *Space) candidate(text string) (bias.Candidate, error) {
	constraint, err := s.Problem().ParseConstraint(text)
	if err != nil {
		return bias.Candidate{}, err
	}
	c, ok := s.Bias.Find(constraint)
	if !ok {
		return c, fmt.Errorf("%s is not in the language", text)
	}
	return c, nil
}
