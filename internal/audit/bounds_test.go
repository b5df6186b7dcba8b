package audit_test

import (
	"errors"
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/model"
)

// learnWard learns two nurses' week, with no language.
func learnWard(t *testing.T, settings events.Settings) (*acquiretest.Session, *audit.ConstraintResult) {
	t.Helper()
	problem, err := model.ParseProblem("ward.yaml", []byte(`variables:
  - {name: r, axes: [{name: nurse, labels: [A, B]}, {name: day, labels: [Mon, Tue, Wed, Thu, Fri]}], domain: [off, E, N], blank: off}`))
	if err != nil {
		t.Fatal(err)
	}
	target, err := problem.ParseConstraints("target", []byte(`for n in nurse: count(r[n][d] == "N" for d in day) <= 2
for n in nurse, d in day: r[n][d] != "N" || r[n][d + 1] != "E"`))
	if err != nil {
		t.Fatal(err)
	}
	settings.Algorithm = "guided"
	s, err := acquiretest.Start(problem, settings, acquire.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := s.Run(t.Context(), acquiretest.Target(problem, target))
	if err != nil || r.Status != events.Converged {
		t.Fatal(r, err)
	}
	return s, r.Constraints
}

func TestABoundFailsWithoutWhatItRestsOn(t *testing.T) {
	t.Parallel()
	for _, rules := range []bool{false, true} {
		s, r := learnWard(t, events.Settings{Rules: rules})
		if r.Proved {
			t.Error("a session with no language claims a proof")
		}
		yes := s.Ledger.Entries()[slices.IndexFunc(s.Ledger.Entries(), func(e *events.Entry) bool { return e.Verdict() == events.Yes && e.Values != nil })]
		forgeries := 0
		for i, e := range s.Log {
			bounded, ok := e.(events.Bounded)
			if !ok {
				continue
			}
			for _, forged := range []events.Bounded{{Bound: bounded.Bound}, {Bound: bounded.Bound, Because: []events.QuestionID{yes.ID}}} {
				_, err := auditEvents(append(slices.Clone(s.Log[:i]), forged))
				if failed, ok := errors.AsType[*audit.FailedError](err); len(bounded.Because)+len(bounded.By) > 0 && (!ok || failed.Seq != uint64(i+1)) {
					t.Fatalf("%+v in place of %+v gives %v", forged, bounded, err)
				}
				forgeries++
			}
			if _, err := auditEvents(append(slices.Clone(s.Log[:i]), events.Ended{Status: events.Converged})); err == nil && len(bounded.Because) > 0 {
				t.Fatalf("it converges before %s is learned", bounded.Bound)
			}
		}
		if forgeries == 0 {
			t.Error("the log has no bound")
		}
	}
}

func TestClaimsAboutCountsAreExplained(t *testing.T) {
	t.Parallel()
	s, _ := learnWard(t, events.Settings{})
	for claim, want := range map[string]string{
		`count(r[A][d] == "N" for d in day) <= 2`: audit.FindingLearned,
		`r[B][Tue] != "N" || r[B][Wed] != "E"`:    audit.FindingLearned,
		`count(r[A][d] == "N" for d in day) <= 3`: audit.FindingImplied,
		`count(r[A][d] == "N" for d in day) <= 1`: audit.FindingRefuted,
	} {
		if e, err := s.Audit.Explain(claim); err != nil || e.Finding != want || len(e.Answers) == 0 {
			t.Errorf("%s: %+v, %v; want it %s", claim, e, err, want)
		}
	}
}
