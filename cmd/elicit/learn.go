package main

import (
	"slices"

	"github.com/spf13/cobra"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/examples"
	"elicit/internal/constraint/acquire"
	"elicit/internal/fault"
	"elicit/internal/oracle"
	"elicit/internal/session"
	"elicit/internal/session/learners"
	"elicit/internal/table"
	"elicit/internal/ui/words"
	"elicit/model"
)

func newLearnCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Learn constraints or preferences",
		Example: `  elicit learn constraints --example roster
  elicit learn preferences --example dinners`,
	}
	cmd.AddCommand(newLearnConstraintsCommand(app), newLearnPreferencesCommand(app))
	requireSubcommand(cmd)
	return cmd
}

// A start is the run of a new session.
type start struct {
	*run
	asking  askingFlags
	started *session.Start

	exampleName string
	// example is set where the input is built in.
	example *examples.Example
	// input names the problem or the table.
	input string
}

func newStart(app *app, cmd *cobra.Command, subject events.Subject) *start {
	flags, algorithms := cmd.Flags(), learners.Algorithms(subject)
	s := &start{run: newRun(app, flags), started: session.New(subject)}
	flags.StringVar(&s.started.Session, "session", "", "the session's `NAME` (default a new one, after the input)")
	flags.StringVar(&s.started.Settings.Algorithm, "algorithm", algorithms[0], "learn with `NAME`: "+words.Either(algorithms))
	flags.Uint64Var(&s.started.Settings.Seed, "seed", s.started.Settings.Seed, "seed the random choices with `N`")
	flags.StringVar(&s.exampleName, "example", "", "learn the built-in example `NAME`, in place of a file")
	flags.Bool(flagSimulate, false, "let the example answer its own questions")
	complete(cmd, "algorithm", algorithms)
	complete(cmd, "example", examples.Names(subject))
	return s
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// check finds the input, which may be none, and refuses what can be refused before reading it.
func (s *start) check(args []string, otherInputs ...string) error {
	if known, name := learners.Algorithms(s.started.Subject), s.started.Settings.Algorithm; !slices.Contains(known, name) {
		return fault.Inputf("%q is not an algorithm for %s", name, s.started.Subject).WithHint("choose %s", words.Either(known))
	}
	if s.app.origins.Given("session") {
		if err := journal.CheckName(s.started.Session); err != nil {
			return err
		}
	}
	if err := s.run.check(append(otherInputs, args...)...); err != nil {
		return err
	}
	if err := s.output.expect(s.started.Subject); err != nil {
		return err
	}
	if len(args) == 1 {
		s.input = args[0]
		return s.app.refuse("is for built-in examples, and a file is named; known solutions go in --examples", "example", flagSimulate)
	}
	if s.exampleName == "" {
		return nil
	}
	example, err := examples.Find(s.started.Subject, s.exampleName)
	s.example, s.input = &example, example.Input
	return err
}

func (s *start) noInput(what string) error {
	return fault.Inputf("there is nothing to learn from").WithHint("name %s, or try `elicit learn %s --example %s`",
		what, s.started.Subject, examples.Names(s.started.Subject)[0])
}

func (s *start) readProblem() (*model.Problem, error) {
	if s.example != nil {
		return s.example.Problem()
	}
	return model.ReadProblem(s.input)
}

// ask plans a session of questions about a problem.
func (s *start) ask(problem *model.Problem) error {
	s.started.Ask(problem, s.byPeople())
	if err := s.asking.apply(s.app, s.started.Subject, &s.started.Settings); err != nil {
		return err
	}
	if s.oracles.chosen != flagSimulate || s.example == nil {
		return s.answerWith(problem, s.started.Subject)
	}
	target, err := examples.Files.ReadFile(s.example.Target)
	if err != nil {
		return err
	}
	simulated, err := oracle.ParseTarget(problem, s.started.Subject, s.example.Target, target)
	s.plan.Oracles = s.oracles.shared(simulated)
	return err
}

// submit names the session, and runs it.
func (s *start) submit(cmd *cobra.Command) error {
	if s.started.Input = s.input; s.example != nil {
		s.started.Input = s.example.Name
	}
	s.plan.Name, s.plan.Start = s.started.Name(), s.started
	return s.coordinate(cmd, func(c *coordinator.Coordinator) error { return s.execute(cmd, c) })
}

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
