package web

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"elicit/events"
	"elicit/model"
)

// A person keeps their question this long after their page has gone, which covers a reload.
const seatLinger = 20 * time.Second

var errDeleted = &refusal{Status: http.StatusGone, Message: "This session has been deleted."}

// A room is one session as its visitors see it. It follows the log for all of them.
type room struct {
	*Server
	session string
	seats   *pool[*seat]

	mu sync.Mutex
	// changed is closed, and replaced, whenever anything below changes, or a seat does.
	changed chan struct{}
	// closed says why the room no longer follows the log.
	closed error

	seq     uint64
	ledger  events.Ledger
	problem *model.Problem // Nil where the session learns from a table.
	history []answered
	spoke   map[string]bool // By source.

	unpainted []events.Record
	panels    panels
}

// answered is when a source answered a question.
type answered struct {
	events.Answered
	time time.Time
}

func (s *Server) newRoom(session string) *room {
	return &room{
		Server: s, session: session, seats: newPool[*seat](seatLinger, MaxPeople, "people in this session"),
		changed: make(chan struct{}), spoke: map[string]bool{},
	}
}

func (r *room) run(ctx context.Context) {
	var painter sync.WaitGroup
	painter.Go(func() { r.paint(ctx) })
	err := r.follow(ctx)
	if ctx.Err() != nil {
		err = errClosing
	}
	r.change(func() { r.closed = cmp.Or(err, error(errDeleted)) })
	r.seats.close()
	painter.Wait()
}

func (r *room) follow(ctx context.Context) error {
	for record, err := range r.journal.Follow(ctx, r.session) {
		if err == nil {
			r.change(func() { err = r.add(record) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *room) add(record events.Record) (err error) {
	spec := r.ledger.Start.Problem
	if err := r.ledger.Apply(record.Event); err != nil {
		return err
	}
	r.seq, r.unpainted = record.Seq, append(r.unpainted, record)
	if answer, ok := record.Event.(events.Answered); ok {
		r.history, r.spoke[answer.Source] = append(r.history, answered{answer, record.Time}), true
	}
	if r.ledger.Start.Problem != spec {
		r.problem, err = r.ledger.Start.Problem.Compile()
	}
	return err
}

func (r *room) start() events.Started {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ledger.Start
}

// change runs edit under the room's lock, and wakes all who wait.
func (r *room) change(edit func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	close(r.changed)
	r.changed = make(chan struct{})
}

// await returns once ready, which runs under the room's lock, reports true.
func (r *room) await(ctx context.Context, ready func() bool) error {
	for {
		r.mu.Lock()
		done, changed, closed := r.closed == nil && ready(), r.changed, r.closed
		r.mu.Unlock()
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
func (r *room) awaitFor(ctx context.Context, limit time.Duration, ready func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return r.await(ctx, ready)
}
