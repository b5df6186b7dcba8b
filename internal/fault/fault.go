// Package fault describes bad usage and bad input: what is wrong, where, and how to put it right.
package fault

import (
	"errors"
	"fmt"
)

// Input is an error in what a user typed or supplied. A command that meets one exits 2.
type Input struct { //nolint:errname // The package's name already says that it is an error.
	File string // Empty where the input is not a file.
	Line int    // From 1; 0 where no line is to blame.
	Msg  string
	Hint string // A way out, shown apart from the message.
	Err  error  // The cause, if any; Msg already tells of it.
}

// Inputf words a fault as fmt.Errorf would, %w included. It keeps the hint of a fault that it wraps.
func Inputf(format string, args ...any) *Input {
	err := fmt.Errorf(format, args...)
	e := &Input{Msg: err.Error(), Err: errors.Unwrap(err)}
	if cause, ok := errors.AsType[*Input](e.Err); ok {
		e.Hint = cause.Hint
	}
	return e
}

// At says where the fault is, and returns e.
func (e *Input) At(file string, line int) *Input {
	e.File, e.Line = file, line
	return e
}

// WithHint offers a way out, and returns e.
func (e *Input) WithHint(format string, args ...any) *Input {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Suggesting replaces the hint by the nearest spelling of word, if there is one, and returns e.
func (e *Input) Suggesting(word string, among []string) *Input {
	if near := Suggest(word, among); near != "" {
		return e.WithHint("did you mean %q?", near)
	}
	return e
}

func (e *Input) Error() string {
	switch {
	case e.File != "" && e.Line > 0:
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Msg)
	case e.File != "":
		return e.File + ": " + e.Msg
	case e.Line > 0:
		return fmt.Sprintf("line %d: %s", e.Line, e.Msg)
	}
	return e.Msg
}

func (e *Input) Unwrap() error { return e.Err }

// Locate returns err as a fault at the given place, with its hint if it has one. Nil stays nil.
func Locate(err error, file string, line int) error {
	if err == nil {
		return nil
	}
	return Inputf("%w", err).At(file, line)
}
