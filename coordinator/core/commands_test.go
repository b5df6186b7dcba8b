package core_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"elicit/coordinator/coordinatortest"
	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/session/learning"
	"elicit/internal/wire"
	"elicit/model"
)

func TestUndoBringsTheLastQuestionBackToTheSamePerson(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 9, AtOnce: 1})
	ann := r.join("ann", wire.Person)
	if _, err := r.session.Undo("ann"); !errors.Is(err, core.ErrNothingToUndo) {
		t.Fatalf("undo before any answer: %v", err)
	}
	ann.answer(0)
	ann.answer(0)
	bob := r.join("bob", wire.Person)
	for _, want := range []events.QuestionID{2, 1} {
		if undone, err := r.session.Undo("ann"); err != nil || undone != want {
			t.Fatalf("undid %s, %v; want %s", undone, err, want)
		}
		r.settle()
	}
	r.wantLog("q1? q1:ann q2? q2:ann q3? withdraw(q2) drop(q3) q4=q2? withdraw(q1) drop(q4) q5=q1?")
	ann.wantAsked(1, 2, 3, 4, 5)
	bob.wantAsked()
}

func TestABadRetractionChangesNothing(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 9})
	r.join("a", wire.Program)
	if _, ok := errors.AsType[*events.UnknownQuestionError](r.session.Retract(events.Withdrawn{Question: 7})); !ok {
		t.Error("an unknown question was not named as such")
	}
	if _, ok := errors.AsType[*fault.Input](r.session.Retract(events.Withdrawn{Question: 1})); !ok {
		t.Error("an open question was not refused as bad input")
	}
	r.settle()
	r.wantLog("q1?")
}

func TestResumeReopensOnlyWhatIsStoppedOrChanged(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 1})
	r.session.Stop("interrupted")
	r.settle()
	resume := func(with core.Resumption) {
		r.restart()
		r.must(r.session.Resume(with))
		r.settle()
	}
	resume(core.Resumption{})
	r.join("a", wire.Program).answer(0)
	r.wantLog("stopped session.resumed q1? q1:a converged")

	same := coordinatortest.Started("quiz")
	examples := []core.Example{{Values: model.Values{{Variable: "x", Value: model.Literal{Number: 2}}}, Source: "row"}}
	resume(core.Resumption{Settings: &same.Settings, Problem: same.Problem})
	resume(core.Resumption{Examples: examples})
	resume(core.Resumption{Examples: examples})
	r.wantLog("stopped session.resumed q1? q1:a converged session.resumed q2? q2:row converged")
}

// A scripted learner does what a test tells it to.
type scripted struct {
	apply   func(events.Event) error
	advance func(learning.Emit)
}

func (s scripted) new(*events.Ledger) (learning.Learner, error) { return s, nil }
func (s scripted) Apply(e events.Event) error                   { return s.apply(e) }
func (scripted) Progress() learning.Progress                    { return learning.Progress{} }

func (s scripted) Advance(_ context.Context, room int, emit learning.Emit) error {
	if room > 0 {
		s.advance(emit)
	}
	return nil
}

func acceptAll(events.Event) error { return nil }

func TestALearnersFaultLeavesASoundLog(t *testing.T) {
	for want, advance := range map[string]func(learning.Emit){
		"nothing to ask": func(learning.Emit) {},
		"crashed: oops":  func(learning.Emit) { panic("oops") },
		"was refused":    func(emit learning.Emit) { emit(events.Dropped{Question: 5}) },
	} {
		r := roomFor(t, scripted{acceptAll, advance}.new, coordinatortest.Started("quiz"))
		r.session.Handle(wire.NewInbox(), wire.NewConversation("a", wire.Program).Request)
		if err := r.session.Step(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		r.session.Stop("fault")
		r.log = append(r.log, r.session.Unsaved()...)
		r.wantLog("stopped")
	}
}

func TestAJobHasOneResultAndOnlyASoundOne(t *testing.T) {
	jobs := events.JobID(0)
	learner := scripted{
		apply: func(e events.Event) error {
			if scored, ok := e.(events.Scored); ok && scored.Source == "wrong" {
				return errors.New("the counts do not add up")
			}
			return nil
		},
		advance: func(emit learning.Emit) {
			if jobs < 2 {
				jobs++
				emit(events.ScoringRequested{Job: jobs})
			}
		},
	}
	r := roomFor(t, learner.new, events.Started{Format: events.Format, Table: "hash"})
	score := wire.Result{Scored: &events.Scored{Job: 99, Source: "forged"}}
	wrong, _ := r.join("wrong", wire.Scorer), r.join("busy", wire.Scorer)
	wrong.report(score)
	a := r.join("a", wire.Scorer)
	twin := a.Request
	a.report(score)
	twin.Turn, twin.Source, twin.Result = 1, "late", &wire.Result{Ticket: twin.Holding, Scored: score.Scored}
	r.session.Handle(wrong.inbox, twin)
	r.settle()
	r.wantLog("scoring.requested scoring.requested job1:a")
}

func TestOnlyAPersonSettlesAConflictAndMustNameOneOfItsAnswers(t *testing.T) {
	start := coordinatortest.Started("quiz")
	start.Settings.Person = true
	r := roomFor(t, coordinatortest.Quiz{Questions: 1}.New, start)
	r.log = append(r.log, events.Asked{Question: events.Question{ID: 1, Form: events.Conflict,
		Between: []events.Testimony{{Question: events.Question{ID: 1}}}}})
	r.restart()
	r.join("program", wire.Program).wantAsked()
	ann := r.join("ann", wire.Person)
	ann.report(wire.Result{Verdict: events.No, Mistaken: 2})
	ann.wantAsked(1, 1)
	ann.report(wire.Result{Verdict: events.No, Mistaken: 1})
	r.wantLog("q1? q1:ann converged")
}
