package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"elicit/config"
	"elicit/internal/broker"
	"elicit/internal/ui/terminal"
	"elicit/internal/ui/words"
)

// app is what every command shares. Results go to stdout; progress and messages to stderr.
type app struct {
	stdin  *os.File
	stdout io.Writer
	stderr *os.File

	settingsFile string
	origins      config.Origins
	broker       broker.Options
	plainHTTP    bool
	formulas     bool
	// parsed is set once cobra has accepted the command line: any earlier error is bad usage.
	parsed bool
}

func (a *app) run(ctx context.Context, args []string) exitCode {
	root := newRootCommand(a)
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		err = usageError(cmd, err)
	}
	return reportError(a.stderr, err)
}

// configure fills the command's remaining flags from the environment and the settings file.
func (a *app) configure(cmd *cobra.Command, _ []string) (err error) {
	file := cmp.Or(a.settingsFile, os.Getenv(config.Variable("config")))
	if a.origins, err = config.Apply(cmd.Flags(), file, settingNames(cmd.Root())); err != nil {
		return err
	}
	for name := range a.origins {
		if a.origins.Given(name) {
			// A variable or the file may supply a required flag.
			delete(cmd.Flag(name).Annotations, cobra.BashCompOneRequiredFlag)
		}
	}
	if err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	a.parsed = true
	return nil
}

// style is how the user wants to read rules.
func (a *app) style() words.Style {
	if a.formulas {
		return words.Formulas
	}
	return words.Sentences
}

// say tells the user something that is not a result.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stderr, terminal.Text(fmt.Sprintf(format, args...)))
}

// printJSON writes a result as one line.
func (a *app) printJSON(result any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
