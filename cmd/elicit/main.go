// Elicit learns constraint networks and CP-nets by asking questions, and audits what it learned.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first interrupt stops the command tidily; a second one ends the process.
	context.AfterFunc(ctx, stop)
	app := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(int(app.run(ctx, os.Args[1:])))
}
