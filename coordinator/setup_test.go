package coordinator_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"elicit/coordinator"
	"elicit/coordinator/coordinatortest"
	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/oracle"
	"elicit/worker"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// eventually waits for what another goroutine brings about.
func eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("waited in vain until %s", what)
		}
	}
}

// background runs a function until the test ends, or until stop is called.
func background(tb testing.TB, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := run(ctx); err != nil {
			tb.Error(err)
		}
	})
	stop = func() { cancel(); running.Wait() }
	tb.Cleanup(stop)
	return stop
}

func open(tb testing.TB, conn *broker.Conn, options coordinator.Options) *coordinator.Coordinator {
	c := coordinator.New(conn, options)
	tb.Cleanup(c.Close)
	return c
}

func quiz(questions int) coordinator.Options {
	return coordinator.Options{NewLearner: coordinatortest.Quiz{Questions: questions}.New}
}

func submission(name string) coordinator.Submission {
	return coordinator.Submission{Started: coordinatortest.Started(name)}
}

func serve(tb testing.TB, c *coordinator.Coordinator) (stop func()) {
	stop = background(tb, c.Serve)
	client := open(tb, c.Conn(), coordinator.Options{})
	eventually(tb, "a serve leads", func() bool { return client.Served(tb.Context()) })
	return stop
}

var agreeable = oracle.Func(func(context.Context, events.Question) (events.Verdict, error) { return events.Yes, nil })

// upTo answers the first n questions, and then thinks for ever.
func upTo(n events.QuestionID) oracle.Func {
	return func(ctx context.Context, q events.Question) (events.Verdict, error) {
		if q.ID > n {
			<-ctx.Done()
		}
		return events.Yes, ctx.Err()
	}
}

func hire(tb testing.TB, conn *broker.Conn, session string, o oracle.Oracle) (stop func()) {
	config := worker.Config{Session: session, Source: worker.Names(1)[0], Oracle: o}
	return background(tb, func(ctx context.Context) error { return worker.Run(ctx, conn.Work, config) })
}

func wantEnd(tb testing.TB, c *coordinator.Coordinator, session string, want events.Status) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 2*time.Minute)
	defer cancel()
	if end, err := c.Wait(ctx, session, nil); err != nil || end.Status != want {
		tb.Fatalf("session %s ended as %v, %v; want %s", session, end, err, want)
	}
}

func awaitQuestion(tb testing.TB, c *coordinator.Coordinator, session string, n int) {
	tb.Helper()
	eventually(tb, "a question is logged", func() bool { return len(logged[events.Asked](tb, c.Conn(), session)) >= n })
}

func logged[E events.Event](tb testing.TB, conn *broker.Conn, session string) (found []E) {
	tb.Helper()
	for record, err := range conn.Journal.Read(tb.Context(), session) {
		must(tb, err)
		if e, ok := record.Event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}
