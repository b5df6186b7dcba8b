package main

import (
	"github.com/spf13/cobra"

	"elicit/events"
)

func newLogCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:     "log SESSION",
		Short:   "Print a session's events as JSON Lines",
		Long:    "Print a session's events as JSON Lines. The output is an exported log, which replay, explain and import read.",
		Example: "  elicit log ward > ward.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return events.Write(app.stdout, app.storedLog(cmd.Context(), args[0]))
		},
	}
}
