package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
	"elicit/internal/session"
	"elicit/model"
)

func newInferCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "infer PROBLEM TABLE [PROBLEM TABLE]…",
		Short: "Infer rules from past solutions, with no questions",
		Long: `Infer rules from solutions alone, each with its evidence. They are conjectures: resume the session to be asked about them.
Further pairs are the same problem at other sizes, which give one --model. --out is for the first problem.`,
		Example: `  elicit infer ward.yaml rosters.xlsx --out ward.constraints
  elicit infer 6.yaml 6.csv 8.yaml 8.csv --model queens.model`,
		Args: cobra.MinimumNArgs(2),
	}
	r, start := newBareRun(app, cmd.Flags()), session.New(events.Constraints)
	var sheet sheetFlags
	sheet.add(cmd.Flags())
	cmd.Flags().StringVar(&start.Session, "session", "", "the session's `NAME` (default a new one, after the problem)")
	cmd.Flags().Uint64Var(&start.Settings.Seed, "seed", start.Settings.Seed, "seed the random choices with `N`")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args)%2 == 1 {
			return fault.Inputf("%s has no table", args[len(args)-1]).WithHint("name each problem file, and then its solutions")
		}
		start.Input = args[0]
		if err := cmp.Or(journal.CheckName(start.Name()), r.output.check(args, r.log.destination), r.output.expect(events.Constraints)); err != nil {
			return err
		}
		for pair := range slices.Chunk(args, 2) {
			problem, err := model.ReadProblem(pair[0])
			if err != nil {
				return err
			}
			sameName := func(a, b model.VariableSpec) bool { return a.Name == b.Name }
			if start.Problem != nil && !slices.EqualFunc(start.Problem.Variables, problem.Spec().Variables, sameName) {
				return fault.Inputf("%s does not declare the variables of %s", pair[0], args[0]).
					WithHint("further problems are the first at other sizes; infer from different ones in turn")
			}
			solutions, err := sheet.read(app, pair[1], problem)
			if err != nil {
				return err
			}
			start.InferFrom(problem, session.Examples(solutions, problem))
		}
		r.plan.Name, r.plan.Start = start.Name(), start
		return r.coordinate(cmd, func(c *coordinator.Coordinator) error { return r.execute(cmd, c) })
	}
	return cmd
}
