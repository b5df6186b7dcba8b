package verify_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/audit/verify"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/measures"
	"elicit/internal/testkit/acquiretest"
	"elicit/model"
)

// A log is a ledger that is told answers directly.
type log struct {
	t        *testing.T
	ledger   *events.Ledger
	language *bias.Bias
	said     map[events.Verdict][]model.Assignment
	noes     []events.QuestionID
}

func start(t *testing.T, problem *model.Problem) *log {
	t.Helper()
	language, err := bias.New(problem)
	if err != nil {
		t.Fatal(err)
	}
	l := &log{t: t, ledger: &events.Ledger{}, language: language, said: map[events.Verdict][]model.Assignment{}}
	l.apply(events.Started{Format: events.Format, Problem: problem.Spec()})
	return l
}

// triple has three variables from 1 to 3, and the comparisons.
func triple(t *testing.T) *log {
	t.Helper()
	problem, err := model.ParseProblem("p.yaml", []byte("variables: [{name: x, shape: [3], domain: 1..3}]\nlanguage: ['a != b', 'a < b']"))
	if err != nil {
		t.Fatal(err)
	}
	return start(t, problem)
}

func (l *log) apply(batch ...events.Event) {
	l.t.Helper()
	for _, e := range batch {
		if err := l.ledger.Apply(e); err != nil {
			l.t.Fatal(err)
		}
	}
}

func (l *log) ask(q events.Question, verdict events.Verdict) events.QuestionID {
	q.ID = l.ledger.NextID()
	l.apply(events.Asked{Question: q}, events.Answered{Question: q.ID, Verdict: verdict})
	return q.ID
}

func (l *log) tell(verdict events.Verdict, a model.Assignment) events.QuestionID {
	id := l.ask(events.Question{Form: events.Assignment, Values: l.language.Problem.Values(a)}, verdict)
	if l.said[verdict] = append(l.said[verdict], a); verdict == events.No {
		l.noes = append(l.noes, id)
	}
	return id
}

func (l *log) checker() *verify.Checker {
	return verify.New(l.ledger, l.language, measures.None(l.language.Problem))
}

func first(values ...model.Value) (a model.Assignment) {
	for v, value := range values {
		a = append(a, model.Binding{Var: model.Var(v), Value: value})
	}
	return a
}

func rejects(network []model.Constraint, a model.Assignment) bool {
	return slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Rejects(a) })
}

func (l *log) candidates() (all []model.Constraint) {
	for scope := range bias.Scope(l.language.Scopes()) {
		for i := range l.language.Table(scope).Forms {
			all = append(all, l.language.Constraint(bias.Candidate{Scope: scope, Index: i}))
		}
	}
	return all
}

// possible reports whether a network of the language could accept a complete assignment along with the answers.
// If any does, then so does the strictest one that accepts it and every yes.
func (l *log) possible(a model.Assignment) bool {
	strictest := slices.DeleteFunc(l.candidates(), func(c model.Constraint) bool {
		return c.Rejects(a) || slices.ContainsFunc(l.said[events.Yes], c.Rejects)
	})
	strictest = append(strictest, l.language.Problem.Known...)
	return !slices.ContainsFunc(l.said[events.No], func(no model.Assignment) bool { return !rejects(strictest, no) })
}

func TestWhatIsAcceptedIsWhatTheAnswersForce(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(150) {
		puzzle, err := acquiretest.RandomPuzzle(seed)
		if err != nil {
			t.Fatal(err)
		}
		p, rng := puzzle.Problem, rand.New(rand.NewPCG(seed, 1))
		l, everything := start(t, p), puzzle.Solutions(nil)
		for range 25 {
			a := slices.DeleteFunc(slices.Clone(everything[rng.IntN(len(everything))]), func(model.Binding) bool { return rng.IntN(3) == 0 })
			if len(a) > 0 {
				l.tell(map[bool]events.Verdict{true: events.No, false: events.Yes}[rejects(puzzle.Target, a)], a)
			}
		}
		possible := slices.DeleteFunc(puzzle.Solutions(p.Known), func(a model.Assignment) bool { return !l.possible(a) })
		for _, c := range l.candidates() {
			if slices.ContainsFunc(l.said[events.Yes], c.Rejects) {
				continue
			}
			text, forced := p.Format(c), !slices.ContainsFunc(possible, c.Rejects)
			learned := l.checker().Conclude(events.Learned{Constraint: text, Because: l.noes}) == nil
			exhausted := l.checker().Conclude(events.Exhausted{Constraints: []string{text}}) == nil
			// A constraint is learned with the help of only those known on its own variables.
			if exhausted != forced || learned && !forced || len(p.Known) == 0 && learned != forced {
				t.Fatalf("seed %d: %s is forced: %v, learned: %v, exhausted: %v", seed, text, forced, learned, exhausted)
			}
			verdicts[forced]++
		}
	}
	if verdicts[true] < 50 || verdicts[false] < 50 {
		t.Errorf("too few cases of one sort: %v", verdicts)
	}
}

func TestANetworkMustSayJustWhatWasConcluded(t *testing.T) {
	l := triple(t)
	l.tell(events.No, first(1, 1))
	c := l.checker()
	if err := c.Conclude(events.Learned{Constraint: "x[0] != x[1]", Because: l.noes}); err != nil {
		t.Fatal(err)
	}
	for text, right := range map[string]bool{"x[1] != x[0]": true, "": false, "x[0] < x[1]": false, "x[0] != x[1]\nx[1] != x[2]": false} {
		network, err := l.language.Problem.ParseConstraints("network", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if err := c.Network(network); (err == nil) != right {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestARuleGrantsItsMembersUntilAYesBreaksOne(t *testing.T) {
	l := triple(t)
	rule := l.ask(events.Question{Form: events.Rule, Constraints: []string{"x[0] != x[1]", "x[1] != x[2]"}}, events.Yes)
	granted := func(text string) bool {
		return l.checker().Conclude(events.Learned{Constraint: text, Because: []events.QuestionID{rule}}) == nil
	}
	if !granted("x[1] != x[2]") || granted("x[0] != x[2]") {
		t.Error("the rule grants other constraints than its own")
	}
	if l.tell(events.Yes, first(1, 1)); granted("x[1] != x[2]") || !l.checker().Conflicts(rule) {
		t.Error("the rule outlives its counterexample")
	}
}

func TestACheckerSaysWhenAnAnswerFalls(t *testing.T) {
	l := triple(t)
	no := l.tell(events.No, first(1, 1))
	c := l.checker()
	if l.apply(events.Answered{Question: no, Verdict: events.Yes, Source: "second"}); !c.Read(no) {
		t.Error("a tie overturned the first answer")
	}
	if l.apply(events.Answered{Question: no, Verdict: events.Yes, Source: "third"}); c.Read(no) {
		t.Error("the majority did not overturn it")
	}
}
