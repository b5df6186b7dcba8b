package coordinatortest

import (
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/model"
)

// WantTarget fails unless a session converged on a network with the target's solutions.
// It tries every assignment, so the problem must be small.
func WantTarget(tb testing.TB, result *audit.Result, target []model.Constraint) {
	tb.Helper()
	if result.Status != events.Converged {
		tb.Fatalf("session %s is %s: %s", result.Session, result.Status, result.Reason)
	}
	problem := result.Constraints.Problem
	learned := slices.Concat(problem.Known, result.Constraints.Network)
	var extend func(model.Assignment)
	extend = func(a model.Assignment) {
		rejects := func(c model.Constraint) bool { return c.Rejects(a) }
		byTarget, byLearned := slices.ContainsFunc(target, rejects), slices.ContainsFunc(learned, rejects)
		switch next := model.Var(len(a)); {
		case byTarget && byLearned:
		case len(a) < len(problem.Variables):
			for i := range problem.Variables[next].Domain.Len() {
				extend(append(a, model.Binding{Var: next, Value: problem.Variables[next].Domain.At(i)}))
			}
		case byTarget != byLearned:
			tb.Fatalf("session %s differs from its target on %v", result.Session, problem.Values(a))
		}
	}
	extend(nil)
}
