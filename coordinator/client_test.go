package coordinator_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"elicit/coordinator"
	"elicit/coordinator/coordinatortest"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
	"elicit/internal/session/learning"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/wire"
	"elicit/model"
)

func TestWorkersWaitForTheirSessionAndServeNoOther(t *testing.T) {
	conn := brokertest.Open(t)
	c := open(t, conn, quiz(20))
	hire(t, conn, "ward *.>", agreeable)
	must(t, c.Start(t.Context(), submission("other")))
	must(t, c.Start(t.Context(), submission("ward *.>")))
	wantEnd(t, c, "ward *.>", events.Converged)

	if mine, others := logged[events.Answered](t, conn, "ward *.>"), logged[events.Asked](t, conn, "other"); len(mine) != 20 || len(others) > 0 {
		t.Errorf("%d answers in its own session, and %d questions in the other", len(mine), len(others))
	}
	if c.Hosts("ward *.>") {
		t.Error("the session is still in memory")
	}
	if _, ok := errors.AsType[*journal.ExistsError](c.Start(t.Context(), submission("other"))); !ok {
		t.Error("a name in use was not refused")
	}
}

func TestABadSubmissionStoresNothing(t *testing.T) {
	conn := brokertest.Open(t)
	bad := submission("ward")
	bad.Started.Settings.Algorithm = "oracle"
	if _, ok := errors.AsType[*fault.Input](open(t, conn, coordinator.Options{}).Start(t.Context(), bad)); !ok {
		t.Error("an unknown algorithm was not bad input")
	}
	if sessions, err := conn.Journal.List(t.Context()); err != nil || len(sessions) > 0 {
		t.Errorf("stored %v, %v", sessions, err)
	}
}

func TestAStoppedSessionResumesWithItsOpenQuestion(t *testing.T) {
	conn := brokertest.Open(t)
	first, second := open(t, conn, quiz(5)), open(t, conn, quiz(5))
	must(t, first.Start(t.Context(), submission("ward")))
	dismiss := hire(t, conn, "ward", upTo(2))
	awaitQuestion(t, first, "ward", 3)
	must(t, second.Stop(t.Context(), "ward", "lunch"))
	wantEnd(t, first, "ward", events.Stopped)
	dismiss()

	hire(t, conn, "ward", agreeable)
	must(t, second.Resume(t.Context(), "ward", coordinator.Resumption{}))
	wantEnd(t, second, "ward", events.Converged)
	if answers := logged[events.Answered](t, conn, "ward"); len(answers) != 5 {
		t.Errorf("got the answers %v, want five", answers)
	}
}

func TestCommandsWorkTheSameOnLiveAndDormantSessions(t *testing.T) {
	for _, live := range []bool{true, false} {
		t.Run(fmt.Sprint("live=", live), func(t *testing.T) {
			conn, ctx := brokertest.Open(t), t.Context()
			owner, client := open(t, conn, quiz(5)), open(t, conn, quiz(5))
			must(t, owner.Start(ctx, submission("ward")))
			dismiss := hire(t, conn, "ward", upTo(2))
			awaitQuestion(t, owner, "ward", 3)
			if dismiss(); !live {
				owner.Close()
			}

			must(t, client.Retract(ctx, "ward", events.Withdrawn{Question: 2, By: "ann"}))
			if undone, err := client.Undo(ctx, "ward", logged[events.Answered](t, conn, "ward")[0].Source); err != nil || undone != 1 {
				t.Errorf("undid %s, %v; want q1", undone, err)
			}
			if _, ok := errors.AsType[*events.UnknownQuestionError](client.Retract(ctx, "ward", events.Withdrawn{Question: 99})); !ok {
				t.Error("an unknown question lost its type")
			}
			if _, ok := errors.AsType[*fault.Input](client.Retract(ctx, "ward", events.Withdrawn{Question: 2})); !ok {
				t.Error("a second retraction was not bad input")
			}
			if _, err := client.Undo(ctx, "ward", "nobody"); !errors.Is(err, coordinator.ErrNothingToUndo) {
				t.Errorf("undo for a stranger: %v", err)
			}
			if _, ok := errors.AsType[*journal.NotFoundError](client.Stop(ctx, "word", "")); !ok {
				t.Error("an unknown session lost its type")
			}
			if got := logged[events.Withdrawn](t, conn, "ward"); len(got) != 2 || client.Hosts("ward") {
				t.Errorf("withdrew %v; the client hosts the session: %t", got, client.Hosts("ward"))
			}
		})
	}
}

func TestExamplesLargerThanAMessageReachALiveSession(t *testing.T) {
	conn := brokertest.Open(t)
	must(t, open(t, conn, quiz(1)).Start(t.Context(), submission("ward")))
	var examples []coordinator.Example
	for i := range 3 {
		source := strings.Repeat("s", int(conn.Control.MaxPayload())/3)
		examples = append(examples, coordinator.Example{Values: model.Values{{Variable: "x", Value: model.Literal{Number: i + 1}}}, Source: source})
	}
	must(t, open(t, conn, quiz(1)).Resume(t.Context(), "ward", coordinator.Resumption{Examples: examples}))
	if n := len(logged[events.Answered](t, conn, "ward")); n != len(examples) {
		t.Errorf("%d examples were logged, want %d", n, len(examples))
	}
}

// A thinker never gets past its first thought.
type thinker struct {
	learning.Learner
	think func(context.Context) error
}

func (l thinker) Advance(ctx context.Context, _ int, _ learning.Emit) error { return l.think(ctx) }

func thinking(think func(context.Context) error) coordinator.Options {
	return coordinator.Options{NewLearner: func(ledger *events.Ledger) (learning.Learner, error) {
		learner, err := coordinatortest.Quiz{}.New(ledger)
		return thinker{learner, think}, err
	}}
}

func TestStopInterruptsALongSearch(t *testing.T) {
	c := open(t, brokertest.Open(t), thinking(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }))
	must(t, c.Start(t.Context(), submission("ward")))
	must(t, c.Stop(t.Context(), "ward", "interrupted"))
	wantEnd(t, c, "ward", events.Stopped)
}

func TestALearnersFaultStopsTheSessionAndIsReported(t *testing.T) {
	broken := errors.New("the solver is missing")
	c := open(t, brokertest.Open(t), thinking(func(context.Context) error { return broken }))
	must(t, c.Start(t.Context(), submission("ward")))
	if _, err := c.Wait(t.Context(), "ward", nil); !errors.Is(err, broken) {
		t.Errorf("got %v, want the learner's error", err)
	}
	if ends := logged[events.Ended](t, c.Conn(), "ward"); len(ends) != 1 || ends[0].Reason != broken.Error() {
		t.Errorf("the log ends with %v", ends)
	}
}

func TestNothingIsSentOutsideAWorkersInbox(t *testing.T) {
	conn := brokertest.Open(t)
	c := open(t, conn, quiz(1))
	must(t, c.Start(t.Context(), submission("ward")))
	elsewhere, err := conn.Work.SubscribeSync("elsewhere")
	must(t, err)
	must(t, conn.Work.PublishRequest(wire.Ready("ward"), "elsewhere", []byte(`{"version":1,"source":"a","kind":"program"}`)))
	must(t, conn.Work.PublishRequest(wire.Fetch("ward"), "elsewhere", []byte(`{"document":"brief"}`)))

	// Requests are served in order, so once these two are answered the first two have been dealt with.
	for subject, request := range map[string]string{wire.Ready("ward"): `{"version":9}`, wire.Fetch("ward"): `{"document":"brief"}`} {
		inbox, err := conn.Work.SubscribeSync(wire.NewInbox())
		must(t, err)
		must(t, conn.Work.PublishRequest(subject, inbox.Subject, []byte(request)))
		_, err = inbox.NextMsgWithContext(t.Context())
		must(t, err)
	}
	if n, _, _ := elsewhere.Pending(); n > 0 || len(logged[events.Asked](t, conn, "ward")) > 0 {
		t.Errorf("the stray request was served, with %d replies", n)
	}
}
