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

	"elicit/internal/fault"
	"elicit/internal/terminal"
)

// An exitCode is how the process ends. A command that has already said why returns one as its error.
type exitCode int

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

// report prints an error and its hint, and returns the exit code that it calls for.
func report(w io.Writer, err error) exitCode {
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
	code, hint := exitFault, ""
	if input, ok := errors.AsType[*fault.Input](err); ok {
		code, hint = exitBadInput, input.Hint
	}
	if h, ok := errors.AsType[hinted](err); ok {
		hint = h.hint
	}
	fmt.Fprintln(w, "error:", terminal.Paragraph(err.Error()))
	if hint != "" {
		fmt.Fprintln(w, "hint:", terminal.Paragraph(hint))
	}
	return code
}

// usageError turns cobra's refusal of a command line into bad input.
func usageError(cmd *cobra.Command, err error) error {
	if _, ok := errors.AsType[*fault.Input](err); ok {
		return err
	}
	refusal := fault.Inputf("%s", strings.TrimSpace(err.Error()))
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if nearest := fault.Suggest(unknown.GetSpecifiedName(), settingNames(cmd)); nearest != "" && cmd.Flag(nearest) != nil {
			return refusal.WithHint("did you mean --%s?", nearest)
		}
	}
	if !cmd.Runnable() {
		return refusal.WithHint("see `%s --help`", cmd.CommandPath())
	}
	return refusal.WithHint("the usage is `%s`; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
}

// anyOf lists choices: "a, b or c".
func anyOf(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
