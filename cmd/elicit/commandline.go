package main

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"elicit/internal/broker"
	"elicit/internal/ui/summary"
	"elicit/internal/ui/terminal"
)

// carriedOn are the flags that a suggested command repeats, where it has them: those that say where the
// session is, who answers and where the results go. The session itself remembers the rest.
var carriedOn = []string{
	"config", "data", "nats", "credentials",
	flagTarget, flagCommand, flagExec, flagWeb, "no-exit", "oracle-timeout", "workers", "name",
	"out", "model", "log", "picture",
}

// commandLine words commands that the user can paste to go on from cmd.
func (a *app) commandLine(cmd *cobra.Command) summary.CommandLine {
	return func(name string, args ...string) string {
		words := append([]string{"elicit", name}, args...)
		next, _, _ := cmd.Root().Find([]string{name})
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if slices.Contains(carriedOn, flag.Name) && next.Flag(flag.Name) != nil {
				words = append(words, a.spell(flag)...)
			}
		})
		return terminal.Text(shellescape.QuoteCommand(words))
	}
}

// spell repeats a flag. It keeps what may be a secret out of files and pipes.
func (a *app) spell(flag *pflag.Flag) []string {
	name, value := "--"+flag.Name, flag.Value.String()
	switch {
	case flag.NoOptDefVal == value:
		return []string{name}
	case flag.NoOptDefVal != "":
		return nil
	case flag.Name == "nats":
		value = broker.Redact(value)
	case strings.HasPrefix(flag.Name, "oracle-") && flag.Value.Type() == "string" && !term.IsTerminal(int(a.stderr.Fd())):
		value = "CMD"
	}
	return []string{name, value}
}
