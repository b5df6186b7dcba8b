package journal

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/nats-io/nats.go/jetstream"

	"elicit/events"
)

// Read yields a session's log as it stands, verified. Where the store has damaged it,
// the intact records come first, and then a *DamagedError.
func (j *Journal) Read(ctx context.Context, session string) iter.Seq2[events.Record, error] {
	return j.records(ctx, session, false)
}

// Follow is Read that goes on to yield what is appended, until ctx ends or the session is deleted.
func (j *Journal) Follow(ctx context.Context, session string) iter.Seq2[events.Record, error] {
	return j.records(ctx, session, true)
}

func (j *Journal) records(ctx context.Context, session string, follow bool) iter.Seq2[events.Record, error] {
	return func(yield func(events.Record, error) bool) {
		r := reading{session: session, follow: follow, yield: yield}
		if err := r.run(ctx, j); err != nil {
			yield(events.Record{}, err)
		}
	}
}

// A reading turns a session's messages into its records.
type reading struct {
	session string
	follow  bool
	yield   func(events.Record, error) bool

	assembly assembly
	chain    events.Chain
}

func (r *reading) run(ctx context.Context, j *Journal) error {
	last, lost := j.existing(ctx, r.session)
	if !last.Summary.exists() {
		return lost
	}
	messages := cursor{journal: j, session: r.session, position: last.Origin}
	defer messages.stop()
	for {
		m, err := messages.next(ctx, messages.position < last.position)
		if err != nil {
			return err
		}
		if more, err := r.take(m); !more || err != nil {
			return err
		}
		if m.position >= last.position && (!r.follow || lost != nil) {
			return lost
		}
	}
}

// take yields a message's records, and reports whether more are wanted.
func (r *reading) take(m message) (bool, error) {
	if m.Deleted {
		return false, &NotFoundError{Session: r.session} // It was deleted meanwhile.
	}
	for _, text := range r.assembly.add(m) {
		records, err := r.chain.Verify(text)
		for _, record := range records {
			if !r.yield(record, nil) {
				return false, nil
			}
		}
		if _, broken := errors.AsType[*events.BrokenError](err); broken {
			err = &DamagedError{Session: r.session, Cause: err}
		}
		if err != nil {
			return false, err
		}
	}
	if r.chain != m.Summary.chain() {
		return false, &DamagedError{Session: r.session, Cause: &events.BrokenError{Seq: r.chain.Seq + 1, Problem: "is missing"}}
	}
	return true, nil
}

// Stat summarises one session.
func (j *Journal) Stat(ctx context.Context, session string) (Summary, error) {
	last, err := j.existing(ctx, session)
	return last.Summary, err
}

// existing is last for a session that must exist.
func (j *Journal) existing(ctx context.Context, session string) (message, error) {
	if CheckName(session) != nil {
		return message{}, &NotFoundError{Session: session}
	}
	last, err := j.last(ctx, session)
	if err == nil && !last.Summary.exists() {
		err = &NotFoundError{Session: session}
	}
	return last, err
}

// last returns the last message under a name, or the zero message. If the store has lost
// later ones, it returns the message and a *DamagedError.
func (j *Journal) last(ctx context.Context, session string) (last message, err error) {
	// The head is read first: it follows the store, so it cannot be ahead of a later look at a sound one.
	noted, err := j.heads.read(session)
	if err != nil {
		return last, err
	}
	err = j.link.retry(ctx, func(ctx context.Context) (err error) {
		last, err = j.fetchLast(ctx, session)
		return err
	})
	if err != nil {
		return last, err
	}
	return last, noted.check(last)
}

func (j *Journal) fetchLast(ctx context.Context, session string) (message, error) {
	m, err := fetched(j.stream.GetLastMsgForSubject(ctx, subjectOf(session)))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return message{}, nil
	}
	return m, err
}

// after returns a session's first message past a position.
func (j *Journal) after(ctx context.Context, session string, position uint64) (message, error) {
	return fetched(j.stream.GetMsg(ctx, position+1, jetstream.WithGetMsgSubject(subjectOf(session))))
}

// fetched decodes the reply to a request for one message. The stream allows no direct gets,
// so the reply comes from its leader and is never stale.
func fetched(raw *jetstream.RawStreamMsg, err error) (message, error) {
	if err != nil {
		return message{}, fmt.Errorf("read the log: %w", err)
	}
	return decodeMessage(raw.Sequence, raw.Header, raw.Data)
}
