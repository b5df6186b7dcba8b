package main

import (
	"github.com/spf13/cobra"

	"elicit/events"
	"elicit/internal/session"
	"elicit/internal/ui/summary"
	"elicit/model"
)

func newExplainCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain LOG_OR_SESSION CLAIM",
		Short: "Show the answers behind a constraint or an arc, or behind its absence",
		Example: `  elicit explain ward 'roster[0][2] != roster[1][0]'
  elicit explain dinners.jsonl 'main -> wine'`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			checked, err := session.Audit(app.anyLog(cmd.Context(), args[0]), nil)
			if err != nil {
				return err
			}
			explanation, err := checked.Explain(args[1])
			if err != nil {
				return err
			}
			if asJSON {
				return app.printJSON(explanation)
			}
			var problem *model.Problem
			if start := checked.Ledger().Start; start.Subject == events.Constraints {
				if problem, err = start.Problem.Compile(); err != nil {
					return err
				}
			}
			return summary.WriteExplanation(app.stdout, explanation, problem, app.style())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the explanation as one JSON object")
	return cmd
}
