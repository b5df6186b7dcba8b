package acquire_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
)

func grantedRules(s *acquiretest.Session) (texts []string) {
	for _, e := range s.Ledger.Entries() {
		if e.Form == events.Rule && e.Verdict() == events.Yes {
			texts = append(texts, e.Text)
		}
	}
	return texts
}

func TestRulesSaveQuestions(t *testing.T) {
	t.Parallel()
	for name, instance := range map[string]families.Instance{
		"roster": families.Roster(6, 3, 2, 0, 1), "roster with an exception": families.Roster(6, 3, 2, 1, 1), "sudoku": families.Sudoku(2, 3),
	} {
		z := generated(t, instance)
		plain := run(t, z.start(t, events.Settings{}), z.oracle())
		r := run(t, z.start(t, events.Settings{Rules: true}), z.oracle())
		if z.wantLearned(t, r); 4*r.Questions > 3*plain.Questions {
			t.Errorf("%s: %d questions with rules, and %d without", name, r.Questions, plain.Questions)
		}
	}
}

func TestRulesAreAskedInTheUsersWords(t *testing.T) {
	t.Parallel()
	days, shifts := []string{"mon", "tue", "wed", "thu", "fri"}, []string{"early", "late", "night"}
	for _, c := range []struct {
		variables string
		name      func(day, shift int) string
		want      []string
	}{
		{
			"{name: nurse, shape: [5, 3], domain: 1..6, axes: [{name: day}, {name: shift, labels: [early, late, night]}]}",
			func(day, shift int) string { return fmt.Sprintf("nurse[%d][%d]", day, shift) },
			[]string{
				"Each nurse works at most 1 shift a day. Is that a rule?",
				"No nurse works the early shift the day after the night shift. Is that a rule?",
			},
		},
		{
			"",
			func(day, shift int) string { return days[day] + "_" + shifts[shift] },
			[]string{"Nobody works more than 1 shift a day. Is that a rule?"},
		},
	} {
		var scalars, target []string
		for day := range days {
			for shift := range shifts {
				scalars = append(scalars, "{name: "+c.name(day, shift)+", domain: 1..6}")
				target = append(target, c.name(day, min(shift, (shift+1)%3))+" != "+c.name(day, max(shift, (shift+1)%3)))
			}
			if day > 0 {
				target = append(target, c.name(day-1, 2)+" != "+c.name(day, 0))
			}
		}
		if c.variables == "" {
			c.variables = strings.Join(scalars, ", ")
		}
		z := written(t, c.variables, comparisons, target...)
		s := z.start(t, events.Settings{Rules: true})
		z.wantLearned(t, run(t, s, z.oracle()))
		if got := grantedRules(s); !slices.Contains(got, c.want[0]) || len(got) > 1 && len(c.want) > 1 && !slices.Contains(got, c.want[1]) {
			t.Errorf("the rules are %q, want %q", got, c.want)
		}
	}
}

func TestASpotCheckWithdrawsAFalseYesToARule(t *testing.T) {
	t.Parallel()
	z := written(t, "{name: x, shape: [8], domain: 1..9}", "'a != b'", "x[0] != x[1]")
	s := z.start(t, events.Settings{Rules: true})
	var granted events.QuestionID
	z.wantLearned(t, run(t, s, func(q events.Question) events.Answered {
		if q.Form == events.Rule && granted == 0 {
			granted = q.ID
			return events.Answered{Verdict: events.Yes}
		}
		return z.oracle()(q)
	}))
	if granted == 0 || !s.Ledger.Entry(granted).Withdrawn {
		t.Errorf("the yes to the rule %s was not withdrawn", granted)
	}
}
