package web

import (
	"cmp"
	"context"
	"html/template"
	"net/http"
	"sync"
	"time"

	"elicit/events"
	"elicit/model"
)

// A person keeps their question this long after their page has gone, which covers a reload.
const respondentLinger = 20 * time.Second

var errDeleted = &refusal{Status: http.StatusGone, Message: "This session has been deleted."}

// A liveSession is one session as its visitors see it. It follows the log for all of them.
type liveSession struct {
	*Server
	session     string
	respondents *pool[*respondent]

	mu sync.Mutex
	// changed is closed, and replaced, whenever anything below changes, or a respondent does.
	changed chan struct{}
	// closed says why it no longer follows the log.
	closed error

	seq     uint64
	ledger  events.Ledger
	problem *model.Problem // Nil where the session learns from a table.
	answers []answered
	spoke   map[string]bool // By source.

	undrawn []events.Record
	board   *board
}

// answered is when a source answered a question.
type answered struct {
	events.Answered
	time time.Time
}

func (s *Server) newLiveSession(session string) *liveSession {
	return &liveSession{
		Server: s, session: session, respondents: newPool[*respondent](respondentLinger, MaxPeople, "people in this session"),
		changed: make(chan struct{}), spoke: map[string]bool{}, board: &board{parts: map[string]template.HTML{}},
	}
}

func (l *liveSession) run(ctx context.Context) {
	var drawing sync.WaitGroup
	drawing.Go(func() { l.redraw(ctx) })
	err := l.follow(ctx)
	if ctx.Err() != nil {
		err = errClosing
	}
	l.change(func() { l.closed = cmp.Or(err, error(errDeleted)) })
	l.respondents.close()
	drawing.Wait()
}

func (l *liveSession) follow(ctx context.Context) error {
	for record, err := range l.journal.Follow(ctx, l.session) {
		if err == nil {
			l.change(func() { err = l.add(record) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *liveSession) add(record events.Record) (err error) {
	spec := l.ledger.Start.Problem
	if err := l.ledger.Apply(record.Event); err != nil {
		return err
	}
	l.seq, l.undrawn = record.Seq, append(l.undrawn, record)
	if answer, ok := record.Event.(events.Answered); ok {
		l.answers, l.spoke[answer.Source] = append(l.answers, answered{answer, record.Time}), true
	}
	if l.ledger.Start.Problem != spec {
		l.problem, err = l.ledger.Start.Problem.Compile()
	}
	return err
}

func (l *liveSession) started() events.Started {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ledger.Start
}

// change runs edit under the live session's lock, and wakes all who wait.
func (l *liveSession) change(edit func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	edit()
	close(l.changed)
	l.changed = make(chan struct{})
}

// await returns once ready, which runs under the live session's lock, reports true.
func (l *liveSession) await(ctx context.Context, ready func() bool) error {
	for {
		l.mu.Lock()
		done, changed, closed := l.closed == nil && ready(), l.changed, l.closed
		l.mu.Unlock()
		if done || closed != nil {
			return closed
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// awaitFor is await with a time limit.
func (l *liveSession) awaitFor(ctx context.Context, limit time.Duration, ready func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return l.await(ctx, ready)
}
