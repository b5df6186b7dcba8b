package core

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/wire"
)

// A Notice is something that an operator may want to count or read, and that the log does not record.
type Notice struct {
	Kind         NoticeKind
	Task, Source string
	Error        string
	Took         time.Duration
}

// NoticeKind is what happened to a task.
type NoticeKind string

// The kinds of notice. After Slow, Lost and Failed the task is handed out again.
const (
	Answered NoticeKind = "answered"
	Slow     NoticeKind = "slow"
	Lost     NoticeKind = "lost"
	Failed   NoticeKind = "failed"
	SetAside NoticeKind = "set aside"
	Refused  NoticeKind = "refused"
)

// accept checks and records a result, and reports whether it is now in the log.
func (s *Session) accept(w *seat, r wire.Result) bool {
	t := s.find(r.Ticket)
	if r.Error != "" {
		if t != nil {
			s.fail(t, w.source, fmt.Sprintf("%.4000s", wire.Printable(r.Error)))
		}
		return false
	}
	r.Took = min(max(r.Took, 0), 24*time.Hour)

	var err error
	switch {
	case s.ledger.Start.Table == "":
		err = s.answer(w, r, t != nil)
	case t != nil:
		err = s.score(w, r)
	default:
		return false // Another worker was first, and a job has one result.
	}
	if err != nil {
		s.options.Notify(Notice{Kind: Refused, Source: w.source, Error: err.Error()})
		if t != nil {
			s.fail(t, w.source, err.Error())
		}
		return false
	}
	if w.results == 0 && w.kind == wire.Program {
		s.slowestStart = max(s.slowestStart, r.Took)
	}
	w.measure(r.Took)
	return true
}

func (s *Session) score(w *seat, r wire.Result) error {
	if r.Scored == nil {
		return errors.New("the result has no score")
	}
	scored := *r.Scored
	scored.Job, scored.Source = events.JobID(r.Ticket.ID), w.source
	return s.record(scored)
}

// answer records an answer, even a late one: it is still evidence.
func (s *Session) answer(w *seat, r wire.Result, open bool) error {
	entry := s.ledger.Entry(events.QuestionID(r.Ticket.ID))
	if !open && !bears(entry, r.Ticket) {
		return errors.New("the answer is to a question that is not in the log")
	}
	return s.take(entry, events.Answered{Question: entry.ID, Verdict: r.Verdict, Mistaken: r.Mistaken, Amendment: r.Amendment, Source: w.source}, r.Took)
}

// take records a source's first answer to a question.
func (s *Session) take(entry *events.Entry, a events.Answered, took time.Duration) error {
	if entry.AnsweredBy(a.Source) {
		return nil // Redelivery is routine.
	}
	if err := checkAnswer(entry.Question, a); err != nil {
		return fault.Inputf("%v", err)
	}
	if err := s.record(a); err != nil {
		return err
	}
	s.options.Notify(Notice{Kind: Answered, Source: a.Source, Took: took})
	return nil
}

// bears reports whether a ticket was issued for this very question.
func bears(entry *events.Entry, ticket wire.Ticket) bool {
	if entry == nil || entry.Purpose == events.Example {
		return false
	}
	issued, _, err := wire.Task{Question: &entry.Question}.Seal()
	return err == nil && issued == ticket
}

func checkAnswer(q events.Question, r events.Answered) error {
	if !q.Form.Allows(r.Verdict) {
		return fmt.Errorf("%.20q does not answer the %s question %s", r.Verdict, q.Form, q.ID)
	}
	if err := r.Amendment.Check(q, r.Verdict); err != nil {
		return err
	}
	if q.Form != events.Conflict || r.Verdict != events.No {
		if r.Mistaken != 0 {
			return fmt.Errorf("naming a mistake does not answer %s: only a no to a conflict names one", q.ID)
		}
		return nil
	}
	if !slices.ContainsFunc(q.Between, func(t events.Testimony) bool { return t.Question.ID == r.Mistaken }) {
		return fmt.Errorf("a no does not answer %s unless it names one of the answers in conflict", q.ID)
	}
	return nil
}
