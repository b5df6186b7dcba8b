package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"elicit/events"
	"elicit/events/journal"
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
			conn, err := app.connect(cmd.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			summary, err := conn.Journal.Import(cmd.Context(), consistent(app.anyLog(cmd.Context(), args[0])))
			if _, taken := errors.AsType[*journal.ExistsError](err); taken {
				return fault.Inputf("%v", err).WithHint("a log keeps its name: `elicit delete` the other, or import into another --data")
			}
			if err != nil {
				return err
			}
			app.say("Imported session %s: %d events, with the head %s.", summary.Session, summary.Events, summary.Head)
			return nil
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
