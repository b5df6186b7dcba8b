package session

import (
	"cmp"
	"context"
	"sync/atomic"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/audit"
)

// A follower audits a session's log as it grows, so that little is left to do at the end.
type follower struct {
	log     *journal.Journal
	session string
	audit   *audit.Audit

	// reached is the last event audited, and last the one to stop at, or 0 while that is not known.
	reached, last atomic.Uint64
	stop          context.CancelFunc
	done          chan error
}

func follow(ctx context.Context, log *journal.Journal, session string, observe func(events.Record)) *follower {
	ctx, stop := context.WithCancel(ctx)
	f := &follower{log: log, session: session, audit: audit.New(), stop: stop, done: make(chan error, 1)}
	go func() { f.done <- f.run(ctx, observe) }()
	return f
}

// run reads on past an event that fails the audit, so that the observer gets the whole log as evidence.
func (f *follower) run(ctx context.Context, observe func(events.Record)) (failed error) {
	for record, err := range f.log.Follow(ctx, f.session) {
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			return err
		}
		if observe != nil {
			observe(record)
		}
		if failed == nil {
			failed = f.audit.Add(record)
		}
		f.reached.Store(record.Seq)
		if last := f.last.Load(); last != 0 && record.Seq >= last {
			break
		}
	}
	return failed
}

// result waits for the audit to cover the log as it stands.
func (f *follower) result(ctx context.Context) (*audit.Result, error) {
	defer f.stop()
	summary, err := f.log.Stat(ctx, f.session)
	f.last.Store(summary.Events)
	if err != nil || f.reached.Load() >= summary.Events {
		f.stop()
	}
	if err := cmp.Or(err, <-f.done); err != nil {
		return nil, err
	}
	return f.audit.Result()
}

// Audit checks a session's log as it stands.
func Audit(ctx context.Context, log *journal.Journal, session string) (*audit.Audit, error) {
	checked := audit.New()
	for record, err := range log.Read(ctx, session) {
		if err == nil {
			err = checked.Add(record)
		}
		if err != nil {
			return nil, err
		}
	}
	return checked, nil
}
