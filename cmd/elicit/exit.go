package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/oracle"
	"elicit/internal/ui/terminal"
)

// An exitCode is how the process ends. A command that has already said why returns one as its error.
type exitCode int //nolint:errname // It is a code first, and an error only to travel.

//nolint:errname // As above.
const (
	exitOK        exitCode = 0
	exitFault     exitCode = 1
	exitBadInput  exitCode = 2
	exitCollapsed exitCode = 3
	exitStopped   exitCode = 4
)

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

// hinted is a fault with a way out. Bad input carries its own.
type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

func withHint(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

// reportError prints an error and its hint, and returns the exit code that it calls for.
func reportError(w io.Writer, err error) exitCode {
	if err == nil {
		return exitOK
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return code
	}
	if errors.Is(err, context.Canceled) {
		fmt.Fprintln(w, "interrupted")
		return exitStopped
	}
	code, hint := diagnose(err)
	fmt.Fprintln(w, "error:", terminal.Paragraph(err.Error()))
	if hint != "" {
		fmt.Fprintln(w, "hint:", terminal.Paragraph(hint))
	}
	return code
}

// diagnose picks an error's exit code, and words a way out for the command line.
func diagnose(err error) (code exitCode, hint string) {
	for ; err != nil; err = firstCause(err) {
		switch e := err.(type) { //nolint:errorlint // The loop unwraps.
		case *fault.Input:
			return exitBadInput, e.Hint
		case *journal.NotFoundError:
			return exitBadInput, "`elicit sessions` lists those that there are; --data and --nats say where to look"
		case *journal.ExistsError:
			return exitBadInput, "give --session another name, or carry that one on with `elicit resume`"
		case *events.UnknownQuestionError:
			return exitBadInput, "`elicit log` lists its questions"
		case *events.NewerFormatError:
			return exitBadInput, "upgrade elicit"
		case *journal.BusyError:
			return exitFault, "wait for that process to finish, or stop it"
		case *journal.DamagedError:
			return exitFault, "`elicit recover` saves what is intact"
		case *broker.InUseError:
			return exitFault, "stop that process, or name another folder with --data"
		case *broker.ConnectError:
			return exitFault, e.Hint
		case *oracle.Fault:
			return exitFault, e.Hint
		case hinted:
			return exitFault, e.hint
		}
		switch err { //nolint:errorlint // The loop unwraps.
		case journal.ErrFull:
			return exitFault, "free some space, then `elicit resume`: every acknowledged answer is kept"
		case journal.ErrUnavailable:
			return exitFault, "once it is back, `elicit resume` carries a session on: every acknowledged answer is kept"
		}
	}
	return exitFault, ""
}

func firstCause(err error) error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		return several.Unwrap()[0]
	}
	return errors.Unwrap(err)
}

// usageError turns cobra's refusal of a command line into bad input.
func usageError(cmd *cobra.Command, err error) error {
	if _, ok := errors.AsType[*fault.Input](err); ok {
		return err
	}
	refusal := fault.Inputf("%s", strings.TrimSpace(err.Error()))
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if nearest := fault.Suggest(unknown.GetSpecifiedName(), names); nearest != "" {
			return refusal.WithHint("did you mean --%s?", nearest)
		}
	}
	if !cmd.Runnable() {
		return refusal.WithHint("see `%s --help`", cmd.CommandPath())
	}
	return refusal.WithHint("the usage is `%s`; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
}
