package coordinator

import (
	"context"
	"errors"
	"fmt"
	"time"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"elicit/events/journal"
)

// The subjects of the control connection, which workers do not have.
const (
	leaderProbe = "elicit.leader.probe"
	leaderOpen  = "elicit.leader.open"
)

func probeSubject(session string) string   { return "elicit.control.probe." + journal.Token(session) }
func commandSubject(session string) string { return "elicit.control.command." + journal.Token(session) }
func statusSubject(session string) string  { return "elicit.status." + journal.Token(session) }

const (
	// probeTimeout is how long a process may take over a request that needs no work.
	probeTimeout = 2 * time.Second
	// commandTimeout allows for loading a long log, and for a learner's longest search.
	commandTimeout = 45 * time.Second
)

// errSilent reports a request that somebody received, and nobody answered.
var errSilent = errors.New("the coordinator does not answer")

// call makes a request on the control connection. With nobody there it returns errDormant.
func (c *Coordinator) call(ctx context.Context, subject string, timeout time.Duration, request, reply any) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	msg, err := c.conn.Control.RequestWithContext(limited, subject, data)
	switch {
	case err == nil:
		return json.Unmarshal(msg.Data, reply)
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, nats.ErrNoResponders):
		return errDormant
	case errors.Is(err, context.DeadlineExceeded):
		return errSilent
	}
	return fmt.Errorf("reaching the broker: %w", err)
}

// probe is a call for which silence, as from a paused process, is the same as absence.
func (c *Coordinator) probe(ctx context.Context, subject string, reply any) error {
	err := c.call(ctx, subject, probeTimeout, nil, reply)
	if errors.Is(err, errSilent) {
		return errDormant
	}
	return err
}

func respond(msg *nats.Msg, reply any) {
	if data, err := json.Marshal(reply); err == nil {
		_ = msg.Respond(data) // The caller times out.
	}
}

// subscriptions begin and end together.
type subscriptions struct {
	all []*nats.Subscription
	err error
}

func (s *subscriptions) keep(sub *nats.Subscription, err error) {
	if s.err = errors.Join(s.err, err); err == nil {
		s.all = append(s.all, sub)
	}
}

// close lets the handlers answer the requests that are under way. It fails only on a closed connection, which has none.
func (s *subscriptions) close() {
	for _, sub := range s.all {
		if sub.Type() == nats.AsyncSubscription {
			_ = sub.Drain()
		} else {
			_ = sub.Unsubscribe()
		}
	}
}
