package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"elicit/config"
	"elicit/events"
	"elicit/examples"
	"elicit/internal/fault"
	"elicit/internal/preference/prefer"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
	"elicit/model"
)

// A preferenceStart learns a CP-net from a table, from a sample of a net, or by asking.
type preferenceStart struct {
	*start
	arcs   arcFlags
	sample int
	// What follows is for a search for the best outcome.
	best               bool
	constraints, prior string
}

func newLearnPreferencesCommand(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preferences TABLE_OR_PROBLEM",
		Short: "Learn a CP-net from a table, or by asking comparisons",
		Long: `Learn a CP-net from a table of rated rows, of pairs with columns better.NAME and worse.NAME, or of a survey's choices or rankings.
Given a problem file (.yaml, .yml or .json), ask comparisons instead: with no oracle flag, you answer.
With --best, ask only for the best outcome that can be had.`,
		Example: `  elicit learn preferences --example dinners
  elicit learn preferences hotels.csv --score overall --ignore id --out hotels.xml
  elicit learn preferences bike.yaml --max-parents 2
  elicit learn preferences survey.csv --choice chosen --task task --person id --out market.xml
  elicit learn preferences bike.yaml --best --constraints bike.target`,
		Args: cobra.MaximumNArgs(1),
	}
	p, flags := &preferenceStart{start: newStart(app, cmd, events.Preferences)}, cmd.Flags()
	p.asking.addNoise(flags)
	p.output.table.add(flags)
	p.arcs.add(flags)
	flags.BoolVar(&p.started.Settings.BestFit, "best-fit", false, "maximise agreement with the data, with no guard against overfitting")
	flags.IntVar(&p.sample, "swaps", 0, "learn from a seeded sample of `N` swaps of the --target net")
	flags.BoolVar(&p.best, "best", false, "ask only for the best outcome that can be had")
	flags.StringVar(&p.constraints, "constraints", "", "with --best, show only outcomes that satisfy the network in `FILE`")
	flags.StringVar(&p.prior, "prior", "", "with --best, start from the strengths of a population's `NET`")
	cmd.MarkFlagsMutuallyExclusive("best", "algorithm")
	cmd.RunE = p.learn
	return cmd
}

func (p *preferenceStart) learn(cmd *cobra.Command, args []string) error {
	if p.started.Insist = p.best || p.app.origins.Given("algorithm"); p.best {
		p.started.Settings.Algorithm = prefer.Best
	}
	if err := p.check(args, p.constraints, p.prior); err != nil {
		return err
	}
	if p.started.Settings.Algorithm != prefer.Best {
		if err := p.app.refuse("applies only with --best", "constraints", "prior"); err != nil {
			return err
		}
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
	interview, err := swaps.NewInterview(events.Started{Problem: problem.Spec()})
	if err != nil {
		return fault.Locate(err, p.input, 0)
	}
	if p.started.Settings.Algorithm == prefer.Best {
		if problem, err = p.prepareBest(problem, interview.Attributes); err != nil {
			return err
		}
	}
	if err := cmp.Or(p.output.table.onlyForTest(p.app), p.ask(problem), p.output.table.readTest(p.app, &swaps.Data{Attributes: interview.Attributes})); err != nil {
		return err
	}
	return p.submit(cmd)
}

// prepareBest sets the prior, and returns the problem with the constraints among those that it knows.
func (p *preferenceStart) prepareBest(problem *model.Problem, attributes model.Attributes) (*model.Problem, error) {
	if p.prior != "" {
		net, err := model.ReadCPNet(p.prior)
		if err != nil {
			return nil, err
		}
		if p.started.Prior = utility.PriorOf(net, attributes); p.started.Prior == nil {
			return nil, fault.Inputf("the net has no strengths for any variable of the problem").At(p.prior, 0).
				WithHint("learn it from choices or ratings of the same attributes")
		}
	}
	if p.constraints == "" {
		return problem, nil
	}
	constraints, err := problem.ReadConstraints(p.constraints)
	if err != nil {
		return nil, err
	}
	spec := *problem.Spec()
	spec.Known = slices.Clone(spec.Known)
	for _, c := range constraints {
		spec.Known = append(spec.Known, problem.Format(c))
	}
	return spec.Compile()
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
	if err := cmp.Or(p.started.LearnFrom(data), p.output.table.readTest(p.app, data)); err != nil {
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
