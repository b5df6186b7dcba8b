package core

import (
	"fmt"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/wire"
)

// MaxFailures is how often a task may fail before it is set aside.
const MaxFailures = 3

// A task is an open question or scoring job.
type task struct {
	wire.Task
	// The ticket and body are made when it is first needed, which for most of a replayed log is never.
	ticket wire.Ticket
	body   []byte

	opened   time.Duration
	holders  []*seat
	failedBy []string
	// owner is the source that it is kept for, while that is at the session and not for too long.
	owner string
}

func (t *task) seal() (err error) {
	if t.body == nil {
		t.ticket, t.body, err = t.Seal()
	}
	return err
}

func (t *task) heldBy(source string) bool {
	return slices.ContainsFunc(t.holders, func(w *seat) bool { return w.source == source })
}

func (s *Session) open(content wire.Task, owner string) {
	t := &task{Task: content, opened: s.now, owner: owner}
	s.tasks[t.ID()] = t
	s.queue = append(s.queue, t)
}

// close recalls a task from people. Programs go on with it, and their late answers are kept.
func (s *Session) close(id int) {
	t := s.tasks[id]
	if t == nil {
		return
	}
	delete(s.tasks, id)
	s.queue, s.disagreements = without(s.queue, t), without(s.disagreements, t)
	for _, w := range t.holders {
		w.task = nil
		if w.kind == wire.Person {
			s.rest(w)
			s.owe(w)
		}
	}
}

// find returns the open task that a ticket names.
func (s *Session) find(ticket wire.Ticket) *task {
	if t := s.tasks[ticket.ID]; t != nil && t.seal() == nil && t.ticket == ticket {
		return t
	}
	return nil
}

// assign hands queued tasks to idle workers.
func (s *Session) assign() {
	for i := 0; i < len(s.queue) && len(s.idle) > 0 && s.running(); {
		t := s.queue[i]
		if err := s.deliverable(t); err != nil {
			s.setAside(t, err.Error())
		} else if w := s.choose(t); w != nil {
			s.hand(t, w)
			s.owe(w)
		} else {
			i++
		}
	}
	s.showDisagreements()
}

// showDisagreements gives a disagreement to every person who is free, since it concerns them all. The first ruling closes it.
func (s *Session) showDisagreements() {
	for _, t := range s.disagreements {
		for _, w := range slices.Clone(s.idle) {
			if w.kind == wire.Person && len(t.holders) > 0 {
				s.hand(t, w)
				s.owe(w)
			}
		}
	}
}

// room is how many idle workers the queue has nothing for.
func (s *Session) room() int {
	room := len(s.idle)
	for _, t := range s.queue {
		if t.owner == "" || slices.ContainsFunc(s.idle, func(w *seat) bool { return s.entitled(t, w) }) {
			room--
		}
	}
	return max(0, room)
}

func (s *Session) deliverable(t *task) error {
	if err := t.seal(); err != nil {
		return err
	}
	if len(t.body) > s.options.MaxTask {
		return fmt.Errorf("it has %d bytes, and the broker carries at most %d", len(t.body), s.options.MaxTask)
	}
	return nil
}

// choose picks the worker that has been idle longest, unless another is much faster.
func (s *Session) choose(t *task) *seat {
	var best *seat
	for _, w := range s.idle {
		if s.suits(t, w) && (best == nil || best.knownPace() > hedgeDelay(w)) {
			best = w
		}
		if best != nil && best.knownPace() <= minHedgeDelay {
			break
		}
	}
	return best
}

// suits reports whether a worker may have a task now. One broken worker must not get a good task
// set aside, so a worker that has failed it waits for the others to try.
func (s *Session) suits(t *task, w *seat) bool {
	untried := func(other *seat) bool { return s.entitled(t, other) && !slices.Contains(t.failedBy, other.source) }
	return untried(w) || s.entitled(t, w) && !slices.ContainsFunc(s.seats, untried)
}

func (s *Session) entitled(t *task, w *seat) bool {
	if t.owner != "" && t.owner != w.source {
		return !slices.ContainsFunc(s.seats, func(other *seat) bool { return other.source == t.owner })
	}
	forPeople := t.Question != nil && (t.Question.Form == events.Conflict || t.Question.Limit != nil) && s.ledger.Start.Settings.Person
	return !forPeople || w.kind == wire.Person
}

func (s *Session) hand(t *task, w *seat) {
	s.queue, s.idle = without(s.queue, t), without(s.idle, w)
	t.holders = append(t.holders, w)
	w.task, w.busy, w.since = t, true, s.now
}

// release takes a worker's task from it. If nobody else holds the task, it is the next to be handed out.
func (s *Session) release(w *seat) {
	t := w.task
	if t == nil {
		return
	}
	w.task, t.holders = nil, without(t.holders, w)
	if len(t.holders) == 0 {
		s.queue = slices.Insert(s.queue, 0, t)
		s.stale = true
	}
}

func (s *Session) fail(t *task, source, reason string) {
	t.failedBy = append(t.failedBy, source)
	if len(t.failedBy) >= MaxFailures {
		s.setAside(t, reason)
		return
	}
	s.options.Notify(Notice{Kind: Failed, Task: t.String(), Source: source, Error: reason})
}

// setAside gives up a question. No net can be chosen without a job's score, so a job stops the session.
func (s *Session) setAside(t *task, reason string) {
	s.options.Notify(Notice{Kind: SetAside, Task: t.String(), Error: reason})
	if t.Job != nil {
		s.Stop(fmt.Sprintf("%s keeps failing: %s", t, reason))
	} else if err := s.record(events.Dropped{Question: t.Question.ID, Error: reason}); err != nil {
		s.broken = err
	}
}

// without removes an element. Taking the first, the usual case, costs nothing.
func without[T comparable](list []T, element T) []T {
	switch i := slices.Index(list, element); {
	case i < 0:
		return list
	case i == 0:
		clear(list[:1])
		return list[1:]
	default:
		return slices.Delete(list, i, i+1)
	}
}
