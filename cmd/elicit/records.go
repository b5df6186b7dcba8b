package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker"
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
		err := a.connected(ctx, func(conn *broker.Conn) error {
			conn.Journal.Read(ctx, session)(yield)
			return nil
		})
		if err != nil {
			yield(events.Record{}, err)
		}
	}
}

// A logFile exports a log as it is read. It leaves the file alone until it has all that the file holds,
// so a session that never starts, or a failed write, replaces nothing.
type logFile struct {
	destination
	// held is the number of events that the file had.
	held    uint64
	pending bytes.Buffer
	file    *os.File
	out     *bufio.Writer
	err     error
}

// claim refuses a file that holds anything but the start of this session's stored log.
func (l *logFile) claim(ctx context.Context, log *journal.Journal, session string) error {
	if !l.taken() {
		return nil
	}
	owner, last, err := readExport(l.path)
	if err != nil {
		return l.refuse("is not an intact log")
	}
	for record, err := range log.Read(ctx, session) {
		if err == nil && record.Hash == last.Hash {
			l.held = last.Seq
			return nil
		}
	}
	if owner == session {
		return l.refuse("has events that the stored session " + session + " lacks")
	}
	return l.refuse("is the log of another session, " + owner)
}

// readExport returns an exported log's session and its last event. It forgives a last line that a kill cut short.
func readExport(path string) (session string, last events.Record, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", last, err
	}
	for record, err := range events.Read(bytes.NewReader(data)) {
		if err != nil && (last.Seq == 0 || last.Seq < uint64(bytes.Count(data, []byte("\n")))) {
			return "", last, err
		} else if err == nil {
			last = record
		}
		if started, ok := record.Event.(events.Started); ok {
			session = started.Session
		}
	}
	return session, last, nil
}

func (l *logFile) record(r events.Record) {
	switch {
	case l.path == "" || l.err != nil:
	case l.out != nil:
		_, _ = l.out.Write(r.Line) // The writer keeps its first error.
		l.err = l.out.WriteByte('\n')
	default:
		l.pending.Write(r.Line)
		if l.pending.WriteByte('\n'); r.Seq >= l.held {
			l.err = l.open()
		}
	}
}

// open puts the events so far in the file's place, and goes on from there.
func (l *logFile) open() (err error) {
	// A pipe's reader would take the end of the first write for the end of the log.
	if info, err := os.Stat(l.path); err != nil || !isStream(info) {
		if err := replace(l.path, &l.pending); err != nil {
			return err
		}
	}
	if l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return err
	}
	l.out = bufio.NewWriterSize(l.file, 64<<10)
	_, err = l.pending.WriteTo(l.out)
	return err
}

func (l *logFile) close() error {
	if l.file != nil {
		l.err = cmp.Or(l.out.Flush(), l.file.Close())
	}
	if l.err != nil {
		return fmt.Errorf("exporting the log: %w", l.err)
	}
	return nil
}
