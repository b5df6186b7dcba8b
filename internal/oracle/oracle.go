// Package oracle holds the things that answer questions: files, programs and Go functions.
package oracle

import (
	"cmp"
	"context"
	"errors"
	"time"

	"elicit/events"
	"elicit/internal/wire"
)

// An Oracle answers one question at a time. Its worker closes it if it is an io.Closer.
type Oracle interface {
	// Ask returns soon after ctx ends. That happens when a session ends, and for a person also when
	// the question is recalled. An error is never read as an answer.
	Ask(ctx context.Context, q events.Question) (Answer, error)
	Kind() Kind
}

// A Starter is an oracle that can get ready while its worker waits for the first question.
type Starter interface{ Start() error }

// An Answer is a verdict. A no to a conflict also names the answer that was mistaken.
type Answer struct {
	Verdict  events.Verdict
	Mistaken events.QuestionID
	// Amendment changes a limit that a person accepts.
	Amendment *events.Amendment
}

// Kind says how dear an oracle's answers are, and how long it may think.
type Kind = wire.Kind

// The kinds of oracle.
const (
	Person    = wire.Person
	Program   = wire.Program
	Simulated = wire.Simulated
)

// A person may return these from Ask instead of an answer.
var (
	ErrUndo = errors.New("undo the last answer")
	ErrQuit = errors.New("stop for now")
)

// Defaults for the oracles that are programs.
const (
	DefaultTimeout = 5 * time.Minute
	DefaultNoExit  = 10
)

// Options configure an oracle that is a program. Zero values stand for the defaults.
type Options struct {
	// Timeout is how long one answer may take.
	Timeout time.Duration
	// NoExit is the exit code by which an Exec oracle says no.
	NoExit int
}

// A Fault is an oracle's failure to answer.
type Fault struct { //nolint:errname // It reads as oracle.Fault, like fault.Input.
	Question events.Question
	// Msg completes "the oracle …".
	Msg string
	// Exited says that the program ended by itself.
	Exited bool
	// Stderr is the end of what the program wrote there.
	Stderr string
	Hint   string
}

func (f *Fault) Error() string {
	if f.Stderr == "" {
		return Brief(f)
	}
	return Brief(f) + "; its error output ends:\n" + f.Stderr
}

// Brief words an error for the log, which is shared. It leaves out a program's error output, which may hold secrets.
func Brief(err error) string {
	if f, ok := errors.AsType[*Fault](err); ok {
		return "on " + f.Question.ID.String() + " the oracle " + f.Msg
	}
	return cmp.Or(err.Error(), "the oracle failed")
}

// Func is an oracle that is a Go function. Its answers are kept as carefully as a program's.
type Func func(ctx context.Context, q events.Question) (events.Verdict, error)

// Ask implements Oracle.
func (f Func) Ask(ctx context.Context, q events.Question) (Answer, error) {
	verdict, err := f(ctx, q)
	return Answer{Verdict: verdict}, err
}

// Kind implements Oracle.
func (Func) Kind() Kind { return Program }
