package view

import (
	"fmt"
	"time"

	"elicit/events"
	"elicit/internal/lists"
	"elicit/internal/text"
	"elicit/internal/ui/words"
	"elicit/model"
)

// Said is one answer, with its question.
type Said struct {
	Question
	// Answer words the verdict, and Tone is the class that colours it.
	Answer, Tone string
	Source       string
	// Time is zero where it is not known.
	Time      time.Time
	Withdrawn bool
}

// Say lays an answer out.
func Say(problem *model.Problem, asked events.Question, a events.Answered) Said {
	s := Said{Question: Ask(problem, asked), Answer: string(a.Verdict), Tone: string(a.Verdict), Source: a.Source}
	switch {
	case a.Verdict == events.Skip:
		s.Answer = "cannot tell"
	case a.Verdict == events.First:
		s.Answer, s.Summary = "prefers", inline(s.First)+" over "+inline(s.Second)
	case a.Verdict == events.Second:
		s.Answer, s.Summary = "prefers", inline(s.Second)+" over "+inline(s.First)
	case s.Form == events.Conflict && a.Verdict == events.Yes:
		s.Answer, s.Tone = "all are right", "ruling"
	case s.Form == events.Conflict:
		s.Answer, s.Tone = a.Mistaken.String()+" is mistaken", "ruling"
	case a.Verdict == events.No:
		s.Answer = s.No()
	case s.Limit != nil:
		s.amend(a.Amendment)
	}
	return s
}

// amend gives a limit's number even if it was only accepted, so that two answers to it can be compared.
func (s *Said) amend(a *events.Amendment) {
	number := s.Limit.Number
	if a != nil && a.Number != nil {
		number = a.Number
	}
	if number != nil {
		s.Answer = fmt.Sprint(s.Bound(), " ", *number)
	}
	if a != nil && a.Exempt != nil {
		s.Answer += ", but not for " + words.List(lists.Map(a.Exempt, words.Day))
	}
}

// Testimonies lays several answers out.
func Testimonies(problem *model.Problem, testimonies []events.Testimony) []Said {
	return lists.Map(testimonies, func(t events.Testimony) Said { return Testified(problem, t) })
}

// Testified is Say for a testimony.
func Testified(problem *model.Problem, t events.Testimony) Said {
	return Say(problem, t.Question, events.Answered{Verdict: t.Verdict, Amendment: t.Amendment, Source: t.Source})
}

// Quote is a whole answer on one line: `q4: ward.csv:3 said yes to x = 1, y = 2`.
func Quote(problem *model.Problem, t events.Testimony) string {
	q, who := t.Question, fmt.Sprintf("%s: %s", t.Question.ID, t.Source)
	switch {
	case t.Verdict == events.First:
		return fmt.Sprintf("%s preferred (%s) to (%s)", who, Line(problem, q.First), Line(problem, q.Second))
	case t.Verdict == events.Second:
		return fmt.Sprintf("%s preferred (%s) to (%s)", who, Line(problem, q.Second), Line(problem, q.First))
	case q.Form == events.Assignment:
		return fmt.Sprintf("%s said %s to %s", who, t.Verdict, Line(problem, q.Values))
	}
	return fmt.Sprintf("%s said %s to “%s”", who, Testified(problem, t).Answer, text.OneLine(q.Text))
}
