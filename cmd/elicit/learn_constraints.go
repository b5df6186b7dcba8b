package main

import (
	"github.com/spf13/cobra"

	"elicit/coordinator"
	"elicit/events"
	"elicit/examples"
	"elicit/internal/constraint/acquire"
	"elicit/internal/fault"
	"elicit/internal/session"
	"elicit/internal/table"
	"elicit/model"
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
		if s.started.Examples, err = s.readExamples(problem); err != nil {
			return err
		}
		return s.submit(cmd)
	}
	return cmd
}

// readExamples reads --examples, or else the past solutions from which a built-in example starts.
func (s *start) readExamples(problem *model.Problem) ([]coordinator.Example, error) {
	if s.example == nil || !s.example.FromSolutions || s.asking.examples != "" {
		return s.asking.readExamples(s.app, problem)
	}
	data, err := examples.Files.ReadFile(s.example.Solutions)
	if err != nil {
		return nil, err
	}
	file, err := table.Load(s.example.Solutions, data)
	if err != nil {
		return nil, err
	}
	solutions, err := s.asking.sheet.readFile(s.app, file, problem)
	if err != nil {
		return nil, err
	}
	return session.Examples(solutions, problem), nil
}
