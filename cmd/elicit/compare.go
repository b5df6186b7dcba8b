package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"elicit/internal/fault"
	"elicit/internal/preference/dominance"
	"elicit/internal/ui/terminal"
	"elicit/model"
)

type compareFlags struct {
	query  string
	budget int
	json   bool
}

func newCompareCommand(app *app) *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare NET [FIRST SECOND]",
		Short: "Decide whether a CP-net prefers one outcome to another",
		Long: `Decide whether the first outcome is better than the second, worse, or incomparable.
The proof is a chain of flips from the worse to the better, each improving one attribute.
An outcome is NAME=VALUE for every attribute, separated by commas. If the budget runs out, exit 4.`,
		Example: `  elicit compare dinner.xml 'main=fish, wine=white' 'main=beef, wine=white'
  elicit compare net.xml --query query.xml --json`,
		Args: cobra.RangeArgs(1, 3),
		RunE: func(cmd *cobra.Command, args []string) error { return runCompare(cmd.Context(), app, args, f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.query, "query", "", "read both outcomes from a GenCPnet query `FILE`")
	flags.IntVar(&f.budget, "budget", defaultBudget, "give up after `N` steps of search")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	return cmd
}

func runCompare(ctx context.Context, app *app, args []string, f compareFlags) error {
	read, err := model.ReadCPNet(args[0])
	if err != nil {
		return err
	}
	first, second, err := readOutcomes(read, args[1:], f.query)
	if err != nil {
		return err
	}
	net, err := dominance.New(read)
	if err != nil {
		return err
	}
	comparison, err := net.Compare(ctx, first, second, f.budget)
	if err != nil {
		return err
	}
	summary := summariseComparison(net, comparison)
	if net.Strengths != nil {
		summary.Lead = new(net.Utility(first) - net.Utility(second))
	}
	if f.json {
		err = app.printJSON(summary)
	} else {
		err = writeComparison(app.stdout, summary)
	}
	if err == nil && !comparison.Decided() {
		app.say("Undecided: the budget of %d steps ran out. A larger --budget may do.", f.budget)
		return exitStopped
	}
	return err
}

func readOutcomes(net *model.CPNet, typed []string, query string) (first, second model.Outcome, err error) {
	switch {
	case query != "" && len(typed) == 0:
		return model.ReadQuery(query, net.Attributes)
	case query != "" || len(typed) != 2:
		return nil, nil, fault.Inputf("compare takes two outcomes").WithHint("type both after the net, or name a file with --query")
	}
	var outcomes [2]model.Outcome
	for i, text := range typed {
		values, err := parseTerms(text)
		if err != nil {
			return nil, nil, err
		}
		admit(net, values)
		outcome, bad := net.Attributes.Outcome(values)
		if bad != nil {
			return nil, nil, bad
		}
		outcomes[i] = outcome
	}
	return outcomes[0], outcomes[1], nil
}

type comparisonSummary struct {
	// Dominates is null where the budget ran out before it was known.
	Dominates *bool             `json:"dominates"`
	Verdict   dominance.Verdict `json:"verdict"`
	Flips     []flipSummary     `json:"flips,omitempty"`
	Unknown   []string          `json:"unknown,omitempty"`
	// Lead is the first outcome's utility less the second's, if the net has strengths.
	Lead *float64 `json:"lead,omitempty"`
}

type flipSummary struct {
	Attribute string `json:"attribute"`
	From      string `json:"from"`
	To        string `json:"to"`
	Rule      string `json:"rule"`
}

func summariseComparison(net *dominance.Net, c dominance.Comparison) comparisonSummary {
	summary := comparisonSummary{Verdict: c.Verdict, Unknown: describeGaps(net, c.Gaps)}
	if c.Decided() || c.Verdict == dominance.NotBetter {
		summary.Dominates = new(c.Verdict == dominance.Better)
	}
	for _, flip := range c.Flips {
		attribute := net.Attributes[flip.Attribute]
		summary.Flips = append(summary.Flips, flipSummary{
			attribute.Name, attribute.Values[flip.From], attribute.Values[flip.To], net.Rule(flip.Attribute, flip.Context),
		})
	}
	return summary
}

var verdictWords = map[dominance.Verdict]string{
	dominance.Better:       "The first is better. These flips improve the second into it:",
	dominance.Worse:        "The first is worse. These flips improve it into the second:",
	dominance.Same:         "They are the same outcome.",
	dominance.Incomparable: "They are incomparable: no improving flips lead from either to the other.",
	dominance.NotWorse:     "The first is not worse. Whether it is better is undecided.",
	dominance.NotBetter:    "The first is not better. Whether it is worse is undecided.",
	dominance.Undecided:    "Which is better, if either, is undecided.",
}

func writeComparison(w io.Writer, summary comparisonSummary) error {
	const mostGaps = 10
	var rows [][]string
	for i, flip := range summary.Flips {
		rows = append(rows, []string{fmt.Sprintf("%d.", i+1), fmt.Sprintf("%s: %s -> %s", flip.Attribute, flip.From, flip.To), "(" + flip.Rule + ")"})
	}
	text := verdictWords[summary.Verdict] + "\n"
	if len(rows) > 0 {
		text += terminal.Indent(terminal.Table(rows))
	}
	if unknown := summary.Unknown; len(unknown) > 0 {
		if len(unknown) > mostGaps {
			unknown = append(unknown[:mostGaps], fmt.Sprintf("and %d more", len(unknown)-mostGaps))
		}
		text += "That may be for lack of rules. The net has no preference on:\n" + terminal.Indent(terminal.Paragraph(strings.Join(unknown, "\n"))+"\n")
	}
	if summary.Lead != nil && summary.Verdict != dominance.Same {
		text += fmt.Sprintf("By the strengths, which are estimates, the first leads by %.2f, and would be chosen %.0f%% of the time.\n", *summary.Lead, 100/(1+math.Exp(-*summary.Lead)))
	}
	_, err := io.WriteString(w, text)
	return err
}
