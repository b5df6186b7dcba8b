package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"elicit/config"
	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/ui/terminal"
)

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
			_, err = fmt.Fprint(app.stdout, terminal.Table(rows))
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as a JSON object")
	return cmd
}
