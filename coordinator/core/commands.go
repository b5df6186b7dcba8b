package core

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/wire"
	"elicit/model"
)

// An Example is a known solution, and where it came from, such as "rosters.csv:4".
type Example = events.Solution

// A Resumption is what changes when a session carries on. Its zero value changes nothing.
type Resumption struct {
	Settings *events.Settings   `json:"settings,omitempty"`
	Problem  *model.ProblemSpec `json:"problem,omitempty"`
	Examples []Example          `json:"examples,omitempty"`
}

// ErrNothingToUndo reports that a source has no standing answer.
var ErrNothingToUndo = errors.New("there is no answer to undo")

// Begin records the opening events of a new log, and its examples.
func (s *Session) Begin(opening []events.Event, examples []Example) error {
	if err := s.record(opening...); err != nil {
		return err
	}
	return s.addExamples(examples)
}

// Resume brings in what is new, and reopens a session that was stopped or conjectured.
// One that converged or collapsed stays so unless something is new.
func (s *Session) Resume(r Resumption) error {
	start := s.ledger.Start
	if r.Settings != nil && reflect.DeepEqual(*r.Settings, start.Settings) {
		r.Settings = nil
	}
	if reflect.DeepEqual(r.Problem, start.Problem) {
		r.Problem = nil
	}
	r.Examples = s.unseen(r.Examples)
	stopped := s.ledger.End != nil && s.ledger.End.Status.Paused()
	if r.Settings == nil && r.Problem == nil && len(r.Examples) == 0 && !stopped {
		return nil
	}
	start.Settings, start.Problem = *cmp.Or(r.Settings, &start.Settings), cmp.Or(r.Problem, start.Problem)
	if err := s.options.Validate(start); err != nil {
		return err
	}
	if err := s.record(events.Resumed{Settings: r.Settings, Problem: r.Problem}); err != nil {
		return err
	}
	return s.addExamples(r.Examples)
}

// unseen drops the examples that the log has already, retracted ones included.
func (s *Session) unseen(examples []Example) []Example {
	if len(examples) == 0 {
		return nil
	}
	seen := map[string][]model.Values{}
	for _, entry := range s.ledger.Entries() {
		if entry.Purpose == events.Example && len(entry.Answers) > 0 {
			source := entry.Answers[0].Source
			seen[source] = append(seen[source], entry.Values)
		}
	}
	return slices.DeleteFunc(slices.Clone(examples), func(e Example) bool {
		return slices.ContainsFunc(seen[e.Source], func(v model.Values) bool { return slices.Equal(v, e.Values) })
	})
}

func (s *Session) addExamples(examples []Example) error {
	for _, e := range examples {
		id := s.ledger.NextID()
		err := s.record(
			events.Asked{Question: events.Question{ID: id, Form: events.Assignment, Values: e.Values}, Purpose: events.Example},
			events.Answered{Question: id, Verdict: events.Yes, Source: e.Source})
		if err != nil {
			return err
		}
	}
	return nil
}

// Answer records a person's answer, whichever worker holds the question now, and even if none does.
// So an answer that waited out a crash, or that reached another server than the question did, still counts.
func (s *Session) Answer(a events.Answered) error {
	entry := s.ledger.Entry(a.Question)
	switch err := wire.CheckSource(a.Source); {
	case err != nil:
		return fault.Inputf("%v", err)
	case entry == nil || entry.Purpose == events.Example:
		return &events.UnknownQuestionError{Session: s.ledger.Start.Session, Question: a.Question}
	case entry.Withdrawn && !entry.AnsweredBy(a.Source):
		return fault.Inputf("%s has been withdrawn", a.Question)
	}
	var took time.Duration
	if t := s.tasks[int(a.Question)]; t != nil && len(t.holders) > 0 {
		took = s.now - t.holders[0].since
	}
	return s.take(entry, a, took)
}

// Retract withdraws a question's answers.
func (s *Session) Retract(w events.Withdrawn) error {
	if entry := s.ledger.Entry(w.Question); entry != nil && entry.Verdict() == "" {
		return fault.Inputf("%s has no answer to withdraw", w.Question)
	}
	return s.record(s.withdrawal(w)...)
}

// withdrawal takes an answer back. If that was a ruling, what it overruled stands again.
func (s *Session) withdrawal(w events.Withdrawn) []events.Event {
	batch := []events.Event{w}
	for _, id := range s.ledger.OverruledBy(w.Question) {
		batch = append(batch, events.Reinstated{Question: id})
	}
	return batch
}

// Undo withdraws a source's last answer, and asks it that question again in place of the one that it holds.
// It returns the question whose answer was withdrawn.
func (s *Session) Undo(source string) (events.QuestionID, error) {
	entry := s.lastAnsweredBy(source)
	if entry == nil {
		return 0, ErrNothingToUndo
	}
	batch := s.withdrawal(events.Withdrawn{Question: entry.ID, By: source, Reason: "undo"})
	for _, id := range s.ledger.Open() {
		if t := s.tasks[int(id)]; t != nil && (t.heldBy(source) || t.owner == source && len(t.holders) == 0) {
			batch = append(batch, events.Dropped{Question: id})
		}
	}
	again := entry.Asked
	again.ID, again.Repeats, again.For = s.ledger.NextID(), cmp.Or(entry.Repeats, entry.ID), source
	if entry.Form == events.Conflict {
		// The answers in conflict may have changed since; the learner asks again if they still disagree.
		return entry.ID, s.record(batch...)
	}
	if err := s.record(append(batch, again)...); err != nil {
		return 0, err
	}
	t := s.tasks[int(again.ID)]
	s.queue = slices.Insert(without(s.queue, t), 0, t)
	return entry.ID, nil
}

func (s *Session) lastAnsweredBy(source string) *events.Entry {
	for _, id := range slices.Backward(s.answered) {
		if entry := s.ledger.Entry(id); !entry.Withdrawn && entry.AnsweredBy(source) {
			return entry
		}
	}
	return nil
}

// Stop ends an unfinished session so that it can be resumed. It works whatever state the learner is in.
func (s *Session) Stop(reason string) {
	if s.ledger.End != nil {
		return
	}
	end := events.Ended{Status: events.Stopped, Cause: events.Interrupted, Reason: reason}
	s.ledger.End = &end
	s.unsaved = append(s.unsaved, end)
	s.recorded++
	s.post()
}

// Broken reports whether a refused event has left the session unusable. Its log is sound, and can be loaded afresh.
func (s *Session) Broken() bool { return s.broken != nil }
