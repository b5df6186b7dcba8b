package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"elicit/events/journal"
	"elicit/internal/ui/terminal"
)

func newSessionsCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "sessions",
		Short: "List the sessions",
		Example: `  elicit sessions
  elicit sessions --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			conn, err := app.connect(cmd.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			// A damaged store still lists the sessions that are intact.
			summaries, err := conn.Journal.List(cmd.Context())
			if len(summaries) == 0 && err == nil {
				app.say("There are no sessions yet. Start one with `elicit learn`.")
			}
			return errors.Join(err, printSessions(app, summaries, asJSON))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each session")
	return cmd
}

func printSessions(app *app, summaries []journal.Summary, asJSON bool) error {
	rows := [][]string{{"SESSION", "LEARNS", "ALGORITHM", "STATUS", "QUESTIONS", "UPDATED"}}
	for _, s := range summaries {
		s.Status = cmp.Or(s.Status, "unfinished")
		if !asJSON {
			rows = append(rows, []string{s.Session, string(s.Subject), s.Algorithm, string(s.Status),
				strconv.Itoa(s.Questions), s.Updated.Local().Format("2006-01-02 15:04")})
		} else if err := app.printJSON(s); err != nil {
			return err
		}
	}
	if len(rows) == 1 {
		return nil
	}
	_, err := fmt.Fprint(app.stdout, terminal.Table(rows))
	return err
}
