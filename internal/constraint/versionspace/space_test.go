package versionspace_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/testkit/acquiretest"
	"elicit/model"
)

// A fixture is a space that is told answers directly, and records the conclusions that fall due.
type fixture struct {
	*versionspace.Space
	t      *testing.T
	ledger *events.Ledger
}

func open(t *testing.T, problem *model.Problem) fixture {
	t.Helper()
	ledger := &events.Ledger{}
	start := events.Started{Format: events.Format, Settings: events.Settings{Noise: 0.1}, Problem: problem.Spec()}
	if err := ledger.Apply(start); err != nil {
		t.Fatal(err)
	}
	space, err := versionspace.New(ledger)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{space, t, ledger}
	f.record()
	return f
}

// compared has three variables from 1 to 3, the comparisons, and some known constraints.
func compared(t *testing.T, known string) fixture {
	t.Helper()
	const file = "variables: [{name: x, shape: [3], domain: 1..3}]\nlanguage: ['a == b', 'a != b', 'a < b', 'a <= b']\nknown: [%s]"
	problem, err := model.ParseProblem("test.yaml", fmt.Appendf(nil, file, known))
	if err != nil {
		t.Fatal(err)
	}
	return open(t, problem)
}

func (f fixture) record(log ...events.Event) {
	f.t.Helper()
	f.apply(log...)
	for e := f.Conclusion(); e != nil; e = f.Conclusion() {
		f.apply(e)
	}
}

// apply concludes nothing.
func (f fixture) apply(log ...events.Event) {
	f.t.Helper()
	for _, e := range log {
		if err := f.ledger.Apply(e); err != nil {
			f.t.Fatal(err)
		}
		if err := f.Apply(e); err != nil {
			f.t.Fatal(err)
		}
	}
}

func (f fixture) answer(asked events.Asked, verdict events.Verdict) *versionspace.Question {
	f.t.Helper()
	asked.ID = f.ledger.NextID()
	f.record(asked, events.Answered{Question: asked.ID, Verdict: verdict, Source: "tester"})
	return f.Question(asked.ID)
}

func (f fixture) tell(verdict events.Verdict, a model.Assignment) *versionspace.Question {
	f.t.Helper()
	return f.answer(events.Asked{Question: events.Question{Form: events.Assignment, Values: f.Problem().Values(a)}}, verdict)
}

func (f fixture) rule(verdict events.Verdict, constraints ...string) *versionspace.Question {
	f.t.Helper()
	return f.answer(events.Asked{Question: events.Question{Form: events.Rule, Constraints: constraints}}, verdict)
}

func (f fixture) wantCore(want ...string) {
	f.t.Helper()
	if got := f.Texts(f.Core()); !slices.Equal(got, want) {
		f.t.Fatalf("the network is %q, want %q", got, want)
	}
}

// first assigns the first variables.
func first(values ...model.Value) (a model.Assignment) {
	for v, value := range values {
		a = append(a, model.Binding{Var: model.Var(v), Value: value})
	}
	return a
}

func TestANoTeachesOnlyWhatAllItsSuspectsShare(t *testing.T) {
	f := compared(t, "")
	no := f.tell(events.No, first(2, 2))
	f.wantCore("x[0] != x[1]")
	if grounds := f.Grounds(f.Core()...); !slices.Equal(grounds, []*versionspace.Question{no}) {
		t.Errorf("the grounds are %v", grounds)
	}
	if settled, unsettled := f.Settled(first(3, 3, 1)), f.Settled(first(1, 2)); settled != events.No || unsettled != "" {
		t.Errorf("equal values are settled as %q, and different ones as %q", settled, unsettled)
	}
}

func TestAConclusionFallsWithAnyAnswerUnderIt(t *testing.T) {
	f := compared(t, "")
	f.tell(events.No, first(1, 1, 2))
	f.wantCore()
	yes := f.tell(events.Yes, model.Assignment{{Var: 0, Value: 1}, {Var: 2, Value: 2}})
	f.tell(events.Yes, model.Assignment{{Var: 1, Value: 1}, {Var: 2, Value: 2}})
	f.wantCore("x[0] != x[1]")
	f.record(events.Withdrawn{Question: yes.ID(), By: "tester"})
	f.wantCore()
}

func TestTheMajorityDecidesAndATieKeepsTheFirstAnswer(t *testing.T) {
	f := compared(t, "")
	q := f.tell(events.No, first(1, 1))
	repeat := events.Asked{Question: q.Asked.Question, Repeats: q.ID()}
	f.answer(repeat, events.Yes)
	f.wantCore("x[0] != x[1]")
	f.answer(repeat, events.Yes)
	if f.wantCore(); q.Verdict != events.Yes || q.Margin() != 1 {
		t.Errorf("the verdict is %s by %d", q.Verdict, q.Margin())
	}
}

func TestAConflictIsTheNoAndTheYesAgainstIt(t *testing.T) {
	f := compared(t, "")
	no := f.tell(events.No, first(1, 1))
	f.tell(events.Yes, first(1, 2))
	yes := f.tell(events.Yes, first(2, 2, 3))
	if f.wantCore(); !slices.Equal(f.Conflict(), []*versionspace.Question{no, yes}) {
		t.Errorf("the conflict is %v", f.Testimonies(f.Conflict()))
	}
}

func TestARuleGrantsNothingOnceAYesBreaksIt(t *testing.T) {
	f := compared(t, "")
	rule := f.rule(events.Yes, "x[0] != x[1]", "x[1] != x[2]")
	f.wantCore("x[0] != x[1]", "x[1] != x[2]")
	yes := f.tell(events.Yes, first(1, 1))
	if f.wantCore(); !slices.Equal(f.Conflict(), []*versionspace.Question{rule, yes}) {
		t.Errorf("the conflict is %v", f.Testimonies(f.Conflict()))
	}
}

// An oracle need not enforce a known constraint on its own variables, and may say no to what follows from one.
func TestOnlyTheOraclesOwnAnswersContradictANoToARule(t *testing.T) {
	for known, contradicted := range map[string]bool{"": true, "'x[1] < x[2]'": false, "'x[1] + 1 == x[2]'": false} {
		f := compared(t, known)
		rule := f.rule(events.No, "x[0] != x[1]", "x[1] != x[2]")
		f.tell(events.No, first(1, 1))
		f.tell(events.No, model.Assignment{{Var: 1, Value: 1}, {Var: 2, Value: 1}})
		if (f.DeniedRule() == rule) != contradicted {
			t.Errorf("knowing [%s], the conflict is %v", known, f.Testimonies(f.Conflict()))
		}
	}
}

func randomAssignment(p *model.Problem, rng *rand.Rand) (a model.Assignment) {
	for v, variable := range p.Variables {
		if rng.IntN(3) > 0 || a == nil && v == len(p.Variables)-1 {
			a = append(a, model.Binding{Var: model.Var(v), Value: variable.Domain.At(rng.IntN(variable.Domain.Len()))})
		}
	}
	return a
}

// settledByDefinition needs no clauses: an assignment is sure to be rejected if the strictest network
// that accepts it, and every yes, leaves some no unexplained.
func settledByDefinition(f fixture, a model.Assignment) events.Verdict {
	var unrefuted []model.Constraint
	for scope := range bias.Scope(f.Bias.Scopes()) {
		for i := range f.Bias.Table(scope).Forms {
			c := f.Bias.Constraint(bias.Candidate{Scope: scope, Index: i})
			if !slices.ContainsFunc(f.Questions(), func(q *versionspace.Question) bool { return q.Verdict == events.Yes && c.Rejects(q.Values) }) {
				unrefuted = append(unrefuted, c)
			}
		}
	}
	rejects := func(network []model.Constraint, a model.Assignment) bool {
		return slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Rejects(a) })
	}
	strictest := append(slices.DeleteFunc(slices.Clone(unrefuted), func(c model.Constraint) bool { return c.Rejects(a) }), f.Problem().Known...)
	unexplained := func(q *versionspace.Question) bool { return q.Verdict == events.No && !rejects(strictest, q.Values) }
	switch {
	case rejects(f.Problem().Known, a) || slices.ContainsFunc(f.Questions(), unexplained):
		return events.No
	case !rejects(unrefuted, a):
		return events.Yes
	}
	return ""
}

func TestSettledMatchesItsDefinition(t *testing.T) {
	for seed := range uint64(60) {
		puzzle, err := acquiretest.RandomPuzzle(seed)
		if err != nil {
			t.Fatal(err)
		}
		f, rng, oracle := open(t, puzzle.Problem), rand.New(rand.NewPCG(seed, 1)), acquiretest.Target(puzzle.Problem, puzzle.Target)
		for range 30 {
			a := randomAssignment(puzzle.Problem, rng)
			if got, want := f.Settled(a), settledByDefinition(f, a); got != want {
				t.Fatalf("seed %d: %v is settled as %q, want %q", seed, a, got, want)
			}
			q := f.tell(oracle(events.Question{Form: events.Assignment, Values: puzzle.Problem.Values(a)}).Verdict, a)
			if id := events.QuestionID(1 + rng.IntN(int(q.ID()))); rng.IntN(4) == 0 && f.Question(id).Verdict != "" {
				f.record(events.Withdrawn{Question: id, By: "tester"})
			}
		}
	}
}

// Three questions are open at once, and one of them is answered wrongly, then outvoted.
func TestAnOutvotedAnswerLeavesNoTrace(t *testing.T) {
	rewound := 0
	for seed := range uint64(60) {
		puzzle, err := acquiretest.RandomPuzzle(seed)
		if err != nil {
			t.Fatal(err)
		}
		rng, oracle := rand.New(rand.NewPCG(seed, 2)), acquiretest.Target(puzzle.Problem, puzzle.Target)
		f, flawless := open(t, puzzle.Problem), open(t, puzzle.Problem)
		for range 6 {
			var answers []events.Event
			wrong := f.ledger.NextID() + events.QuestionID(rng.IntN(3))
			for range 3 {
				a := randomAssignment(puzzle.Problem, rng)
				q := events.Question{ID: f.ledger.NextID(), Form: events.Assignment, Values: puzzle.Problem.Values(a)}
				answer := oracle(q)
				if flawless.tell(answer.Verdict, a); q.ID == wrong {
					answer = acquiretest.Reversed(answer)
				}
				f.apply(events.Asked{Question: q})
				answers = append(answers, events.Answered{Question: q.ID, Verdict: answer.Verdict})
			}
			right := oracle(f.Question(wrong).Asked.Question).Verdict
			f.record(append(answers, events.Answered{Question: wrong, Verdict: right, Source: "second"},
				events.Answered{Question: wrong, Verdict: right, Source: "third"})...)
			if f.Rewound() {
				rewound++
			}
			a := randomAssignment(puzzle.Problem, rng)
			if f.Settled(a) != flawless.Settled(a) || f.OpenCount() != len(f.OpenCandidates()) {
				t.Fatalf("seed %d: %v is settled as %q, and %d candidates are counted as open", seed, a, f.Settled(a), f.OpenCount())
			}
			for scope := range bias.Scope(f.Bias.Scopes()) {
				if live := f.Live(scope); live != flawless.Live(scope) || f.Open(scope) != live.Without(f.Held(scope)).Without(f.Implied(scope)) {
					t.Fatalf("seed %d: the mistake still shows on %v", seed, f.Bias.Vars(scope))
				}
			}
		}
	}
	if rewound == 0 {
		t.Error("every mistake cost a rebuild")
	}
}
