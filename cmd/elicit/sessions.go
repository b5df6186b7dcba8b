package main

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/fault"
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
			return app.connected(cmd.Context(), func(conn *broker.Conn) error {
				// A damaged store still lists the sessions that are intact.
				summaries, err := conn.Journal.List(cmd.Context())
				if len(summaries) == 0 && err == nil {
					app.say("There are no sessions yet. Start one with `elicit learn`.")
				}
				return errors.Join(err, printSessions(app, summaries, asJSON))
			})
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
	return app.printTable(rows)
}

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

func newDeleteCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "delete SESSION...",
		Short: "Delete sessions and their logs",
		Long:  "Delete sessions and their logs, for good, and free their names. A session that is running is refused.",
		Example: `  elicit log ward > ward.jsonl  # keep a copy
  elicit delete ward`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, sessions []string) error {
			return app.connected(cmd.Context(), func(conn *broker.Conn) error {
				for _, session := range sessions {
					if err := conn.Delete(cmd.Context(), session); err != nil {
						return err
					}
					app.say("Deleted session %s.", session)
				}
				return nil
			})
		},
	}
}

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
