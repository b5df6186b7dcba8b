package main

import (
	"cmp"
	"context"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/metrics"
	"elicit/internal/oracle"
	"elicit/worker"
)

type workerFlags struct {
	oracles oracleFlags
	logging loggingFlags
	metrics string
	config  worker.Config
}

func newWorkerCommand(app *app) *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Take tasks from a broker",
		Long: `Take tasks from a broker. With an oracle flag a worker waits for one session, serves no other,
and exits when that session converges or collapses. If it has already, the worker waits for it to be reopened.
With no oracle flag it scores candidates for any session, until it is interrupted.`,
		Example: `  elicit worker --nats nats://127.0.0.1:4222 --session ward --oracle-cmd ./simulator --workers 8
  elicit worker --nats nats://127.0.0.1:4222`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.run(cmd.Context(), app); cmd.Context().Err() == nil {
				return err
			}
			return nil // Being told to stop is how a worker ends.
		},
	}
	flags := cmd.Flags()
	f.oracles.add(flags)
	f.logging.add(flags)
	addMetricsFlag(flags, &f.metrics)
	addPlainHTTPFlag(flags, app)
	flags.StringVar(&f.config.Session, "session", "", "serve only the session `NAME`")
	flags.IntVar(&f.config.Retries, "retries", 3, "give up after the oracle has failed `N` more times in a row")
	return cmd
}

func (f *workerFlags) check(app *app) error {
	if err := f.oracles.choose(app); err != nil {
		return err
	}
	if f.config.Session != "" {
		if err := journal.CheckName(f.config.Session); err != nil {
			return err
		}
	} else if f.oracles.chosen != "" {
		return fault.Inputf("--%s needs --session", f.oracles.chosen).WithHint("an oracle answers for one session: name it")
	}
	return cmp.Or(within("workers", f.oracles.workers, 1, maxWorkers), within("retries", f.config.Retries, 0, 1_000_000))
}

func (f *workerFlags) run(ctx context.Context, app *app) (err error) {
	if err := f.check(app); err != nil {
		return err
	}
	if f.config.Logger, err = f.logging.logger(app.stderr); err != nil {
		return err
	}
	f.config.Metrics, f.config.Tables = metrics.New(), worker.NewTables()
	stop, err := app.serveMetrics(f.config.Metrics, f.metrics)
	if err != nil {
		return err
	}
	defer stop()

	app.broker.Role, app.broker.Logger = broker.Worker, f.config.Logger
	return app.connected(ctx, func(conn *broker.Conn) error { return f.work(ctx, conn) })
}

func (f *workerFlags) work(ctx context.Context, conn *broker.Conn) error {
	f.config.Logger.Info("connected", "broker", conn.URL(), "session", f.config.Session, "workers", f.oracles.workers)

	oracles, err := f.buildOracles(ctx, conn.Work)
	if err != nil {
		return err
	}
	var workers errgroup.Group
	for i, name := range worker.Names(f.oracles.workers) {
		config := f.config
		config.Source = name
		if oracles != nil {
			config.Oracle = oracles[i]
		}
		workers.Go(func() error { return worker.Run(ctx, conn.Work, config) })
	}
	return workers.Wait()
}

// buildOracles waits for the session only if the oracle has to know its problem.
func (f *workerFlags) buildOracles(ctx context.Context, work *nats.Conn) ([]oracle.Oracle, error) {
	if f.oracles.chosen != flagTarget {
		return f.oracles.build(nil, "")
	}
	started, err := worker.Brief(ctx, work, f.config.Session)
	if err != nil || started.Problem == nil {
		return nil, err
	}
	problem, err := started.Problem.Compile()
	if err != nil {
		return nil, err
	}
	return f.oracles.build(problem, started.Subject)
}
