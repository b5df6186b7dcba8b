package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"elicit/internal/constraint/solve"
	"elicit/internal/ui/terminal"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A difference is what `diff` found. Equivalent is nil where it could not tell.
type difference struct {
	Equivalent *bool     `json:"equivalent"`
	Witnesses  []witness `json:"witnesses,omitempty"`
}

// A witness is a solution of one network that breaks constraints of the other.
type witness struct {
	AcceptedBy string       `json:"accepted_by"`
	RejectedBy string       `json:"rejected_by"`
	Breaks     []string     `json:"breaks"`
	Values     model.Values `json:"values"`
	assignment model.Assignment
}

func newDiffCommand(app *app) *cobra.Command {
	var timeout time.Duration
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diff PROBLEM NETWORK NETWORK",
		Short: "Say whether two constraint networks have the same solutions",
		Long: `Say whether two constraint networks have the same solutions, however they are written.
If not, show an assignment that only one accepts, and exit 1. If time runs out, exit 4.`,
		Example: "  elicit diff roster.yaml last-year.txt this-year.txt",
		Args:    cobra.ExactArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			problem, networks, err := readNetworks(args[0], args[1:]...)
			if err != nil {
				return err
			}
			d, err := diffNetworks(cmd.Context(), problem, networks, args[1:], timeout)
			if err != nil {
				return err
			}
			if asJSON {
				err = app.printJSON(d)
			} else {
				_, err = fmt.Fprint(app.stdout, d.describe(problem, app.style(), terminal.Width(app.stderr)))
			}
			if err != nil {
				return err
			}
			return d.exit()
		},
	}
	cmd.Flags().DurationVar(&timeout, "timeout", time.Minute, "give up on each direction after this long; 0 never does")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

func diffNetworks(ctx context.Context, problem *model.Problem, networks [][]model.Constraint, files []string, timeout time.Duration) (difference, error) {
	var d difference
	decided := true
	for i, network := range networks {
		other := 1 - i
		ctx, limit := withRenewableTimeout(ctx, timeout)
		a, outcome, err := solve.Difference(ctx, problem, network, networks[other], solve.Unlimited)
		limit.end()
		if err != nil && !errors.Is(context.Cause(ctx), errTimedOut) {
			return d, err
		}
		if decided = decided && outcome != solve.Unknown; outcome != solve.Found {
			continue
		}
		w := witness{AcceptedBy: files[i], RejectedBy: files[other], Values: problem.Values(a), assignment: a}
		for _, c := range networks[other] {
			if c.Rejects(a) {
				w.Breaks = append(w.Breaks, problem.Format(c))
			}
		}
		d.Witnesses = append(d.Witnesses, w)
	}
	if decided || len(d.Witnesses) > 0 {
		d.Equivalent = new(len(d.Witnesses) == 0)
	}
	return d, nil
}

func (d difference) describe(problem *model.Problem, style words.Style, width int) string {
	const shown = 5
	switch {
	case d.Equivalent == nil:
		return "Undecided: no difference was found in time, nor a proof that there is none.\n"
	case *d.Equivalent:
		return "The networks have the same solutions.\n"
	}
	var text strings.Builder
	text.WriteString("The networks differ.\n")
	for _, w := range d.Witnesses {
		fmt.Fprintf(&text, "\n%s accepts this:\n%s%s rejects it, by:\n", terminal.Text(w.AcceptedBy),
			terminal.Indent(terminal.Grid(problem, w.assignment, width-2)), terminal.Text(w.RejectedBy))
		broken := style.Parsed(problem, w.Breaks)
		for _, constraint := range broken[:min(len(broken), shown)] {
			fmt.Fprintf(&text, "  %s\n", terminal.Text(constraint))
		}
		if len(broken) > shown {
			fmt.Fprintf(&text, "  and %d more\n", len(broken)-shown)
		}
	}
	return text.String()
}

func (d difference) exit() error {
	switch {
	case d.Equivalent == nil:
		return exitStopped
	case !*d.Equivalent:
		return exitFault
	}
	return nil
}
