package metrics

import (
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"elicit/internal/session/learning"
)

// MaxSessions is how many sessions have series of their own: the oldest that are live.
const MaxSessions = 100

// A Reading is one live session's gauges.
type Reading struct {
	learning.Progress
	Queued, Busy, Idle int
	OldestSeconds      float64
}

type sessionGauge struct {
	desc  *prometheus.Desc
	value func(Reading) float64
}

type watched struct {
	name string
	read func() Reading
}

// Sessions collects the gauges of live sessions. A session's series go when it ends.
type Sessions struct {
	active *prometheus.Desc
	gauges []sessionGauge

	mu   sync.Mutex
	live []*watched
}

func newSessions() *Sessions {
	gauge := func(name, help string, value func(Reading) float64) sessionGauge {
		return sessionGauge{prometheus.NewDesc(name, help, []string{"session"}, nil), value}
	}
	return &Sessions{
		active: prometheus.NewDesc("sessions_active", "Sessions that this process coordinates.", nil, nil),
		gauges: []sessionGauge{
			gauge("candidates_left", "Candidates neither refuted, learned nor implied.", func(r Reading) float64 { return float64(r.Candidates) }),
			gauge("constraints_learned", "Constraints learned so far.", func(r Reading) float64 { return float64(r.Constraints) }),
			gauge("arcs_learned", "Arcs in the best CP-net so far.", func(r Reading) float64 { return float64(r.Arcs) }),
			gauge("agreement", "Share of the swaps that the CP-net agrees with.", func(r Reading) float64 { return r.Agreement }),
			gauge("questions_remaining", "Estimate of the questions or jobs still to come.", func(r Reading) float64 { return float64(r.Remaining) }),
			gauge("queue_depth", "Tasks that wait for a worker.", func(r Reading) float64 { return float64(r.Queued) }),
			gauge("workers_busy", "Workers with a task in hand.", func(r Reading) float64 { return float64(r.Busy) }),
			gauge("workers_idle", "Workers that wait for a task.", func(r Reading) float64 { return float64(r.Idle) }),
			gauge("oldest_task_seconds", "Age of the oldest open task.", func(r Reading) float64 { return r.OldestSeconds }),
		},
	}
}

// Watch reports a session until forget is called. Scrapes call read from their own goroutines.
func (s *Sessions) Watch(name string, read func() Reading) (forget func()) {
	w := &watched{name, read}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live = append(s.live, w)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.live = slices.DeleteFunc(s.live, func(other *watched) bool { return other == w })
	}
}

// Describe implements prometheus.Collector.
func (s *Sessions) Describe(out chan<- *prometheus.Desc) {
	out <- s.active
	for _, g := range s.gauges {
		out <- g.desc
	}
}

// Collect implements prometheus.Collector.
func (s *Sessions) Collect(out chan<- prometheus.Metric) {
	s.mu.Lock()
	defer s.mu.Unlock()
	out <- prometheus.MustNewConstMetric(s.active, prometheus.GaugeValue, float64(len(s.live)))
	for _, w := range s.live[:min(len(s.live), MaxSessions)] {
		reading := w.read()
		for _, g := range s.gauges {
			out <- prometheus.MustNewConstMetric(g.desc, prometheus.GaugeValue, g.value(reading), w.name)
		}
	}
}
