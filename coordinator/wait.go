package coordinator

import (
	"context"
	"errors"
	"fmt"
	"time"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"elicit/events"
	"elicit/events/journal"
)

const (
	// poll is how long a follower goes without news before it looks for itself.
	poll = time.Second
	// standbyGrace is how long a follower leaves an orphaned session for a standby to take over.
	standbyGrace = journal.LeaseTTL + 2*time.Second
)

// Status says where a session stands. Of one that is not live it gives only the counts and how it ended.
func (c *Coordinator) Status(ctx context.Context, session string) (Status, error) {
	status, _, err := c.locate(ctx, session)
	return status, err
}

func (c *Coordinator) locate(ctx context.Context, session string) (status Status, live bool, err error) {
	if err := journal.CheckName(session); err != nil {
		return status, false, err
	}
	if err := c.probe(ctx, probeSubject(session), &status); !errors.Is(err, errDormant) {
		return status, true, err
	}
	summary, err := c.conn.Journal.Stat(ctx, session)
	status = Status{Questions: summary.Questions, Answers: summary.Answers}
	if summary.Status != "" {
		status.End = &events.Ended{Status: summary.Status}
	}
	return status, false, err
}

// Wait follows a session until its ending is durable, and tells progress, which may be nil, of each change.
// If the session loses its coordinator and no serve takes it over, this process does.
// A fault of this process's coordinator is returned as an error.
func (c *Coordinator) Wait(ctx context.Context, session string, progress func(Status)) (events.Ended, error) {
	news, err := c.conn.Control.SubscribeSync(statusSubject(session))
	if err != nil {
		return events.Ended{}, fmt.Errorf("following session %s: %w", session, err)
	}
	defer func() { _ = news.Unsubscribe() }()

	for seen := time.Now(); ; {
		status, live, err := c.locate(ctx, session)
		if live {
			seen = time.Now()
		} else if err == nil && status.End == nil {
			if err = c.takeFault(session); err == nil {
				err = c.revive(ctx, session, time.Since(seen))
			}
		}
		if err != nil {
			return events.Ended{}, err
		}
		if live && progress != nil {
			progress(status)
		}
		if status.End == nil {
			status.End = listen(ctx, news, progress)
		}
		if status.End != nil {
			c.settle(session)
			return *status.End, c.takeFault(session)
		}
	}
}

// listen passes on the news for one poll, or until the session ends.
func listen(ctx context.Context, news *nats.Subscription, progress func(Status)) *events.Ended {
	ctx, cancel := context.WithTimeout(ctx, poll)
	defer cancel()
	for {
		var status Status
		msg, err := news.NextMsgWithContext(ctx)
		if err != nil || json.Unmarshal(msg.Data, &status) != nil {
			return nil // Whatever went wrong, the next look meets it too.
		}
		if progress != nil {
			progress(status)
		}
		if status.End != nil {
			return status.End
		}
	}
}

func (c *Coordinator) revive(ctx context.Context, session string, orphaned time.Duration) error {
	if c.Served(ctx) {
		if err := c.handOver(ctx, session); !errors.Is(err, errDormant) && !errors.Is(err, errSilent) {
			return err
		}
	} else if orphaned > standbyGrace {
		return c.adopt(ctx, session)
	}
	return nil
}

// settle waits for this process to finish closing a session that has ended.
func (c *Coordinator) settle(session string) {
	c.mu.Lock()
	h := c.hosts[session]
	c.mu.Unlock()
	if h != nil && h.status.Load().End != nil {
		<-h.done
	}
}
