package prefer_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/preference/prefer"
	"elicit/internal/preference/swaps"
	"elicit/internal/session/learning"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// A session stands in for the coordinator: it keeps the log, and does open tasks in a random order.
type session struct {
	t       testing.TB
	log     []events.Event
	ledger  *events.Ledger
	learner learning.Learner
	workers int
	random  *rand.Rand

	data   *prefer.Data
	jobs   []events.ScoringRequested
	oracle func(id events.QuestionID, first, second model.Outcome) events.Verdict
	target *model.CPNet
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, start events.Started) *session {
	t.Helper()
	start.Format, start.Session, start.Subject = events.Format, "test", events.Preferences
	if start.Settings.Algorithm == "" {
		start.Settings.Algorithm = prefer.Search
	}
	s := &session{t: t, workers: 1, random: rand.New(rand.NewPCG(1, 2))}
	s.replay([]events.Event{start})
	return s
}

func fromTable(t testing.TB, data *swaps.Data, settings events.Settings) *session {
	t.Helper()
	stored := data.Encode()
	hash, parts := events.StoreTable(stored)
	s := open(t, events.Started{Settings: settings, Table: hash})
	s.data = must(prefer.Load(stored))
	for _, part := range parts {
		s.emit(part)
	}
	return s
}

func byAsking(t testing.TB, target *model.CPNet, settings events.Settings) *session {
	t.Helper()
	problem := must(model.ParseProblem("problem.yaml", families.ProblemOf(target)))
	s := open(t, events.Started{Settings: settings, Problem: problem.Spec()})
	s.target, s.oracle = target, truthful(target)
	return s
}

func truthful(target *model.CPNet) func(events.QuestionID, model.Outcome, model.Outcome) events.Verdict {
	return func(_ events.QuestionID, first, second model.Outcome) events.Verdict {
		switch {
		case target.Prefers(first, second):
			return events.First
		case target.Prefers(second, first):
			return events.Second
		}
		return events.Skip
	}
}

// lies makes the oracle answer these questions wrongly.
func (s *session) lies(wrong func(events.QuestionID) bool) *session {
	honest := s.oracle
	s.oracle = func(id events.QuestionID, first, second model.Outcome) events.Verdict {
		if wrong(id) {
			first, second = second, first
		}
		return honest(id, first, second)
	}
	return s
}

// replay starts again with a new learner, as after a crash.
func (s *session) replay(log []events.Event) {
	s.t.Helper()
	s.log, s.ledger, s.jobs = log[:1:1], &events.Ledger{}, nil
	if err := s.ledger.Apply(log[0]); err != nil {
		s.t.Fatal(err)
	}
	s.learner = must(prefer.New(s.ledger))
	for _, event := range log[1:] {
		s.emit(event)
	}
}

func (s *session) emit(event events.Event) {
	s.t.Helper()
	if err := s.ledger.Apply(event); err != nil {
		s.t.Fatal(err)
	}
	if err := s.learner.Apply(event); err != nil {
		s.t.Fatal(err)
	}
	s.log = append(s.log, event)
	switch e := event.(type) {
	case events.ScoringRequested:
		s.jobs = append(s.jobs, e)
	case events.Scored:
		s.jobs = slices.DeleteFunc(s.jobs, func(job events.ScoringRequested) bool { return job.Job == e.Job })
	}
}

// step advances the learner and does one task. It reports false once the session has ended.
func (s *session) step() bool {
	s.t.Helper()
	room := max(0, s.workers-len(s.jobs)-len(s.ledger.Open()))
	if err := s.learner.Advance(s.t.Context(), room, s.emit); err != nil {
		s.t.Fatal(err)
	}
	switch asked := s.ledger.Open(); {
	case s.ledger.End != nil:
		return false
	case len(s.jobs) > 0:
		s.emit(must(s.data.Score(s.jobs[s.random.IntN(len(s.jobs))])))
	case len(asked) > 0:
		q := s.ledger.Entry(asked[s.random.IntN(len(asked))])
		first, _ := s.target.Attributes.Outcome(q.First)
		second, _ := s.target.Attributes.Outcome(q.Second)
		s.emit(events.Answered{Question: q.ID, Verdict: s.oracle(q.ID, first, second), Source: "oracle"})
	default:
		s.t.Fatal("the learner neither ended nor gave a task")
	}
	return true
}

// finish runs the session to its end, and audits it.
func (s *session) finish() *audit.PreferenceResult {
	s.t.Helper()
	for s.step() {
	}
	return s.result()
}

func (s *session) result() *audit.PreferenceResult {
	s.t.Helper()
	a, err := audited(s.log)
	if err != nil {
		s.t.Fatal(err)
	}
	return must(a.Result()).Preferences
}

// audited passes each event through its JSON, as a log does.
func audited(log []events.Event) (*audit.Audit, error) {
	a := audit.New()
	for i, event := range log {
		event = must(events.Unmarshal(event.Kind(), must(events.Marshal(event))))
		if err := a.Add(events.Record{Seq: uint64(i + 1), Event: event}); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func words(result *audit.PreferenceResult) string {
	var text strings.Builder
	if err := result.WriteText(&text); err != nil {
		panic(err)
	}
	return text.String()
}

func wantSameNet(t testing.TB, got *audit.PreferenceResult, want *model.CPNet) {
	t.Helper()
	if !reflect.DeepEqual(got.Net, want) {
		t.Fatalf("got\n%s\nwant %v", words(got), want.Tables)
	}
}
