package main

import (
	"github.com/spf13/cobra"

	"elicit/events"
	"elicit/internal/constraint/acquire"
	"elicit/internal/fault"
)

func newLearnConstraintsCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "constraints PROBLEM",
		Short: "Learn a constraint network by asking questions",
		Long: `Learn a constraint network by asking whether assignments are acceptable, and audit it against the answers.
With no oracle flag, you answer at the terminal.`,
		Example: `  elicit learn constraints --example roster
  elicit learn constraints ward.yaml --examples past.csv --out ward.constraints
  elicit learn constraints bike.yaml --oracle-exec ./validator.sh --workers 4`,
		Args: cobra.MaximumNArgs(1),
	}
	s := newStart(app, cmd, events.Constraints)
	s.asking.add(cmd.Flags())

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := s.check(args, s.asking.examples); err != nil {
			return err
		}
		if s.input == "" {
			return s.noInput("a problem file")
		}
		problem, err := s.readProblem()
		if err != nil {
			return err
		}
		if err := acquire.CheckProblem(problem); err != nil {
			return fault.Locate(err, s.input, 0)
		}
		if err := s.ask(problem); err != nil {
			return err
		}
		if s.started.Examples, err = s.asking.readExamples(app, problem); err != nil {
			return err
		}
		return s.submit(cmd)
	}
	return cmd
}
