// Package coordinatortest helps to test and measure what surrounds a learner.
package coordinatortest

import (
	"context"

	"elicit/events"
	"elicit/internal/session/learning"
	"elicit/model"
)

// A Quiz is a learner that only counts. It asks about x = 1, 2, 3 and so on, and converges when every question is closed.
type Quiz struct {
	Questions int
	// AtOnce bounds the open questions. Zero leaves that to the number of workers.
	AtOnce int
}

// Started opens a session for a Quiz.
func Started(session string) events.Started {
	return events.Started{
		Format: events.Format, Session: session, Subject: events.Constraints, Settings: events.Settings{Algorithm: "multiacq"},
		Problem: &model.ProblemSpec{
			Variables: []model.VariableSpec{{Name: "x", Domain: model.Range(1, 1_000_000)}},
			Language:  []string{"a != 1"},
		},
	}
}

// New makes the quiz a session's learner.
func (q Quiz) New(ledger *events.Ledger) (learning.Learner, error) { return quizzer{q, ledger}, nil }

type quizzer struct {
	Quiz
	ledger *events.Ledger
}

func (quizzer) Apply(events.Event) error { return nil }

func (q quizzer) Advance(_ context.Context, room int, emit learning.Emit) error {
	for ; room > 0 && q.Progress().Remaining > 0 && (q.AtOnce == 0 || len(q.ledger.Open()) < q.AtOnce); room-- {
		id := q.ledger.NextID()
		values := model.Values{{Variable: "x", Value: model.Literal{Number: int(id)}}}
		emit(events.Asked{Question: events.Question{ID: id, Form: events.Assignment, Values: values}})
	}
	if q.Progress().Remaining <= 0 && len(q.ledger.Open()) == 0 {
		emit(events.Ended{Status: events.Converged})
	}
	return nil
}

func (q quizzer) Progress() learning.Progress {
	return learning.Progress{Remaining: q.Questions - q.ledger.Questions()}
}
