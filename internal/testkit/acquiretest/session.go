// Package acquiretest runs constraint sessions in memory, with no broker, and audits them.
package acquiretest

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/oracle"
	"elicit/model"
)

// An Oracle answers a question. The session fills in its id and source.
type Oracle func(events.Question) events.Answered

// A Session is a learner, its log, and the audit that follows the log.
type Session struct {
	Log     []events.Event
	Ledger  *events.Ledger
	Learner *acquire.Learner
	Audit   *audit.Audit

	// Workers is how many questions may be open at once. They are answered in the order asked.
	Workers int
	// Rounds counts the answers that came one after another: the time taken, in oracle delays.
	Rounds int

	options acquire.Options
	roundOf map[events.QuestionID]int
}

// Start begins a session with one worker.
func Start(problem *model.Problem, settings events.Settings, options acquire.Options) (*Session, error) {
	start := events.Started{Format: events.Format, Session: "test", Subject: events.Constraints, Settings: settings, Problem: problem.Spec()}
	return Replay([]events.Event{start}, options)
}

// Replay builds a session from a log, as a coordinator does after a crash.
func Replay(log []events.Event, options acquire.Options) (*Session, error) {
	s := &Session{Ledger: &events.Ledger{}, Audit: audit.New(), Workers: 1, options: options, roundOf: map[events.QuestionID]int{}}
	return s, s.Record(log...)
}

// Record appends events to the log.
func (s *Session) Record(log ...events.Event) error {
	for _, e := range log {
		err := s.Ledger.Apply(e)
		switch {
		case err != nil:
		case s.Learner == nil:
			s.Learner, err = acquire.New(s.Ledger, s.options)
		default:
			err = s.Learner.Apply(e)
		}
		if err != nil {
			return err
		}
		s.Log = append(s.Log, e)
		if asked, ok := e.(events.Asked); ok {
			s.roundOf[asked.ID] = s.Rounds + 1
		}
		if err := s.Audit.Add(events.Record{Seq: uint64(len(s.Log)), Time: time.Unix(int64(len(s.Log)), 0), Event: e}); err != nil {
			return err
		}
	}
	return nil
}

// Example records a known solution.
func (s *Session) Example(problem *model.Problem, solution model.Assignment) error {
	q := events.Question{ID: s.Ledger.NextID(), Form: events.Assignment, Values: problem.Values(solution)}
	return s.Record(events.Asked{Question: q, Purpose: events.Example}, events.Answered{Question: q.ID, Verdict: events.Yes, Source: "example"})
}

// Step lets the learner ask, then answers the oldest open question. It reports whether the session goes on.
func (s *Session) Step(ctx context.Context, ask Oracle) (bool, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	err := s.Learner.Advance(ctx, max(0, s.Workers-len(s.Ledger.Open())), func(e events.Event) {
		if ctx.Err() == nil {
			if err := s.Record(e); err != nil {
				cancel(err)
			}
		}
	})
	switch {
	case ctx.Err() != nil:
		return false, context.Cause(ctx)
	case err != nil || s.Ledger.End != nil:
		return false, err
	case len(s.Ledger.Open()) == 0:
		return false, errors.New("the learner is stuck: it has neither ended nor asked")
	}
	entry := s.Ledger.Entry(s.Ledger.Open()[0])
	answer := ask(entry.Question)
	answer.Question, answer.Source = entry.ID, "oracle"
	s.Rounds = max(s.Rounds, s.roundOf[entry.ID])
	return true, s.Record(answer)
}

// Run answers questions until the session ends, and returns the audited result.
func (s *Session) Run(ctx context.Context, ask Oracle) (*audit.Result, error) {
	for {
		more, err := s.Step(ctx, ask)
		if err != nil {
			return nil, err
		}
		if !more {
			return s.Audit.Result()
		}
	}
}

// Target answers from a hidden network. It stands by its answers in a conflict.
func Target(problem *model.Problem, target []model.Constraint) Oracle {
	simulated := oracle.Network(problem, target)
	return func(q events.Question) events.Answered {
		if q.Form == events.Conflict {
			return events.Answered{Verdict: events.Yes}
		}
		answer, err := simulated.Ask(context.Background(), q)
		if err != nil {
			return events.Answered{} // The ledger refuses it.
		}
		return events.Answered{Verdict: answer.Verdict}
	}
}

// Noisy reverses a share of an oracle's yeses and noes.
func Noisy(ask Oracle, share float64, seed uint64) Oracle {
	rng := rand.New(rand.NewPCG(seed, 0))
	return func(q events.Question) events.Answered {
		if rng.Float64() < share {
			return Reversed(ask(q))
		}
		return ask(q)
	}
}

// Reversed turns a yes into a no, and a no into a yes.
func Reversed(answer events.Answered) events.Answered {
	if answer.Verdict == events.Yes {
		return events.Answered{Verdict: events.No}
	}
	return events.Answered{Verdict: events.Yes}
}
