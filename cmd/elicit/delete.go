package main

import "github.com/spf13/cobra"

func newDeleteCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "delete SESSION...",
		Short: "Delete sessions and their logs",
		Long:  "Delete sessions and their logs, for good, and free their names. A session that is running is refused.",
		Example: `  elicit log ward > ward.jsonl  # keep a copy
  elicit delete ward`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, sessions []string) error {
			conn, err := app.connect(cmd.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			for _, session := range sessions {
				if err := conn.Delete(cmd.Context(), session); err != nil {
					return err
				}
				app.say("Deleted session %s.", session)
			}
			return nil
		},
	}
}
