package journal

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// minBatch is how many syncs an atomic batch must save to repay its own cost.
	minBatch = 8
	// maxBatch is nats-server's default limit.
	maxBatch = 1000
)

// A group lets the appends of different sessions share a sync. A server syncs once a message,
// so those that arrive while it is busy are sent as one atomic batch.
type group struct {
	js      jetstream.JetStream
	link    *link
	enabled bool

	mu      sync.Mutex
	busy    bool
	waiting []*ticket
}

type ticket struct {
	msg *nats.Msg
	// stored yields the message's position, or 0 to say that it must go alone.
	stored chan uint64
	done   sync.WaitGroup
}

// publish stores a message and returns its position.
func (g *group) publish(ctx context.Context, msg *nats.Msg) (uint64, error) {
	if !g.enabled {
		return g.alone(ctx, msg)
	}
	g.mu.Lock()
	if !g.busy {
		g.busy = true
		g.mu.Unlock()
		defer g.serveWaiting()
		return g.alone(ctx, msg)
	}
	t := &ticket{msg: msg, stored: make(chan uint64, 1)}
	t.done.Add(1)
	defer t.done.Done()
	g.waiting = append(g.waiting, t)
	g.mu.Unlock()

	if position := <-t.stored; position > 0 {
		return position, nil
	}
	return g.alone(ctx, msg)
}

func (g *group) alone(ctx context.Context, msg *nats.Msg) (uint64, error) {
	ack, err := g.js.PublishMsg(ctx, msg, jetstream.WithRetryAttempts(0))
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

// serveWaiting ends one turn at the server, and starts the next if anybody waits.
func (g *group) serveWaiting() {
	g.mu.Lock()
	defer g.mu.Unlock()
	turn := g.waiting[:min(len(g.waiting), maxBatch)]
	g.waiting = slices.Clone(g.waiting[len(turn):])
	if g.busy = len(turn) > 0; !g.busy {
		return
	}
	go func() {
		defer g.serveWaiting()
		positions := g.together(turn)
		for i, t := range turn {
			t.stored <- positions[i]
		}
		for _, t := range turn {
			t.done.Wait()
		}
	}()
}

// together returns the messages' positions. They are all 0 if the batch was too small, or failed:
// one fenced writer fails it for all, and going alone tells each writer its own outcome.
func (g *group) together(turn []*ticket) []uint64 {
	positions := make([]uint64, len(turn))
	if len(turn) < minBatch {
		return positions
	}
	id := rand.Text()
	member := func(i int) *nats.Msg {
		msg := &nats.Msg{Subject: turn[i].msg.Subject, Header: maps.Clone(turn[i].msg.Header), Data: turn[i].msg.Data}
		msg.Header.Set("Nats-Batch-Id", id)
		msg.Header.Set("Nats-Batch-Sequence", strconv.Itoa(i+1))
		return msg
	}
	for i := range len(turn) - 1 {
		if g.js.Conn().PublishMsg(member(i)) != nil {
			return positions
		}
	}
	commit := member(len(turn) - 1)
	commit.Header.Set("Nats-Batch-Commit", "1")

	ctx, cancel := g.link.attempt()
	defer cancel()
	if last, err := g.alone(ctx, commit); err == nil {
		for i := range positions {
			positions[i] = last - uint64(len(turn)-1-i)
		}
	}
	return positions
}
