package main

import (
	"cmp"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/model"
)

// solveSheets are the sheets of a solve: a part-filled one to complete, and one for the solutions.
type solveSheets struct {
	sheetFlags
	givenFile string
	out       destination

	problem   *model.Problem
	leave     []model.Var
	solutions []model.Assignment
}

func (s *solveSheets) add(flags *pflag.FlagSet) {
	s.sheetFlags.add(flags)
	s.out.flag = "out"
	flags.StringVar(&s.givenFile, "given", "", "keep the cells that the part-filled `SHEET` has, such as leave")
	flags.StringVar(&s.out.path, "out", "", "also write the solutions to `FILE`, as .xlsx or .csv")
}

// prepare returns the problem on the dates of the roster to be made, and the given cells together with those already fixed.
func (s *solveSheets) prepare(app *app, inputs []string, problem *model.Problem, fixed model.Assignment) (*model.Problem, model.Assignment, error) {
	if path := s.out.path; path != "" && !hasExtension(path, ".xlsx") && !hasExtension(path, ".csv") {
		return nil, nil, fault.Inputf("--out writes a sheet, which %s does not suggest", path).WithHint("give it a name that ends in .xlsx or .csv")
	}
	s.out.kind = sheetFile(problem)
	err := checkDestinations(append(inputs, s.givenFile), s.out)
	var given sheets.Solution
	if err == nil && s.givenFile != "" {
		given, err = s.readGiven(app, problem)
	} else if err == nil {
		err = app.refuse("applies only to --given", "layout", "period", "dates", "skip")
	}
	if err != nil {
		return nil, nil, err
	}
	for _, b := range fixed {
		if value, ok := given.Assignment.Value(b.Var); ok && value != b.Value {
			return nil, nil, fault.Inputf("--fix and %s differ on %s", s.givenFile, problem.Label(b.Var)).WithHint("give the cell one value")
		} else if !ok {
			given.Assignment = append(given.Assignment, b)
			given.Assignment.Sort()
		}
	}
	s.leave = given.Leave
	s.problem, err = sheets.Redate(problem, cmp.Or(given.Start, s.Start))
	return s.problem, given.Assignment, err
}

func (s *solveSheets) readGiven(app *app, problem *model.Problem) (sheets.Solution, error) {
	file, err := table.Open(s.givenFile)
	if err != nil {
		return sheets.Solution{}, err
	}
	given, reading, err := sheets.Given(file, problem, s.Options)
	if err == nil {
		app.sayReading(s.givenFile, reading)
		app.say("Cells to keep: %d.", len(given.Assignment))
	}
	return given, err
}

// allowForLeave returns the rules as the given leave changes them, and says how.
func (s *solveSheets) allowForLeave(app *app, network []model.Constraint) []model.Constraint {
	rules, lowered := sheets.WithLeave(s.problem, network, s.leave)
	if len(lowered) > 0 || len(rules) < len(network) {
		app.say("Leave lowers a person's minimums by the share of their days that it takes.")
	}
	for _, line := range app.style()(s.problem, lowered) {
		app.say("  %s", line)
	}
	return rules
}

// keep notes a solution for --out, which writes leave where it has no value.
func (s *solveSheets) keep(a model.Assignment) {
	if s.out.path != "" {
		s.solutions = append(s.solutions, slices.DeleteFunc(slices.Clone(a), func(b model.Binding) bool { return slices.Contains(s.leave, b.Var) }))
	}
}

// save writes the solutions that were kept. With none, it leaves the file alone.
func (s *solveSheets) save(app *app) error {
	if s.solutions == nil {
		return nil
	}
	err := s.out.write(func(w io.Writer) error { return sheets.Write(w, s.out.path, s.problem, s.solutions...) })
	if err == nil {
		app.say("Wrote %s.", s.out.path)
	}
	return err
}
