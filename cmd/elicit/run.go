package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/fault"
	"elicit/internal/metrics"
	"elicit/internal/oracle"
	"elicit/internal/session"
	"elicit/internal/ui/summary"
	"elicit/internal/ui/terminal"
	"elicit/model"
)

// Flags that say who answers, in place of an oracle.
const (
	flagWeb      = "web"
	flagDetach   = "detach"
	flagSimulate = "simulate"
)

// A run is this process's part in one session: what learn and resume have in common.
type run struct {
	app     *app
	oracles oracleFlags
	output  outputFlags
	log     logFile
	person  string
	metrics string
	page    pageFlags

	began  time.Time
	plan   session.Plan
	latest atomic.Pointer[coordinator.Status]
}

// newBareRun is a run in which nobody answers.
func newBareRun(app *app, flags *pflag.FlagSet) *run {
	r := &run{app: app, began: time.Now()}
	r.latest.Store(&coordinator.Status{})
	r.output.add(flags)
	r.log.flag = "log"
	flags.StringVar(&r.log.path, "log", "", "export the log to `FILE`")
	return r
}

func newRun(app *app, flags *pflag.FlagSet) *run {
	r := newBareRun(app, flags)
	r.oracles.add(flags)
	addNameFlag(flags, &r.person)
	addMetricsFlag(flags, &r.metrics)
	flags.Bool(flagDetach, false, "leave the session to a running serve and its workers, and return at once")
	flags.Bool(flagWeb, false, "let people answer on a web page")
	r.page.add(flags, "127.0.0.1:0")
	addPlainHTTPFlag(flags, app)
	return r
}

// check refuses what can be refused before anything is read or asked.
func (r *run) check(inputs ...string) error {
	if err := r.oracles.choose(r.app, flagDetach, flagWeb, flagSimulate); err != nil {
		return err
	}
	if r.oracles.chosen == flagDetach {
		return r.app.refuse("has no use with --detach, which returns before there is a result",
			"out", "model", "log", "picture", "test", "metrics")
	}
	if r.oracles.chosen != flagWeb {
		if err := r.app.refuse("applies only to --web", "http", "url", "page-secret"); err != nil {
			return err
		}
	}
	return r.output.check(append(inputs, r.oracles.target), r.log.destination)
}

// atTerminal reports whether the person at this terminal answers.
func (r *run) atTerminal() bool { return r.oracles.chosen == "" && r.oracles.workers > 0 }

// byPeople reports whether people answer, here or on the page.
func (r *run) byPeople() bool { return r.atTerminal() || r.oracles.chosen == flagWeb }

// answerWith gives the plan its oracles.
func (r *run) answerWith(problem *model.Problem, subject events.Subject) (err error) {
	if !r.atTerminal() {
		r.plan.Oracles, err = r.oracles.build(problem, subject)
		return err
	}
	r.plan.Source = personName(r.person)
	r.plan.Oracles = []oracle.Oracle{terminal.NewPerson(problem, r.app.stdin, r.app.stderr, r.status)}
	if r.oracles.workers > 1 {
		return r.app.refuse("needs an oracle flag: one terminal takes one question at a time", "workers")
	}
	return nil
}

// scoreHere gives the plan workers for a table.
func (r *run) scoreHere() {
	r.plan.Scorers = r.oracles.workers
	if !r.app.origins.Given("workers") {
		r.plan.Scorers = runtime.GOMAXPROCS(0)
	}
}

func (r *run) status() string { return summary.Progress(r.latest.Load().Progress) }

// coordinate connects to the broker for the length of do.
func (r *run) coordinate(cmd *cobra.Command, do func(*coordinator.Coordinator) error) error {
	counts := metrics.New()
	stop, err := r.app.serveMetrics(counts, r.metrics)
	if err != nil {
		return err
	}
	defer stop()
	return r.app.coordinate(cmd.Context(), coordinator.Options{Metrics: counts}, do)
}

// execute takes the planned session to its end, or hands it to a serve.
func (r *run) execute(cmd *cobra.Command, c *coordinator.Coordinator) error {
	if r.oracles.chosen == flagDetach {
		return r.detach(cmd, c)
	}
	if err := r.log.claim(cmd.Context(), c.Conn().Journal, r.plan.Name); err != nil {
		return err
	}
	if r.oracles.chosen == flagWeb {
		return r.onPage(cmd, c)
	}
	_, err := r.finish(cmd.Context(), cmd, c)
	return err
}

// finish runs the session until it ends, and hands its result over. It returns no result after a fault.
func (r *run) finish(ctx context.Context, cmd *cobra.Command, c *coordinator.Coordinator) (*audit.Result, error) {
	stopShowing := r.show()
	r.plan.Record = r.log.record
	r.plan.Progress = func(status coordinator.Status) { r.latest.Store(&status) }
	result, failure := session.Run(ctx, c, r.plan)
	stopShowing()
	exported := r.log.close()
	if result == nil {
		return nil, cmp.Or(failure, exported)
	}
	presented := r.output.present(r.app, result, time.Since(r.began))
	code := reportError(r.app.stderr, cmp.Or(failure, exported, presented, ending(result.Status)))
	for _, step := range summary.NextSteps(result, r.app.commandLine(cmd)) {
		r.app.say("%s", step)
	}
	if failure != nil {
		return nil, code
	}
	return result, code
}

// show tells the user what is going on, until stop is called.
func (r *run) show() (stop func()) {
	switch {
	case r.byPeople() || r.plan.Start != nil && r.plan.Start.Settings.Infer:
		return func() {}
	case len(r.plan.Oracles)+r.plan.Scorers == 0:
		r.plan.Opened = func() { r.app.say("Session %s is waiting for other processes' workers.", r.plan.Name) }
	}
	return terminal.ShowProgress(r.app.stderr, func() string {
		return terminal.Join(r.plan.Name, fmt.Sprintf("%d answered", r.latest.Load().Answers), r.status())
	})
}

func (r *run) detach(cmd *cobra.Command, c *coordinator.Coordinator) error {
	ctx := cmd.Context()
	if !awaitServe(ctx, c, time.Second) { // One may be just starting.
		return fault.Inputf("no serve is running to take the session").
			WithHint("start `elicit serve` on this broker, or leave out --detach")
	}
	if err := r.plan.Open(ctx, c); err != nil {
		return err
	}
	r.app.say("The serve has the session. Follow it with: %s", r.app.commandLine(cmd)("resume", r.plan.Name))
	if r.output.json {
		return r.app.printJSON(map[string]any{"session": r.plan.Name, "detached": true})
	}
	_, err := fmt.Fprintln(r.app.stdout, terminal.Text(r.plan.Name))
	return err
}
