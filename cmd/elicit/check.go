package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"elicit/internal/table"
	"elicit/internal/ui/terminal"
	"elicit/internal/ui/words"
	"elicit/model"
)

func newCheckCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check PROBLEM NETWORK TABLE",
		Short: "Say which rows of a table break which constraints",
		Long: `Check each row of a table against a constraint network and the problem's known constraints.
The table has a column for each variable. It exits 1 if any row breaks a constraint.`,
		Example: "  elicit check roster.yaml roster.txt next-month.xlsx",
		Args:    cobra.ExactArgs(3),
		RunE:    func(_ *cobra.Command, args []string) error { return runCheck(app, args, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line for each broken constraint")
	return cmd
}

// A breach is a constraint that a row breaks.
type breach struct {
	Line       int          `json:"line"`
	Constraint string       `json:"constraint"`
	Values     model.Values `json:"values"`
}

func runCheck(app *app, files []string, asJSON bool) error {
	problem, networks, err := readNetworks(files[0], files[1])
	if err != nil {
		return err
	}
	t, err := table.Read(files[2])
	if err != nil {
		return err
	}
	rows, err := table.EachAssignment(t, problem)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(app.stdout)
	report := breachesInWords(out, problem, t.File, app.formulas)
	if asJSON {
		report = breachesInJSON(out, problem)
	}
	tally, err := checkRows(rows, problem, networks[0], report)
	if err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	app.say("Rows that break a constraint: %d of %d.", tally.broken, tally.rows)
	if tally.partial > 0 {
		app.say("Rows with empty cells, whose constraints on those cells went unchecked: %d.", tally.partial)
	}
	if tally.broken > 0 {
		return exitFault
	}
	return nil
}

type (
	checkTally   struct{ rows, broken, partial int }
	breachReport func(table.Row, model.Constraint) error
)

func checkRows(rows iter.Seq[table.Row], problem *model.Problem, network []model.Constraint, report breachReport) (tally checkTally, err error) {
	network = problem.Distinct(network)
	for row := range rows {
		tally.rows++
		if len(row.Assignment) < len(problem.Variables) {
			tally.partial++
		}
		broken := 0
		for _, c := range network {
			if !c.Rejects(row.Assignment) {
				continue
			}
			broken = 1
			if err := report(row, c); err != nil {
				return tally, err
			}
		}
		tally.broken += broken
	}
	return tally, nil
}

func breachesInWords(out io.Writer, problem *model.Problem, file string, formulas bool) breachReport {
	word := words.Singly(problem)
	if formulas {
		word = problem.FormatLabelled
	}
	return func(row table.Row, c model.Constraint) error {
		line := fmt.Sprintf("%s:%d: breaks “%s”  (%s)", file, row.Line, word(c), words.Values(problem, row.Assignment.On(c.Scope)))
		_, err := fmt.Fprintln(out, terminal.Text(line))
		return err
	}
}

func breachesInJSON(out io.Writer, problem *model.Problem) breachReport {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return func(row table.Row, c model.Constraint) error {
		return encoder.Encode(breach{row.Line, problem.Format(c), problem.Values(row.Assignment.On(c.Scope))})
	}
}
