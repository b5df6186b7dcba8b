package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// These bound one pull. The bytes stay well under a server's limit for slow clients.
	pullMessages = 1024
	pullBytes    = 8 * maxPart
	// stall is how long a cursor waits in silence before it asks the stream's leader.
	stall = 500 * time.Millisecond
)

// errStalled reports a scan that delivers nothing. There may be nothing to deliver; but a consumer is also
// silent if its server has gone, or if it has met a message that it cannot read.
var errStalled = errors.New("no message came")

// A scan is one passing consumer. It delivers stored messages quickly and in order, until anything goes wrong.
type scan struct {
	journal  *Journal
	name     string
	messages jetstream.MessagesContext

	delivered uint64
	pending   uint64 // How many are known to follow.
	broken    bool
}

func (j *Journal) scan(ctx context.Context, config jetstream.ConsumerConfig) (*scan, error) {
	config.AckPolicy, config.InactiveThreshold = jetstream.AckNonePolicy, retryLimit
	config.MemoryStorage, config.Replicas = true, 1
	s := &scan{journal: j}
	err := j.link.retry(ctx, func(ctx context.Context) error {
		consumer, err := j.stream.CreateConsumer(ctx, config)
		if err == nil {
			s.name, s.pending = consumer.CachedInfo().Name, consumer.CachedInfo().NumPending
			s.messages, err = consumer.Messages(jetstream.PullMaxMessagesWithBytesLimit(pullMessages, pullBytes))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the log: %w", err)
	}
	return s, nil
}

func (s *scan) next(ctx context.Context, wait time.Duration) (message, error) {
	bounded, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	msg, err := s.messages.Next(jetstream.NextContext(bounded))
	if err != nil {
		s.broken = bounded.Err() == nil
		return message{}, cmp.Or(ctx.Err(), errStalled)
	}
	meta, err := msg.Metadata()
	if s.delivered++; err != nil || meta.Sequence.Consumer != s.delivered {
		s.broken = true // A delivery was lost on the way.
		return message{}, errStalled
	}
	s.pending = meta.NumPending
	return decodeMessage(meta.Sequence.Stream, msg.Headers(), msg.Data())
}

func (s *scan) stop() {
	s.messages.Stop()
	if s.journal.js.Conn().IsConnected() {
		ctx, cancel := context.WithTimeout(context.Background(), stall)
		defer cancel()
		_ = s.journal.stream.DeleteConsumer(ctx, s.name) // Else it expires.
	}
}

// A cursor delivers a session's messages in order, and replaces each scan that fails it.
type cursor struct {
	journal  *Journal
	session  string
	position uint64 // Of the last message delivered.
	scan     *scan
}

// next waits for a message. One that is due is known to have been stored, so its absence is damage.
func (c *cursor) next(ctx context.Context, due bool) (message, error) {
	for {
		m, err := c.fromScan(ctx)
		if errors.Is(err, errStalled) {
			if m, err = c.fromLeader(ctx); err == nil || c.scan.broken {
				c.stop()
			}
		}
		switch {
		case err == nil:
			c.position = m.position
			return m, nil
		case !errors.Is(err, jetstream.ErrMsgNotFound):
			return m, err
		case due:
			return m, &DamagedError{Session: c.session, Cause: fmt.Errorf("the broker cannot read on from its message %d", c.position)}
		}
	}
}

func (c *cursor) fromScan(ctx context.Context) (m message, err error) {
	if c.scan == nil {
		c.scan, err = c.journal.scan(ctx, jetstream.ConsumerConfig{
			FilterSubject: subjectOf(c.session),
			DeliverPolicy: jetstream.DeliverByStartSequencePolicy,
			OptStartSeq:   c.position + 1,
		})
		if err != nil {
			return m, err
		}
	}
	return c.scan.next(ctx, stall)
}

func (c *cursor) fromLeader(ctx context.Context) (m message, err error) {
	err = c.journal.link.retry(ctx, func(ctx context.Context) (err error) {
		m, err = c.journal.after(ctx, c.session, c.position)
		return err
	})
	return m, err
}

func (c *cursor) stop() {
	if c.scan != nil {
		c.scan.stop()
		c.scan = nil
	}
}
