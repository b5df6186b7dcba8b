package worker

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"elicit/internal/wire"
)

// stint is how long a worker with no session of its own stays at one.
const stint = 200 * time.Millisecond

// roam scores for any session. The sessions that have a table form one queue group, so the broker
// picks among them evenly, whichever coordinator has them, and each gets a like share of the time.
func (w *worker) roam(ctx context.Context) error {
	calls, err := w.nc.SubscribeSync(wire.AnyCall)
	if err != nil {
		return fmt.Errorf("listening for sessions: %w", err)
	}
	defer unsubscribe(calls)

	for ctx.Err() == nil {
		session, err := request(ctx, w.nc, wire.Pool, nil)
		switch {
		case err == nil:
			if err := w.visit(ctx, string(session), time.After(stint)); err != nil {
				return err
			}
		case ctx.Err() != nil:
		case !transient(err):
			return fmt.Errorf("asking for a session: %w", err)
		case !awaitCall(ctx, calls):
			w.Tables.clear()
		}
	}
	return nil
}

// awaitCall waits up to a heartbeat, and reports whether a coordinator opened a session.
func awaitCall(ctx context.Context, calls *nats.Subscription) bool {
	ctx, cancel := context.WithTimeout(ctx, wire.Heartbeat)
	defer cancel()
	_, err := calls.NextMsgWithContext(ctx)
	return err == nil
}
