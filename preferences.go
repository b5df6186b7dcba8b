package elicit

import (
	"context"
	"errors"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// A Preference reports whether the first of two outcomes is the better. Any error but ErrCannotTell stops the session.
type Preference func(ctx context.Context, first, second Assignment) (bool, error)

// LearnPreferences asks comparisons until a CP-net over the problem's variables is settled. It ends as Learn does.
func LearnPreferences(ctx context.Context, problem *model.Problem, prefers Preference, options Options) (*Result, error) {
	if problem == nil || prefers == nil {
		return nil, errors.New("learning needs a problem and a preference")
	}
	start := options.start(events.Preferences)
	start.Ask(problem, false)
	return options.run(ctx, start, func(ctx context.Context, q events.Question) (events.Verdict, error) {
		first, err := prefers(ctx, assignmentOf(q.First), assignmentOf(q.Second))
		return verdict(first, err, events.First, events.Second)
	})
}

// Columns say how to read a table of preferences, as the flags of `elicit learn preferences` do.
type Columns = swaps.Options

// LearnFromTable learns preferences from a CSV file or a workbook.
func LearnFromTable(ctx context.Context, path string, columns Columns, options Options) (*Result, error) {
	data, err := swaps.ReadTable(path, columns)
	if err != nil {
		return nil, err
	}
	start := options.start(events.Preferences)
	if err := start.LearnFrom(data); err != nil {
		return nil, err
	}
	return options.run(ctx, start, nil)
}
