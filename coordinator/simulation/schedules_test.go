package simulation

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"elicit/coordinator/coordinatortest"
	"elicit/coordinator/core"
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/oracle"
	"elicit/internal/preference/prefer"
	"elicit/internal/preference/swaps"
	"elicit/internal/session/learners"
	"elicit/internal/testkit/families"
	"elicit/internal/wire"
	"elicit/model"
)

var (
	schedules = flag.Uint64("schedules", 200, "how many schedules to simulate")
	first     = flag.Uint64("first", 1, "the first schedule's seed")
)

// storm is how long the faults go on. After it the session must end.
const storm = 30 * time.Second

func TestSchedules(t *testing.T) {
	for seed := *first; seed < *first+*schedules; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { simulate(t, seed) })
	}
}

func TestASeedRepeatsItsSchedule(t *testing.T) {
	for seed := range uint64(6) {
		if a, b := simulate(t, 5*seed), simulate(t, 5*seed); a.now != b.now || !slices.Equal(a.acked, b.acked) {
			t.Errorf("seed %d ended at %s, and then at %s", 5*seed, a.now, b.now)
		}
	}
}

func setUp(tb testing.TB, instance families.Instance, algorithm string, seed uint64) (*world, []model.Constraint) {
	problem, target, err := instance.Compile()
	if err != nil {
		tb.Fatal(err)
	}
	settings := learners.Defaults(events.Constraints)
	settings.Algorithm, settings.Seed = algorithm, seed
	start := events.Started{Format: events.Format, Session: "simulated", Subject: events.Constraints, Settings: settings, Problem: problem.Spec()}
	return newWorld(tb, seed, oracle.Network(problem, target), start), target
}

// simulate takes the kinds of job in turn. Half are relations, under each algorithm.
func simulate(t *testing.T, seed uint64) *world {
	algorithms := learners.Algorithms(events.Constraints)
	instance, algorithm := families.Random(5, 3, 2+int(seed%4), seed), algorithms[int(seed)%len(algorithms)]
	kind := seed / 4 % 6
	switch kind {
	case 1:
		instance, algorithm = families.TinyWard(), algorithms[0]
	case 3:
		instance, algorithm = families.Features(7, seed).WithLanguage(), algorithms[0]
	case 5:
		return simulateSurvey(t, seed)
	}
	w, target := setUp(t, instance, algorithm, seed)
	if kind == 3 {
		w.validateOnly()
	}
	w.endure()
	w.checkAnswers()
	coordinatortest.WantTarget(t, w.audit(), target)
	return w
}

// validateOnly has the oracle judge complete assignments alone, from one example: every feature selected.
func (w *world) validateOnly() {
	settings := w.ledger.Start.Settings
	settings.CompleteOnly = true
	problem, err := w.ledger.Start.Problem.Compile()
	w.must(err)
	var all model.Assignment
	for v := range problem.Variables {
		all = append(all, model.Binding{Var: model.Var(v), Value: 1})
	}
	w.store([]events.Event{
		events.Resumed{Settings: &settings},
		events.Asked{Question: events.Question{ID: 1, Form: events.Assignment, Values: problem.Values(all)}, Purpose: events.Example},
		events.Answered{Question: 1, Verdict: events.Yes, Source: "example"},
	})
}

// simulateSurvey wants the same result after faults as without them.
func simulateSurvey(t *testing.T, seed uint64) *world {
	table, _, _ := families.Cameras(6, 6, 1, seed).Tables()
	data, err := swaps.ParseTable("survey.csv", table, swaps.Options{Choice: "choice", Task: "task", Person: "id"})
	if err != nil {
		t.Fatal(err)
	}
	var worlds [2]*world
	var results [2]strings.Builder
	for i := range worlds {
		hash, parts := events.StoreTable(data.Encode())
		settings := learners.Defaults(events.Preferences)
		settings.Algorithm = prefer.Choose(data, settings)
		w := newWorld(t, seed, nil, events.Started{Format: events.Format, Session: "simulated", Subject: events.Preferences, Settings: settings, Table: hash})
		w.store(parts)
		w.table, err = prefer.Load(data.Encode())
		if w.must(err); i == 0 {
			w.takeOver()
			w.hire(wire.Scorer, func() time.Duration { return time.Millisecond })
			w.run(time.Hour)
		} else {
			w.endure()
		}
		result := w.audit()
		if worlds[i] = w; result.Status != events.Converged || result.Preferences.People() != 6 {
			t.Fatalf("the survey is %s, with %d people: %s", result.Status, result.Preferences.People(), result.Reason)
		}
		w.must(result.Preferences.WriteText(&results[i]))
	}
	if calm, stormy := results[0].String(), results[1].String(); calm != stormy {
		t.Errorf("without faults the result is\n%s\nand with them\n%s", calm, stormy)
	}
	return worlds[1]
}

// endure runs the session through a storm of faults, and then to its end.
func (w *world) endure() {
	w.weather = weather{drop: w.rng.Float64() / 3, repeat: w.rng.Float64() / 3, latency: w.upTo(400 * time.Millisecond), sync: w.upTo(time.Second)}
	w.failures = core.MaxFailures - 1

	s := &saboteur{world: w, leader: w.takeOver()}
	for range 1 + w.rng.IntN(6) {
		s.hire()
	}
	for range w.rng.IntN(16) {
		w.after(w.upTo(w.upTo(storm)), s.strike) // Mostly early, while even a quick session runs.
	}
	w.after(storm, func() {
		w.weather = weather{latency: time.Millisecond, sync: time.Millisecond}
		s.hire()
	})
	w.run(time.Hour)
}

// A saboteur brings about what operators and people do to a session.
type saboteur struct {
	*world
	leader *coordinator
	hired  []*worker
}

func (s *saboteur) hire() {
	kind := []wire.Kind{wire.Program, wire.Simulated, wire.Simulated, wire.Person}[s.rng.IntN(4)]
	if s.table != nil {
		kind = wire.Scorer
	}
	usual := []time.Duration{time.Millisecond, 300 * time.Millisecond, 2 * time.Second, 10 * time.Second}[s.rng.IntN(4)]
	s.hired = append(s.hired, s.world.hire(kind, func() time.Duration { return s.upTo(usual) }))
}

func (s *saboteur) strike() {
	victim, leader := s.hired[s.rng.IntN(len(s.hired))], s.leader
	switch s.rng.IntN(6) {
	case 0:
		victim.dead = true
		s.hire()
	case 1:
		victim.talk.Leave()
		victim.send()
		victim.dead = true
	case 2:
		leader.dead = true
		s.after(s.upTo(5*time.Second), func() { s.leader = s.takeOver() })
	case 3:
		s.leader = s.takeOver() // The old one carries on until it meets the fence, or misses its lease.
		s.after(s.upTo(5*time.Second), func() { leader.dead = true })
	case 4:
		leader.handle(func() { _, _ = leader.session.Undo(victim.talk.Request.Source) })
	default:
		id := events.QuestionID(1 + s.rng.IntN(int(s.ledger.NextID())))
		leader.handle(func() { _ = leader.session.Retract(events.Withdrawn{Question: id, By: "operator"}) })
	}
}

// checkAnswers looks for an answer that was lost, or filed under another question.
// That none counts twice is the ledger's rule, which store has applied.
func (w *world) checkAnswers() {
	for _, answer := range w.acked {
		if !slices.Contains(w.ledger.Entry(answer.Question).Answers, answer) {
			w.Fatalf("%v was acknowledged, and is not in the log", answer)
		}
	}
	for _, entry := range w.ledger.Entries() {
		truth, err := w.truth.Ask(w.Context(), entry.Question)
		w.must(err)
		for _, answer := range entry.Answers {
			if answer.Verdict != truth.Verdict {
				w.Fatalf("%v is not the answer to %v", answer, entry.Question)
			}
		}
	}
}

func (w *world) audit() *audit.Result {
	var chain events.Chain
	checked := audit.New()
	for _, event := range w.log {
		record, err := chain.Seal(time.Unix(0, 0), event)
		w.must(err)
		w.must(checked.Add(record))
	}
	result, err := checked.Result()
	w.must(err)
	return result
}

// BenchmarkSpeedUp reports the one-worker question count times the oracle's delay, over the virtual time taken.
// The learner's own computing takes no virtual time, and is reported as ns/op.
func BenchmarkSpeedUp(b *testing.B) {
	const delay = time.Second
	for _, job := range []struct {
		name     string
		instance families.Instance
	}{{"sudoku-9", families.Sudoku(3, 3)}, {"sudoku-16", families.Sudoku(4, 4)}} {
		var alone int
		for _, workers := range []int{1, 8, 64, 1000} {
			b.Run(fmt.Sprintf("%s/workers=%d", job.name, workers), func(b *testing.B) {
				for b.Loop() {
					w, _ := setUp(b, job.instance, learners.Algorithms(events.Constraints)[0], 1)
					w.weather = weather{latency: time.Millisecond, sync: 2 * time.Millisecond}
					w.takeOver()
					for range workers {
						w.hire(wire.Program, func() time.Duration { return delay })
					}
					if w.run(24 * time.Hour); w.ledger.End.Status != events.Converged {
						b.Fatalf("the session ended as %v", w.ledger.End)
					}
					if workers == 1 {
						alone = w.asked
					}
					b.ReportMetric(float64(w.asked), "questions")
					b.ReportMetric(float64(alone)*delay.Seconds()/w.now.Seconds(), "speed-up")
				}
			})
		}
	}
}
