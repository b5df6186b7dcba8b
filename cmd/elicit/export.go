package main

import (
	"github.com/spf13/cobra"

	"elicit/internal/constraint/export"
	"elicit/internal/fault"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/words"
)

func newExportCommand(app *app) *cobra.Command {
	var format, cost string
	cmd := &cobra.Command{
		Use:   "export PROBLEM NETWORK --format F",
		Short: "Write a constraint network for another solver, or for Graphviz",
		Long:  "Print a constraint network or a model, together with the problem's known constraints, in another program's language.",
		Example: `  elicit export roster.yaml roster.txt --format minizinc > roster.mzn
  elicit export month.yaml roster.model --format flat > month.txt
  elicit export roster.yaml roster.txt --format dot | dot -Tsvg > roster.svg`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			if format == "" {
				return fault.Inputf("export needs a format").WithHint("add --format with %s", words.Either(export.Formats()))
			}
			problem, networks, err := readNetworks(args[0], args[1])
			if err != nil {
				return err
			}
			network := export.Network{Problem: problem, Constraints: networks[0]}
			if export.ForSolver(format) {
				rules, off := sheets.WithoutLeavers(problem, networks[0], nil)
				for _, b := range off {
					rules = append(rules, problem.MustConstrain(problem.Is(b.Var, b.Value)))
				}
				if network.Constraints = rules; off != nil {
					app.say("Those who have left are off, and the rules about them alone are dropped, as in solve.")
				}
			}
			if cost != "" {
				if network.Objective, err = problem.ReadObjective(cost); err != nil {
					return err
				}
			}
			warning, err := export.Write(app.stdout, format, network)
			if warning != "" {
				app.say("warning: %s", warning)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "write in the format `F`: "+words.Either(export.Formats()))
	cmd.Flags().StringVar(&cost, "minimize", "", "have the other solver minimize the sum of the expressions in `FILE`")
	return cmd
}
