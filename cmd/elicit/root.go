package main

import (
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"elicit/config"
	"elicit/internal/fault"
	"elicit/internal/ui/words"
)

// version is set by `make dist`. Other builds report what the Go tool recorded.
var version string

func newRootCommand(app *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "elicit",
		Short: "Learn constraints and preferences by asking questions",
		Long: `Elicit learns a constraint network from yes/no questions, or a CP-net from comparisons.
Every answer goes into a log, from which the result can be rebuilt and audited.

Each flag can also be set by a variable, such as ELICIT_DATA for --data, or in a settings file.`,
		Example: `  elicit learn constraints --example roster             # answer the questions yourself
  elicit learn constraints --example roster --simulate  # watch it learn`,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: app.configure,
	}
	root.SetIn(app.stdin)
	root.SetOut(app.stdout)
	root.SetErr(app.stderr)
	root.PersistentFlags().StringVar(&app.settingsFile, "config", "",
		"read settings from `FILE` (default "+config.DefaultFile()+")")
	root.PersistentFlags().BoolVar(&app.formulas, "formulas", false, "show rules as formulas, not in words")
	addBrokerFlags(root.PersistentFlags(), &app.broker)

	addGroup(root, "Learn:",
		abrupt(newInitCommand(app)),
		newInferCommand(app),
		newLearnCommand(app),
		newResumeCommand(app),
		newRetractCommand(app),
		newExamplesCommand(app),
	)

	addGroup(root, "Audit:",
		newSessionsCommand(app),
		newLogCommand(app),
		abrupt(newReplayCommand(app)),
		abrupt(newExplainCommand(app)),
	)

	addGroup(root, "Use what was learned:",
		newSolveCommand(app),
		abrupt(newCheckCommand(app)),
		abrupt(newExportCommand(app)),
		newDiffCommand(app),
		newRecommendCommand(app),
		newCompareCommand(app),
	)

	addGroup(root, "Operate:",
		newServeCommand(app),
		newWorkerCommand(app),
		newCredentialsCommand(app),
		newImportCommand(app),
		newDeleteCommand(app),
		newRecoverCommand(app),
	)

	addCompletion(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Example = "  source <(elicit completion bash)"
			requireSubcommand(cmd)
		}
	}
}

// requireSubcommand makes a missing or mistyped subcommand bad usage, where cobra would print help and succeed.
func requireSubcommand(parent *cobra.Command) {
	var names []string
	for _, child := range parent.Commands() {
		names = append(names, child.Name())
	}
	parent.Args = cobra.ArbitraryArgs
	parent.FParseErrWhitelist.UnknownFlags = true
	parent.RunE = func(_ *cobra.Command, args []string) error {
		err := fault.Inputf("`%s` must be followed by %s", parent.CommandPath(), words.Either(names)).
			WithHint("see `%s --help`", parent.CommandPath())
		if len(args) == 0 {
			return err
		}
		return err.Suggesting(args[0], names)
	}
}

// settingNames lists the flags of a command and of all those below it.
func settingNames(cmd *cobra.Command) []string {
	var names []string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[cobra.FlagSetByCobraAnnotation] == nil {
			names = append(names, flag.Name)
		}
	})
	for _, child := range cmd.Commands() {
		names = append(names, settingNames(child)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func buildVersion() string {
	info, recorded := debug.ReadBuildInfo()
	if version != "" || !recorded {
		return version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return setting.Value
		}
	}
	return info.Main.Version
}
