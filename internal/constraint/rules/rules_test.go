package rules

import (
	"fmt"
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/axes"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

func parse(t *testing.T, variables string) *model.Problem {
	t.Helper()
	p, err := model.ParseProblem("test.yaml", fmt.Appendf(nil, "variables: [%s]\nlanguage: ['a != b']", variables))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Finding a constraint's patterns and listing a pattern's constraints must undo each other.
func TestAPatternListsExactlyTheConstraintsThatHaveIt(t *testing.T) {
	p := parse(t, "{name: x, shape: [4, 3], domain: 1..9}, {name: y, shape: [4, 3], domain: 1..9}, "+
		"{name: monEarly, domain: 1..5}, {name: monLate, domain: 1..5}, {name: tueEarly, domain: 1..5}")
	places, having := axes.Locate(p), map[pattern][][2]model.Var{}
	for x := range model.Var(len(p.Variables)) {
		for y := range model.Var(len(p.Variables)) {
			if x == y {
				continue
			}
			for _, found := range patternsOf(model.Constraint{Relation: p.Language[0], Scope: []model.Var{x, y}}, places) {
				having[found] = append(having[found], [2]model.Var{x, y})
			}
		}
	}
	if len(having) == 0 {
		t.Fatal("no pattern was found")
	}
	for found, want := range having {
		var got [][2]model.Var
		for c := range found.instances(places) {
			got = append(got, [2]model.Var(c.Scope))
		}
		missing := slices.ContainsFunc(want, func(pair [2]model.Var) bool { return !slices.Contains(got, pair) })
		// Between families of different sizes, a link may be too long for the smaller to suggest it.
		if missing || len(got) != len(want) && found.families[0] == found.families[1] {
			t.Errorf("%v lists %v, want %v", found, got, want)
		}
	}
}

func TestAFinderOffersNoRuleThatTheAnswersSettle(t *testing.T) {
	p := parse(t, "{name: x, shape: [3, 4], domain: 1..4}")
	ledger := &events.Ledger{}
	if err := ledger.Apply(events.Started{Format: events.Format, Problem: p.Spec()}); err != nil {
		t.Fatal(err)
	}
	space, err := versionspace.New(ledger)
	if err != nil {
		t.Fatal(err)
	}
	record := func(e events.Event) {
		if err := ledger.Apply(e); err != nil {
			t.Fatal(err)
		}
		if err := space.Apply(e); err != nil {
			t.Fatal(err)
		}
	}
	answer := func(q events.Question, verdict events.Verdict) {
		q.ID = ledger.NextID()
		record(events.Asked{Question: q})
		record(events.Answered{Question: q.ID, Verdict: verdict})
		for e := space.Conclusion(); e != nil; e = space.Conclusion() {
			record(e)
		}
	}
	const size = 1 << 20
	finder := NewFinder(space)
	if rule, found := finder.Next(size); found {
		t.Fatalf("%q is offered before anything is learned", rule.Text)
	}
	answer(events.Question{Form: events.Assignment, Values: p.Values(model.Assignment{{Var: 0, Value: 1}, {Var: 1, Value: 1}})}, events.No)
	rows, found := finder.Next(size)
	if !found || len(rows.Members) != 3*6 {
		t.Fatalf("the first rule is %q, with %d constraints, want different values in each row", rows.Text, len(rows.Members))
	}
	if rule, found := NewFinder(space).Next(10); found {
		t.Errorf("%q is offered in ten bytes", rule.Text)
	}
	answer(events.Question{Form: events.Rule, Constraints: space.Texts(rows.Members)}, events.No)
	if rule, _ := finder.Next(size); slices.Equal(rule.Members, rows.Members) || finder.Regular(space.Learned()[0]) {
		t.Errorf("after a no to %q, the next rule is %q", rows.Text, rule.Text)
	}
	answer(events.Question{Form: events.Rule, Constraints: space.Texts(rows.Members)}, events.Yes)
	if !finder.Regular(space.Learned()[0]) {
		t.Error("a constraint of a pattern that is held whole is not regular")
	}
}
