package audit_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/constraint/bias"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func learnConstraints(t *testing.T, instance families.Instance, algorithm string) (*acquiretest.Session, *audit.ConstraintResult) {
	t.Helper()
	problem, target, err := instance.Compile()
	if err != nil {
		t.Fatal(err)
	}
	s, err := acquiretest.Start(problem, events.Settings{Algorithm: algorithm, Probes: events.PersonProbes}, acquire.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := s.Run(t.Context(), acquiretest.Target(problem, target))
	if err != nil || r.Status != events.Converged {
		t.Fatal(r, err)
	}
	return s, r.Constraints
}

func auditEvents(log []events.Event) (*audit.Result, error) {
	a := audit.New()
	for i, e := range log {
		if err := a.Add(events.Record{Seq: uint64(i + 1), Event: e}); err != nil {
			return nil, err
		}
	}
	return a.Result()
}

// The hashes are left out here, as if a forger had recomputed them.
func TestNoAnswerCanBeFlippedUnnoticed(t *testing.T) {
	t.Parallel()
	s, _ := learnConstraints(t, families.Futoshiki(3, 2, 1), "guided")
	for i, e := range s.Log {
		answer, ok := e.(events.Answered)
		if !ok {
			continue
		}
		forged := slices.Clone(s.Log)
		answer.Verdict = acquiretest.Reversed(answer).Verdict
		forged[i] = answer
		_, err := auditEvents(forged)
		if failed, ok := errors.AsType[*audit.FailedError](err); !ok || failed.Seq <= uint64(i+1) {
			t.Errorf("with %s flipped, the audit gives %v", answer.Question, err)
		}
	}
}

func TestUnsupportedConclusionsAreNamed(t *testing.T) {
	t.Parallel()
	s, _ := learnConstraints(t, families.Latin(3), "guided")
	at := slices.IndexFunc(s.Log, func(e events.Event) bool { return e.Kind() == events.Learned{}.Kind() })
	learned := s.Log[at].(events.Learned)
	before, err := acquiretest.Replay(s.Log[:at], acquire.Options{})
	if err != nil {
		t.Fatal(err)
	}
	next, first := before.Ledger.NextID(), before.Ledger.Entry(1).Values
	for want, forged := range map[string][]events.Event{
		"does not follow from the answers":       {events.Learned{Constraint: learned.Constraint}},
		"== 3 does not follow from the answers":  {events.Learned{Constraint: "x[0][0] + x[0][1] == 3", Because: learned.Because}},
		"is neither known, learned nor implied":  {events.Implied{Constraints: []string{learned.Constraint}, By: []string{learned.Constraint}}},
		"x[2][1] < x[2][2] does not follow from": {learned, events.Implied{Constraints: []string{"x[2][1] < x[2][2]"}, By: []string{learned.Constraint}}},
		"is neither refuted, learned nor":        {events.Ended{Status: events.Converged}},
		"the answers fit the language":           {events.Ended{Status: events.Collapsed}},
		"but it has one":                         {events.Searched{Outcome: events.Unsatisfiable}, events.Ended{Status: events.Collapsed}},
		"a search cannot end as":                 {events.Searched{Outcome: "maybe"}},
		"is about nothing":                       {events.Asked{Question: events.Question{ID: next, Form: events.Assignment, Constraints: []string{learned.Constraint}}}},
		"question is about nothing":              {events.Asked{Question: events.Question{ID: next, Form: events.Rule, Values: first}}},
		"do not state its constraints":           {events.Asked{Question: events.Question{ID: next, Form: events.Rule, Constraints: []string{learned.Constraint}, Rules: []string{"for i in x.1: x[i][0] != x[i][1]"}}}},
		"which it repeats":                       {events.Asked{Question: events.Question{ID: next, Form: events.Comparison, Values: first}, Repeats: 1}},
	} {
		_, err := auditEvents(slices.Concat(s.Log[:at], forged))
		if failed, ok := errors.AsType[*audit.FailedError](err); !ok || int(failed.Seq) != at+len(forged) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q at event %d", err, want, at+len(forged))
		}
	}
}

func TestACollapseCannotBePassedOffAsConvergence(t *testing.T) {
	t.Parallel()
	problem, err := model.ParseProblem("p.yaml", []byte("variables: [{name: x, shape: [3], domain: 1..2}]\nlanguage: ['a != b']"))
	if err != nil {
		t.Fatal(err)
	}
	target, err := problem.ParseConstraints("target", []byte("x[0] != x[1]\nx[0] != x[2]\nx[1] != x[2]"))
	if err != nil {
		t.Fatal(err)
	}
	s, err := acquiretest.Start(problem, events.Settings{Algorithm: "guided"}, acquire.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if r, err := s.Run(t.Context(), acquiretest.Target(problem, target)); err != nil || r.Status != events.Collapsed {
		t.Fatal(r, err)
	}
	for _, claim := range []events.SearchOutcome{events.Satisfiable, events.OutOfBudget, events.Unsatisfiable} {
		forged := append(slices.Clone(s.Log[:len(s.Log)-1]), events.Searched{Outcome: claim}, events.Ended{Status: events.Converged})
		if _, err := auditEvents(forged); err == nil || !strings.Contains(err.Error(), "the network has no solution") {
			t.Errorf("with a search that was %s, the audit gives %v", claim, err)
		}
	}
}

// A session must open whatever becomes of the solvers, so only the audit judges its conclusions.
func TestTheFoldRecordsWhatTheAuditRefuses(t *testing.T) {
	t.Parallel()
	s, _ := learnConstraints(t, families.Latin(3), "guided")
	for _, baseless := range []events.Event{
		events.Learned{Constraint: "x[0][0] < x[1][1]"},
		events.Implied{Constraints: []string{"x[0][0] < x[1][1]"}},
		events.Exhausted{Constraints: []string{"x[0][0] < x[1][1]"}},
	} {
		_, err := acquiretest.Replay([]events.Event{s.Log[0], baseless}, acquire.Options{})
		if failed, ok := errors.AsType[*audit.FailedError](err); !ok || failed.Seq != 2 {
			t.Errorf("%s gives %v, want the learner to take it and the audit to fail", baseless.Kind(), err)
		}
	}
}

func TestALogWithoutItsEndingIsUnfinished(t *testing.T) {
	t.Parallel()
	s, _ := learnConstraints(t, families.Latin(3), "guided")
	if r, err := auditEvents(s.Log[:len(s.Log)-1]); err != nil || r.Finished || r.Status != events.Stopped {
		t.Errorf("got %+v, %v", r, err)
	}
}

// forced checks by brute force that some answers force a constraint. If an assignment that breaks it could
// be accepted, then the strictest network that accepts it and every yes would still explain every no.
func forced(t *testing.T, b *bias.Bias, constraint model.Constraint, answers []audit.Evidence) bool {
	t.Helper()
	said := map[events.Verdict][]model.Assignment{}
	for _, answer := range answers {
		a, err := b.Problem.Assignment(answer.Question.Values)
		if err != nil {
			t.Fatal(err)
		}
		said[answer.Verdict] = append(said[answer.Verdict], a)
	}
	var unrefuted []model.Constraint
	for scope := range bias.Scope(b.Scopes()) {
		for i := range b.Table(scope).Forms {
			if c := b.Constraint(bias.Candidate{Scope: scope, Index: i}); !slices.ContainsFunc(said[events.Yes], c.Rejects) {
				unrefuted = append(unrefuted, c)
			}
		}
	}
	domain := b.Problem.Variables[0].Domain
	for k := range domain.Len() * domain.Len() {
		tuple := model.Assignment{{Var: constraint.Scope[0], Value: domain.At(k / domain.Len())}, {Var: constraint.Scope[1], Value: domain.At(k % domain.Len())}}
		tuple.Sort()
		unexplained := func(no model.Assignment) bool {
			return !slices.ContainsFunc(unrefuted, func(c model.Constraint) bool { return c.Rejects(no) && !c.Rejects(tuple) })
		}
		if constraint.Rejects(tuple) && !slices.ContainsFunc(said[events.No], unexplained) {
			return false
		}
	}
	return true
}

func TestExplanationsForceTheirConstraints(t *testing.T) {
	t.Parallel()
	for _, algorithm := range []string{"guided", "quacq"} {
		s, r := learnConstraints(t, families.Futoshiki(5, 8, 1), algorithm)
		b, err := bias.New(r.Problem)
		if err != nil {
			t.Fatal(err)
		}
		cited := 0
		for _, c := range r.Network {
			e, err := s.Audit.Explain(r.Problem.Format(c))
			if err != nil {
				t.Fatal(err)
			}
			if !forced(t, b, c, e.Answers) || forced(t, b, c, nil) || e.Answers[0].Source != "oracle" || e.Answers[0].Time.IsZero() {
				t.Fatalf("%s: %s is explained by %+v", algorithm, e.Claim, e.Answers)
			}
			cited += len(e.Answers)
		}
		if cited > 8*len(r.Network) {
			t.Errorf("%s: %d answers explain %d constraints", algorithm, cited, len(r.Network))
		}
	}
}

func TestAbsentConstraintsAreExplained(t *testing.T) {
	t.Parallel()
	s, _ := learnConstraints(t, families.Golomb(3, 5), "guided")
	for claim, want := range map[string]string{
		"mark[1] != mark[0]":        audit.FindingImplied,
		"mark[0] > mark[1]":         audit.FindingRefuted,
		"mark[0] + mark[1] > 50":    audit.FindingRefuted,
		"mark[0] + mark[1] < 50000": audit.FindingOutside,
	} {
		e, err := s.Audit.Explain(claim)
		if err != nil {
			t.Fatal(err)
		}
		if e.Finding != want && (want != audit.FindingImplied || e.Finding != audit.FindingLearned) || (len(e.Answers) == 0) != (want == audit.FindingOutside) {
			t.Errorf("%s: %+v, want it %s", claim, e, want)
		}
	}
}
