package coordinator

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"elicit/events"
	"elicit/events/journal"
)

// A Submission is a new session.
type Submission struct {
	// Started needs neither Format nor Table: Start fills them in.
	Started events.Started
	// Table is the data to learn preferences from, if there is any.
	Table    []byte
	Examples []Example
	// Samples are solutions at other sizes, for a session that infers rules.
	Samples []events.Sampled
}

func (s Submission) opening() []events.Event {
	start := s.Started
	start.Format = events.Format
	var parts []events.Event
	if s.Table != nil {
		start.Table, parts = events.StoreTable(s.Table)
	}
	for _, sample := range s.Samples {
		parts = append(parts, sample)
	}
	return append([]events.Event{start}, parts...)
}

// Start creates a session and sets it going. A name in use gives a *journal.ExistsError.
// Nothing is stored unless the learner accepts the whole submission.
func (c *Coordinator) Start(ctx context.Context, s Submission) error {
	name := s.Started.Session
	h := c.newHost(name)
	if err := unlessInterrupted(ctx, func() error { return h.core.Begin(s.opening(), s.Examples) }); err != nil {
		return err
	}
	return c.exclusively(ctx, name, func() (err error) {
		first := h.core.Unsaved()
		if h.writer, err = c.conn.Journal.Create(ctx, first...); err != nil {
			return err
		}
		h.core.Saved(len(first))
		return c.activate(ctx, h)
	})
}

// activate sets a loaded session going: on the serve if there is one, and else here.
func (c *Coordinator) activate(ctx context.Context, h *host) error {
	if c.Leading() || !c.Served(ctx) {
		return h.launch()
	}
	h.writer.Close()
	err := c.handOver(ctx, h.name)
	if errors.Is(err, errDormant) || errors.Is(err, errSilent) {
		return nil // The serve has just died. The session is stored, and its standby or Wait takes it up.
	}
	return err
}

func (c *Coordinator) handOver(ctx context.Context, session string) error {
	var o outcome
	if err := c.call(ctx, leaderOpen, commandTimeout, session, &o); err != nil {
		return err
	}
	return o.err()
}

// Resume sets a session going again, with what r changes. A live session carries on, and
// one that converged or collapsed stays so unless r brings something new.
func (c *Coordinator) Resume(ctx context.Context, session string, r Resumption) error {
	_, err := c.execute(ctx, session, command{Resume: &r})
	if half := len(r.Examples) / 2; errors.Is(err, nats.ErrMaxPayload) && half > 0 {
		rest := Resumption{Examples: r.Examples[half:]}
		r.Examples = r.Examples[:half]
		if err = c.Resume(ctx, session, r); err == nil {
			err = c.Resume(ctx, session, rest)
		}
	}
	return err
}

// Answer records a person's answer to any question in the log, and sets the session going. It is safe to repeat.
func (c *Coordinator) Answer(ctx context.Context, session string, a events.Answered) error {
	_, err := c.execute(ctx, session, command{Answer: &a})
	return err
}

// Retract withdraws a question's answers. A session that was not live then needs Resume.
func (c *Coordinator) Retract(ctx context.Context, session string, w events.Withdrawn) error {
	_, err := c.execute(ctx, session, command{Retract: &w})
	return err
}

// Undo withdraws a source's last answer, and asks it that question again in place of the one it holds.
// It returns the question whose answer was withdrawn. A session that was not live then needs Resume.
func (c *Coordinator) Undo(ctx context.Context, session, source string) (events.QuestionID, error) {
	return c.execute(ctx, session, command{Undo: &source})
}

// Stop ends an unfinished session so that it can be resumed.
func (c *Coordinator) Stop(ctx context.Context, session, reason string) error {
	_, err := c.execute(ctx, session, command{Stop: &reason})
	return err
}

// execute returns once a command's events are durable.
func (c *Coordinator) execute(ctx context.Context, session string, cmd command) (undone events.QuestionID, err error) {
	if err := journal.CheckName(session); err != nil {
		return 0, err
	}
	// A session that is just opening or closing is neither live nor free, but only for a moment.
	for deadline := time.Now().Add(commandTimeout); ; {
		if undone, err = c.executeLive(ctx, session, cmd); !errors.Is(err, errDormant) {
			return undone, err
		}
		undone, err = c.executeDormant(ctx, session, cmd)
		if !busy(err) || time.Now().After(deadline) {
			return undone, err
		}
	}
}

// executeLive sends a command only to a process that has just answered, since an undo must not be repeated.
func (c *Coordinator) executeLive(ctx context.Context, session string, cmd command) (events.QuestionID, error) {
	if err := c.probe(ctx, probeSubject(session), &Status{}); err != nil {
		return 0, err
	}
	var o outcome
	if err := c.call(ctx, commandSubject(session), commandTimeout, cmd, &o); err != nil {
		return 0, err
	}
	return o.Undone, o.err()
}

func (c *Coordinator) executeDormant(ctx context.Context, session string, cmd command) (undone events.QuestionID, err error) {
	err = c.exclusively(ctx, session, func() error {
		h, err := c.load(ctx, session)
		if err != nil {
			return err
		}
		if undone, err = cmd.apply(h.core); err == nil {
			err = h.save()
		}
		if err == nil && (cmd.Resume != nil || cmd.Answer != nil) && h.core.End() == nil {
			return c.activate(ctx, h)
		}
		h.writer.Close()
		return err
	})
	return undone, err
}

// adopt coordinates a session here, unless it has ended or another process has it.
func (c *Coordinator) adopt(ctx context.Context, session string) error {
	return c.exclusively(ctx, session, func() error {
		if c.Hosts(session) {
			return nil
		}
		if summary, err := c.conn.Journal.Stat(ctx, session); err != nil || summary.Status != "" {
			return err
		}
		h, err := c.load(ctx, session)
		switch {
		case busy(err):
			return nil
		case err != nil:
			return err
		case h.core.End() != nil:
			h.writer.Close()
			return nil
		}
		return h.launch()
	})
}

func busy(err error) bool {
	_, ok := errors.AsType[*journal.BusyError](err)
	return ok
}
