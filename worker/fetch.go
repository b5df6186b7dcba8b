package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"elicit/events"
	"elicit/internal/wire"
)

// requestTimeout allows for one part of a table on a slow link.
const requestTimeout = 5 * time.Second

// Brief waits for a session to be live, and returns its settings and problem.
func Brief(ctx context.Context, nc *nats.Conn, session string) (events.Started, error) {
	var start events.Started
	data, err := fetch(ctx, nc, session, wire.Brief)
	if err != nil {
		return start, err
	}
	if err := json.Unmarshal(data, &start); err != nil {
		return start, fmt.Errorf("reading the problem of session %s: %w", session, err)
	}
	return start, nil
}

// fetch gets a document part by part, and waits while the session has no coordinator.
func fetch(ctx context.Context, nc *nats.Conn, session string, document wire.Document) ([]byte, error) {
	calls, err := nc.SubscribeSync(wire.Call(session))
	if err != nil {
		return nil, err
	}
	defer unsubscribe(calls)

	var whole []byte
	size := min(wire.MaxPart, int(nc.MaxPayload()))
	for {
		ask, err := json.Marshal(wire.PartRequest{Document: document, Part: len(whole) / size, Size: size})
		if err != nil {
			return nil, err
		}
		part, err := request(ctx, nc, wire.Fetch(session), ask)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case transient(err):
			_ = nc.Publish(wire.Wake, []byte(session)) // It is repeated for as long as it is needed.
			awaitCall(ctx, calls)
		case err != nil:
			return nil, fmt.Errorf("fetching the %s of session %s: %w", document, session, err)
		case len(part) < size:
			return append(whole, part...), nil
		default:
			whole = append(whole, part...)
		}
	}
}

// request is nats.Conn.Request with an inbox of the kind that workers are answered on.
func request(ctx context.Context, nc *nats.Conn, subject string, data []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	sub, err := nc.SubscribeSync(wire.NewInbox())
	if err != nil {
		return nil, err
	}
	defer unsubscribe(sub)
	if err := nc.PublishRequest(subject, sub.Subject, data); err != nil {
		return nil, err
	}
	msg, err := sub.NextMsgWithContext(ctx)
	if err != nil {
		return nil, err
	}
	return msg.Data, nil
}

func transient(err error) bool {
	return errors.Is(err, nats.ErrNoResponders) || errors.Is(err, context.DeadlineExceeded) ||
		errors.Is(err, nats.ErrReconnectBufExceeded)
}
