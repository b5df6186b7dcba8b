package session_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/oracle"
	"elicit/internal/session"
	"elicit/internal/testkit/brokertest"
	"elicit/model"
	"elicit/worker"
)

// A team is two sources that answer one session, each from a network of its own.
type team struct {
	problem     *model.Problem
	strict, lax []model.Constraint

	mu sync.Mutex
	// answers counts them all, and the others note that count at an event.
	answers, firstDifference, firstConflict int
}

// newTeam differs on one rule of a roster: whether an early shift may follow a night.
func newTeam(t *testing.T) *team {
	t.Helper()
	problem, err := model.ParseProblem("roster.yaml", []byte(`
variables: [{name: roster, shape: [7, 3], domain: [amber, blue, coral, dune]}]
language: ["a != b", "a == b"]`))
	if err != nil {
		t.Fatal(err)
	}
	tm := &team{problem: problem}
	for day := range 7 {
		at := func(day, shift int) *model.Expr { return model.Cell(problem.Arrays[0].At(day, shift)) }
		for _, shifts := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
			tm.lax = append(tm.lax, problem.MustConstrain(model.Apply(model.OpNe, at(day, shifts[0]), at(day, shifts[1]))))
		}
		if day > 0 {
			tm.strict = append(tm.strict, problem.MustConstrain(model.Apply(model.OpNe, at(day-1, 2), at(day, 0))))
		}
	}
	tm.strict = append(tm.strict, tm.lax...)
	return tm
}

type member struct {
	*team
	own  []model.Constraint
	kind oracle.Kind
	// mistaken is the source that a ruling goes against.
	mistaken string
}

func (m member) Kind() oracle.Kind { return m.kind }

func (m member) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answers++
	if q.Form == events.Conflict {
		if m.firstConflict == 0 {
			m.firstConflict = m.answers
		}
		i := slices.IndexFunc(q.Between, func(said events.Testimony) bool { return said.Source == m.mistaken })
		return oracle.Answer{Verdict: events.No, Mistaken: q.Between[max(i, 0)].Question.ID}, nil
	}
	strict, _ := oracle.Network(m.problem, m.strict).Ask(ctx, q)
	if lax, _ := oracle.Network(m.problem, m.lax).Ask(ctx, q); lax.Verdict != strict.Verdict && m.firstDifference == 0 {
		m.firstDifference = m.answers
	}
	return oracle.Network(m.problem, m.own).Ask(ctx, q)
}

// learn has Ann answer strictly, and Bo from the given network.
func (tm *team) learn(t *testing.T, kind oracle.Kind, bo []model.Constraint, mistaken string, seed uint64) *audit.Result {
	t.Helper()
	c := coordinator.New(brokertest.Open(t), coordinator.Options{})
	defer c.Close()
	start := session.New(events.Constraints)
	start.Ask(tm.problem, kind == oracle.Person)
	start.Session, start.Settings.Seed = "ward", seed
	ctx, stop := context.WithCancel(t.Context())
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	for name, own := range map[string][]model.Constraint{"Ann": tm.strict, "Bo": bo} {
		workers.Go(func() {
			if err := worker.Run(ctx, c.Conn().Work, worker.Config{Session: "ward", Source: name, Oracle: member{tm, own, kind, mistaken}}); err != nil {
				t.Error(err)
			}
		})
	}
	result, err := session.Run(ctx, c, session.Plan{Start: start})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestOneRulingSettlesWhatTwoPeopleDisagreeOn(t *testing.T) {
	for seed := range uint64(2) {
		agreeing := newTeam(t)
		usual := agreeing.learn(t, oracle.Person, agreeing.strict, "", seed).Questions
		for _, mistaken := range []string{"Ann", "Bo"} {
			tm := newTeam(t)
			result := tm.learn(t, oracle.Person, tm.lax, mistaken, seed)
			want := map[string][]model.Constraint{"Ann": tm.lax, "Bo": tm.strict}[mistaken]
			t.Logf("seed %d, against %s: %d questions, and %d in agreement; differed at %d, told at %d",
				seed, mistaken, result.Questions, usual, tm.firstDifference, tm.firstConflict)
			if got := result.Constraints.Network; result.Status != events.Converged || len(got) != len(want) {
				t.Errorf("seed %d, against %s: %s with %d constraints, want %d: %s", seed, mistaken, result.Status, len(got), len(want), result.Reason)
			}
			if len(result.Rulings) != 1 || result.Rulings[0].Overruled.Source != mistaken || len(result.Rulings[0].Withdrawn) == 0 {
				t.Errorf("seed %d, against %s: the result has the rulings %+v", seed, mistaken, result.Rulings)
			}
		}
	}
}

func TestProgramsThatDisagreeAreReported(t *testing.T) {
	tm := newTeam(t)
	result := tm.learn(t, oracle.Program, tm.lax, "", 1)
	if result.Cause != events.Disagreed || !strings.Contains(result.Reason, "Ann says no") || !strings.Contains(result.Reason, "Bo says yes") {
		t.Errorf("%s: %s", result.Status, result.Reason)
	}
}
