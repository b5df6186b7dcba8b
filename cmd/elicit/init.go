package main

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/draft"
)

func newInitCommand(app *app) *cobra.Command {
	var out string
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
	cmd.Flags().StringVar(&out, "out", "", "write the problem to `FILE`, which must not exist yet, instead of printing it")
	return cmd
}

func runInit(app *app, tableFile, out string) error {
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
	if out == "" {
		_, err := app.stdout.Write(d.File)
		return err
	}
	if err := createFile(out, d.File); err != nil {
		return err
	}
	app.say("Wrote %s. Look it over, then run: elicit learn constraints %[1]s --examples %s", out, tableFile)
	return nil
}

// createFile never replaces a file, which someone may have edited.
func createFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fault.Inputf("%s already exists", path).WithHint("give --out another name, or delete that file first")
	} else if err != nil {
		return fault.Inputf("%w", err).WithHint("give --out a path in a folder that you can write to")
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
