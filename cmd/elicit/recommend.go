package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"elicit/internal/fault"
	"elicit/internal/preference/dominance"
	"elicit/internal/ui/terminal"
	"elicit/model"
)

const (
	// defaultUndominated is as many as anybody would read.
	defaultUndominated = 20
	maxTop             = 100_000
)

type recommendFlags struct {
	problem, constraints string
	fixed                []string
	top, budget          int
	all, json            bool
}

func newRecommendCommand(app *app) *cobra.Command {
	var f recommendFlags
	cmd := &cobra.Command{
		Use:   "recommend NET",
		Short: "Find a CP-net's best outcomes, or the best that constraints allow",
		Long: `Find a CP-net's best outcome, or with --top its best few.

With --problem and --constraints, list the feasible outcomes that no other feasible outcome beats.
None of these beats another. If nothing is feasible, exit 3; if the budget runs out, exit 4.`,
		Example: `  elicit recommend customer.xml --fix frame=steel --top 3
  elicit recommend customer.xml --problem bike.yaml --constraints bike.txt`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runRecommend(cmd.Context(), app, args[0], f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.fixed, "fix", nil, "give an attribute its value, as `NAME=VALUE`; repeat it for others")
	flags.IntVar(&f.top, "top", 0, fmt.Sprintf("list at most `K` outcomes (default 1, or %d under constraints)", defaultUndominated))
	flags.BoolVar(&f.all, "all", false, "under constraints, list every outcome that none beats")
	flags.StringVar(&f.problem, "problem", "", "the problem `FILE` whose variables the constraints are about")
	flags.StringVar(&f.constraints, "constraints", "", "allow only outcomes that satisfy the network in `FILE`")
	flags.IntVar(&f.budget, "budget", defaultBudget, "under constraints, give up after `N` steps of search")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	cmd.MarkFlagsRequiredTogether("problem", "constraints")
	cmd.MarkFlagsMutuallyExclusive("top", "all")
	return cmd
}

func runRecommend(ctx context.Context, app *app, file string, f recommendFlags) error {
	switch {
	case f.top < 0 || f.top > maxTop:
		return fault.Inputf("--top goes from 1 to %d", maxTop)
	case f.all && f.problem == "":
		return fault.Inputf("--all needs --problem and --constraints").WithHint("--top lists the best few")
	}
	net, err := readAcyclicNet(file)
	if err != nil {
		return err
	}
	values, err := parseTerms(f.fixed...)
	if err != nil {
		return err
	}
	fixed, bad := net.Attributes.Partial(values)
	if bad != nil {
		return bad
	}
	if f.problem != "" {
		return recommendFeasible(ctx, app, net, fixed, f)
	}
	var choices []dominance.Choice
	for choice := range net.Ranked(fixed) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if choices = append(choices, choice); len(choices) >= f.top {
			break
		}
	}
	return writeChoices(app, net, choices, "", f.json)
}

func recommendFeasible(ctx context.Context, app *app, net *dominance.Net, fixed model.Outcome, f recommendFlags) error {
	problem, networks, err := readNetworks(f.problem, f.constraints)
	if err != nil {
		return err
	}
	constraints, err := net.Constrain(problem, networks[0])
	if err != nil {
		return err
	}
	warnOfMismatch(app, net, constraints)
	most := cmp.Or(f.top, defaultUndominated)
	if f.all {
		most = math.MaxInt
	}
	choices, ending, err := net.Undominated(ctx, constraints, fixed, most, f.budget)
	if err != nil {
		return err
	}
	switch err := writeChoices(app, net, choices, ending, f.json); {
	case err != nil:
		return err
	case ending == dominance.OutOfBudget:
		app.say("Undecided whether there are more: the budget ran out. What is listed is certain.")
		return exitStopped
	case len(choices) == 0:
		app.say("No outcome is feasible. `elicit solve`, with the same --fix, shows constraints in conflict.")
		return exitCollapsed
	case ending == dominance.Enough:
		app.say("There may be more that nothing feasible beats; --all lists them.")
	}
	return nil
}

func warnOfMismatch(app *app, net *dominance.Net, c *dominance.Constraints) {
	for _, attribute := range c.Free {
		app.say("The problem has no variable %q, so nothing constrains it.", net.Attributes[attribute].Name)
	}
	for _, unranked := range c.Unranked {
		app.say("The net lacks some values of %q, such as %s; outcomes with them are left out.", unranked.Variable, unranked.Value)
	}
}

func writeChoices(app *app, net *dominance.Net, choices []dominance.Choice, ending dominance.Ending, asJSON bool) error {
	if asJSON {
		type outcome struct {
			Values  model.Values `json:"values"`
			Unknown []string     `json:"unknown,omitempty"`
		}
		outcomes := make([]outcome, len(choices))
		for i, choice := range choices {
			outcomes[i] = outcome{net.Attributes.Values(choice.Outcome), describeGaps(net, choice.Gaps)}
		}
		return app.printJSON(struct {
			Outcomes []outcome        `json:"outcomes"`
			Ending   dominance.Ending `json:"ending,omitempty"`
		}{outcomes, ending})
	}
	out := bufio.NewWriter(app.stdout)
	for _, choice := range choices {
		fmt.Fprintln(out, terminal.Text(formatOutcome(net, choice.Outcome)))
		if len(choice.Gaps) > 0 {
			fmt.Fprintln(out, "  no known preference on:", terminal.Text(strings.Join(describeGaps(net, choice.Gaps), "; ")))
		}
	}
	return out.Flush()
}
