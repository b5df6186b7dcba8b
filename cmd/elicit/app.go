package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"elicit/config"
	"elicit/coordinator"
	"elicit/internal/broker"
	"elicit/internal/fault"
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

func (a *app) printTable(rows [][]string) error {
	_, err := fmt.Fprint(a.stdout, terminal.Table(rows))
	return err
}

// printJSON writes a result as one line.
func (a *app) printJSON(result any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// oneOf returns the setting that the user chose among some that exclude each other, or "" for none.
// The command line overrides a variable, and a variable the file.
func (a *app) oneOf(settings ...string) (string, error) {
	chosen, rival := "", ""
	for _, name := range settings {
		switch origin := a.origins[name]; {
		case origin > a.origins[chosen]:
			chosen, rival = name, ""
		case origin == a.origins[chosen] && chosen != "":
			rival = name
		}
	}
	if rival != "" {
		return "", fault.Inputf("--%s and --%s exclude each other", chosen, rival).WithHint("leave one out")
	}
	return chosen, nil
}

// refuse rejects flags that have no meaning here, and says why. It lets variables and the settings file
// pass, since they serve every command.
func (a *app) refuse(why string, flags ...string) error {
	for _, name := range flags {
		if a.origins[name] == config.CommandLine {
			return fault.Inputf("--%s %s", name, why).WithHint("leave it out")
		}
	}
	return nil
}

// within checks a number's range, bounds included.
func within(flag string, value, least, most int) error {
	if value < least || value > most {
		return fault.Inputf("--%s is %d", flag, value).WithHint("give a number from %d to %d", least, most)
	}
	return nil
}

func addBrokerFlags(flags *pflag.FlagSet, options *broker.Options) {
	flags.StringVar(&options.Data, "data", config.DefaultData(), "keep sessions in `DIR`")
	flags.StringVar(&options.URL, "nats", "", "use the broker at `URL`, not an embedded one")
	flags.StringVar(&options.Credentials, "credentials", "", "prove to the broker who you are with `FILE`")
}

// connected opens the broker that the settings name, for the length of do.
func (a *app) connected(ctx context.Context, do func(*broker.Conn) error) error {
	// A folder named on the command line overrides a broker named in the settings.
	if a.origins["data"] == config.CommandLine && a.origins["nats"] < config.CommandLine {
		a.broker.URL = ""
	}
	conn, err := broker.Open(ctx, a.broker)
	if err != nil {
		return err
	}
	defer conn.Close()
	return do(conn)
}

// coordinate connects to the broker, and runs do with a coordinator on it.
func (a *app) coordinate(ctx context.Context, options coordinator.Options, do func(*coordinator.Coordinator) error) error {
	return a.connected(ctx, func(conn *broker.Conn) error {
		c := coordinator.New(conn, options)
		defer c.Close()
		return do(c)
	})
}
