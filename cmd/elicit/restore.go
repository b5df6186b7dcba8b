package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"elicit/config"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/fault"
)

func newImportCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import LOG",
		Short: "Store an exported log as a session",
		Long: `Store an exported log under its own session's name, so that it can be resumed here.
A log that is not whole is refused, and nothing of it is stored. "-" is standard input.`,
		Example: `  elicit log ward > ward.jsonl
  elicit import ward.jsonl --data restored`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if info, err := os.Stat(args[0]); args[0] != "-" && (err != nil || info.IsDir()) {
				return fault.Inputf("there is no such file").At(args[0], 0).WithHint("name a file from `elicit log` or --log")
			}
			return app.connected(cmd.Context(), func(conn *broker.Conn) error {
				summary, err := conn.Journal.Import(cmd.Context(), consistent(app.anyLog(cmd.Context(), args[0])))
				if _, taken := errors.AsType[*journal.ExistsError](err); taken {
					return fault.Inputf("%v", err).WithHint("a log keeps its name: `elicit delete` the other, or import into another --data")
				}
				if err != nil {
					return err
				}
				app.say("Imported session %s: %d events, with the head %s.", summary.Session, summary.Events, summary.Head)
				return nil
			})
		},
	}
}

// consistent ends a log at the first event that cannot follow those before it, whatever its hash.
func consistent(log records) records {
	return func(yield func(events.Record, error) bool) {
		var ledger events.Ledger
		for r, err := range log {
			if err == nil {
				if err = ledger.Apply(withoutContent(r.Event)); err != nil {
					err = fmt.Errorf("event %d: %w", r.Seq, err)
				}
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
	}
}

// withoutContent keeps of a question what decides the events that may follow it, since a ledger holds on to them all.
func withoutContent(event events.Event) events.Event {
	if asked, ok := event.(events.Asked); ok {
		asked.Values, asked.First, asked.Second, asked.Constraints = nil, nil, nil, nil
		return asked
	}
	return event
}

func newRecoverCommand(app *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "recover",
		Short: "Rebuild a damaged data folder from what is intact",
		Long: `Rebuild the store in a data folder. Each session keeps its events up to the first damaged one,
and can then be resumed. The old store is moved aside, not deleted. No other process may be using the folder.`,
		Example: "  elicit recover --data sessions",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if app.broker.URL != "" && app.origins["data"] != config.CommandLine {
				return fault.Inputf("recover works on a data folder, not through a broker").
					WithHint("name the folder with --data; on an outside broker, `elicit log` prints a session's intact events, to `elicit import` after `elicit delete`")
			}
			recovery, err := broker.Recover(cmd.Context(), app.broker.Data)
			if err != nil {
				return err
			}
			app.say("The old store is now in %s. Delete it once you are content.", recovery.Old)
			if asJSON {
				return app.printJSON(recovery)
			}
			rows := [][]string{{"SESSION", "EVENTS KEPT", "EVENTS LOST"}}
			for _, s := range recovery.Sessions {
				rows = append(rows, []string{s.Session, strconv.FormatUint(s.Kept, 10), strconv.FormatUint(s.Lost, 10)})
			}
			return app.printTable(rows)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as a JSON object")
	return cmd
}
