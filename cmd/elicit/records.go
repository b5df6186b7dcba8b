package main

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"

	"elicit/events"
	"elicit/internal/fault"
)

// records are a verified log. An error ends them.
type records = iter.Seq2[events.Record, error]

// anyLog reads an exported log if name is a file or "-", and else the session of that name.
func (a *app) anyLog(ctx context.Context, name string) records {
	if name == "-" {
		return untilDone(ctx, events.Read(a.stdin))
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() || err != nil && filepath.Ext(name) != ".jsonl" {
		return a.storedLog(ctx, name)
	}
	return func(yield func(events.Record, error) bool) {
		file, err := os.Open(name)
		if err != nil {
			yield(events.Record{}, fault.Inputf("%v", errors.Unwrap(err)).At(name, 0).
				WithHint("name a session, or a file from `elicit log` or --log"))
			return
		}
		defer file.Close()
		untilDone(ctx, events.Read(file))(yield)
	}
}

func untilDone(ctx context.Context, log records) records {
	return func(yield func(events.Record, error) bool) {
		for record, err := range log {
			if err = cmp.Or(err, ctx.Err()); !yield(record, err) || err != nil {
				return
			}
		}
	}
}

func (a *app) storedLog(ctx context.Context, session string) records {
	return func(yield func(events.Record, error) bool) {
		conn, err := a.connect(ctx)
		if err != nil {
			yield(events.Record{}, err)
			return
		}
		defer conn.Close()
		conn.Journal.Read(ctx, session)(yield)
	}
}
