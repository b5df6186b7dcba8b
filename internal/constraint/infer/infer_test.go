package infer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func compiled(t *testing.T, in families.Instance) (*model.Problem, []model.Constraint) {
	t.Helper()
	problem, target, err := in.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return problem, target
}

func parsed(t *testing.T, file string) *model.Problem {
	t.Helper()
	problem, err := model.ParseProblem("p.yaml", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return problem
}

func random(p *model.Problem, rng *rand.Rand) (a model.Assignment) {
	for v, variable := range p.Variables {
		a = append(a, model.Binding{Var: model.Var(v), Value: variable.Domain.At(rng.IntN(variable.Domain.Len()))})
	}
	return a
}

// history returns solutions that are as near as they can be to random tables.
func history(t *testing.T, p *model.Problem, target []model.Constraint, count int) (solutions []model.Assignment) {
	t.Helper()
	solver, rng := solve.New(p, target), rand.New(rand.NewPCG(1, 1))
	for range count {
		a, outcome, err := solver.Find(t.Context(), solve.Options{Hint: random(p, rng), Nearest: true, Seed: rng.Uint64()})
		if outcome != solve.Found {
			t.Fatal(outcome, err)
		}
		solutions = append(solutions, a)
	}
	return solutions
}

func inferred(t *testing.T, p *model.Problem, solutions []model.Assignment) (*acquiretest.Session, *audit.ConstraintResult) {
	t.Helper()
	s, err := acquiretest.Start(p, events.Settings{Algorithm: "guided", Infer: true}, acquire.Options{})
	for i := 0; err == nil && i < len(solutions); i++ {
		id := s.Ledger.NextID()
		err = s.Record(events.Asked{Question: events.Question{ID: id, Form: events.Assignment, Values: p.Values(solutions[i])}, Purpose: events.Example},
			events.Answered{Question: id, Verdict: events.Yes, Source: fmt.Sprint("row ", i)})
	}
	if err != nil {
		t.Fatal(err)
	}
	r, err := s.Run(t.Context(), nil)
	if err != nil || r.Status != events.Conjectured {
		t.Fatal(r, err)
	}
	return s, r.Constraints
}

// wantImplied reads the network again, since a result has a problem of its own.
func wantImplied(t *testing.T, p *model.Problem, r *audit.ConstraintResult, goals []model.Constraint) {
	t.Helper()
	var file strings.Builder
	if err := r.Problem.WriteConstraints(&file, r.Network); err != nil {
		t.Fatal(err)
	}
	network, err := p.ParseConstraints("network", []byte(file.String()))
	if err != nil {
		t.Fatal(err)
	}
	if a, outcome, err := solve.Difference(t.Context(), p, network, goals, solve.Ample); outcome != solve.None {
		t.Errorf("the network allows %v (%v, %v)", p.Values(a), outcome, err)
	}
}

func TestAWardsHistoryAllowsNothingIllegal(t *testing.T) {
	p, target := compiled(t, families.NewWard(6, 2, 2, 1).Instance)
	_, r := inferred(t, p, history(t, p, target, 18))
	wantImplied(t, p, r, target)
}

func TestRelationsAreFoundTogetherWhereNoneStandsOutAlone(t *testing.T) {
	p, target := compiled(t, families.Roster(7, 3, 1, 0, 1))
	_, r := inferred(t, p, history(t, p, target, 24))
	wantImplied(t, p, r, target)
}

func TestRandomTablesGiveNoRule(t *testing.T) {
	ward, _ := compiled(t, families.NewWard(6, 2, 2, 1).Instance)
	for name, p := range map[string]*model.Problem{
		"a ward":      ward,
		"a language":  parsed(t, "variables: [{name: x, shape: [4, 4], domain: 1..6}]\nlanguage: ['a != b', 'a < b', 'a != 1']"),
		"a long axis": parsed(t, "variables: [{name: x, shape: [60, 2], domain: 1..40}]\nlanguage: ['a != b']"),
		"a grid":      parsed(t, "variables: [{name: x, shape: [4, 4], domain: 1..4}]"),
		"options":     parsed(t, "variables: [{name: f, shape: [30], domain: 0..1}, {name: size, domain: [s, m, l]}]"),
	} {
		fooled := 0
		for seed := range uint64(8) {
			rng, solutions := rand.New(rand.NewPCG(seed, 2)), make([]model.Assignment, 6+8*seed)
			for i := range solutions {
				solutions[i] = random(p, rng)
			}
			if _, r := inferred(t, p, solutions); len(r.Network) > 0 {
				fooled++
			}
		}
		if fooled > 1 {
			t.Errorf("%s: %d of 8 random tables have rules", name, fooled)
		}
	}
}

func TestABreachIsNamedAndHidesNoRule(t *testing.T) {
	p, target := compiled(t, families.NewWard(6, 2, 2, 1).Instance)
	solutions := history(t, p, target, 24)
	named := 0
	for i := 0; i < len(target); i += len(target) / 8 {
		options := solve.Options{Hint: solutions[7], Nearest: true, BreakOneOf: target[i : i+1]}
		breach, outcome, _ := solve.Find(t.Context(), p, slices.Delete(slices.Clone(target), i, i+1), options)
		if outcome != solve.Found {
			continue
		}
		_, r := inferred(t, p, slices.Concat(solutions[:7], []model.Assignment{breach}, solutions[8:]))
		if !slices.ContainsFunc(r.Conjectures, func(c audit.Conjecture) bool { return slices.Contains(c.BrokenBy, "row 7") }) {
			t.Errorf("the breach of %s is not named", p.Format(target[i]))
		}
		wantImplied(t, p, r, target[i:i+1])
		named++
	}
	if named < 4 {
		t.Errorf("only %d breaches were planted", named)
	}
}

func TestResumingAsksAboutTheRuleThatARowBroke(t *testing.T) {
	p, target := compiled(t, families.Roster(7, 3, 1, 0, 1))
	solutions := history(t, p, target, 24)
	solutions[3][1].Value = solutions[3][0].Value
	s, _ := inferred(t, p, solutions)
	if err := s.Record(events.Resumed{}); err != nil {
		t.Fatal(err)
	}
	r, err := s.Run(t.Context(), acquiretest.Target(p, target))
	if err != nil || r.Status != events.Converged || r.Constraints.Conjectures != nil {
		t.Fatal(r, err)
	}
	wantImplied(t, p, r.Constraints, target)
}

func TestTheAuditCountsTheEvidenceItself(t *testing.T) {
	p := parsed(t, "variables: [{name: x, shape: [2], domain: 1..3}]\nlanguage: ['a != b']")
	s, _ := inferred(t, p, []model.Assignment{{{Var: 0, Value: 1}, {Var: 1, Value: 2}}, {{Var: 0, Value: 3}, {Var: 1, Value: 2}}})
	rule := func(text string) []events.Conjecture { return []events.Conjecture{{Constraints: []string{text}}} }
	for want, forged := range map[string]events.Event{
		"2 of the 2 solutions break": events.Inferred{Rules: rule("x[0] == x[1]"), Breaches: []events.QuestionID{1, 2}},
		"are [q2], not []":           events.Inferred{Rules: rule("x[0] < x[1]")},
		"has just inferred":          events.Ended{Status: events.Conjectured},
		"it claims convergence":      events.Ended{Status: events.Converged},
	} {
		if _, err := acquiretest.Replay(append(slices.Clone(s.Log[:5]), forged), acquire.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
