package worker_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"elicit/coordinator"
	"elicit/coordinator/coordinatortest"
	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/oracle"
	"elicit/internal/preference/swaps"
	"elicit/internal/session/learning"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/wire"
	"elicit/model"
	"elicit/worker"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp returns a coordinator, and a connection that has only a worker's rights.
func setUp(t *testing.T, newLearner func(*events.Ledger) (learning.Learner, error)) (*coordinator.Coordinator, *broker.Conn) {
	conn := brokertest.Listen(t)
	c := coordinator.New(conn, coordinator.Options{NewLearner: newLearner})
	t.Cleanup(c.Close)
	return c, brokertest.With(t, broker.Options{URL: conn.URL(), Role: broker.Worker})
}

func startQuiz(t *testing.T, questions int) (*coordinator.Coordinator, *broker.Conn) {
	c, remote := setUp(t, coordinatortest.Quiz{Questions: questions}.New)
	must(t, c.Start(t.Context(), coordinator.Submission{Started: coordinatortest.Started("ward")}))
	return c, remote
}

func logged[E events.Event](t *testing.T, c *coordinator.Coordinator, session string) (found []E) {
	t.Helper()
	for record, err := range c.Conn().Journal.Read(t.Context(), session) {
		must(t, err)
		if e, ok := record.Event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func TestAWorkerHearsOfEachAnswerThatIsLoggedAndLeavesAtTheEnd(t *testing.T) {
	c, remote := startQuiz(t, 3)
	var acked []events.Answered
	must(t, worker.Run(t.Context(), remote.Work, worker.Config{Session: "ward", Source: "ann",
		Oracle: oracle.Func(func(context.Context, events.Question) (events.Verdict, error) { return events.No, nil }),
		Acked:  func(a events.Answered) { acked = append(acked, a) }}))
	if want := logged[events.Answered](t, c, "ward"); len(want) != 3 || !slices.Equal(acked, want) {
		t.Errorf("heard of %v, and the log has %v", acked, want)
	}
}

func TestAWorkerOutlivesAPoisonousQuestion(t *testing.T) {
	c, remote := startQuiz(t, 3)
	must(t, worker.Run(t.Context(), remote.Work, worker.Config{Session: "ward", Source: "a", Retries: 3,
		Oracle: oracle.Func(func(_ context.Context, q events.Question) (events.Verdict, error) {
			if q.ID == 2 {
				return "", errors.New("the simulator diverged")
			}
			return events.Yes, nil
		})}))
	want := []events.Dropped{{Question: 2, Error: "the simulator diverged"}}
	if got := logged[events.Dropped](t, c, "ward"); !slices.Equal(got, want) {
		t.Errorf("set aside %v, want %v", got, want)
	}
}

func TestNonsenseFromAnOracleIsAFaultAndNoAnswer(t *testing.T) {
	c, remote := startQuiz(t, 3)
	err := worker.Run(t.Context(), remote.Work, worker.Config{Session: "ward", Source: "a",
		Oracle: oracle.Func(func(context.Context, events.Question) (events.Verdict, error) { return "nope", nil })})
	if _, ok := errors.AsType[*oracle.Fault](err); !ok || len(logged[events.Answered](t, c, "ward")) > 0 {
		t.Errorf("got %v, and the answers %v", err, logged[events.Answered](t, c, "ward"))
	}
}

func TestAnAnswerGivenAtTheLastMomentIsHandedIn(t *testing.T) {
	c, remote := startQuiz(t, 3)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	must(t, worker.Run(ctx, remote.Work, worker.Config{Session: "ward", Source: "a",
		Oracle: oracle.Func(func(context.Context, events.Question) (events.Verdict, error) { cancel(); return events.Yes, nil })}))
	must(t, c.Stop(t.Context(), "ward", "interrupted"))
	if answers := logged[events.Answered](t, c, "ward"); len(answers) != 1 {
		t.Errorf("the log has the answers %v, want one", answers)
	}
}

func TestAnOracleNeedsASessionAndAWorkerAName(t *testing.T) {
	for _, config := range []worker.Config{{Source: "a", Oracle: oracle.Func(nil)}, {Source: "a\nb"}} {
		if _, ok := errors.AsType[*fault.Input](worker.Run(t.Context(), nil, config)); !ok {
			t.Errorf("%+v was not refused", config)
		}
	}
}

func TestBriefWaitsForTheSession(t *testing.T) {
	c, remote := setUp(t, coordinatortest.Quiz{Questions: 1}.New)
	start := coordinatortest.Started("ward")
	start.Problem.Name = strings.Repeat("n", 2*wire.MaxPart)
	time.AfterFunc(20*time.Millisecond, func() {
		if err := c.Start(t.Context(), coordinator.Submission{Started: start}); err != nil {
			t.Error(err)
		}
	})
	brief, err := worker.Brief(t.Context(), remote.Work, "ward")
	if must(t, err); brief.Problem.Name != start.Problem.Name {
		t.Error("the problem did not arrive whole")
	}
}

// An endless learner has a job for every worker, always.
type endless struct{ jobs events.JobID }

func (*endless) Apply(events.Event) error    { return nil }
func (*endless) Progress() learning.Progress { return learning.Progress{} }

func (e *endless) Advance(_ context.Context, room int, emit learning.Emit) error {
	for range room {
		e.jobs++
		time.Sleep(5 * time.Millisecond)
		emit(events.ScoringRequested{Job: e.jobs, Scoring: events.Scoring{Step: events.SearchParent, Among: events.SetOf(1)}})
	}
	return nil
}

// table has two attributes, whose names make it as large as is wanted.
func table(t *testing.T, nameLength int) []byte {
	var names model.Attributes
	for i := range 2 {
		names = append(names, model.Attribute{Name: fmt.Sprint(strings.Repeat("x", nameLength), i), Values: []string{"0", "1"}})
	}
	net := model.NewCPNet(names)
	for _, rules := range net.Tables {
		rules.Rules[0] = model.Order{0, 1}
	}
	data, err := swaps.Sample(net, 10, 0.1, 1)
	must(t, err)
	return data.Encode()
}

func TestAWorkerWithNoSessionScoresForEachThatHasATable(t *testing.T) {
	c, remote := setUp(t, func(*events.Ledger) (learning.Learner, error) { return &endless{}, nil })
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() {
		if err := worker.Run(ctx, remote.Work, worker.Config{Source: "rover"}); err != nil {
			t.Error(err)
		}
	})

	tables := map[string][]byte{"small": table(t, 1), "large": table(t, wire.MaxPart)}
	must(t, c.Start(ctx, coordinator.Submission{Started: coordinatortest.Started("questions")}))
	for name, data := range tables {
		must(t, c.Start(ctx, coordinator.Submission{Table: data,
			Started: events.Started{Session: name, Subject: events.Preferences, Settings: events.Settings{Algorithm: "labernia"}}}))
	}
	for name := range tables {
		for record, err := range c.Conn().Journal.Follow(ctx, name) {
			must(t, err)
			if scored, ok := record.Event.(events.Scored); ok && scored.Source == "rover" && len(scored.Splits) == 1 {
				break
			}
		}
	}
	if must(t, ctx.Err()); len(logged[events.Asked](t, c, "questions")) > 0 {
		t.Error("a worker with no oracle was asked a question")
	}
}
