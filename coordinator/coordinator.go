// Package coordinator runs sessions: it folds each one's log, hands out its tasks, and is the
// log's only writer. Package core makes every decision; this one connects it to NATS and the journal.
//
// The methods that name a session work wherever the session is. They reach the process that
// coordinates it; failing that a serve takes it, and failing that this process does.
package coordinator

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/metrics"
	"elicit/internal/session/learners"
	"elicit/internal/session/learning"
)

type (
	// Status is where a session stands.
	Status = core.Status
	// An Example is a known solution.
	Example = core.Example
	// A Resumption is what changes when a session carries on.
	Resumption = core.Resumption
)

// ErrNothingToUndo reports that a source has no standing answer.
var ErrNothingToUndo = core.ErrNothingToUndo

var errClosed = errors.New("the coordinator is closed")

// Options are all optional.
type Options struct {
	Logger  *slog.Logger
	Metrics *metrics.Set
	// NewLearner replaces the choice of a learner by the session's subject and algorithm.
	NewLearner func(*events.Ledger) (learning.Learner, error)
}

// A Coordinator is safe for concurrent use.
type Coordinator struct {
	options Options
	conn    *broker.Conn
	// term is set while this process is the serve that leads.
	term atomic.Pointer[term]

	mu      sync.Mutex
	hosts   map[string]*host
	opening map[string]chan struct{}
	// faults keeps why a session failed here, until Wait reports it.
	faults map[string]error
	opened uint64
	closed bool
}

// New returns a coordinator that has no session yet.
func New(conn *broker.Conn, options Options) *Coordinator {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Metrics == nil {
		options.Metrics = metrics.New()
	}
	if options.NewLearner == nil {
		options.NewLearner = learners.New
	}
	return &Coordinator{options: options, conn: conn,
		hosts: map[string]*host{}, opening: map[string]chan struct{}{}, faults: map[string]error{}}
}

// Conn is the connection that the coordinator was given.
func (c *Coordinator) Conn() *broker.Conn { return c.conn }

// Logger is where the coordinator logs.
func (c *Coordinator) Logger() *slog.Logger { return c.options.Logger }

// Metrics is where the coordinator counts.
func (c *Coordinator) Metrics() *metrics.Set { return c.options.Metrics }

// Hosts reports whether this process coordinates a session just now.
func (c *Coordinator) Hosts(session string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.hosts[session] != nil
}

// Close saves and lets go of every session. They stay unfinished, for another process to take over.
func (c *Coordinator) Close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.releaseAll()
}

func (c *Coordinator) releaseAll() (sessions []string) {
	c.mu.Lock()
	hosts := slices.Collect(maps.Values(c.hosts))
	c.mu.Unlock()
	for _, h := range hosts {
		h.interrupt(errReleased)
	}
	for _, h := range hosts {
		<-h.done
		sessions = append(sessions, h.name)
	}
	return sessions
}

// exclusively keeps this process's goroutines from waiting on each other's lease of a session.
func (c *Coordinator) exclusively(ctx context.Context, session string, do func() error) error {
	for {
		c.mu.Lock()
		other := c.opening[session]
		if other == nil {
			break
		}
		c.mu.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	finished := make(chan struct{})
	c.opening[session] = finished
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.opening, session)
		close(finished)
	}()
	return do()
}

func (c *Coordinator) register(h *host) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return errClosed
	}
	c.hosts[h.name] = h
	c.opened++
	delete(c.faults, h.name)
	return nil
}

// unregister forgets a host. A serve logs a fault and tries again; any other process has it reported by Wait.
func (c *Coordinator) unregister(h *host, fault error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hosts[h.name] == h {
		delete(c.hosts, h.name)
	}
	if fault == nil {
		return
	}
	if t := c.term.Load(); t != nil {
		h.log.Error("session failed", "error", fault)
		t.retry(h.name, fault)
	} else {
		c.faults[h.name] = fault
	}
}

func (c *Coordinator) takeFault(session string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.faults, session)
	return c.faults[session]
}
