package elicit_test

import (
	"context"
	"errors"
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
