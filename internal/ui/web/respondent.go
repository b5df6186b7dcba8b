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
	replaceDelay = 400 * time.Millisecond
	// recordTimeout covers a standby coordinator's takeover.
	recordTimeout = 12 * time.Second
	rejoinPause   = 50 * time.Millisecond
)

// A respondent is one person's worker, and its oracle. The live session's lock guards it.
type respondent struct {
	live *liveSession
	name string
	// asking is the latest question, which may be over.
	asking *asking
	// left says that the worker has stopped, so that a page which shows it needs another.
	left bool
}

type asking struct {
	question events.Question
	reply    chan oracle.Answer
	over     bool
}

// run serves the session whenever it is unfinished: an undo or a retraction reopens one that had ended.
func (r *respondent) run(ctx context.Context) {
	l := r.live
	defer l.change(func() { r.left = true })
	config := worker.Config{Session: l.session, Source: r.name, Oracle: r, Logger: l.logger, Metrics: l.coordinator.Metrics()}
	for l.await(ctx, func() bool { return l.ledger.End == nil }) == nil && ctx.Err() == nil {
		pause := rejoinPause
		if err := worker.Run(ctx, l.coordinator.Conn().Work, config); err != nil {
			l.logger.Warn("a person could not join", "session", l.session, "person", r.name, "error", err)
			pause = recordTimeout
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
func (*respondent) Kind() oracle.Kind { return oracle.Person }

// Ask shows a question until the person answers it, or it is recalled.
func (r *respondent) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	a := &asking{question: q, reply: make(chan oracle.Answer, 1)}
	r.live.change(func() { r.asking = a })
	defer r.putAway(a)
	select {
	case answer := <-a.reply:
		return answer, nil
	case <-ctx.Done():
		return oracle.Answer{}, ctx.Err()
	}
}

func (r *respondent) putAway(a *asking) {
	r.live.change(func() { a.over = true })
	time.AfterFunc(replaceDelay, func() {
		r.live.change(func() {
			if r.asking == a {
				r.asking = nil
			}
		})
	})
}

// answer returns once the log has the answer. It is safe to repeat, also on a server that has just started.
func (r *respondent) answer(ctx context.Context, id events.QuestionID, answer oracle.Answer) error {
	l := r.live
	var result error
	sent := false
	err := l.awaitFor(ctx, recordTimeout, func() bool {
		entry, a := l.ledger.Entry(id), r.asking
		holding := a != nil && !a.over
		switch {
		case entry != nil && entry.AnsweredBy(r.name):
			result = r.sameAsRecorded(entry, answer)
		case holding && a.question.ID == id:
			if result = fits(a.question, answer); result == nil {
				a.reply <- answer
				a.over, sent = true, true
				return false
			}
		case sent || !holding && slices.Contains(l.ledger.Open(), id):
			return false // The answer is on its way to the log, or the question is on its way back to this respondent.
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

func (r *respondent) sameAsRecorded(entry *events.Entry, answer oracle.Answer) error {
	if slices.Contains(entry.Answers, events.Answered{Question: entry.ID, Verdict: answer.Verdict, Mistaken: answer.Mistaken, Source: r.name}) {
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
