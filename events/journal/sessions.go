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
	next, stop := iter.Pull2(log)
	defer stop()
	first, err, _ := next()
	started, ok := first.Event.(events.Started)
	if err == nil && !ok {
		err = fault.Inputf("the log does not begin with %s", started.Kind())
	}
	if err := cmp.Or(err, CheckName(started.Session)); err != nil {
		return nil, err
	}
	w, err := j.claimName(ctx, started.Session)
	if err == nil {
		err = w.begin(ctx, func(yield func(events.Record, error) bool) {
			for r, err, more := first, error(nil), true; more && yield(r, err); {
				r, err, more = next()
			}
		})
	}
	if _, busy := errors.AsType[*BusyError](err); busy || errors.Is(err, ErrFenced) {
		return nil, &ExistsError{Session: started.Session} // Another process was quicker.
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// claimName returns a writer for a name that no session has.
func (j *Journal) claimName(ctx context.Context, session string) (*Writer, error) {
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
	}
	return w, err
}

// begin stores a log's first append, or else closes the writer.
func (w *Writer) begin(ctx context.Context, log iter.Seq2[events.Record, error]) error {
	err := w.commit(ctx, log)
	if err == nil {
		return nil
	}
	if w.position != w.frame.Origin && !errors.Is(err, ErrUnavailable) {
		_ = w.erase(context.WithoutCancel(ctx)) // The parts so far count for nothing, and only take room.
	}
	w.Close()
	return err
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
		err = w.commit(ctx, sequence(nil))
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

	err = j.link.retry(ctx, func(ctx context.Context) (err error) {
		last, err := j.fetchLast(ctx, session)
		w.position = last.position
		return err
	})
	if err != nil {
		return err
	}
	return w.erase(ctx)
}

// erase replaces all that is stored under the writer's name with one empty message.
func (w *Writer) erase(ctx context.Context) error {
	w.frame.Deleted = true
	tombstone, err := w.frame.encode(nil)
	if err != nil {
		return err
	}
	tombstone.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	if err := w.publish(ctx, tombstone); err != nil {
		return err
	}
	return w.noteHead()
}
