package main

import (
	"context"
	"errors"
	"io/fs"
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
		return events.Read(a.stdin)
	}
	info, err := os.Stat(name)
	if (err != nil || info.IsDir()) && filepath.Ext(name) != ".jsonl" {
		return a.storedLog(ctx, name)
	}
	return func(yield func(events.Record, error) bool) {
		file, err := os.Open(name)
		if failure, failed := errors.AsType[*fs.PathError](err); failed {
			yield(events.Record{}, fault.Inputf("%v", failure.Err).At(name, 0).
				WithHint("name a session, or a file from `elicit log` or --log"))
			return
		}
		defer file.Close()
		events.Read(file)(yield)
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
