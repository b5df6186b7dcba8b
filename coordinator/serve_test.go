package coordinator_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"elicit/coordinator"
	"elicit/coordinator/coordinatortest"
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/broker"
	"elicit/internal/oracle"
	"elicit/internal/session"
	"elicit/internal/session/learners"
	"elicit/internal/session/learning"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/testkit/families"
	"elicit/model"
	"elicit/worker"
)

func TestAServeKeepsASessionThatItsClientLeaves(t *testing.T) {
	conn := brokertest.Open(t)
	server, client := open(t, conn, quiz(10)), open(t, conn, quiz(10))
	serve(t, server)
	must(t, client.Start(t.Context(), submission("ward")))
	if client.Hosts("ward") || !server.Hosts("ward") {
		t.Fatal("the session was not handed to the serve")
	}
	client.Close()

	hire(t, conn, "ward", agreeable)
	again := open(t, conn, quiz(10))
	must(t, again.Resume(t.Context(), "ward", coordinator.Resumption{}))
	wantEnd(t, again, "ward", events.Converged)
}

func TestAStandbyTakesOverAndKeepsTheAnswerInFlight(t *testing.T) {
	conn := brokertest.Open(t)
	leader, standby, client := open(t, conn, quiz(10)), open(t, conn, quiz(10)), open(t, conn, quiz(10))
	retire := serve(t, leader)
	serve(t, standby)
	must(t, client.Start(t.Context(), submission("ward")))
	asked, proceed := 0, make(chan struct{})
	hire(t, conn, "ward", oracle.Func(func(_ context.Context, q events.Question) (events.Verdict, error) {
		if asked++; q.ID == 4 {
			<-proceed
		}
		return events.No, nil
	}))
	awaitQuestion(t, client, "ward", 4)
	eventually(t, "the question is in hand", func() bool {
		status, err := client.Status(t.Context(), "ward")
		return err == nil && status.Questions == 4
	})
	if standby.Leading() {
		t.Error("two serves lead")
	}

	retire()
	close(proceed)
	wantEnd(t, client, "ward", events.Converged)
	if answers := logged[events.Answered](t, conn, "ward"); asked != 10 || len(answers) != 10 || !standby.Leading() {
		t.Errorf("%d questions were asked and %d answers kept; the standby leads: %t", asked, len(answers), standby.Leading())
	}
}

func TestAWorkerWakesASessionWhoseCoordinatorHasGone(t *testing.T) {
	conn := brokertest.Open(t)
	alone, server := open(t, conn, quiz(3)), open(t, conn, quiz(3))
	serve(t, server)
	w, err := conn.Journal.Create(t.Context(), coordinatortest.Started("ward"))
	must(t, err)
	w.Close()

	hire(t, conn, "ward", agreeable)
	eventually(t, "the session converges", func() bool {
		status, err := alone.Status(t.Context(), "ward")
		return err == nil && status.End != nil
	})
}

func TestAWorkerThatMissedTheEndingHearsOfItFromTheServe(t *testing.T) {
	conn := brokertest.Open(t)
	alone := open(t, conn, quiz(3))
	must(t, alone.Start(t.Context(), submission("ward")))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	left := make(chan error)
	go func() {
		left <- worker.Run(ctx, conn.Work, worker.Config{Session: "ward", Source: "a", Oracle: upTo(1)})
	}()
	awaitQuestion(t, alone, "ward", 2)
	alone.Close()
	w, err := conn.Journal.Open(t.Context(), "ward", func(events.Record) error { return nil })
	must(t, err)
	_, err = w.Append(t.Context(), events.Ended{Status: events.Converged})
	w.Close()
	must(t, err)

	serve(t, open(t, conn, quiz(3)))
	must(t, errors.Join(<-left, ctx.Err()))
}

// learnMany has a serve coordinate n sessions at once, and checks each network.
func learnMany(tb testing.TB, client *coordinator.Coordinator, prefix string, n int, generate func(seed uint64) families.Instance) {
	targets, names := make([][]model.Constraint, n), make([]string, n)
	oracles := make([]oracle.Oracle, n)
	for i := range n {
		problem, target, err := generate(uint64(i)).Compile()
		must(tb, err)
		names[i], targets[i], oracles[i] = fmt.Sprint(prefix, i), target, oracle.Network(problem, target)
		must(tb, client.Start(tb.Context(), coordinator.Submission{Started: events.Started{
			Session: names[i], Subject: events.Constraints, Settings: learners.Defaults(events.Constraints), Problem: problem.Spec()}}))
	}
	results := make([]*audit.Result, n)
	errs := make([]error, n)
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() {
			results[i], errs[i] = session.Run(tb.Context(), client, session.Plan{Name: names[i], Oracles: oracles[i : i+1]})
		})
	}
	running.Wait()
	for i, result := range results {
		must(tb, errs[i])
		coordinatortest.WantTarget(tb, result, targets[i])
	}
}

func TestOneServeFinishesManySessionsAndForgetsThem(t *testing.T) {
	conn := brokertest.Open(t)
	var live atomic.Int32
	server := open(t, conn, coordinator.Options{NewLearner: func(ledger *events.Ledger) (learning.Learner, error) {
		live.Add(1)
		learner, err := learners.New(ledger)
		tracked := &struct{ learning.Learner }{learner}
		runtime.AddCleanup(tracked, func(int) { live.Add(-1) }, 0)
		return tracked, err
	}})
	serve(t, server)
	learnMany(t, open(t, conn, coordinator.Options{}), "s", 25, func(seed uint64) families.Instance { return families.Random(4, 3, 3, seed) })
	eventually(t, "every learner is collected", func() bool { runtime.GC(); return live.Load() == 0 })
}

// BenchmarkHundredSessions reports the heap of one process that holds the broker, the serve and the workers.
func BenchmarkHundredSessions(b *testing.B) {
	conn := brokertest.Open(b)
	serve(b, open(b, conn, coordinator.Options{}))
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // The first only moves pooled buffers aside.
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	idle, round := heap(), 0
	for b.Loop() {
		round++
		learnMany(b, open(b, conn, coordinator.Options{}), fmt.Sprint(round, "-"), 100, func(uint64) families.Instance { return families.Sudoku(2, 2) })
	}
	time.Sleep(15 * time.Second) // The broker keeps what it has written in a cache for a while.
	b.ReportMetric(idle, "MB-before")
	b.ReportMetric(heap(), "MB-after")
}

// BenchmarkDurableAnswers has workers on the network answer at once, each answer synced before it is acknowledged.
func BenchmarkDurableAnswers(b *testing.B) {
	for _, workers := range []int{1, 64} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			conn := brokertest.Listen(b)
			for range workers {
				hire(b, brokertest.With(b, broker.Options{URL: conn.URL(), Role: broker.Worker}), "ward", agreeable)
			}
			timeQuiz(b, conn)
		})
	}
}

// BenchmarkSimulatedAnswers is the cost of a question apart from the learner and the oracle.
func BenchmarkSimulatedAnswers(b *testing.B) {
	conn := brokertest.Open(b)
	problem, err := coordinatortest.Started("ward").Problem.Compile()
	must(b, err)
	hire(b, conn, "ward", oracle.Network(problem, nil))
	timeQuiz(b, conn)
}

func timeQuiz(b *testing.B, conn *broker.Conn) {
	c := open(b, conn, quiz(b.N))
	b.ResetTimer()
	must(b, c.Start(b.Context(), submission("ward")))
	wantEnd(b, c, "ward", events.Converged)
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "answers/s")
}
