// Elicit learns constraint networks and CP-nets by asking questions, and audits what it learned.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

var interrupts = []os.Signal{os.Interrupt, syscall.SIGTERM}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	// The first interrupt stops the command tidily; a second one ends the process.
	context.AfterFunc(ctx, stop)
	cobra.EnableCommandSorting = false // Help lists the commands in the order in which they are met.
	app := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(int(app.run(ctx, os.Args[1:])))
}

// abrupt lets the first interrupt end a command that has nothing to tidy up.
func abrupt(cmd *cobra.Command) *cobra.Command {
	cmd.PreRun = func(*cobra.Command, []string) { signal.Reset(interrupts...) }
	return cmd
}
