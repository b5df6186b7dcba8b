package coordinator

import (
	"errors"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"elicit/coordinator/core"
	"elicit/internal/metrics"
	"elicit/internal/wire"
)

// subscribe opens the session to workers and clients. All but requests and orders are answered
// beside the loop, so that a learner deep in thought does not look dead.
func (h *host) subscribe(subs *subscriptions) error {
	work, control, table := h.conn.Work, h.conn.Control, h.core.Table()
	subs.keep(work.ChanSubscribe(wire.Ready(h.name), h.requests))
	subs.keep(work.Subscribe(wire.Fetch(h.name), func(msg *nats.Msg) { h.servePart(msg, table) }))
	if h.core.Start().Table != "" {
		subs.keep(work.QueueSubscribe(wire.Pool, "sessions", func(msg *nats.Msg) { h.respondToWorker(msg, []byte(h.name)) }))
	}
	subs.keep(control.Subscribe(probeSubject(h.name), func(msg *nats.Msg) {
		h.watched.Store(true)
		respond(msg, h.status.Load())
	}))
	subs.keep(control.Subscribe(commandSubject(h.name), func(msg *nats.Msg) { go func() { respond(msg, h.command(msg.Data)) }() }))
	return errors.Join(subs.err, work.Publish(wire.Call(h.name), nil))
}

func (h *host) servePart(msg *nats.Msg, table []byte) {
	var request wire.PartRequest
	if json.Unmarshal(msg.Data, &request) != nil {
		return
	}
	switch request.Document {
	case wire.Table:
		h.respondToWorker(msg, request.Cut(table))
	case wire.Brief:
		if brief, err := json.Marshal(h.start.Load()); err == nil {
			h.respondToWorker(msg, request.Cut(brief))
		}
	}
}

func (c *Coordinator) respondToWorker(msg *nats.Msg, data []byte) {
	// After any other failure, the worker asks again.
	if wire.IsInbox(msg.Reply) && errors.Is(msg.Respond(data), nats.ErrMaxPayload) {
		c.options.Logger.Error("a worker asked for more than this server's max_payload: give every server the same", "bytes", len(data))
	}
}

// publish shares the session's status, and tells its followers of a change.
func (h *host) publish() {
	start, status := h.core.Start(), h.core.Status()
	h.start.Store(&start)
	before := h.status.Swap(&status)
	if before == nil {
		return
	}
	aged := *before
	if aged.Oldest = status.Oldest; aged != status {
		h.announce()
	}
}

func (h *host) announce() {
	if data, err := json.Marshal(h.status.Load()); err == nil {
		_ = h.conn.Control.Publish(statusSubject(h.name), data) // Followers also poll.
	}
}

func (h *host) reading() metrics.Reading {
	s := h.status.Load()
	return metrics.Reading{Progress: s.Progress, Queued: s.Queued, Busy: s.Busy, Idle: s.Idle, OldestSeconds: s.Oldest.Seconds()}
}

func (h *host) notice(n core.Notice) {
	m := h.options.Metrics
	switch n.Kind {
	case core.Answered:
		m.OracleLatency.Observe(n.Took.Seconds())
	case core.Slow, core.Lost, core.Failed:
		m.Redeliveries.WithLabelValues(string(n.Kind)).Inc()
		h.log.Info("task handed out again", "task", n.Task, "worker", n.Source, "reason", n.Kind, "error", n.Error)
	case core.SetAside:
		m.SetAside.Inc()
		h.log.Warn("task set aside", "task", n.Task, "error", n.Error)
	case core.Refused:
		m.Refused.Inc()
		h.log.Info("result refused", "worker", n.Source, "error", n.Error)
	}
}
