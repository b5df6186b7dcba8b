package session_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"elicit/coordinator"
	"elicit/coordinator/coordinatortest"
	"elicit/events"
	"elicit/internal/oracle"
	"elicit/internal/session"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func setUp(t *testing.T) (*coordinator.Coordinator, session.Plan, []model.Constraint) {
	problem, target, err := families.Random(5, 3, 4, 1).Compile()
	if err != nil {
		t.Fatal(err)
	}
	c := coordinator.New(brokertest.Open(t), coordinator.Options{})
	t.Cleanup(c.Close)
	start := session.New(events.Constraints)
	start.Session, start.Problem = "ward", problem.Spec()
	return c, session.Plan{Name: "ward", Source: "ann", Start: start,
		Oracles: []oracle.Oracle{oracle.Network(problem, target)}}, target
}

// A typist presses the keys in order, and then answers truly: t is the truth, w the wrong answer, u undo and q quit.
type typist struct {
	truth oracle.Oracle
	keys  string
	shown []model.Values
}

func (*typist) Kind() oracle.Kind { return oracle.Person }

func (p *typist) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	key := (p.keys + "t")[min(len(p.shown), len(p.keys))]
	p.shown = append(p.shown, q.Values)
	answer, err := p.truth.Ask(ctx, q)
	switch key {
	case 'w':
		answer.Verdict = map[events.Verdict]events.Verdict{events.Yes: events.No, events.No: events.Yes}[answer.Verdict]
	case 'u':
		err = oracle.ErrUndo
	case 'q':
		err = oracle.ErrQuit
	}
	return answer, err
}

func TestAPersonUndoesAMistakeQuitsAndComesBack(t *testing.T) {
	c, plan, target := setUp(t)
	ann := &typist{truth: plan.Oracles[0], keys: "utwutq"}
	plan.Oracles = []oracle.Oracle{ann}
	stopped, err := session.Run(t.Context(), c, plan)
	if err != nil || stopped.Status != events.Stopped || !stopped.Finished {
		t.Fatalf("got %+v, %v; want a stopped session", stopped, err)
	}

	plan.Start = nil
	result, err := session.Run(t.Context(), c, plan)
	if err != nil {
		t.Fatal(err)
	}
	coordinatortest.WantTarget(t, result, target)
	for _, same := range [][2]int{{0, 1}, {2, 4}, {5, 6}} {
		if first, again := ann.shown[same[0]], ann.shown[same[1]]; !reflect.DeepEqual(first, again) {
			t.Errorf("after key %d, %v came back as %v", same[1], first, again)
		}
	}
}

func TestRecordGetsTheWholeLogAndAnEndedSessionStaysAsItIs(t *testing.T) {
	c, plan, _ := setUp(t)
	var logs [2][]events.Record
	for i := range logs {
		plan.Record = func(r events.Record) { logs[i] = append(logs[i], r) }
		result, err := session.Run(t.Context(), c, plan)
		if err != nil {
			t.Fatal(err)
		}
		if last := logs[i][len(logs[i])-1]; last.Hash != result.Head || last.Event != (events.Ended{Status: events.Converged}) || int(last.Seq) != len(logs[0]) {
			t.Fatalf("run %d recorded %d events, up to %s", i+1, len(logs[i]), last.Line)
		}
		plan.Start = nil
	}
}

func TestAFailureOnAPartialQuestionNamesTheFlag(t *testing.T) {
	c, plan, _ := setUp(t)
	plan.Oracles = []oracle.Oracle{oracle.Func(func(_ context.Context, q events.Question) (events.Verdict, error) {
		if len(q.Values) < 5 {
			return "", &oracle.Fault{Question: q, Msg: "ended", Exited: true, Stderr: "secret"}
		}
		return events.No, nil
	})}
	result, err := session.Run(t.Context(), c, plan)
	if fault, ok := errors.AsType[*oracle.Fault](err); !ok || !strings.Contains(fault.Hint, "--complete-only") {
		t.Fatalf("got %#v, want the hint", err)
	}
	if result.Status != events.Stopped || !strings.HasSuffix(result.Reason, "the oracle ended") {
		t.Errorf("the session is %s: %s", result.Status, result.Reason)
	}
}
