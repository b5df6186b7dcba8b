package core

import (
	"elicit/events"
	"elicit/internal/wire"
)

// WriteBehind is how many events the log may lag behind a worker whose results can be computed again.
const WriteBehind = 4096

// A Letter is a reply and the inbox that it is for.
type Letter struct {
	Inbox string
	Reply wire.Reply
	// after is how many events must be saved before it is sent.
	after int
}

// The outbox holds back each reply until the events that it depends on are durable.
// Its counts begin where the replayed log ended.
type outbox struct {
	unsaved         []events.Event
	recorded, saved int
	owed            []*seat
	letters         []Letter
}

// owe notes that a worker must hear where it stands. However often that changes in a step, it hears once.
func (o *outbox) owe(w *seat) {
	if !w.owed {
		w.owed = true
		o.owed = append(o.owed, w)
	}
}

// post writes the replies that are owed.
func (s *Session) post() {
	end := s.ledger.End
	if end != nil {
		for _, w := range s.seats {
			s.owe(w)
		}
		s.seats, s.idle = nil, nil
	}
	for _, w := range s.owed {
		letter := Letter{w.inbox, wire.Reply{Turn: w.turn, Recorded: w.recorded, Ended: end}, s.recorded}
		if end == nil && w.task != nil {
			letter.Reply.Ticket, letter.Reply.Task = w.task.ticket, w.task.body
		}
		if end == nil && w.kind.Repeatable() {
			letter.after -= WriteBehind
		}
		s.letters = append(s.letters, letter)
		w.owed = false
	}
	s.owed = s.owed[:0]
}

// Unsaved hands over the events recorded since the last call, to be appended to the log in order.
func (o *outbox) Unsaved() []events.Event {
	batch := o.unsaved
	o.unsaved = nil
	return batch
}

// Saved reports that n more of the events from Unsaved are durable.
func (o *outbox) Saved(n int) { o.saved += n }

// Urgent reports whether a reply waits for the log, or soon would. Otherwise events can gather for a tick.
func (o *outbox) Urgent() bool { return len(o.letters) > 0 || len(o.unsaved) > WriteBehind/4 }

// Letters hands over the replies that may now be sent.
func (o *outbox) Letters() []Letter {
	var due []Letter
	held := o.letters[:0]
	for _, letter := range o.letters {
		if letter.after <= o.saved {
			due = append(due, letter)
		} else {
			held = append(held, letter)
		}
	}
	clear(o.letters[len(held):])
	o.letters = held
	return due
}
