package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"

	"elicit/events"
)

// A logFile exports a log as it is read. It leaves the file alone until the first record comes,
// so a session that never starts replaces nothing.
type logFile struct {
	path string
	file *os.File
	out  *bufio.Writer
	err  error
}

func (l *logFile) record(r events.Record) {
	if l.path == "" || l.err != nil {
		return
	}
	if l.file == nil {
		if l.file, l.err = os.Create(l.path); l.err != nil {
			return
		}
		l.out = bufio.NewWriterSize(l.file, 64<<10)
	}
	_, _ = l.out.Write(r.Line) // The writer keeps its first error.
	l.err = l.out.WriteByte('\n')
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
