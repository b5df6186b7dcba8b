package main

import (
	"github.com/spf13/pflag"

	"elicit/internal/table"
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
