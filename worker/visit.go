package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	json "github.com/goccy/go-json"
	"github.com/nats-io/nats.go"

	"elicit/events"
	"elicit/internal/oracle"
	"elicit/internal/wire"
)

const (
	// farewell is how long a worker that leaves waits to hear that its last result arrived.
	farewell = time.Second
	// firstAnswerWarning is when a program's silence becomes worth a word. It has most likely not flushed.
	firstAnswerWarning = 15 * time.Second
)

// A visit is a worker's stay at one session.
type visit struct {
	*worker
	session, inbox string
	talk           *wire.Conversation
	messages       chan *nats.Msg
	attempt        *attempt // Nil while idle.
	// met says that the session has replied, and over that it has ended in a way that ends the visit.
	met, over bool
	woke      bool // In this heartbeat.
}

// An attempt is the task in hand. It runs beside the visit, which keeps up the heartbeat.
type attempt struct {
	cancel context.CancelFunc
	done   chan struct{}
	result wire.Result
	err    error
}

// visit serves a session. Once timeUp fires, the worker leaves as soon as its hands are empty.
func (w *worker) visit(ctx context.Context, session string, timeUp <-chan time.Time) error {
	v := &visit{worker: w, session: session, inbox: wire.NewInbox(),
		talk: wire.NewConversation(w.Source, w.kind), messages: make(chan *nats.Msg, 256)}
	for _, subject := range []string{v.inbox, wire.Call(session)} {
		sub, err := w.nc.ChanSubscribe(subject, v.messages)
		if err != nil {
			return fmt.Errorf("joining session %s: %w", session, err)
		}
		defer unsubscribe(sub)
	}
	defer v.leave()
	return v.work(ctx, timeUp)
}

func (v *visit) work(ctx context.Context, timeUp <-chan time.Time) error {
	heartbeat := time.NewTicker(wire.Heartbeat)
	defer heartbeat.Stop()
	last := false
	err := v.send()
	for err == nil && !v.over && (!last || v.attempt != nil) {
		var done <-chan struct{}
		if v.attempt != nil {
			done = v.attempt.done
		}
		select {
		case <-ctx.Done():
			return nil
		case <-timeUp:
			last = true
		case <-heartbeat.C:
			v.woke = false
			err = v.send()
		case msg := <-v.messages:
			err = v.receive(ctx, msg)
		case <-done:
			if ctx.Err() != nil {
				return nil
			}
			if err = v.finish(); err == nil && !last {
				err = v.send()
			}
		}
	}
	return err
}

func (v *visit) send() error {
	request, err := json.Marshal(v.talk.Request)
	if err != nil {
		return err
	}
	err = v.nc.PublishRequest(wire.Ready(v.session), v.inbox, request)
	switch result := v.talk.Request.Result; {
	case errors.Is(err, nats.ErrMaxPayload) && result != nil && result.Scored != nil:
		result.Scored, result.Error = nil, "the result is larger than the broker carries"
		return v.send()
	case errors.Is(err, nats.ErrReconnectBufExceeded):
		return nil // The next heartbeat says the same.
	case err != nil:
		return fmt.Errorf("reaching the broker: %w", err)
	}
	return nil
}

func (v *visit) receive(ctx context.Context, msg *nats.Msg) error {
	if msg.Subject != v.inbox {
		return v.send() // A coordinator has just opened the session.
	}
	if unanswered(msg) {
		v.wake()
		return nil
	}
	reply, err := wire.DecodeReply(msg.Data)
	if err != nil {
		return err
	}
	if reply.Rejection != "" {
		return fmt.Errorf("session %s turned this worker away: %s", v.session, wire.Printable(reply.Rejection))
	}
	v.met = true
	cue := v.talk.Hear(reply)
	if r := cue.Recorded; r != nil && r.Scored == nil {
		v.acknowledge(events.Answered{Question: events.QuestionID(r.Ticket.ID), Verdict: r.Verdict, Mistaken: r.Mistaken, Amendment: r.Amendment, Source: v.Source})
	}
	if cue.Recall {
		v.abandon()
	}
	if cue.Start {
		v.begin(ctx, reply.Task)
	}
	if reply.Ended != nil {
		v.over = !reply.Ended.Status.Paused() || v.Session == ""
	}
	return nil
}

// wake asks a serve, if there is one, to open the session. A worker that has been at the session
// also asks to be told if it missed the ending; any other waits, since the session may be resumed.
func (v *visit) wake() {
	if v.woke {
		return // With no serve, the wake itself comes back unanswered.
	}
	v.woke = true
	msg := &nats.Msg{Subject: wire.Wake, Data: []byte(v.session)}
	if v.met {
		msg.Reply = v.inbox
	}
	_ = v.nc.PublishMsg(msg) // It is repeated at each heartbeat.
}

func (v *visit) acknowledge(answer events.Answered) {
	v.Logger.Debug("answer recorded", "question", answer.Question, "answer", answer.Verdict)
	if v.Acked != nil {
		v.Acked(answer)
	}
}

// unanswered recognises the broker's notice that nobody coordinates the session just now.
func unanswered(msg *nats.Msg) bool { return len(msg.Data) == 0 }

func (v *visit) begin(ctx context.Context, task []byte) {
	ctx, cancel := context.WithCancel(ctx)
	a := &attempt{cancel: cancel, done: make(chan struct{})}
	v.attempt = a
	first := v.kind == wire.Program && v.talk.Request.Turn == 0
	go func() {
		defer close(a.done)
		defer cancel()
		v.Metrics.WorkerBusy.Inc()
		defer v.Metrics.WorkerBusy.Dec()
		if first {
			defer time.AfterFunc(firstAnswerWarning, func() {
				v.Logger.Warn("the oracle has not yet answered its first question; does it flush its output?")
			}).Stop()
		}
		began := time.Now()
		a.result, a.err = v.perform(ctx, v.session, task)
		a.result.Took = time.Since(began)
	}()
}

// finish turns the attempt that is done into the next request. It returns the oracle's error if that is the last straw.
func (v *visit) finish() error {
	result, err := v.attempt.result, v.attempt.err
	v.attempt = nil
	if err != nil {
		result = wire.Result{Error: oracle.Brief(err), Took: result.Took}
	}
	v.talk.Finish(result)
	if v.count(result.Took, err) {
		return nil
	}
	return err
}

func (v *visit) abandon() {
	v.attempt.cancel()
	<-v.attempt.done
	v.attempt = nil
}

// leave hands in an answer that came at the last moment, and gives back a task that is unfinished.
func (v *visit) leave() {
	if a := v.attempt; a != nil {
		v.abandon()
		if a.err == nil {
			v.talk.Finish(a.result)
		}
	}
	v.talk.Leave()
	if v.over || v.send() != nil {
		return
	}
	deadline := time.After(farewell)
	for v.talk.Request.Result != nil {
		select {
		case msg := <-v.messages:
			if unanswered(msg) || v.receive(context.Background(), msg) != nil || v.over {
				return
			}
		case <-deadline:
			return
		}
	}
	_ = v.nc.FlushTimeout(farewell) // Failing that, the worker's silence says that it has gone.
}

// unsubscribe fails only on a closed connection, which has no subscriptions left.
func unsubscribe(sub *nats.Subscription) { _ = sub.Unsubscribe() }
