package main

import (
	"io"

	"github.com/spf13/cobra"

	"elicit/internal/table"
	"elicit/internal/table/draft"
)

func newInitCommand(app *app) *cobra.Command {
	out := destination{flag: "out", kind: problemFile}
	cmd := &cobra.Command{
		Use:   "init TABLE",
		Short: "Draft a problem file from a table of past solutions",
		Long: `Draft a commented problem file from a CSV or .xlsx table with one past solution a row.
Columns such as x1 to x9, roster[0][0] or "Mon early" become arrays.`,
		Example: `  elicit init rosters.xlsx --out roster.yaml
  elicit learn constraints roster.yaml --examples rosters.xlsx`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return runInit(app, args[0], out) },
	}
	cmd.Flags().StringVar(&out.path, "out", "", "write the problem to `FILE`, which must not exist yet, instead of printing it")
	return cmd
}

func runInit(app *app, tableFile string, out destination) error {
	if err := checkDestinations([]string{tableFile}, out); err != nil {
		return err
	}
	t, err := table.Read(tableFile)
	if err != nil {
		return err
	}
	d, err := draft.New(t)
	if err != nil {
		return err
	}
	for _, note := range d.Notes {
		app.say("%s", note)
	}
	if out.path == "" {
		_, err := app.stdout.Write(d.File)
		return err
	}
	if err := out.write(func(w io.Writer) error { _, err := w.Write(d.File); return err }); err != nil {
		return err
	}
	app.say("Wrote %s. Look it over, then run: elicit learn constraints %[1]s --examples %s", out.path, tableFile)
	return nil
}
