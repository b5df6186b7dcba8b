package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"elicit/internal/broker"
	"elicit/internal/ui/terminal"
)

func newCredentialsCommand(app *app) *cobra.Command {
	var hosts []string
	cmd := &cobra.Command{
		Use:   "credentials DIR",
		Short: "Make the keys and the TLS certificate for working across machines",
		Long: `Make a key for each role and a TLS certificate for the broker, valid for five years.
Give each machine only its own role's file: a worker's cannot read, write or delete any log.`,
		Example: `  elicit credentials keys --host broker.example.org
  elicit serve --listen 0.0.0.0:4222 --credentials keys/server.json
  elicit worker --nats broker.example.org:4222 --credentials worker.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := broker.WriteCredentials(args[0], hosts)
			if err != nil {
				return err
			}
			if len(hosts) == 0 {
				app.say("With no --host, the certificate is valid only on the broker's own machine.")
			}
			rows := [][]string{{"FILE", "FOR"}}
			for _, f := range files {
				rows = append(rows, []string{f.Path, f.For})
			}
			_, err = fmt.Fprint(app.stdout, terminal.Table(rows))
			return err
		},
	}
	cmd.Flags().StringSliceVar(&hosts, "host", nil, "a `NAME` or address by which others reach the broker; may be repeated")
	return cmd
}
