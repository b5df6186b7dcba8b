package coordinator

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/wire"
)

const (
	// retryPause is how long a serve waits before it tries the broker again.
	retryPause = time.Second
	// recent is how long after its last event a session is still opened at a takeover, and not left for a worker to wake.
	recent = time.Hour
	// maxWaking bounds the sessions that a serve opens at once without a client having asked.
	maxWaking = 32
)

// Serve coordinates every session that is submitted, until ctx ends. While another serve leads it
// stands by, and takes over that one's sessions when its lease lapses.
func (c *Coordinator) Serve(ctx context.Context) error {
	log := c.options.Logger
	for standing := false; ctx.Err() == nil; {
		lease, err := c.conn.Journal.Acquire(ctx, "serve")
		switch {
		case err == nil:
			standing = false
			if err := c.lead(ctx, lease); err != nil {
				return err
			}
		case ctx.Err() != nil:
		case busy(err):
			if !standing {
				log.Info("standing by", "reason", err)
			}
			standing = true
		case c.conn.Control.IsClosed(), journal.Refused(err):
			return fmt.Errorf("taking the lease to lead: %w", err)
		default:
			log.Warn("cannot reach the lease", "error", err)
			pause(ctx, retryPause)
		}
	}
	return nil
}

// Leading reports whether this process is the serve that leads.
func (c *Coordinator) Leading() bool { return c.term.Load() != nil }

// Served reports whether a serve leads, in this process or another.
func (c *Coordinator) Served(ctx context.Context) bool {
	return c.Leading() || c.probe(ctx, leaderProbe, &outcome{}) == nil
}

// A term is one spell of leading.
type term struct {
	*Coordinator
	// ctx ends with the term, and with it every attempt to open a session.
	ctx   context.Context
	slots chan struct{}
	// waking holds the names that have an attempt under way.
	waking sync.Map
}

// lead serves one term, which ends with ctx or with the lease.
func (c *Coordinator) lead(ctx context.Context, lease *journal.Lease) error {
	defer lease.Release()
	c.options.Logger.Info("leading")
	c.options.Metrics.Leader.Set(1)
	defer c.options.Metrics.Leader.Set(0)

	lasting, end := context.WithCancel(ctx)
	t := &term{Coordinator: c, ctx: lasting, slots: make(chan struct{}, maxWaking)}
	c.term.Store(t)
	err := t.run(lease.Lost())
	end()
	released := c.releaseAll()
	c.term.Store(nil)
	if err != nil || ctx.Err() != nil {
		return err
	}

	// The new leader may have found these in use, and passed them over.
	c.options.Logger.Warn("deposed: another serve has the lease")
	for _, session := range released {
		if err := c.handOver(ctx, session); err != nil {
			c.options.Logger.Warn("cannot hand a session to the new leader", "session", session, "error", err)
			break
		}
	}
	return nil
}

func (t *term) run(lost <-chan struct{}) error {
	subs := &subscriptions{}
	defer subs.close()
	subs.keep(t.conn.Control.Subscribe(leaderOpen, t.open))
	subs.keep(t.conn.Control.Subscribe(leaderProbe, func(msg *nats.Msg) { respond(msg, outcome{}) }))
	subs.keep(t.conn.Work.Subscribe(wire.Wake, t.heed))
	if subs.err != nil {
		return fmt.Errorf("listening for sessions: %w", subs.err)
	}
	go t.inherit()
	go t.tidy()
	select {
	case <-t.ctx.Done():
	case <-lost:
	}
	return nil
}

// open takes a session that a client hands over.
func (t *term) open(msg *nats.Msg) {
	go func() {
		var session string
		err := json.Unmarshal(msg.Data, &session)
		if err == nil {
			err = t.adopt(t.ctx, session)
		}
		if t.ctx.Err() != nil {
			err = errDormant
		}
		respond(msg, outcomeOf(0, err))
	}()
}

// heed opens a session that a worker waits for, or says that it is over.
// Workers repeat themselves, so under load it can ignore them.
func (t *term) heed(msg *nats.Msg) {
	session := string(msg.Data)
	if len(t.slots) == maxWaking || journal.CheckName(session) != nil {
		return
	}
	summary, err := t.conn.Journal.Stat(t.ctx, session)
	switch {
	case err != nil: // Most likely the worker is early.
	case summary.Status == "":
		t.wake(session)
	case !summary.Status.Paused():
		if reply, err := (wire.Reply{Turn: wire.NoTurn, Ended: &events.Ended{Status: summary.Status}}).Encode(); err == nil {
			t.respondToWorker(msg, reply)
		}
	}
}

// inherit opens the sessions that the last leader left unfinished, the most recently started first.
func (t *term) inherit() {
	summaries, err := t.conn.Journal.List(t.ctx)
	if err != nil && t.ctx.Err() == nil {
		t.options.Logger.Error("cannot list every session", "error", err)
	}
	for _, s := range slices.Backward(summaries) {
		if s.Status == "" && (s.Subject == events.Preferences || time.Since(s.Updated) < recent) {
			t.wake(s.Session)
		}
	}
}

func (t *term) wake(session string) {
	if _, already := t.waking.LoadOrStore(session, true); already {
		return
	}
	t.slots <- struct{}{}
	go func() {
		err := t.adopt(t.ctx, session)
		<-t.slots
		if err != nil && t.ctx.Err() == nil {
			t.options.Logger.Error("cannot open session", "session", session, "error", err)
			pause(t.ctx, retryPause) // Its workers would have this repeated at each heartbeat.
			t.retry(session, err)
		}
		t.waking.Delete(session)
	}()
}

// retry opens a session again once the broker has had time to come back.
func (t *term) retry(session string, fault error) {
	if errors.Is(fault, journal.ErrUnavailable) && t.ctx.Err() == nil {
		time.AfterFunc(retryPause, func() { t.wake(session) })
	}
}

// tidy gives memory back to the system when the last session has gone. An idle process
// allocates nothing, so the collector would otherwise not run for minutes.
func (t *term) tidy() {
	for seen := uint64(0); t.ctx.Err() == nil; pause(t.ctx, retryPause) {
		t.mu.Lock()
		idle, opened := len(t.hosts) == 0, t.opened
		t.mu.Unlock()
		if idle && opened > seen {
			seen = opened
			debug.FreeOSMemory()
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
