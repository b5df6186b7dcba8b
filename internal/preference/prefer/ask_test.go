package prefer_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/testkit/families"
	"elicit/model"
)

func TestAskingLearnsAnyNetWithinTheBoundExactly(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		parents := random.IntN(3)
		target := families.CPNet(1+random.IntN(5), parents, 2+random.IntN(2), seed)
		settings := events.Settings{Seed: seed}
		if seed%2 == 0 {
			settings.MaxParents = &parents
		}
		s := byAsking(t, target, settings)
		wantSameNet(t, s.finish(), target)
		if repeats := func(a events.Asked) bool { return a.Repeats != 0 }; s.ledger.End.Status != events.Converged || slices.ContainsFunc(all[events.Asked](s.log), repeats) {
			t.Fatalf("seed %d: it repeated a question, or ended %+v", seed, s.ledger.End)
		}
	}
}

func TestAskingNeedsFewQuestions(t *testing.T) {
	target := families.CPNet(8, 2, 2, 1)
	s := byAsking(t, target, events.Settings{MaxParents: new(2)})
	// There are 1,024 swaps, and the tables alone hold 27 bits.
	if wantSameNet(t, s.finish(), target); s.ledger.Questions() > 100 {
		t.Errorf("it asked %d questions", s.ledger.Questions())
	}
}

func TestAskingLooksFurtherWhenTheAnswersCallForIt(t *testing.T) {
	target := parity(6, 3)
	wantSameNet(t, byAsking(t, target, events.Settings{}).finish(), target)
	s := byAsking(t, target, events.Settings{MaxParents: new(2)})
	if s.finish(); s.ledger.End.Status != events.Collapsed || !strings.Contains(s.ledger.End.Reason, "about x1;") {
		t.Errorf("with too low a bound it ended %+v", s.ledger.End)
	}
}

func TestACycleInTheAnswersCollapsesUnlessAllowed(t *testing.T) {
	target := parity(2, 1)
	target.Tables[1] = model.CPTable{Parents: []int{0}, Rules: target.Tables[0].Rules}
	wantSameNet(t, byAsking(t, target, events.Settings{AllowCycles: true}).finish(), target)
	s := byAsking(t, target, events.Settings{})
	if got := s.finish(); s.ledger.End.Status != events.Collapsed || !strings.Contains(s.ledger.End.Reason, "cycle") || got.Arcs != 1 {
		t.Errorf("it ended %+v with\n%s", s.ledger.End, words(got))
	}
}

func TestSkippedContextsStayUnknown(t *testing.T) {
	for seed := range uint64(20) {
		target := families.CPNet(5, 2, 2, seed)
		for _, table := range target.Tables {
			if len(table.Parents) == 2 {
				delete(table.Rules, model.Context(seed%4))
			}
		}
		wantSameNet(t, byAsking(t, target, events.Settings{Seed: seed, MaxParents: new(2)}).finish(), target)
	}
}

func TestValuesAreComparedAcrossASkippedPair(t *testing.T) {
	for seed := range uint64(60) {
		random, target := rand.New(rand.NewPCG(seed, 0)), families.CPNet(3, 1, 3+int(seed%3), seed)
		for attribute := range target.Tables {
			table := &target.Tables[attribute]
			for _, context := range table.Known() {
				order, compared := table.Rules[context], [][2]int(nil)
				for range order {
					places := random.Perm(len(order))
					compared = append(compared, [2]int{order[places[0]], order[places[1]]})
				}
				table.Set(context, model.NewPreference(order, compared))
			}
		}
		got := byAsking(t, target, events.Settings{Seed: seed, Noise: 0.02 * float64(seed%2)}).finish()
		prefers := func(net *model.CPNet) (pairs [][2]model.Outcome) {
			all := []int{0, 1, 2}
			count, _ := net.Attributes.Contexts(all)
			for i := range count * count {
				if a, b := net.Attributes.ContextValues(all, i/count), net.Attributes.ContextValues(all, i%count); net.Prefers(a, b) {
					pairs = append(pairs, [2]model.Outcome{a, b})
				}
			}
			return pairs
		}
		if !reflect.DeepEqual(prefers(got.Net), prefers(target)) {
			t.Errorf("seed %d: got\n%s\nwant %v", seed, words(got), target.Tables)
		}
	}
}

func TestAnOracleThatSkipsEverythingGivesNoRule(t *testing.T) {
	target := model.NewCPNet(families.CPNet(3, 0, 3, 1).Attributes)
	wantSameNet(t, byAsking(t, target, events.Settings{Noise: 0.02}).finish(), target)
}

func TestOneWrongAnswerAnywhereIsOutvoted(t *testing.T) {
	target, settings := families.CPNet(5, 2, 2, 1), events.Settings{Noise: 0.02}
	clean := byAsking(t, target, settings)
	clean.finish()
	for wrong := range events.QuestionID(clean.ledger.Questions()) {
		wantSameNet(t, byAsking(t, target, settings).lies(func(id events.QuestionID) bool { return id == wrong+1 }).finish(), target)
	}
}

func TestAskingSurvivesTheNoiseThatItIsToldOf(t *testing.T) {
	for seed := range uint64(10) {
		random, target := rand.New(rand.NewPCG(seed, 1)), families.CPNet(5, 2, 2, seed)
		s := byAsking(t, target, events.Settings{Seed: seed, Noise: 0.1, MaxParents: new(2)})
		wantSameNet(t, s.lies(func(events.QuestionID) bool { return random.Float64() < 0.1 }).finish(), target)
	}
}

func TestAnOracleThatFlipsCoinsCollapses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	s := byAsking(t, families.CPNet(5, 0, 2, 1), events.Settings{Noise: 0.02})
	if s.lies(func(events.QuestionID) bool { return random.IntN(2) == 0 }).finish(); s.ledger.End.Status != events.Collapsed {
		t.Errorf("it ended %+v", s.ledger.End)
	}
}

func TestRetractingTheWrongAnswerMendsTheNet(t *testing.T) {
	target := families.CPNet(5, 2, 2, 1)
	s := byAsking(t, target, events.Settings{MaxParents: new(2)}).lies(func(id events.QuestionID) bool { return id == 3 })
	s.finish()
	before := s.ledger.Questions()
	s.emit(events.Withdrawn{Question: 3, By: "me"})
	if text := words(s.result()); !strings.Contains(text, "unfinished") {
		t.Errorf("after the retraction, got\n%s", text)
	}
	if wantSameNet(t, s.finish(), target); s.ledger.Questions()-before > before/4 {
		t.Errorf("after %d questions it asked %d more", before, s.ledger.Questions()-before)
	}
}

func TestUndoAsksTheSameQuestionAgain(t *testing.T) {
	s := byAsking(t, families.CPNet(4, 2, 2, 1), events.Settings{})
	for range 7 {
		s.step()
	}
	s.emit(events.Withdrawn{Question: 7, By: "me"})
	if s.step(); s.ledger.Entry(8).Repeats != 7 {
		t.Errorf("after %+v came %+v", s.ledger.Entry(7), s.ledger.Entry(8))
	}
}

func TestWorkersAndCrashesChangeNoQuestion(t *testing.T) {
	target, settings := families.CPNet(5, 2, 2, 1), events.Settings{Seed: 7, Noise: 0.02}
	alone, crowd := byAsking(t, target, settings), byAsking(t, target, settings)
	want, busiest := words(alone.finish()), 0
	for crowd.workers = 4; crowd.step(); busiest = max(busiest, 1+len(crowd.ledger.Open())) {
		crowd.replay(append(slices.Clone(crowd.log), events.Resumed{}))
	}
	if got := words(crowd.result()); got != want || busiest != 4 {
		t.Errorf("with %d questions open at once, got\n%s\nwant\n%s", busiest, got, want)
	}
}
