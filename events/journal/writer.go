package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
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
	// buffer is kept between appends, since growing it again costs more than filling it.
	buffer []byte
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
	if err := w.commit(ctx, sequence(records)); err != nil {
		w.failed = fmt.Errorf("append to session %s: %w", w.frame.Summary.Session, err)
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

// commit stores records as one append, in as many parts as they need. It holds one part in memory at a time.
func (w *Writer) commit(ctx context.Context, records iter.Seq2[events.Record, error]) error {
	size := min(int(w.journal.js.Conn().MaxPayload()), maxPart) - headerRoom
	if size <= 0 {
		return fmt.Errorf("the broker's max_payload must be over %d bytes", headerRoom)
	}
	part, summary := w.frame, w.frame.Summary
	part.More = true
	lines := w.buffer[:0]
	for r, err := range records {
		if err != nil {
			return err
		}
		summary.add(r)
		for lines = append(append(lines, r.Line...), '\n'); len(lines) > size; part.Part++ {
			if err := w.store(ctx, part, lines[:size]); err != nil {
				return err
			}
			lines = lines[size:]
		}
	}
	part.More, part.Summary = false, summary
	if err := w.store(ctx, part, lines); err != nil {
		return err
	}
	w.frame.Summary, w.buffer = summary, lines
	return w.noteHead()
}

func (w *Writer) store(ctx context.Context, f frame, payload []byte) error {
	msg, err := f.encode(payload)
	if err != nil {
		return err
	}
	return w.publish(ctx, msg)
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
