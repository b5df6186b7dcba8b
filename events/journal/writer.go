package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"elicit/events"
)

// A Writer appends to one session's log, and holds its lease. One goroutine uses it at a time.
type Writer struct {
	journal *Journal
	lease   *Lease
	head    *os.File // Nil where the journal keeps no heads.

	frame    frame
	position uint64 // Of the session's last message: the fence.
	failed   error
}

// Append records events: all of them, durably, or none. After a failure to store them,
// the writer refuses all else, and the session must be opened again.
func (w *Writer) Append(ctx context.Context, batch ...events.Event) ([]events.Record, error) {
	if w.failed != nil || len(batch) == 0 {
		return nil, w.failed
	}
	records, err := seal(w.frame.Summary.chain(), batch)
	if err != nil {
		return nil, err
	}
	next := pending{summary: w.frame.Summary}
	for _, r := range records {
		next.add(r)
	}
	if err := w.commit(ctx, next); err != nil {
		w.failed = fmt.Errorf("append to session %s: %w", next.summary.Session, err)
		return nil, w.failed
	}
	return records, nil
}

// Lost is closed once another process is seen to hold the session.
func (w *Writer) Lost() <-chan struct{} { return w.lease.Lost() }

// Close frees the session for other writers.
func (w *Writer) Close() {
	if w.failed == nil {
		w.failed = errors.New("the session's writer is closed")
	}
	if w.head != nil {
		_ = w.head.Close() // Every write to it was checked.
	}
	w.lease.Release()
}

func seal(chain events.Chain, batch []events.Event) (records []events.Record, err error) {
	now := time.Now()
	records = make([]events.Record, len(batch))
	for i, e := range batch {
		if records[i], err = chain.Seal(now, e); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// pending is an append that is ready to be stored, and the summary that will then hold.
type pending struct {
	summary Summary
	lines   []byte
}

func (p *pending) add(r events.Record) {
	p.summary.add(r)
	p.lines = append(append(p.lines, r.Line...), '\n')
}

func (w *Writer) commit(ctx context.Context, next pending) error {
	size := min(int(w.journal.js.Conn().MaxPayload()), maxPart) - headerRoom
	if size <= 0 {
		return fmt.Errorf("the broker's max_payload must be over %d bytes", headerRoom)
	}
	for f, rest := w.frame, next.lines; ; f.Part++ {
		part := rest[:min(size, len(rest))]
		rest = rest[len(part):]
		if f.More = len(rest) > 0; !f.More {
			f.Summary = next.summary
		}
		msg, err := f.encode(part)
		if err != nil {
			return err
		}
		if err := w.publish(ctx, msg); err != nil {
			return err
		}
		if !f.More {
			w.frame.Summary = next.summary
			return w.noteHead()
		}
	}
}

// publish stores a message right after the writer's last one, exactly once.
func (w *Writer) publish(ctx context.Context, msg *nats.Msg) error {
	msg.Header.Set(jetstream.ExpectedLastSubjSeqHeader, strconv.FormatUint(w.position, 10))
	return w.journal.link.retry(ctx, func(ctx context.Context) error {
		position, err := w.journal.group.publish(ctx, msg)
		if refusedAtFence(err) {
			position, err = w.readBack(ctx, err)
		}
		if err == nil {
			w.position = position
		}
		return err
	})
}

// readBack explains a refusal at the fence, which is also what a repeat of a stored message gets.
func (w *Writer) readBack(ctx context.Context, refusal error) (uint64, error) {
	session := w.frame.Summary.Session
	next, err := w.journal.after(ctx, session, w.position)
	switch {
	case err == nil && next.Writer == w.frame.Writer:
		return next.position, nil
	case err == nil:
		return 0, ErrFenced
	case !errors.Is(err, jetstream.ErrMsgNotFound):
		return 0, err
	}
	last, err := w.journal.fetchLast(ctx, session)
	switch {
	case err != nil:
		return 0, err
	case last.position < w.position:
		return 0, &DamagedError{Session: session, Cause: fmt.Errorf("its last message is gone: %s", refusal.Error())}
	}
	return 0, errUnsettled
}

// writer takes a session's lease. The writer has no position yet.
func (j *Journal) writer(ctx context.Context, session string) (*Writer, error) {
	lease, err := j.acquire(ctx, "session."+Token(session), "session "+session)
	if err != nil {
		return nil, err
	}
	w := &Writer{journal: j, lease: lease, frame: frame{Writer: rand.Text(), Summary: Summary{Session: session}}}
	if w.head, err = j.heads.open(session); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}
