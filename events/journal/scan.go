package journal

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// scanBuffer bounds what a scan holds in memory, and stays under the server's limit for slow clients.
	scanBuffer = 8 * maxPart
	// heartbeat is how soon a scan notices that its server has gone.
	heartbeat = time.Second
	// stall is how long a message that should exist may take before the store is asked why.
	stall = 500 * time.Millisecond
)

// A scan delivers stored messages in order, across reconnections.
type scan struct {
	journal  *Journal
	filter   string
	consumer jetstream.Consumer
	messages jetstream.MessagesContext

	position uint64 // Of the last message delivered.
	pending  uint64 // How many were known to follow it.
}

func (j *Journal) scan(ctx context.Context, config jetstream.OrderedConsumerConfig) (*scan, error) {
	s := &scan{journal: j, filter: config.FilterSubjects[0], position: max(config.OptStartSeq, 1) - 1}
	config.InactiveThreshold = patience
	err := retry(ctx, func(ctx context.Context) (err error) {
		s.consumer, err = j.js.OrderedConsumer(ctx, Stream, config)
		return err
	})
	if err == nil {
		s.pending = s.consumer.CachedInfo().NumPending
		s.messages, err = s.consumer.Messages(jetstream.PullMaxBytes(scanBuffer), jetstream.PullHeartbeat(heartbeat))
	}
	if err != nil {
		return nil, fmt.Errorf("read the log: %w", err)
	}
	return s, nil
}

// next waits for a message. One that is due is known to be stored, and is not waited for for ever:
// a server says nothing when it meets a message that it cannot read.
func (s *scan) next(ctx context.Context, due bool) (message, error) {
	if !due {
		return s.receive(ctx)
	}
	for start := time.Now(); time.Since(start) < patience; {
		wait, cancel := context.WithTimeout(ctx, stall)
		m, err := s.receive(wait)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return m, err
		}
		if err := s.probe(ctx); err != nil {
			return m, err
		}
	}
	return message{}, ErrUnavailable
}

func (s *scan) receive(ctx context.Context) (message, error) {
	msg, err := s.messages.Next(jetstream.NextContext(ctx))
	if err != nil {
		return message{}, err
	}
	meta, err := msg.Metadata()
	if err != nil {
		return message{}, err
	}
	s.position, s.pending = meta.Sequence.Stream, meta.NumPending
	return decodeMessage(s.position, msg.Headers(), msg.Data())
}

// probe asks the stream's leader for the next message, to tell a slow scan from a damaged store.
func (s *scan) probe(ctx context.Context) error {
	return retry(ctx, func(ctx context.Context) error {
		_, err := s.journal.stream.GetMsg(ctx, s.position+1, jetstream.WithGetMsgSubject(s.filter))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return &DamagedError{Cause: fmt.Errorf("the broker cannot read on from its message %d", s.position)}
		}
		return err
	})
}

func (s *scan) stop() {
	s.messages.Stop()
	if !s.journal.js.Conn().IsConnected() {
		return
	}
	if info := s.consumer.CachedInfo(); info != nil {
		ctx, cancel := context.WithTimeout(context.Background(), stall)
		defer cancel()
		_ = s.journal.js.DeleteConsumer(ctx, Stream, info.Name) // Else it expires.
	}
}
