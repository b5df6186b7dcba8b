package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"elicit/config"
	"elicit/events"
	"elicit/examples"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// A preferenceStart learns a CP-net from a table, from a sample of a net, or by asking.
type preferenceStart struct {
	*start
	arcs   arcFlags
	sample int
}

func newLearnPreferencesCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preferences TABLE_OR_PROBLEM",
		Short: "Learn a CP-net from a table, or by asking comparisons",
		Long: `Learn a CP-net from a table of rated rows, or of pairs with columns better.NAME and worse.NAME.
Given a problem file (.yaml, .yml or .json), ask comparisons instead: with no oracle flag, you answer.`,
		Example: `  elicit learn preferences --example dinners
  elicit learn preferences hotels.csv --score overall --ignore id --out hotels.xml
  elicit learn preferences bike.yaml --max-parents 2`,
		Args: cobra.MaximumNArgs(1),
	}
	p, flags := &preferenceStart{start: newStart(app, cmd, events.Preferences)}, cmd.Flags()
	p.asking.addNoise(flags)
	p.output.table.add(flags)
	p.arcs.add(flags)
	flags.BoolVar(&p.started.Settings.BestFit, "best-fit", false, "maximise agreement with the data, with no guard against overfitting")
	flags.IntVar(&p.sample, "swaps", 0, "learn from a seeded sample of `N` swaps of the --target net")
	cmd.RunE = p.learn
	return cmd
}

func (p *preferenceStart) learn(cmd *cobra.Command, args []string) error {
	if err := p.check(args); err != nil {
		return err
	}
	if err := p.arcs.apply(p.app, &p.started.Settings); err != nil {
		return err
	}
	switch {
	case p.app.origins.Given("swaps"):
		return p.learnFrom(cmd, p.drawSample)
	case p.input == "":
		return p.noInput("a table or a problem file")
	case hasExtension(p.input, ".xml"):
		return fault.Inputf("%s is named like a CP-net, not a table or a problem file", p.input).
			WithHint("to learn from a sample of a net's swaps, use --target NET --swaps N")
	case !isProblemFile(p.input):
		return p.learnFrom(cmd, p.readTable)
	}
	problem, err := p.readProblem()
	if err != nil {
		return err
	}
	interview, err := swaps.NewInterview(problem.Spec())
	if err != nil {
		return fault.Locate(err, p.input, 0)
	}
	if err := cmp.Or(p.output.table.onlyForTest(p.app), p.ask(problem), p.output.table.readTest(p.app, interview.Attributes)); err != nil {
		return err
	}
	return p.submit(cmd)
}

func isProblemFile(name string) bool {
	return hasExtension(name, ".yaml") || hasExtension(name, ".yml") || hasExtension(name, ".json")
}

func (p *preferenceStart) learnFrom(cmd *cobra.Command, read func() (*swaps.Data, error)) error {
	if err := p.app.refuse("has no use with data, which needs nobody to answer", flagCommand, flagExec, flagWeb, "name"); err != nil {
		return err
	}
	data, err := read()
	if err != nil {
		return err
	}
	if err := cmp.Or(p.started.LearnFrom(data), p.output.table.readTest(p.app, data.Attributes)); err != nil {
		return err
	}
	p.scoreHere()
	return p.submit(cmd)
}

func (p *preferenceStart) readTable() (*swaps.Data, error) {
	if err := p.app.refuse("has no use with a table; with --swaps N it takes the table's place", flagTarget); err != nil {
		return nil, err
	}
	if p.app.origins["noise"] == config.CommandLine {
		p.app.say("--noise is not needed: a table's noise is estimated from its rows.")
	}
	options := p.output.table.options(p.app)
	if p.example == nil {
		return swaps.ReadTable(p.input, options)
	}
	text, err := examples.Files.ReadFile(p.input)
	if err != nil {
		return nil, err
	}
	options.Score = p.example.Score
	return swaps.ParseTable(p.input, text, options)
}

// drawSample needs no problem file, but takes one, since the same command without --swaps does.
func (p *preferenceStart) drawSample() (*swaps.Data, error) {
	if p.oracles.target == "" || p.input != "" && !isProblemFile(p.input) {
		return nil, fault.Inputf("--swaps draws from a net, in place of a table").WithHint("name the net with --target, and no table")
	}
	var sampled events.Settings
	if err := cmp.Or(p.output.table.onlyForTest(p.app), p.asking.apply(p.app, events.Preferences, &sampled)); err != nil {
		return nil, err
	}
	net, err := model.ReadCPNet(p.oracles.target)
	if err != nil {
		return nil, err
	}
	p.input = p.oracles.target
	return swaps.Sample(net, p.sample, sampled.Noise, p.started.Settings.Seed)
}
