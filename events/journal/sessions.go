package journal

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/nats-io/nats.go/jetstream"

	"elicit/events"
	"elicit/internal/fault"
)

// Create starts a session with its first events, of which the very first is events.Started.
// A name in use gives an *ExistsError.
func (j *Journal) Create(ctx context.Context, first ...events.Event) (*Writer, error) {
	records, err := seal(events.Chain{}, first)
	if err != nil {
		return nil, err
	}
	return j.create(ctx, sequence(records))
}

func sequence(records []events.Record) iter.Seq2[events.Record, error] {
	return func(yield func(events.Record, error) bool) {
		for _, r := range records {
			if !yield(r, nil) {
				return
			}
		}
	}
}

// Import stores a log, as events.Read yields it, under its own name and with its own hashes.
// It stores nothing unless the log is whole.
func (j *Journal) Import(ctx context.Context, log iter.Seq2[events.Record, error]) (Summary, error) {
	w, err := j.create(ctx, log)
	if err != nil {
		return Summary{}, err
	}
	defer w.Close()
	return w.frame.Summary, nil
}

func (j *Journal) create(ctx context.Context, log iter.Seq2[events.Record, error]) (*Writer, error) {
	first, err := collect(log)
	if err != nil {
		return nil, err
	}
	session := first.summary.Session
	last, err := j.last(ctx, session)
	if err != nil {
		return nil, err
	}
	if last.Summary.exists() {
		return nil, &ExistsError{Session: session}
	}
	w, err := j.writer(ctx, session)
	if err == nil {
		w.position, w.frame.Origin = last.position, last.position
		if err = w.commit(ctx, first); err == nil {
			return w, nil
		}
		w.Close()
	}
	if _, busy := errors.AsType[*BusyError](err); busy || errors.Is(err, ErrFenced) {
		return nil, &ExistsError{Session: session} // Another process was quicker.
	}
	return nil, err
}

func collect(log iter.Seq2[events.Record, error]) (first pending, err error) {
	for r, err := range log {
		if err != nil {
			return first, err
		}
		if r.Seq == 1 {
			started, ok := r.Event.(events.Started)
			if !ok {
				break
			}
			first.summary.Session = started.Session
		}
		first.add(r)
	}
	if !first.summary.exists() {
		return first, fault.Inputf("the log does not begin with %s", events.Started{}.Kind())
	}
	return first, CheckName(first.summary.Session)
}

// Open takes a session over: it fences out every earlier writer, then passes each record of the log
// to each. A session that a live process holds gives a *BusyError; a dead one's lease is waited out.
func (j *Journal) Open(ctx context.Context, session string, each func(events.Record) error) (*Writer, error) {
	if _, err := j.Stat(ctx, session); err != nil {
		return nil, err
	}
	w, err := j.writer(ctx, session)
	if err != nil {
		return nil, err
	}
	if err := w.takeOver(ctx, each); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Writer) takeOver(ctx context.Context, each func(events.Record) error) error {
	session := w.frame.Summary.Session
	// A deposed writer may slip appends in until one of these claims lands.
	err := ErrFenced
	for errors.Is(err, ErrFenced) && ctx.Err() == nil {
		var last message
		if last, err = w.journal.existing(ctx, session); err != nil {
			return err
		}
		w.position, w.frame.Origin, w.frame.Summary = last.position, last.Origin, last.Summary
		err = w.commit(ctx, pending{summary: last.Summary})
	}
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	for r, err := range w.journal.Read(ctx, session) {
		if err == nil {
			err = each(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Delete removes a session, damaged or not, and frees its name. A live session gives a *BusyError.
func (j *Journal) Delete(ctx context.Context, session string) error {
	_, err := j.Stat(ctx, session)
	if _, damaged := errors.AsType[*DamagedError](err); err != nil && !damaged {
		return err
	}
	w, err := j.writer(ctx, session)
	if err != nil {
		return err
	}
	defer w.Close()

	w.frame.Deleted = true
	tombstone, err := w.frame.encode(nil)
	if err != nil {
		return err
	}
	tombstone.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	err = j.link.retry(ctx, func(ctx context.Context) (err error) {
		last, err := j.fetchLast(ctx, session)
		w.position = last.position
		return err
	})
	if err != nil {
		return err
	}
	if err := w.publish(ctx, tombstone); err != nil {
		return err
	}
	return w.noteHead()
}
