package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
	"elicit/internal/session"
	"elicit/model"
)

// A resumption is the run of a session that exists.
type resumption struct {
	*run
	asking  askingFlags
	arcs    arcFlags
	problem string
	widen   bool
	// seed and algorithm may repeat what learn was told, but cannot change it.
	seed      uint64
	algorithm string
}

func newResumeCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume SESSION",
		Short: "Carry on a stopped or crashed session",
		Long: `Carry on a session with every answer kept. It keeps its settings unless a flag changes them.
Say again who answers: with no oracle flag, you do.`,
		Example: `  elicit resume ward
  elicit resume ward --widen
  elicit resume ward --problem wider.yaml --oracle-cmd ./oracle --out ward.constraints`,
		Args: cobra.ExactArgs(1),
	}
	r := &resumption{run: newRun(app, cmd.Flags())}
	r.asking.add(cmd.Flags())
	r.arcs.add(cmd.Flags())
	r.output.table.add(cmd.Flags())
	cmd.Flags().Uint64Var(&r.seed, "seed", 0, "insist that the session's seed is `N`")
	cmd.Flags().StringVar(&r.algorithm, "algorithm", "", "insist that the session's algorithm is `NAME`")
	cmd.Flags().StringVar(&r.problem, "problem", "", "go on with `PROBLEM`, which has the same variables and a wider language")
	cmd.Flags().BoolVar(&r.widen, "widen", false, "go on with every kind of rule, and not only the problem's language")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r.plan.Name = args[0]
		if err := cmp.Or(r.check(r.problem, r.asking.examples), r.output.table.onlyForTest(app)); err != nil {
			return err
		}
		return r.coordinate(cmd, func(c *coordinator.Coordinator) error {
			if err := r.prepare(cmd.Context(), c); err != nil {
				return err
			}
			return r.execute(cmd, c)
		})
	}
	return cmd
}

func (r *resumption) prepare(ctx context.Context, c *coordinator.Coordinator) error {
	state, err := readSettings(ctx, c.Conn().Journal, r.plan.Name)
	if err != nil {
		return err
	}
	started := state.Start
	if err := cmp.Or(r.checkFixed(started.Settings), r.output.expect(started.Subject)); err != nil {
		return err
	}
	if started.Problem == nil {
		r.scoreHere()
		return cmp.Or(
			r.app.refuse("has no use in a session that learns from a table", append(constraintFlags, "noise", "problem", "widen", flagWeb)...),
			r.app.refuse("cannot change in a session that learns from a table; learn from the table again", arcFlagNames...))
	}
	problem, err := r.readProblem(started.Problem)
	if err != nil {
		return err
	}
	if r.plan.Resume.Examples, err = r.asking.readExamples(r.app, problem); err != nil {
		return err
	}
	// Attaching to what programs are answering elsewhere is no offer to answer in their place.
	if r.atTerminal() && !r.app.origins.Given("workers") && !started.Settings.Person && state.End == nil && c.Served(ctx) {
		r.oracles.workers = 0
	}
	settings := started.Settings
	finished := state.End != nil && !state.End.Status.Paused() && r.problem == "" && !r.widen && r.asking.examples == ""
	if !finished && r.oracles.workers > 0 && r.oracles.chosen != flagDetach {
		session.AnsweredBy(r.byPeople(), started.Subject, &settings)
	}
	if err := r.apply(started.Subject, &settings); err != nil {
		return err
	}
	if settings != started.Settings {
		r.plan.Resume.Settings = &settings
	}
	return r.answerWith(problem, started.Subject)
}

// checkFixed refuses a change to the settings that a session keeps for life.
func (r *resumption) checkFixed(s events.Settings) error {
	var seed, algorithm error
	if r.seed != s.Seed {
		seed = r.app.refuse(fmt.Sprintf("cannot change: this session's is %d", s.Seed), "seed")
	}
	if r.algorithm != s.Algorithm {
		algorithm = r.app.refuse("cannot change: this session's is "+s.Algorithm, "algorithm")
	}
	return cmp.Or(seed, algorithm)
}

// apply sets what the user gave, among the settings of the session's subject.
func (r *resumption) apply(subject events.Subject, s *events.Settings) error {
	if err := r.asking.apply(r.app, subject, s); err != nil {
		return err
	}
	if subject == events.Preferences {
		return cmp.Or(r.app.refuse("applies only to constraints", "widen"), r.arcs.apply(r.app, s))
	}
	s.Widen = s.Widen || r.widen
	return r.app.refuse("applies only to preferences", arcFlagNames...)
}

// readProblem returns the session's problem, or the wider one that takes its place.
func (r *resumption) readProblem(stored *model.ProblemSpec) (*model.Problem, error) {
	old, err := stored.Compile()
	if err != nil || r.problem == "" {
		return old, err
	}
	wider, err := model.ReadProblem(r.problem)
	if err != nil {
		return nil, err
	}
	r.plan.Resume.Problem = wider.Spec()
	return wider, fault.Locate(wider.Widens(old), r.problem, 0)
}

// readSettings folds a session's log for its settings, problem and ending alone.
func readSettings(ctx context.Context, log *journal.Journal, name string) (*events.Ledger, error) {
	var ledger events.Ledger
	for record, err := range log.Read(ctx, name) {
		if err != nil {
			return nil, err
		}
		switch record.Event.(type) {
		case events.Started, events.Resumed, events.Ended:
			if err := ledger.Apply(record.Event); err != nil {
				return nil, err
			}
		default:
			ledger.End = nil
		}
	}
	return &ledger, nil
}
