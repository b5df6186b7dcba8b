package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"elicit/internal/fault"
	"elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/internal/ui/terminal"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A check is a run of the command of that name.
type check struct {
	app    *app
	sheet  sheetFlags
	mark   destination
	asJSON bool

	file    *table.File
	problem *model.Problem
	out     *bufio.Writer
	faults  []sheets.Fault
}

func newCheckCommand(app *app) *cobra.Command {
	c := &check{app: app, mark: destination{flag: "mark"}}
	cmd := &cobra.Command{
		Use:   "check PROBLEM NETWORK SHEET",
		Short: "Say which rosters or rows of a sheet break which rules",
		Long: `Check each roster in a sheet, or each row of a table, against a constraint network and the problem's known constraints.
It exits 1 if any breaks a constraint.`,
		Example: "  elicit check ward.yaml ward.txt next-month.xlsx --mark marked.xlsx",
		Args:    cobra.ExactArgs(3),
		RunE:    func(_ *cobra.Command, args []string) error { return c.run(args) },
	}
	c.sheet.add(cmd.Flags())
	cmd.Flags().StringVar(&c.mark.path, "mark", "", "copy the sheet to the workbook `FILE`, with the cells at fault in red")
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print one JSON object a line for each broken constraint")
	return cmd
}

func (c *check) run(files []string) error {
	if c.mark.path != "" && !hasExtension(c.mark.path, ".xlsx") {
		return fault.Inputf("--mark writes a workbook, which %s does not suggest", c.mark.path).WithHint("give it a name that ends in .xlsx")
	}
	problem, networks, err := readNetworks(files[0], files[1])
	if err != nil {
		return err
	}
	c.problem, c.out, c.mark.kind = problem, bufio.NewWriter(c.app.stdout), markedFile
	if err := checkDestinations(files, c.mark); err != nil {
		return err
	}
	if c.file, err = table.Open(files[2]); err != nil {
		return err
	}
	solutions, err := c.sheet.readFile(c.app, c.file, problem)
	if err != nil {
		return err
	}
	return c.checkAll(solutions, problem.Distinct(networks[0]))
}

func (c *check) checkAll(solutions *sheets.Solutions, network []model.Constraint) error {
	var all, broken, partial int
	report := c.reporter()
	for s := range solutions.All {
		if all++; s.Partial {
			partial++
		}
		faults := s.Faults(network)
		for _, f := range faults {
			if err := report(f); err != nil {
				return err
			}
		}
		broken += min(len(faults), 1)
	}
	marked := c.mark.write(func(w io.Writer) error { return sheets.Mark(w, c.file, c.problem, c.faults) })
	if err := cmp.Or(c.out.Flush(), marked); err != nil {
		return err
	}
	what := "Rosters"
	if solutions.Reading.Layout == sheets.Rows {
		what = "Rows"
	}
	c.app.say("%s that break a constraint: %d of %d.", what, broken, all)
	if partial > 0 {
		c.app.say("%s with empty cells, whose constraints on those cells went unchecked: %d.", what, partial)
	}
	if broken > 0 {
		return exitFault
	}
	return nil
}

// A breach is a constraint that a row or a roster breaks. Only a roster has a Start and Cells.
type breach struct {
	Line       int          `json:"line"`
	Sheet      string       `json:"sheet,omitempty"`
	Start      string       `json:"start,omitempty"`
	Cells      []string     `json:"cells,omitempty"`
	Constraint string       `json:"constraint"`
	Values     model.Values `json:"values"`
}

// reporter returns what prints a breach, and keeps it for --mark. A roster's breach is worded with the roster's own dates.
func (c *check) reporter() func(sheets.Fault) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	p, start, word := c.problem, "", c.wording(c.problem)
	return func(f sheets.Fault) error {
		if f.Solution.Start != start {
			// The reader lined the roster up by weekday, or else the problem has no weekdays to change.
			if dated, err := sheets.Redate(c.problem, f.Solution.Start); err == nil {
				p, start, word = dated, f.Solution.Start, c.wording(dated)
			}
		}
		at := f.Solution.At
		b := breach{Start: f.Solution.Start}
		if f.Solution.IsRoster {
			for _, place := range slices.Backward(f.Places(p)) {
				at, b.Cells = place, slices.Insert(b.Cells, 0, place.Cell())
			}
			b.Sheet = at.Sheet
		}
		if !c.asJSON || c.mark.path != "" {
			f.Text = fmt.Sprintf("“%s”  (%s)", word(f.Constraint), words.Values(p, f.Values))
		}
		if c.mark.path != "" {
			c.faults = append(c.faults, f)
		}
		if c.asJSON {
			b.Line, b.Constraint, b.Values = at.Row, p.Format(f.Constraint), p.Values(f.Values)
			return encoder.Encode(b)
		}
		at.Sheet = b.Sheet
		_, err := fmt.Fprintln(c.out, terminal.Text(at.In(c.file.Name)+": breaks "+f.Text))
		return err
	}
}

func (c *check) wording(p *model.Problem) func(model.Constraint) string {
	if c.app.formulas {
		return p.FormatLabelled
	}
	return words.Singly(p)
}
