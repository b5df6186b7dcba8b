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

With --problem and --constraints, list only feasible outcomes: best first if the net has strengths, and
otherwise those that no other feasible outcome beats, in no order. If nothing is feasible, exit 3; if the budget runs out, exit 4.`,
		Example: `  elicit recommend customer.xml --fix frame=steel --top 3
  elicit recommend customer.xml --problem bike.yaml --constraints bike.txt`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runRecommend(cmd.Context(), app, args[0], f) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.fixed, "fix", nil, "give an attribute its value, as `NAME=VALUE`; repeat it for others")
	flags.IntVar(&f.top, "top", 0, fmt.Sprintf("list at most `K` outcomes (default 1, or %d under constraints with no strengths)", defaultUndominated))
	flags.BoolVar(&f.all, "all", false, "under constraints, list every outcome that none beats")
	flags.StringVar(&f.problem, "problem", "", "the problem `FILE` whose variables the constraints are about")
	flags.StringVar(&f.constraints, "constraints", "", "allow only outcomes that satisfy the network in `FILE`")
	flags.IntVar(&f.budget, "budget", defaultBudget, "give up after `N` steps of search")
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
	net, fixed, constraints, err := f.read(app, file)
	if err != nil {
		return err
	}
	var choices []dominance.Choice
	var ending dominance.Ending
	weighed := net.Strengths != nil && !f.all
	switch {
	case weighed:
		choices, ending, err = net.Strongest(ctx, constraints, fixed, max(f.top, 1), f.budget)
	case f.all:
		choices, ending, err = net.Undominated(ctx, constraints, fixed, math.MaxInt, f.budget)
	case constraints != nil:
		choices, ending, err = net.Undominated(ctx, constraints, fixed, cmp.Or(f.top, defaultUndominated), f.budget)
	default:
		for choice := range net.Ranked(fixed) {
			if choices, err = append(choices, choice), ctx.Err(); err != nil || len(choices) >= f.top {
				break
			}
		}
	}
	if err != nil {
		return err
	}
	if err := writeChoices(app, net, choices, ending, f.json); err != nil || ending == "" {
		return err
	}
	return qualify(app, net, choices, ending, weighed)
}

// read returns the net, with the numbers that the flags and the problem name. The constraints are nil if there is no problem.
func (f recommendFlags) read(app *app, file string) (net *dominance.Net, fixed model.Outcome, constraints *dominance.Constraints, err error) {
	const mostAdmitted = 200
	read, err := model.ReadCPNet(file)
	if err != nil {
		return nil, nil, nil, err
	}
	values, err := parseTerms(f.fixed...)
	if err != nil {
		return nil, nil, nil, err
	}
	admit(read, values)
	var problem *model.Problem
	var networks [][]model.Constraint
	if f.problem != "" {
		if problem, networks, err = readNetworks(f.problem, f.constraints); err != nil {
			return nil, nil, nil, err
		}
		for _, v := range problem.Variables {
			for i := 0; i < v.Domain.Len() && v.Domain.Len() <= mostAdmitted; i++ {
				admit(read, model.Values{{Variable: v.Name, Value: v.Domain.Literal(v.Domain.At(i))}})
			}
		}
	}
	fixed, bad := read.Attributes.Partial(values)
	if bad != nil {
		return nil, nil, nil, bad
	}
	if net, err = dominance.New(read); err == nil && problem != nil {
		if constraints, err = net.Constrain(problem, networks[0]); err == nil {
			warnOfMismatch(app, net, constraints)
		}
	}
	return net, fixed, constraints, err
}

// qualify says what a list that was searched for does and does not show.
func qualify(app *app, net *dominance.Net, choices []dominance.Choice, ending dominance.Ending, weighed bool) error {
	switch {
	case ending == dominance.OutOfBudget && weighed:
		app.say("These are the best that were found before the budget ran out. A larger --budget may find better ones.")
		return exitStopped
	case ending == dominance.OutOfBudget:
		app.say("Undecided whether there are more: the budget ran out. What is listed is certain.")
		return exitStopped
	case len(choices) == 0:
		app.say("No outcome is feasible. `elicit solve`, with the same --fix, shows constraints in conflict.")
		return exitCollapsed
	case weighed && len(choices[0].Gaps) > 0:
		var names []string
		for _, gap := range choices[0].Gaps {
			names = append(names, net.Attributes[gap.Attribute].Name)
		}
		app.say("Best first, by the strengths. They are estimates, and in part a guess on: %s.", strings.Join(names, ", "))
	case weighed && len(choices) > 1:
		app.say("Best first, by the strengths, which are estimates.")
	case len(choices) > 1:
		app.say("The list is unordered: by the rules, none of these beats another.")
	}
	if ending == dominance.Enough && !weighed {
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
			Utility *float64     `json:"utility,omitempty"`
		}
		outcomes := make([]outcome, len(choices))
		for i, choice := range choices {
			outcomes[i] = outcome{net.Attributes.Values(choice.Outcome), describeGaps(net, choice.Gaps), choice.Utility}
		}
		return app.printJSON(struct {
			Outcomes []outcome        `json:"outcomes"`
			Ending   dominance.Ending `json:"ending,omitempty"`
		}{outcomes, ending})
	}
	out := bufio.NewWriter(app.stdout)
	for _, choice := range choices {
		fmt.Fprintln(out, terminal.Text(formatOutcome(net, choice.Outcome)))
		if len(choice.Gaps) > 0 && choice.Utility == nil {
			fmt.Fprintln(out, "  no known preference on:", terminal.Text(strings.Join(describeGaps(net, choice.Gaps), "; ")))
		}
	}
	return out.Flush()
}
