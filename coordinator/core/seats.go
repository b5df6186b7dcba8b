package core

import (
	"slices"
	"time"

	"elicit/internal/wire"
)

// MaxWorkers is how many workers one session seats. Any more wait for a place.
const MaxWorkers = 10_000

// A seat is what a session knows of one worker.
type seat struct {
	inbox, source string
	kind          wire.Kind
	heard         time.Duration

	turn int
	// recorded says that the result which began this turn is in the log.
	recorded bool
	owed     bool

	// A busy worker has no task when it is still at one that has closed.
	busy  bool
	task  *task
	since time.Duration

	results int
	pace    time.Duration
}

// Handle takes in a worker's request.
func (s *Session) Handle(inbox string, r wire.Request) {
	if !s.running() || r.Kind == wire.Scorer && s.ledger.Start.Table == "" {
		return
	}
	w := s.byInbox[inbox]
	fresh := w == nil || r.Turn > w.turn
	switch {
	case w == nil && len(s.seats) >= MaxWorkers, w != nil && r.Turn < w.turn:
		return
	case w == nil:
		w = &seat{inbox: inbox, source: r.Source, kind: r.Kind, busy: true}
		s.seats, s.byInbox[inbox] = append(s.seats, w), w
	}
	w.heard = s.now

	if fresh {
		s.release(w)
		w.turn, w.recorded = r.Turn, r.Result != nil && s.accept(w, *r.Result)
		s.rest(w)
	}
	if r.Result != nil {
		s.owe(w)
	}
	if r.Leaving {
		s.unseat(w)
		return
	}
	s.reconcile(w, r.Holding)
}

// reconcile brings a worker's view of what it holds and the session's together. They part when a
// message is lost, and when the worker had its task from an earlier coordinator.
func (s *Session) reconcile(w *seat, holding wire.Ticket) {
	ready := holding == wire.Ticket{}
	switch {
	case w.task != nil && w.task.ticket == holding:
	case ready && w.task != nil:
		s.owe(w)
	case ready:
		s.rest(w)
		s.rejoin(w)
	case w.kind == wire.Person:
		if t := s.find(holding); w.task == nil && t != nil {
			s.hand(t, w)
		} else {
			s.owe(w)
		}
	default:
		s.release(w)
		if t := s.find(holding); t != nil {
			s.hand(t, w)
		}
		s.idle, w.busy = without(s.idle, w), true
	}
}

// rejoin gives a person who comes back the question that they were last shown.
func (s *Session) rejoin(w *seat) {
	if w.kind != wire.Person {
		return
	}
	for _, other := range s.seats {
		if other.source == w.source && other.task != nil {
			s.hand(other.task, w)
			s.owe(w)
			return
		}
	}
}

// rest makes a worker that holds no open task idle.
func (s *Session) rest(w *seat) {
	if w.busy {
		w.busy, s.stale = false, true
		s.idle = append(s.idle, w)
	}
}

func (s *Session) unseat(w *seat) {
	s.release(w)
	s.seats, s.idle = without(s.seats, w), without(s.idle, w)
	delete(s.byInbox, w.inbox)
	s.stale = true // A task that was kept for this worker is now anyone's.
}

// Tick moves time on. It unseats silent workers, and hands the tasks of slow ones to idle ones as well.
func (s *Session) Tick(elapsed time.Duration) {
	s.now += elapsed
	if !s.running() {
		return
	}
	for _, w := range slices.Clone(s.seats) {
		if s.now-w.heard < Silence {
			continue
		}
		if w.task != nil {
			s.options.Notify(Notice{Kind: Lost, Task: w.task.String(), Source: w.source})
		}
		s.unseat(w)
	}
	for _, t := range s.queue {
		if t.owner != "" && s.now-t.opened > PersonPatience {
			t.owner, s.stale = "", true
		}
	}
	s.hedge()
}
