package guided_test

import (
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/constraint/acquire"
	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// A trial is a session with no closing check, so that its questions are the strategy's alone.
type trial struct {
	*acquiretest.Session
	problem *model.Problem
	target  []model.Constraint
	oracle  acquiretest.Oracle
}

func start(t *testing.T, in families.Instance) *trial {
	t.Helper()
	problem, target, err := in.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return startOn(t, problem, target)
}

func startOn(t *testing.T, problem *model.Problem, target []model.Constraint) *trial {
	t.Helper()
	session, err := acquiretest.Start(problem, events.Settings{Algorithm: "guided", Seed: 1}, acquire.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &trial{session, problem, target, acquiretest.Target(problem, target)}
}

// finish runs the session, checks that the network has the target's solutions, and returns the questions asked.
func (tr *trial) finish(t *testing.T) int {
	t.Helper()
	result, err := tr.Run(t.Context(), tr.oracle)
	if err != nil || result.Status != events.Converged {
		t.Fatalf("result %+v, error %v", result, err)
	}
	var network []model.Constraint
	for _, c := range result.Constraints.Network {
		c, _ = tr.problem.ParseConstraint(result.Constraints.Problem.Format(c))
		network = append(network, c)
	}
	tr.checkImplies(t, network, tr.target)
	tr.checkImplies(t, tr.target, network)
	return tr.Ledger.Questions()
}

func (tr *trial) checkImplies(t *testing.T, given, goals []model.Constraint) {
	t.Helper()
	stated := map[string]bool{}
	for _, c := range given {
		stated[tr.problem.Format(c)] = true
	}
	goals = slices.DeleteFunc(slices.Clone(goals), func(c model.Constraint) bool { return stated[tr.problem.Format(c)] })
	if len(goals) == 0 {
		return
	}
	between, outcome, err := solve.Find(t.Context(), tr.problem, given, solve.Options{BreakOneOf: goals, Budget: solve.Unlimited})
	if err != nil || outcome != solve.None {
		t.Errorf("the network and the target differ on %v (error %v)", between, err)
	}
}

func TestLearnsEachFamilyInFewQuestions(t *testing.T) {
	// Each bound leaves a tenth or more to chance.
	for _, c := range []struct {
		in   families.Instance
		most int
	}{
		{families.Sudoku(2, 3), 265},
		{families.Sudoku(2, 2).Flattened(), 90},
		{families.Latin(4).WithLanguage("a == b", "a != b"), 65},
		{families.Jigsaw(5, 1), 220},
		{families.Futoshiki(4, 5, 1), 110},
		{families.Queens(7), 105},
		{families.Roster(4, 3, 2, 0, 1), 125},
		{families.Exams(3, 3), 70},
		{families.JobShop(3, 3, 1), 100},
		{families.Random(20, 6, 20, 1), 190},
		{families.Features(25, 1), 175},
		{families.Murder(3, 4, 6, 1), 70},
		{families.Zebra(3, 4, 8, 1), 145},
		{families.Frequencies(4, 1), 100},
		{families.Golomb(4, 6), 40},
	} {
		t.Run(c.in.Name, func(t *testing.T) {
			if asked := start(t, c.in).finish(t); asked > c.most {
				t.Errorf("asked %d questions, want at most %d", asked, c.most)
			}
		})
	}
}

func TestRandomPuzzlesAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(60) {
		puzzle, err := acquiretest.RandomPuzzle(seed)
		if err != nil {
			t.Fatal(err)
		}
		tr := startOn(t, puzzle.Problem, puzzle.Target)
		tr.Workers = 1 + int(seed%3)
		result, err := tr.Run(t.Context(), tr.oracle)
		if err == nil {
			err = puzzle.Check(result)
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestTheNetworkGuidesWhereNamesDoNot(t *testing.T) {
	const people = 40
	cliques := families.Meetings(people, 8, 10, 1).Shuffled(1)
	scattered := families.Colouring(people, 8, len(cliques.Target), 1)
	if guided, blind := start(t, cliques).finish(t), start(t, scattered).finish(t); guided > blind*4/5 {
		t.Errorf("cliques took %d questions, and as many scattered constraints %d", guided, blind)
	}
}

func TestMostQuestionsAreSmall(t *testing.T) {
	tr := start(t, families.Latin(5))
	tr.finish(t)
	var sizes []int
	for _, entry := range tr.Ledger.Entries() {
		sizes = append(sizes, len(entry.Values))
	}
	if slices.Sort(sizes); sizes[len(sizes)*3/4] != 2 {
		t.Errorf("sizes %v, want three in four to be pairs", sizes)
	}
}

func TestOpenQuestionsDoNotOverlap(t *testing.T) {
	in := families.Random(30, 8, 50, 1)
	alone := start(t, in).finish(t)
	tr := start(t, in)
	tr.Workers = 4
	if asked := tr.finish(t); asked > alone*115/100 || tr.Rounds > alone/3 {
		t.Errorf("four workers took %d questions in %d rounds, and one took %d", asked, tr.Rounds, alone)
	}
}

func TestImpliedConstraintsGoUnasked(t *testing.T) {
	problem, target := parse(t, `{variables: [{name: x, shape: [12], domain: 1..300}], language: ["a < b", "a != b"]}`)
	for j := range model.Var(12) {
		for i := range j {
			target = append(target, model.Constraint{Relation: problem.Language[0], Scope: []model.Var{i, j}})
		}
	}
	if asked := startOn(t, problem, target).finish(t); asked >= len(target) {
		t.Errorf("asked %d questions about a chain that implies all of %d constraints", asked, len(target))
	}
}

func TestNamedValuesAndKnownConstraints(t *testing.T) {
	problem, target := parse(t, `
variables:
  - {name: paint, shape: [5], domain: [red, green, blue]}
  - {name: size, shape: [3], domain: 1..4}
language: ["a == b", "a != b", "a < b", 'a != "red"', "a + b == c"]
known: ["paint[0] != paint[1]", "size[0] * size[1] != 4"]`,
		"paint[0] != paint[1]", "size[0] * size[1] != 4", `paint[2] != "red"`, "paint[3] == paint[4]", "size[0] + size[1] == size[2]")
	tr := startOn(t, problem, target)
	tr.finish(t)
	for _, entry := range tr.Ledger.Entries() {
		a, _ := problem.Assignment(entry.Values)
		if slices.ContainsFunc(problem.Known, func(c model.Constraint) bool { return c.Rejects(a) }) {
			t.Errorf("%s breaks a known constraint", entry.ID)
		}
	}
}

func TestExamplesLeaveLittleButTheRules(t *testing.T) {
	tr := start(t, families.Colouring(30, 4, 45, 1))
	solver := solve.New(tr.problem, tr.target)
	for seed := range uint64(30) {
		a, _, err := solver.Find(t.Context(), solve.Options{Seed: seed, Prefer: solve.Random, Budget: solve.Ample})
		question := events.Question{ID: tr.Ledger.NextID(), Form: events.Assignment, Values: tr.problem.Values(a)}
		if err == nil {
			err = tr.Record(events.Asked{Question: question, Purpose: events.Example}, events.Answered{Question: question.ID, Verdict: events.Yes})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if asked := tr.finish(t); asked > len(tr.target)*3/2 {
		t.Errorf("asked %d questions for %d constraints", asked, len(tr.target))
	}
}

func TestAResumedSessionKeepsWhatThePriorLearned(t *testing.T) {
	in := families.Sudoku(2, 3)
	unbroken := start(t, in).finish(t)
	tr := start(t, in)
	for range unbroken * 9 / 10 {
		if _, err := tr.Step(t.Context(), tr.oracle); err != nil {
			t.Fatal(err)
		}
	}
	var err error
	if tr.Session, err = acquiretest.Replay(tr.Log, acquire.Options{}); err != nil {
		t.Fatal(err)
	}
	if asked := tr.finish(t); asked > unbroken+8 {
		t.Errorf("asked %d questions, and %d without the break", asked, unbroken)
	}
}

func TestAnOracleThatSkipsLargeQuestionsGetsSmallOnes(t *testing.T) {
	tr, skips := start(t, families.Latin(5)), 0
	answer := tr.oracle
	tr.oracle = func(q events.Question) events.Answered {
		if len(q.Values) > 8 {
			skips++
			return events.Answered{Verdict: events.Skip}
		}
		return answer(q)
	}
	if asked := tr.finish(t); skips == 0 || skips > asked/10 || asked > 250 {
		t.Errorf("%d of %d questions were skipped", skips, asked)
	}
}

func TestTheEstimateIsOfTheRightOrder(t *testing.T) {
	in := families.Colouring(25, 6, 40, 1)
	total, tr := start(t, in).finish(t), start(t, in)
	for asked := 1; asked < total; asked++ {
		if _, err := tr.Step(t.Context(), tr.oracle); err != nil {
			t.Fatal(err)
		}
		if estimate, left := tr.Learner.Progress().Remaining, total-asked; asked > total/4 && (estimate > 2*left+30 || estimate < left/2-5) {
			t.Fatalf("after %d of %d questions, %d more were expected", asked, total, estimate)
		}
	}
}

func parse(t *testing.T, text string, lines ...string) (*model.Problem, []model.Constraint) {
	t.Helper()
	problem, err := model.ParseProblem("problem.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	var target []model.Constraint
	for _, line := range lines {
		c, err := problem.ParseConstraint(line)
		if err != nil {
			t.Fatal(err)
		}
		target = append(target, c)
	}
	return problem, target
}

func TestARuleOnOneFlagComesBeforeTheClausesThatItForces(t *testing.T) {
	const file = `{variables: [{name: f, shape: [20], domain: 0..1}], language: ["a == 1", "a == 0 || b == 1", "a == 0 || b == 1 || c == 1"]}`
	problem, target := parse(t, file, "f[3] == 1", "f[11] == 1")
	if asked := startOn(t, problem, target).finish(t); asked > 250 {
		t.Errorf("asked %d questions about two flags", asked)
	}
}
