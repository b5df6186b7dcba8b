package simulation

import (
	"fmt"
	"time"

	"elicit/events"
	"elicit/internal/wire"
)

// A worker holds the real conversation, and answers truly after a while.
type worker struct {
	*world
	talk  *wire.Conversation
	think func() time.Duration
	// attempts numbers the task in hand, so that a recalled one comes to nothing.
	attempts int
	dead     bool
}

func (w *world) hire(kind wire.Kind, think func() time.Duration) *worker {
	name := fmt.Sprintf("%s-%d", kind, len(w.workers))
	hired := &worker{world: w, talk: wire.NewConversation(name, kind), think: think}
	w.workers[name] = hired
	hired.send()
	w.every(wire.Heartbeat, hired.send)
	return hired
}

func (w *worker) send() bool {
	if !w.dead {
		w.broadcast(w.talk.Request.Source, w.talk.Request)
	}
	return !w.dead
}

func (w *worker) hear(reply wire.Reply) {
	if w.dead {
		return
	}
	me := w.talk.Request
	cue := w.talk.Hear(reply)
	if r := cue.Recorded; r != nil && !me.Kind.Repeatable() {
		answer := events.Answered{Question: events.QuestionID(r.Ticket.ID), Verdict: r.Verdict, Source: me.Source}
		if entry := w.ledger.Entry(answer.Question); entry == nil || !entry.AnsweredBy(me.Source) {
			w.Fatalf("at %s: %v was acknowledged before it was durable", w.now, answer)
		}
		w.acked = append(w.acked, answer)
	}
	if cue.Recall {
		w.attempts++
	}
	if cue.Start {
		w.begin(reply.Task)
	}
}

func (w *worker) begin(body []byte) {
	task, err := wire.DecodeTask(body)
	w.must(err)
	if !w.talk.Request.Kind.Repeatable() && w.ledger.Entry(task.Question.ID) == nil {
		w.Fatalf("at %s: %s was asked before it was logged", w.now, task)
	}
	result := wire.Result{Took: w.think()}
	if task.Job != nil {
		scored, err := w.table.Score(*task.Job)
		w.must(err)
		result.Scored = &scored
	} else {
		answer, err := w.truth.Ask(w.Context(), *task.Question)
		w.must(err)
		result.Verdict = answer.Verdict
	}
	if w.failures > 0 && w.chance(0.05) {
		w.failures--
		result = wire.Result{Error: "the oracle died"}
	}
	w.asked++
	w.attempts++
	attempt := w.attempts
	w.after(result.Took, func() {
		if attempt == w.attempts {
			w.talk.Finish(result)
			w.send()
		}
	})
}
