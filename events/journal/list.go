package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// List summarises every session, oldest first. If the store has lost the end of some,
// it returns what it finds and a *DamagedError.
func (j *Journal) List(ctx context.Context) ([]Summary, error) {
	noted, err := j.heads.all()
	if err != nil {
		return nil, err
	}
	lasts, err := j.lastMessages(ctx)
	if err != nil {
		return nil, err
	}
	summaries := make([]Summary, 0, len(lasts))
	for _, last := range lasts {
		if last.Summary.exists() {
			summaries = append(summaries, last.Summary)
		}
	}
	slices.SortFunc(summaries, func(a, b Summary) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Session, b.Session))
	})

	var damage []error
	for _, h := range noted {
		if err := h.check(lasts[h.Session]); err != nil {
			damage = append(damage, err)
		}
	}
	switch len(damage) {
	case 0:
		return summaries, nil
	case 1:
		return summaries, damage[0]
	}
	return summaries, fmt.Errorf("%w (%d sessions are affected)", damage[0], len(damage))
}

// lastMessages returns the last message under each name, without its payload.
func (j *Journal) lastMessages(ctx context.Context) (map[string]message, error) {
	for start := time.Now(); time.Since(start) < retryLimit; {
		if lasts, err := j.scanLast(ctx); !errors.Is(err, errStalled) {
			return lasts, err
		}
	}
	return nil, ErrUnavailable
}

func (j *Journal) scanLast(ctx context.Context) (map[string]message, error) {
	messages, err := j.scan(ctx, jetstream.ConsumerConfig{
		FilterSubject: allSubjects,
		DeliverPolicy: jetstream.DeliverLastPerSubjectPolicy,
		HeadersOnly:   true,
	})
	if err != nil {
		return nil, err
	}
	defer messages.stop()

	// Live sessions keep appending, so the scan ends once it has as many names as there were.
	names := messages.pending
	lasts := make(map[string]message, names)
	for messages.pending > 0 && uint64(len(lasts)) < names {
		m, err := messages.next(ctx, attemptTimeout)
		if err != nil {
			return nil, err
		}
		lasts[m.Summary.Session] = m
	}
	return lasts, nil
}
