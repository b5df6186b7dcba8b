package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/worker"
)

const (
	// A question stays on show this long for the next to replace it, so that the page does not flicker.
	afterglow = 400 * time.Millisecond
	// patience covers a standby coordinator's takeover.
	patience    = 12 * time.Second
	rejoinPause = 50 * time.Millisecond
)

// A seat is one person's worker, and its oracle. The room's lock guards it.
type seat struct {
	room *room
	name string
	// asking is the latest question, which may be over.
	asking *asking
}

type asking struct {
	question events.Question
	reply    chan oracle.Answer
	over     bool
}

// run serves the session whenever it is unfinished: an undo or a retraction reopens one that had ended.
func (s *seat) run(ctx context.Context) {
	r := s.room
	config := worker.Config{Session: r.session, Source: s.name, Oracle: s, Logger: r.logger, Metrics: r.coordinator.Metrics()}
	for r.await(ctx, func() bool { return r.ledger.End == nil }) == nil && ctx.Err() == nil {
		pause := rejoinPause
		if err := worker.Run(ctx, r.coordinator.Conn().Work, config); err != nil {
			r.logger.Warn("a person could not join", "session", r.session, "person", s.name, "error", err)
			pause = patience
		}
		sleep(ctx, pause)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// Kind implements oracle.Oracle.
func (*seat) Kind() oracle.Kind { return oracle.Person }

// Ask shows a question until the person answers it, or it is recalled.
func (s *seat) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	a := &asking{question: q, reply: make(chan oracle.Answer, 1)}
	s.room.change(func() { s.asking = a })
	defer s.putAway(a)
	select {
	case answer := <-a.reply:
		return answer, nil
	case <-ctx.Done():
		return oracle.Answer{}, ctx.Err()
	}
}

func (s *seat) putAway(a *asking) {
	s.room.change(func() { a.over = true })
	time.AfterFunc(afterglow, func() {
		s.room.change(func() {
			if s.asking == a {
				s.asking = nil
			}
		})
	})
}

// answer returns once the log has the answer. It is safe to repeat, also on a server that has just started.
func (s *seat) answer(ctx context.Context, id events.QuestionID, answer oracle.Answer) error {
	r := s.room
	var result error
	sent := false
	err := r.awaitFor(ctx, patience, func() bool {
		entry, a := r.ledger.Entry(id), s.asking
		holding := a != nil && !a.over
		switch {
		case entry != nil && entry.AnsweredBy(s.name):
			result = s.sameAsRecorded(entry, answer)
		case holding && a.question.ID == id:
			if result = fits(a.question, answer); result == nil {
				a.reply <- answer
				a.over, sent = true, true
				return false
			}
		case sent || !holding && slices.Contains(r.ledger.Open(), id):
			return false // The answer is on its way to the log, or the question is on its way back to this seat.
		default:
			result = movedOn(id)
		}
		return true
	})
	switch timedOut := errors.Is(err, context.DeadlineExceeded); {
	case timedOut && sent:
		return &refusal{http.StatusServiceUnavailable, "The answer is not recorded yet.", "Send it again."}
	case timedOut:
		return movedOn(id)
	case err != nil:
		return err
	}
	return result
}

func movedOn(id events.QuestionID) error {
	return &refusal{Status: http.StatusConflict, Message: fmt.Sprintf("Your answer to %s was not recorded: that question was settled, or went to someone else.", id)}
}

func (s *seat) sameAsRecorded(entry *events.Entry, answer oracle.Answer) error {
	if slices.Contains(entry.Answers, events.Answered{Question: entry.ID, Verdict: answer.Verdict, Mistaken: answer.Mistaken, Source: s.name}) {
		return nil
	}
	return &refusal{http.StatusConflict, fmt.Sprintf("You have already answered %s.", entry.ID), "Undo or retract that answer to change it."}
}

func fits(q events.Question, answer oracle.Answer) error {
	named := slices.ContainsFunc(q.Between, func(t events.Testimony) bool { return t.Question.ID == answer.Mistaken })
	mustName := q.Form == events.Conflict && answer.Verdict == events.No
	if !q.Form.Allows(answer.Verdict) || named != mustName || !named && answer.Mistaken != 0 {
		return &refusal{Status: http.StatusBadRequest, Message: fmt.Sprintf("That does not answer %s.", q.ID)}
	}
	return nil
}
