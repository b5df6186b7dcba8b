package main

import (
	"github.com/spf13/cobra"

	"elicit/internal/constraint/export"
	"elicit/internal/fault"
	"elicit/internal/ui/words"
)

func newExportCommand(app *app) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "export PROBLEM NETWORK --format F",
		Short: "Write a constraint network for another solver, or for Graphviz",
		Long:  "Print a constraint network, together with the problem's known constraints, in another program's language.",
		Example: `  elicit export roster.yaml roster.txt --format minizinc > roster.mzn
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
			return export.Write(app.stdout, format, problem, networks[0])
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "write in the format `F`: "+words.Either(export.Formats()))
	return cmd
}
