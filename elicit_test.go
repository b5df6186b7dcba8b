package elicit_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"elicit"
	"elicit/model"
)

func parse(t *testing.T, text string) *model.Problem {
	t.Helper()
	problem, err := model.ParseProblem("meeting.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return problem
}

func wantMeetingRules(t *testing.T, result *elicit.Result, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	want := []string{`room != "attic"`, "start < end"}
	if result.Status != elicit.Converged || !slices.Equal(slices.Sorted(slices.Values(result.Constraints)), want) {
		t.Errorf("got %+v, want %q", result, want)
	}
}

func TestAnInterruptedSessionResumesWithEveryAnswerKept(t *testing.T) {
	offline := errors.New("the calendar is offline")
	for _, cause := range []error{offline, context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		calls, options := 0, elicit.Options{Data: t.TempDir()}
		failing := func(ctx context.Context, a elicit.Assignment) (bool, error) {
			if calls++; calls != 4 {
				return bookable(ctx, a)
			}
			if errors.Is(cause, context.Canceled) {
				cancel()
			}
			return false, cause
		}
		stopped, err := elicit.Learn(ctx, parse(t, meeting), failing, options)
		if !errors.Is(err, cause) || stopped.Status != elicit.Stopped {
			t.Fatalf("got %+v, %v; want to be stopped by %v", stopped, err, cause)
		}

		options.Resume = true
		result, err := elicit.Learn(t.Context(), parse(t, meeting), failing, options)
		if wantMeetingRules(t, result, err); calls != result.Questions+1 {
			t.Errorf("%d calls for %d questions, want one repeat", calls, result.Questions)
		}
	}
}

func TestAWiderLanguageReopensACollapsedSession(t *testing.T) {
	options := elicit.Options{Data: t.TempDir(), Workers: 3}
	narrow := parse(t, strings.Replace(meeting, `"a < b", `, "", 1))
	if result, err := elicit.Learn(t.Context(), narrow, bookable, options); err != nil || result.Status != elicit.Collapsed {
		t.Fatalf("got %+v, %v; want a collapse", result, err)
	}
	options.Resume = true
	result, err := elicit.Learn(t.Context(), parse(t, meeting), bookable, options)
	wantMeetingRules(t, result, err)

	if _, err := elicit.Learn(t.Context(), narrow, bookable, options); err == nil {
		t.Error("the language was narrowed again")
	}
}

func TestCannotTellIsNotANo(t *testing.T) {
	result, err := elicit.Learn(t.Context(), parse(t, meeting),
		func(context.Context, elicit.Assignment) (bool, error) { return false, elicit.ErrCannotTell }, elicit.Options{})
	if err != nil || len(result.Constraints) > 0 {
		t.Errorf("got %+v, %v; want no constraint", result, err)
	}
}

func TestRulesAndExamplesSaveQuestions(t *testing.T) {
	problem := parse(t, "variables: [{name: x, shape: [6], domain: 1..6}]\nlanguage: [a != b, a < b]")
	distinct := func(_ context.Context, a elicit.Assignment) (bool, error) {
		seen := map[any]bool{}
		for _, value := range a {
			seen[value] = true
		}
		return len(seen) == len(a), nil
	}
	rules := func(_ context.Context, r elicit.Rule) (bool, error) {
		return !slices.ContainsFunc(r.Constraints, func(c string) bool { return !strings.Contains(c, "!=") }), nil
	}
	var log strings.Builder
	example := elicit.Assignment{"x[0]": 6, "x[1]": 5, "x[2]": 4, "x[3]": 3, "x[4]": 2, "x[5]": 1}
	result, err := elicit.Learn(t.Context(), problem, distinct, elicit.Options{Rules: rules, Examples: []elicit.Assignment{example}, Log: &log})
	if err != nil || result.Status != elicit.Converged || len(result.Constraints) != 15 {
		t.Fatalf("got %+v, %v; want every pair to differ", result, err)
	}
	for _, want := range []string{`"source":"example 1"`, `"kind":"rule"`} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %s", want)
		}
	}

	_, err = elicit.Learn(t.Context(), problem, distinct, elicit.Options{Examples: []elicit.Assignment{example, {"x[0]": 9}}})
	if err == nil || !strings.Contains(err.Error(), `example 2: x[0] has no value "9"`) {
		t.Errorf("got %v, want the bad example named", err)
	}
}

func TestPreferencesByAskingAndFromATable(t *testing.T) {
	menu := parse(t, "variables: [{name: main, domain: [fish, meat]}, {name: wine, domain: [red, white]}]")
	utility := func(a elicit.Assignment) (sum int) {
		if a["main"] == "fish" {
			sum += 2
		}
		if (a["main"] == "fish") == (a["wine"] == "white") {
			sum++
		}
		return sum
	}
	asked, err := elicit.LearnPreferences(t.Context(), menu, func(_ context.Context, first, second elicit.Assignment) (bool, error) {
		return utility(first) > utility(second), nil
	}, elicit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "menu.csv")
	pairs := "better.main,better.wine,worse.main,worse.wine\n" + strings.Repeat("fish,white,fish,red\nmeat,red,meat,white\nfish,red,meat,red\n", 9)
	if err := os.WriteFile(path, []byte(pairs), 0o600); err != nil {
		t.Fatal(err)
	}
	read, err := elicit.LearnFromTable(t.Context(), path, elicit.Columns{}, elicit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range []*elicit.Result{asked, read} {
		better := func(main, wine, than string) bool {
			outcome := func(wine string) model.Outcome {
				o, err := result.Net.Attributes.Outcome(model.Values{
					{Variable: "main", Value: model.Literal{Name: main}}, {Variable: "wine", Value: model.Literal{Name: wine}}})
				if err != nil {
					t.Fatal(err)
				}
				return o
			}
			return result.Net.Prefers(outcome(wine), outcome(than))
		}
		if result.Status != elicit.Converged || !better("fish", "white", "red") || !better("meat", "red", "white") {
			t.Errorf("got %+v, want white with fish and red with meat", result)
		}
	}
}
