package web

import (
	"context"
	"time"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/internal/ui/view"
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
	// question is the latest, which may be over.
	question *view.Question
	// left says that the worker has stopped, so that a page which shows it needs another.
	left bool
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

// Ask shows a question until it is recalled. The answer goes straight to the coordinator, from whichever server gets it.
func (r *respondent) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	r.live.mu.Lock()
	problem := r.live.problem
	r.live.mu.Unlock()
	shown := new(view.Ask(problem, q))
	r.live.change(func() { r.question = shown })
	<-ctx.Done()
	time.AfterFunc(replaceDelay, func() {
		r.live.change(func() {
			if r.question == shown {
				r.question = nil
			}
		})
	})
	return oracle.Answer{}, ctx.Err()
}
