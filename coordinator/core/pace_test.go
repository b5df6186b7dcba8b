package core_test

import (
	"strings"
	"testing"
	"time"

	"elicit/coordinator/coordinatortest"
	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/wire"
)

func TestASlowWorkerHoldsNobodyUpAndItsLateAnswerIsKept(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 5, AtOnce: 1})
	slow, fast := r.join("slow", wire.Program), r.join("fast", wire.Program)
	slow.answer(time.Millisecond)
	fast.answer(time.Millisecond)
	r.wait(time.Second)
	fast.wantAsked(2, 3)
	fast.answer(time.Millisecond)
	slow.answer(time.Minute)
	r.wantLog("q1? q1:slow q2? q2:fast q3? q3:fast q4? q3:slow")

	// Now that it is known to be slow, it is passed over although it has waited longer.
	fast.answer(time.Millisecond)
	fast.wantAsked(2, 3, 4, 5)
}

func TestAnOracleThatIsSlowEverywhereCausesNoRepeats(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 9, AtOnce: 2})
	workers := []*guest{r.join("a", wire.Program), r.join("b", wire.Program)}
	for round := range 4 {
		r.wait(time.Minute)
		for _, g := range workers {
			if g.Request.Holding.ID != 0 {
				g.answer(time.Minute)
			}
		}
		if round == 0 {
			workers = append(workers, r.join("c", wire.Program), r.join("d", wire.Program))
		}
	}
	if n := r.count(core.Slow) + r.count(core.Lost); n > 0 {
		t.Errorf("%d questions were repeated", n)
	}
}

func TestAProgramMayBeAsSlowToStartAsAnotherWas(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 3})
	early, _ := r.join("early", wire.Program), r.join("late", wire.Program)
	r.wait(10 * time.Second)
	early.answer(10 * time.Second)
	early.answer(time.Millisecond)
	r.wait(10 * time.Second)
	early.wantAsked(1, 3)
	r.wait(time.Second)
	early.wantAsked(1, 3, 2)
}

func TestAPersonMayThinkButNotForEver(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 2, AtOnce: 1})
	ann, bob := r.join("ann", wire.Person), r.join("bob", wire.Person)
	r.wait(core.PersonPatience)
	bob.wantAsked()
	r.wait(time.Second)
	bob.answer(time.Second)
	ann.wantAsked(1, 2)
	r.wantLog("q1? q1:bob q2?")
}

func TestADeadWorkersQuestionIsNextInLine(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 9})
	a, b := r.join("a", wire.Program), r.join("b", wire.Program)
	a.dead = true
	r.wait(core.Silence + tick)
	b.answer(0)
	b.wantAsked(2, 1)

	a.answer(0) // It was only cut off.
	b.answer(0)
	r.wantLog("q1? q2? q2:b q1:a q3? q1:b q4?")
}

func TestAWorkerThatLeavesGivesItsQuestionBack(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 1})
	a, b := r.join("a", wire.Person), r.join("b", wire.Person)
	a.leave()
	b.wantAsked(1)
}

func TestAPersonWhoReloadsKeepsTheirQuestion(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 9})
	r.join("ann", wire.Person).dead = true
	again := r.join("ann", wire.Person)
	again.wantAsked(1)
	r.wantLog("q1?")
}

func TestATaskThatKeepsFailingIsSetAside(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 2})
	a := r.join("a", wire.Program)
	for range core.MaxFailures {
		a.report(wire.Result{Error: "it \x1bcrashed"})
	}
	r.wantLog("q1? drop(q1 it crashed) q2?")
}

func TestOneBrokenWorkerCannotGetATaskSetAside(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 2})
	broken, sound := r.join("broken", wire.Program), r.join("sound", wire.Program)
	broken.report(wire.Result{Error: "no licence"})
	broken.wantAsked(1)
	sound.answer(0)
	sound.answer(0)
	r.wantLog("q1? q2? q2:sound q1:sound converged")
}

func TestATaskTooLargeToSendIsSetAside(t *testing.T) {
	r := newRoom(t, coordinatortest.Quiz{Questions: 2})
	r.log = append(r.log, events.Asked{Question: events.Question{ID: 1, Form: events.Rule, Text: strings.Repeat("x", 2000)}})
	r.restart()
	r.join("a", wire.Program).wantAsked(2)
	r.wantLog("q1? drop(q1 it has 2048 bytes, and the broker carries at most 1024) q2?")
}
