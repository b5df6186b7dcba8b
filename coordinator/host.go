package coordinator

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"elicit/coordinator/core"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/session/learners"
	"elicit/internal/wire"
)

const (
	// tick is the core's unit of time. Ticks that a busy or paused loop misses are not made up,
	// so workers are not blamed for the coordinator's own delay.
	tick = 100 * time.Millisecond
	// abandoned is how long a serve keeps a session in memory with nobody at it.
	abandoned = time.Minute
	// replyRoom is the part of a message that is kept for all but the task.
	replyRoom = 1 << 10
)

// errReleased interrupts a host that is to let go of its session without ending it.
var errReleased = errors.New("the session was released")

// A stopError interrupts a host that is to stop its session, for this reason.
type stopError string

func (r stopError) Error() string { return string(r) }

// A host is the loop around one session's core.
type host struct {
	*Coordinator
	name   string
	log    *slog.Logger
	core   *core.Session
	writer *journal.Writer

	requests chan *nats.Msg
	orders   chan order
	// appended is not nil while a batch is on its way to the log.
	appended chan appendResult
	unwanted time.Duration

	// What the subscriptions' goroutines share with the loop.
	interrupt context.CancelCauseFunc
	status    atomic.Pointer[Status]
	start     atomic.Pointer[events.Started]
	watched   atomic.Bool
	done      chan struct{}
}

func (c *Coordinator) newHost(session string) *host {
	h := &host{Coordinator: c, name: session, log: c.options.Logger.With("session", session)}
	h.core = core.New(core.Options{
		NewLearner: c.options.NewLearner,
		Validate:   learners.Validate,
		MaxTask:    int(c.conn.Work.MaxPayload()) - replyRoom,
		Notify:     h.notice,
	})
	return h
}

// load takes a session's lease, fences out its earlier coordinators, and folds its log.
func (c *Coordinator) load(ctx context.Context, session string) (h *host, err error) {
	h = c.newHost(session)
	h.writer, err = c.conn.Journal.Open(ctx, session, func(r events.Record) error {
		if r.Seq > 1 {
			return h.core.Replay(r.Event)
		}
		return unlessInterrupted(ctx, func() error { return h.core.Replay(r.Event) })
	})
	return h, err
}

// unlessInterrupted waits for a learner to be built, which can take seconds. That does no I/O, so it is safe to abandon.
func unlessInterrupted(ctx context.Context, build func() error) error {
	built := make(chan error, 1)
	go func() { built <- build() }()
	select {
	case err := <-built:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// launch starts the loop, which from then on owns the core and the writer.
func (h *host) launch() error {
	ctx, interrupt := context.WithCancelCause(context.Background())
	h.interrupt, h.done = interrupt, make(chan struct{})
	h.requests, h.orders = make(chan *nats.Msg, 4096), make(chan order)
	h.publish()

	subs := &subscriptions{}
	err := h.subscribe(subs)
	if err == nil {
		err = h.register(h)
	}
	if err != nil {
		close(h.done)
		interrupt(err)
		subs.close()
		h.writer.Close()
		return err
	}
	forget := h.options.Metrics.Sessions.Watch(h.name, h.reading)
	h.log.Info("session opened")
	go func() {
		fault := h.conclude(h.run(ctx))
		interrupt(nil)
		subs.close()
		forget()
		h.writer.Close()
		h.announce()
		h.unregister(h, fault)
		close(h.done)
	}()
	return nil
}

// run returns when the session has ended, or with the reason why it cannot go on here.
func (h *host) run(ctx context.Context) error {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for ticked := false; ; {
		if err := h.step(ctx); err != nil || h.core.End() != nil {
			return err
		}
		if ticked || h.core.Start().Settings.Person {
			h.publish()
		}
		h.deliver()
		if h.appended == nil && (ticked || h.core.Urgent()) {
			h.beginAppend()
		}
		var err error
		if ticked, err = h.await(ctx, ticker.C); err != nil {
			return err
		}
	}
}

// A learnerError is a fault that another coordinator would meet too, so the session is stopped.
type learnerError struct{ error }

func (e learnerError) Unwrap() error { return e.error }

func (h *host) step(ctx context.Context) error {
	err := h.core.Step(ctx)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return learnerError{err}
	}
	return nil
}

// await feeds the core the next thing that happens.
func (h *host) await(ctx context.Context, ticks <-chan time.Time) (ticked bool, err error) {
	select {
	case msg := <-h.requests:
		// Taking all that has come lets one step, and one append, serve many workers.
		h.receive(msg)
		for range len(h.requests) {
			h.receive(<-h.requests)
		}
	case result := <-h.appended:
		err = h.endAppend(result)
	case o := <-h.orders:
		err = h.obey(o)
	case <-ticks:
		h.core.Tick(tick)
		return true, h.checkWanted()
	case <-h.writer.Lost():
		err = journal.ErrFenced
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	return false, err
}

// checkWanted has a serve release a session that nobody answers or follows; the next worker wakes it.
// One with a table stays, since workers that score for any session could not name it.
func (h *host) checkWanted() error {
	status := h.status.Load()
	if h.watched.Swap(false) || status.Busy+status.Idle > 0 || !h.Leading() || h.core.Start().Table != "" {
		h.unwanted = 0
	} else if h.unwanted += tick; h.unwanted >= abandoned {
		return errReleased
	}
	return nil
}

// conclude saves what can be saved once the loop is over, and returns the fault to report, if any.
func (h *host) conclude(cause error) (fault error) {
	if reason, ok := errors.AsType[stopError](cause); ok {
		h.core.Stop(string(reason))
	} else if _, ok := errors.AsType[learnerError](cause); ok {
		h.core.Stop(cause.Error())
		fault = cause
	} else if cause != nil && !errors.Is(cause, errReleased) {
		return h.lose(cause)
	}
	if err := h.save(); err != nil {
		return h.lose(err)
	}
	h.deliver()
	status := h.core.Status()
	h.status.Store(&status)
	if status.End != nil {
		h.options.Metrics.Ended.WithLabelValues(string(status.End.Status)).Inc()
		h.log.Info("session ended", "status", status.End.Status, "questions", status.Questions)
	}
	return fault
}

// lose gives up a session whose log cannot be written. To be deposed is no fault: the session goes on elsewhere.
func (h *host) lose(err error) error {
	if h.appended != nil {
		<-h.appended
	}
	if errors.Is(err, journal.ErrFenced) {
		h.log.Warn("session taken over by another coordinator")
		return nil
	}
	return err
}

func (h *host) receive(msg *nats.Msg) {
	if !wire.IsInbox(msg.Reply) {
		h.notice(core.Notice{Kind: core.Refused, Error: "the reply subject is not a worker's inbox"})
		return
	}
	request, err := wire.DecodeRequest(msg.Data)
	if err != nil {
		h.notice(core.Notice{Kind: core.Refused, Error: err.Error()})
		h.reply(msg.Reply, wire.Reply{Rejection: err.Error()})
		return
	}
	h.core.Handle(msg.Reply, request)
}

func (h *host) deliver() {
	for _, letter := range h.core.Letters() {
		h.reply(letter.Inbox, letter.Reply)
	}
}

func (h *host) reply(inbox string, reply wire.Reply) {
	data, err := reply.Encode()
	if err == nil {
		err = h.conn.Work.Publish(inbox, data)
	}
	if err != nil {
		h.log.Debug("reply not sent; the worker will ask again", "error", err)
	}
}
