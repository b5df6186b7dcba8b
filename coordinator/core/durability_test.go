package core_test

import (
	"slices"
	"testing"

	"elicit/coordinator/coordinatortest"
	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/wire"
)

func TestQuestionsAreMadeOnlyForIdleWorkers(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 3})
	r.wantLog("")
	a, b := r.join("a", wire.Program), r.join("b", wire.Program)
	r.wantLog("q1? q2?")
	b.answer(0)
	a.answer(0)
	b.answer(0)
	r.wantLog("q1? q2? q2:b q3? q1:a q3:b converged")
	if a.ended == nil || b.ended == nil {
		t.Errorf("the workers heard the endings %v and %v", a.ended, b.ended)
	}
}

func TestDearAnswersWaitForTheDisk(t *testing.T) {
	for _, kind := range []wire.Kind{wire.Program, wire.Person} {
		r := newRoom(t, coordinatortest.Quiz{Questions: 3})
		a := r.join("a", kind)
		r.stalled = true
		a.answer(0)
		a.send()
		if a.wantAsked(1); len(a.acked) > 0 {
			t.Fatalf("a %s's answer was acknowledged before it was saved", kind)
		}
		r.stalled = false
		r.settle()
		if a.wantAsked(1, 2); !slices.Equal(a.acked, []int{1}) {
			t.Fatalf("acknowledged %v, want q1 once", a.acked)
		}
	}
}

func TestSimulatedAnswersRunAheadWithinABound(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: core.WriteBehind})
	r.stalled = true
	a := r.join("a", wire.Simulated)
	for a.Request.Holding.ID != 0 {
		a.answer(0)
	}
	if got, want := len(a.asked), core.WriteBehind/2; got != want {
		t.Errorf("%d questions ran ahead of the disk, want %d", got, want)
	}
}

func TestTheEndingWaitsForTheDisk(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 1})
	r.stalled = true
	a := r.join("a", wire.Simulated)
	if a.answer(0); a.ended != nil {
		t.Fatal("the ending was reported before it was saved")
	}
	r.stalled = false
	if r.settle(); a.ended == nil {
		t.Fatal("the ending was never reported")
	}
}

func TestRepeatedAndStaleRequestsChangeNothing(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 9})
	a := r.join("a", wire.Program)
	sent := []wire.Request{a.Request}
	for range 2 {
		a.Finish(wire.Result{Verdict: events.Yes})
		sent = append(sent, a.Request)
		a.send()
	}
	for _, request := range slices.Concat(sent, sent) {
		r.session.Handle(a.inbox, request)
		r.settle()
	}
	r.wantLog("q1? q1:a q2? q2:a q3?")
	a.wantAsked(1, 2, 3)
}

func TestANewCoordinatorTakesUpWorkInFlight(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 4})
	a, b := r.join("a", wire.Program), r.join("b", wire.Program)
	r.stalled = true
	a.answer(0)

	r.restart()
	b.send()
	a.send()
	b.answer(0)
	r.wantLog("q1? q2? q1:a q3? q2:b q4?")
	a.wantAsked(1, 3)
	b.wantAsked(2, 4)
}

func TestAnAnswerToAQuestionThatWasNeverLoggedIsRefused(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 4})
	r.stalled = true
	a := r.join("a", wire.Simulated)

	// The next coordinator gives the number q1 to another question.
	r.log = append(r.log, events.Asked{Question: events.Question{ID: 1, Form: events.Assignment}})
	r.restart()
	a.answer(0)
	r.wantLog("q1?")
	if a.wantAsked(1, 1); len(a.acked) > 0 || r.count(core.Refused) != 1 {
		t.Errorf("acknowledged %v, with the notices %v", a.acked, r.notices)
	}
}

func TestResultsAreCheckedBeforeTheyAreRecorded(t *testing.T) {
	for name, result := range map[string]wire.Result{
		"no verdict":         {},
		"an unknown verdict": {Verdict: "maybe"},
		"another form's":     {Verdict: events.First},
		"a stray accusation": {Verdict: events.No, Mistaken: 1},
		"a score":            {Scored: &events.Scored{Job: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(t, coordinatortest.Quiz{Questions: 1})
			a := r.join("a", wire.Program)
			a.report(result)
			r.wantLog("q1?")
			a.wantAsked(1, 1)
		})
	}
}

func TestAScorerIsNeverAskedAQuestion(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 1})
	r.join("s", wire.Scorer).wantAsked()
	r.wantLog("")
}
