package main

import (
	"io"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/model"
)

// sheetFlags correct how a file of solutions is read.
type sheetFlags struct{ sheets.Options }

var sheetFlagNames = []string{"layout", "period", "start", "dates", "skip"}

func (f *sheetFlags) add(flags *pflag.FlagSet) {
	flags.StringVar((*string)(&f.Layout), "layout", "", "read the sheet as `L`: rows, across, down or list (default as it looks)")
	flags.IntVar(&f.Period, "period", 0, "a roster lasts `N` days (default as the sheet or the problem shows)")
	flags.StringVar(&f.Start, "start", "", "a roster starts on `DATE`, written as 2027-02-01")
	flags.StringVar(&f.Dates, "dates", "", "read dates in the `ORDER` dmy or mdy (default as the sheet shows)")
	flags.StringSliceVar(&f.Skip, "skip", nil, "leave out the people, rows or sheets with these `NAMES`")
}

// read reads a file's solutions, and says how it understood them.
func (f *sheetFlags) read(app *app, path string, problem *model.Problem) (*sheets.Solutions, error) {
	file, err := table.Open(path)
	if err != nil {
		return nil, err
	}
	return f.readFile(app, file, problem)
}

func (f *sheetFlags) readFile(app *app, file *table.File, problem *model.Problem) (*sheets.Solutions, error) {
	solutions, err := sheets.Read(file, problem, f.Options)
	if err == nil {
		app.sayReading(file.Name, solutions.Reading)
	}
	return solutions, err
}

func (a *app) sayReading(file string, reading sheets.Reading, notes ...string) {
	a.say("Read %s as %s.", file, reading)
	for _, note := range append(notes, reading.Notes...) {
		a.say("%s", note)
	}
}

func newInitCommand(app *app) *cobra.Command {
	out := destination{flag: "out", kind: problemFile}
	var sheet sheetFlags
	cmd := &cobra.Command{
		Use:   "init SHEET",
		Short: "Draft a problem file from past rosters, or a table of past solutions",
		Long: `Draft a commented problem file from a CSV or .xlsx file of rosters, as a grid or a list, or with one past solution a row.
It says how it understood the file. Columns such as x1 to x9, roster[0][0] or "Mon early" become arrays.`,
		Example: `  elicit init rosters.xlsx --out ward.yaml
  elicit learn constraints ward.yaml --examples rosters.xlsx`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runInit(app, cmd, args[0], sheet, out) },
	}
	sheet.add(cmd.Flags())
	cmd.Flags().StringVar(&out.path, "out", "", "write the problem to `FILE`, which must not exist yet, instead of printing it")
	return cmd
}

func runInit(app *app, cmd *cobra.Command, path string, sheet sheetFlags, out destination) error {
	if err := checkDestinations([]string{path}, out); err != nil {
		return err
	}
	file, err := table.Open(path)
	if err != nil {
		return err
	}
	d, err := draft.New(file, sheet.Options)
	if err != nil {
		return err
	}
	app.sayReading(path, d.Reading, d.Notes...)
	if out.path == "" {
		_, err := app.stdout.Write(d.File)
		return err
	}
	if err := out.write(func(w io.Writer) error { _, err := w.Write(d.File); return err }); err != nil {
		return err
	}
	next := []string{"elicit", "learn", "constraints", out.path, "--examples", path}
	for _, name := range sheetFlagNames {
		if flag := cmd.Flag(name); flag.Changed {
			next = append(next, "--"+name, strings.Trim(flag.Value.String(), "[]"))
		}
	}
	app.say("Wrote %s. Look it over, then run: %s", out.path, shellescape.QuoteCommand(next))
	return nil
}
