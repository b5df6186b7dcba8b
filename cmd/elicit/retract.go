package main

import (
	"github.com/spf13/cobra"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/fault"
)

func newRetractCommand(app *app) *cobra.Command {
	var withdrawal events.Withdrawn
	cmd := &cobra.Command{
		Use:   "retract SESSION QUESTION_ID",
		Short: "Withdraw an answer and all that rests on it",
		Long:  "Withdraw an answer and all that rests on it. Every other answer is kept, and the log records the withdrawal.",
		Example: `  elicit retract ward q17 --reason "misread the day"
  elicit resume ward`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if err := withdrawal.Question.UnmarshalText([]byte(args[1])); err != nil {
				return fault.Inputf("%w", err).WithHint("`elicit explain` and `elicit log` show the ids")
			}
			withdrawal.By = personName(withdrawal.By)
			return app.coordinate(cmd.Context(), coordinator.Options{}, func(c *coordinator.Coordinator) error {
				if err := c.Retract(cmd.Context(), name, withdrawal); err != nil {
					return err
				}
				app.say("Withdrew the answer to %s. Carry on with: %s", withdrawal.Question, app.commandLine(cmd)("resume", name))
				return nil
			})
		},
	}
	addNameFlag(cmd.Flags(), &withdrawal.By)
	cmd.Flags().StringVar(&withdrawal.Reason, "reason", "", "record `TEXT` as the reason")
	return cmd
}
