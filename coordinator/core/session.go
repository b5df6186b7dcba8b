// Package core decides everything about one session, and does nothing: it has no clock, no
// storage and no network. Its caller feeds it requests, commands and ticks, calls Step, appends
// what Unsaved returns, reports that with Saved, and sends what Letters returns.
package core

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"elicit/events"
	"elicit/internal/session/learning"
	"elicit/internal/wire"
)

// Options are what a session needs from its surroundings.
type Options struct {
	// NewLearner is called once the ledger holds the Started event.
	NewLearner func(*events.Ledger) (learning.Learner, error)
	// Validate checks settings and a problem before a resumption brings them in.
	Validate func(events.Started) error
	// MaxTask is the most bytes that one message to a worker can carry.
	MaxTask int
	// Notify hears what the log does not record.
	Notify func(Notice)
}

// A Session is the fold of a log, and the workers at it. One goroutine uses it at a time.
type Session struct {
	options Options
	ledger  events.Ledger
	learner learning.Learner
	table   []byte
	// answered lists the oracles' answers in the order of the log.
	answered []events.QuestionID

	tasks map[int]*task
	queue []*task // The open tasks that nobody holds.
	// disagreements are the open tasks that ask for a ruling.
	disagreements []*task

	seats   []*seat // In order of arrival, so that no decision depends on a map's order.
	byInbox map[string]*seat
	idle    []*seat // Longest idle first.

	now time.Duration
	// slowestStart is the longest that a program has taken over its first task.
	slowestStart time.Duration
	// stale says that the learner has not seen the latest event or idle worker.
	stale bool
	// broken is why the state can no longer be trusted to match the log.
	broken error

	outbox
}

// New returns a session with an empty log.
func New(options Options) *Session {
	return &Session{options: options, tasks: map[int]*task{}, byInbox: map[string]*seat{}}
}

// Replay folds an event that is in the log already.
func (s *Session) Replay(event events.Event) error {
	if err := s.ledger.Apply(event); err != nil {
		return err
	}
	if err := s.teach(event); err != nil {
		// The ledger has taken an event that will never be logged. It ignores scores, which are only refused.
		if _, ignored := event.(events.Scored); !ignored {
			s.broken = err
		}
		return err
	}
	s.track(event)
	s.stale = true
	return nil
}

func (s *Session) teach(event events.Event) (err error) {
	defer contain(&err)
	if _, first := event.(events.Started); first {
		s.learner, err = s.options.NewLearner(&s.ledger)
		return err
	}
	return s.learner.Apply(event)
}

// track keeps the open tasks in step with the log.
func (s *Session) track(event events.Event) {
	switch e := event.(type) {
	case events.DataStored:
		s.table = append(s.table, e.Bytes...)
	case events.Asked:
		if e.Purpose != events.Example {
			s.open(wire.Task{Question: &s.ledger.Entry(e.ID).Question}, e.For)
		}
		if t := s.tasks[int(e.ID)]; t != nil && e.Step == events.Disagreement {
			s.disagreements = append(s.disagreements, t)
		}
	case events.ScoringRequested:
		s.open(wire.Task{Job: &e, Table: s.ledger.Start.Table}, "")
	case events.Answered:
		s.close(int(e.Question))
		if s.ledger.Entry(e.Question).Purpose != events.Example {
			s.answered = append(s.answered, e.Question)
		}
	case events.Dropped:
		s.close(int(e.Question))
	case events.Scored:
		s.close(int(e.Job))
	}
}

// record folds new events, and queues them for the log.
func (s *Session) record(batch ...events.Event) error {
	if s.learner != nil && s.ledger.Start.Format < events.Format {
		batch = append([]events.Event{events.Upgraded{Format: events.Format}}, batch...)
	}
	for _, event := range batch {
		if s.broken != nil {
			return s.broken
		}
		if err := s.Replay(event); err != nil {
			return err
		}
		s.unsaved = append(s.unsaved, event)
		s.recorded++
	}
	return nil
}

// Step acts on all that came in since the last one: it lets the learner draw its conclusions,
// has it make a task for each idle worker, and writes the replies.
// After an error only Stop and the saving of events are left to do.
func (s *Session) Step(ctx context.Context) error {
	for s.stale && s.running() {
		before := s.recorded
		room := s.room()
		if err := s.advance(ctx, room); err != nil {
			return err
		}
		if s.recorded == before && room > 0 && len(s.tasks) == 0 {
			return errors.New("the learner has nothing to ask, and has not finished")
		}
		s.assign()
		// Closing a queued task, by a conclusion or by setting it aside, makes more room.
		s.stale = s.recorded > before && len(s.idle) > 0
	}
	if s.broken != nil {
		return s.broken
	}
	s.post()
	return nil
}

func (s *Session) advance(ctx context.Context, room int) (err error) {
	defer contain(&err)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var refused error
	err = s.learner.Advance(ctx, room, func(event events.Event) {
		if refused != nil {
			return
		}
		if err := s.record(event); err != nil {
			refused = fmt.Errorf("the learner's %s event was refused: %w", event.Kind(), err)
			cancel()
		}
	})
	if refused != nil {
		return refused
	}
	return err
}

// contain turns a learner's panic into an error. Otherwise one session would bring down
// all the others, and then each standby that took it over.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the learner crashed: %v\n%s", cause, debug.Stack())
	}
}

func (s *Session) running() bool { return s.ledger.End == nil && s.broken == nil }

// Start is the session's first event, with its latest settings and problem.
func (s *Session) Start() events.Started { return s.ledger.Start }

// End is nil while the session is unfinished. The event may not be saved yet.
func (s *Session) End() *events.Ended { return s.ledger.End }

// Table is the data that the session learns from, if it has any. The caller must not change it.
func (s *Session) Table() []byte { return s.table }

// Status is where a session stands.
type Status struct {
	learning.Progress
	// Questions counts those put to an oracle, and Open the questions or jobs that await a result.
	Questions int `json:"questions"`
	Answers   int `json:"answers"`
	Open      int `json:"open"`
	// Queued counts the open tasks that no worker holds.
	Queued int `json:"queued"`
	// Busy and Idle count workers.
	Busy int `json:"busy"`
	Idle int `json:"idle"`
	// Oldest is the age of the oldest open task.
	Oldest time.Duration `json:"oldest_ns"`
	End    *events.Ended `json:"end,omitempty"`
}

// Status is cheap.
func (s *Session) Status() Status {
	status := Status{
		Progress: s.learner.Progress(), Questions: s.ledger.Questions(), Answers: len(s.answered),
		Open: len(s.tasks), Queued: len(s.queue), Busy: len(s.seats) - len(s.idle), Idle: len(s.idle), End: s.ledger.End,
	}
	for _, t := range s.tasks {
		status.Oldest = max(status.Oldest, s.now-t.opened)
	}
	return status
}
