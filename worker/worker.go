// Package worker takes tasks from a coordinator, asks its oracle or scores them, and reports.
// It never sees the log, and runs nothing that it receives.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/metrics"
	"elicit/internal/oracle"
	"elicit/internal/wire"
)

// Config describes one worker.
type Config struct {
	// Session is the only session that the worker serves. Without one it scores for any.
	Session string
	// Source is the name that the log gives to its results. No two workers should share one.
	Source string
	// Oracle answers questions. A worker without one only scores.
	Oracle oracle.Oracle
	// Retries is how many failures of the oracle in a row the worker outlives.
	Retries int
	// Acked hears of each answer once the log has it.
	Acked func(events.Answered)

	// Tables lets a process's workers share the tables that they load.
	Tables  *Tables
	Logger  *slog.Logger
	Metrics *metrics.Set
}

// Names returns n names that no other process's workers have.
func Names(n int) []string {
	host, _ := os.Hostname() // The rest is unique without it.
	prefix := fmt.Sprintf("%.40s-%s", cmp.Or(host, "worker"), strings.ToLower(rand.Text()[:5]))
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("%s-%d", prefix, i+1)
	}
	return names
}

// Run works until ctx ends, its session converges or collapses, or its oracle fails for good.
// It waits for a session that has not started or is stopped, and carries on with a new coordinator.
func Run(ctx context.Context, nc *nats.Conn, config Config) error {
	if closer, ok := config.Oracle.(io.Closer); ok {
		defer closer.Close()
	}
	w, err := newWorker(nc, config)
	if err != nil {
		return err
	}
	if starter, ok := config.Oracle.(oracle.Starter); ok {
		if err := starter.Start(); err != nil {
			return err
		}
	}
	if config.Session == "" {
		return w.roam(ctx)
	}
	return w.visit(ctx, config.Session, nil)
}

type worker struct {
	Config
	nc       *nats.Conn
	kind     wire.Kind
	failures int
}

func newWorker(nc *nats.Conn, config Config) (*worker, error) {
	if err := wire.CheckSource(config.Source); err != nil {
		return nil, fault.Inputf("%q cannot name a worker: %v", config.Source, err)
	}
	w := &worker{Config: config, nc: nc, kind: wire.Scorer}
	if w.Oracle != nil {
		if w.Session == "" {
			return nil, fault.Inputf("a worker with an oracle serves one session").WithHint("name it with --session")
		}
		w.kind = w.Oracle.Kind()
	}
	w.Logger = cmp.Or(w.Logger, slog.New(slog.DiscardHandler)).With("worker", w.Source)
	w.Tables = cmp.Or(w.Tables, NewTables())
	if w.Metrics == nil {
		w.Metrics = metrics.New()
	}
	return w, nil
}

// perform does one task.
func (w *worker) perform(ctx context.Context, session string, body []byte) (wire.Result, error) {
	task, err := wire.DecodeTask(body)
	switch {
	case err != nil:
		return wire.Result{}, err
	case task.Job != nil:
		return w.score(ctx, session, task)
	case w.Oracle == nil:
		return wire.Result{}, errors.New("this worker has no oracle")
	}
	q := *task.Question
	answer, err := w.Oracle.Ask(ctx, q)
	if err == nil && !q.Form.Allows(answer.Verdict) {
		err = &oracle.Fault{Question: q, Msg: fmt.Sprintf("said %q, which does not answer a question of kind %q", answer.Verdict, q.Form)}
	}
	return wire.Result{Verdict: answer.Verdict, Mistaken: answer.Mistaken, Amendment: answer.Amendment}, err
}

func (w *worker) score(ctx context.Context, session string, task wire.Task) (wire.Result, error) {
	data, err := w.Tables.load(task.Table, func() ([]byte, error) { return fetch(ctx, w.nc, session, wire.Table) })
	if err != nil {
		return wire.Result{}, err
	}
	// Scoring cannot be interrupted, so a worker that is leaving lets it run out unheard.
	var scored events.Scored
	done := make(chan error, 1)
	go func() {
		var err error
		scored, err = data.Score(*task.Job)
		done <- err
	}()
	select {
	case err := <-done:
		return wire.Result{Scored: &scored}, err
	case <-ctx.Done():
		return wire.Result{}, ctx.Err()
	}
}

// count notes how a task went, and reports whether the worker can go on.
// A job that fails is its session's trouble, and not the worker's.
func (w *worker) count(took time.Duration, err error) bool {
	if err == nil {
		w.failures = 0
		w.Metrics.WorkerTasks.WithLabelValues("done").Inc()
		w.Metrics.WorkerLatency.Observe(took.Seconds())
		return true
	}
	w.failures++
	w.Metrics.WorkerTasks.WithLabelValues("failed").Inc()
	if w.Oracle != nil && w.failures > w.Retries {
		return false
	}
	w.Logger.Warn("a task failed", "error", err)
	return true
}
