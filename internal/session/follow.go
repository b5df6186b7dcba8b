package session

import (
	"cmp"
	"context"
	"iter"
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
	f := &follower{log: log, session: session, stop: stop, done: make(chan error, 1)}
	go func() {
		var err error
		f.audit, err = Audit(f.records(ctx, observe), nil)
		f.done <- err
	}()
	return f
}

// records reads on past an event that fails the audit, so that the observer gets the whole log as evidence.
func (f *follower) records(ctx context.Context, observe func(events.Record)) iter.Seq2[events.Record, error] {
	return func(yield func(events.Record, error) bool) {
		auditing := true
		for record, err := range f.log.Follow(ctx, f.session) {
			if ctx.Err() != nil {
				return
			}
			if err == nil && observe != nil {
				observe(record)
			}
			auditing = auditing && yield(record, err)
			f.reached.Store(record.Seq)
			if last := f.last.Load(); last != 0 && record.Seq >= last {
				return
			}
		}
	}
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

// Audit checks a log, stored or exported. It passes each sound record to observe, which may be nil.
func Audit(log iter.Seq2[events.Record, error], observe func(events.Record)) (*audit.Audit, error) {
	checked := audit.New()
	for record, err := range log {
		if err == nil {
			err = checked.Add(record)
		}
		if err != nil {
			return nil, err
		}
		if observe != nil {
			observe(record)
		}
	}
	return checked, nil
}
