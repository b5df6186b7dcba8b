package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/fault"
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

type asking struct{ question events.Question }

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

// Ask shows a question until it is recalled. The answer goes straight to the coordinator, from whichever server gets it.
func (r *respondent) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	a := &asking{question: q}
	r.live.change(func() { r.asking = a })
	<-ctx.Done()
	time.AfterFunc(replaceDelay, func() {
		r.live.change(func() {
			if r.asking == a {
				r.asking = nil
			}
		})
	})
	return oracle.Answer{}, ctx.Err()
}

// record returns once the log has an answer. It is safe to repeat, also on a server that has just started.
func (l *liveSession) record(ctx context.Context, answer events.Answered) error {
	err := l.coordinator.Answer(ctx, l.session, answer)
	if _, refused := errors.AsType[*fault.Input](err); refused {
		return err
	}
	if _, unknown := errors.AsType[*events.UnknownQuestionError](err); unknown {
		return &refusal{Status: http.StatusConflict, Message: "Your answer was not recorded: the session has no such question."}
	}
	same := false
	if err == nil {
		err = l.awaitFor(ctx, recordTimeout, func() bool {
			entry := l.ledger.Entry(answer.Question)
			same = entry != nil && slices.ContainsFunc(entry.Answers, func(a events.Answered) bool { return reflect.DeepEqual(a, answer) })
			return entry != nil && entry.AnsweredBy(answer.Source)
		})
	}
	switch {
	case err != nil:
		l.logger.Warn("an answer must be sent again", "session", l.session, "error", err)
		return &refusal{http.StatusServiceUnavailable, "The answer is not recorded yet.", "Send it again."}
	case !same:
		return &refusal{http.StatusConflict, fmt.Sprintf("You have already answered %s.", answer.Question), "Undo or retract that answer to change it."}
	}
	return nil
}
