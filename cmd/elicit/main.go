// Elicit learns constraint networks and CP-nets by asking questions, and audits what it learned.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first interrupt stops the command tidily; a second one ends the process.
	context.AfterFunc(ctx, stop)
	cobra.EnableCommandSorting = false // Help lists the commands in the order in which they are met.
	app := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(int(app.run(ctx, os.Args[1:])))
}
