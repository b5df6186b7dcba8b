// Package metrics holds what a process tells Prometheus. Every name starts with "elicit_",
// and every label has a bounded number of values.
package metrics

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"
)

// A Set is one process's metrics.
type Set struct {
	// A coordinator's.
	Questions     *prometheus.CounterVec
	Answers       *prometheus.CounterVec
	ScoringJobs   prometheus.Counter
	Redeliveries  *prometheus.CounterVec
	SetAside      prometheus.Counter
	Refused       prometheus.Counter
	OracleLatency prometheus.Histogram
	LogEvents     prometheus.Counter
	LogErrors     prometheus.Counter
	LogLatency    prometheus.Histogram
	Ended         *prometheus.CounterVec
	Leader        prometheus.Gauge
	Sessions      *Sessions

	// A worker's.
	WorkerTasks   *prometheus.CounterVec
	WorkerBusy    prometheus.Gauge
	WorkerLatency prometheus.Histogram

	registry *prometheus.Registry
}

// New returns a set in which every counter reads zero.
func New() *Set {
	registry := prometheus.NewRegistry()
	prefixed := prometheus.WrapRegistererWithPrefix("elicit_", registry)
	sessions := newSessions()
	prefixed.MustRegister(sessions, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	f := factory{promauto.With(prefixed)}
	return &Set{
		Questions:     f.counters("questions_total", "Questions logged for an oracle.", "kind", "assignment", "rule", "comparison", "conflict"),
		Answers:       f.counters("answers_total", "Answers logged from an oracle.", "answer", "yes", "no", "first", "second", "skip"),
		ScoringJobs:   f.counter("scoring_jobs_total", "Scoring jobs whose result was logged."),
		Redeliveries:  f.counters("redeliveries_total", "Tasks handed out again, by what became of their worker.", "reason", "slow", "lost", "failed"),
		SetAside:      f.counter("tasks_set_aside_total", "Tasks given up because they kept failing."),
		Refused:       f.counter("results_refused_total", "Messages from workers that did not pass validation."),
		OracleLatency: f.seconds("oracle_latency_seconds", "Time that an oracle took over one answer."),
		LogEvents:     f.counter("log_events_total", "Events made durable."),
		LogErrors:     f.counter("log_errors_total", "Appends to a log that failed."),
		LogLatency:    f.seconds("log_append_seconds", "Time to make one batch of events durable."),
		Ended:         f.counters("sessions_ended_total", "Sessions that ended.", "status", "converged", "collapsed", "stopped"),
		Leader:        f.gauge("leader", "1 on the serve that leads, and 0 elsewhere."),
		Sessions:      sessions,

		WorkerTasks:   f.counters("worker_tasks_total", "Tasks finished by this process's workers.", "outcome", "done", "failed"),
		WorkerBusy:    f.gauge("worker_busy", "This process's workers that have a task in hand."),
		WorkerLatency: f.seconds("worker_task_seconds", "Time that this process's workers took over one task."),

		registry: registry,
	}
}

// Handler serves the metrics in Prometheus's format.
func (s *Set) Handler() http.Handler { return promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{}) }

// PublicHandler is Handler for an address that people reach who may know of one session only. Each session goes by an alias.
func (s *Set) PublicHandler() http.Handler {
	salt := rand.Text()
	return promhttp.HandlerFor(prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) {
		families, err := s.registry.Gather()
		for _, family := range families {
			for _, metric := range family.Metric {
				for _, label := range metric.Label {
					if label.GetName() == "session" {
						label.Value = new(fmt.Sprintf("%.4x", sha256.Sum256([]byte(salt+label.GetValue()))))
					}
				}
			}
		}
		return families, err
	}), promhttp.HandlerOpts{})
}

// Listen serves /metrics on addr until stop is called. An address with no host is on the loopback.
func (s *Set) Listen(addr string) (stop func(), err error) {
	if host, port, err := net.SplitHostPort(addr); err == nil && host == "" {
		addr = net.JoinHostPort("127.0.0.1", port)
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("serving metrics: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.Handler())
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

type factory struct{ promauto.Factory }

func (f factory) counter(name, help string) prometheus.Counter {
	return f.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
}

// counters creates every series at once, so that a rate sees its first increase.
func (f factory) counters(name, help, label string, values ...string) *prometheus.CounterVec {
	vec := f.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
	for _, value := range values {
		vec.WithLabelValues(value)
	}
	return vec
}

func (f factory) gauge(name, help string) prometheus.Gauge {
	return f.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
}

// seconds spans a simulated oracle's tenth of a millisecond to a person's quarter of an hour.
func (f factory) seconds(name, help string) prometheus.Histogram {
	return f.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help,
		Buckets: prometheus.ExponentialBucketsRange(0.0001, 1000, 22)})
}
