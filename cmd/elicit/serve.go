package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"elicit/coordinator"
	"elicit/internal/broker"
	"elicit/worker"
)

type serveFlags struct {
	listen  string
	scorers int
	metrics string
	page    pageFlags
	logging loggingFlags
}

func newServeCommand(app *app) *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run a broker, a coordinator and the web page",
		Long: `Coordinate every session that is submitted, until interrupted, and serve the web page, /metrics,
/healthz and /readyz. It prints the page's link, which opens every session.

It runs a broker of its own unless --nats names one. There, a second serve stands by to take over.`,
		Example: `  elicit serve --listen 127.0.0.1:4222 --http 127.0.0.1:8080
  elicit serve --nats tls://broker:4222 --credentials coordinator.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), app) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "127.0.0.1:4222", "take NATS connections on `ADDR`")
	flags.IntVar(&f.scorers, "workers", 0, "also score tables here, in `N` workers")
	f.page.add(flags, "127.0.0.1:8080")
	addMetricsFlag(flags, &f.metrics)
	f.logging.add(flags)
	addPlainHTTPFlag(flags, app)
	return cmd
}

func (f *serveFlags) run(ctx context.Context, app *app) error {
	if err := within("workers", f.scorers, 0, maxWorkers); err != nil {
		return err
	}
	logger, err := f.logging.logger(app.stderr)
	if err != nil {
		return err
	}
	chosen, err := app.oneOf("nats", "listen")
	if err != nil {
		return err
	}
	if chosen != "nats" {
		app.broker.URL, app.broker.Listen = "", f.listen
	}
	at, err := app.listen("http", f.page.address)
	if err != nil && !app.origins.Given("http") {
		logger.Warn("taking any free port for the page", "reason", err)
		at, err = app.listen("http", "127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	app.broker.Logger = logger
	return app.coordinate(ctx, coordinator.Options{Logger: logger}, func(c *coordinator.Coordinator) error {
		site, err := f.page.open(app, at, c)
		if err != nil {
			return err
		}
		defer site.stop()
		stop, err := app.serveMetrics(c.Metrics(), f.metrics)
		if err != nil {
			return err
		}
		defer stop()
		return f.work(ctx, c, func() {
			logger.Info("serving", "broker", c.Conn().URL(), "http", at.url)
			// The link is a key to every session, so it stays out of the logs.
			fmt.Fprintln(app.stdout, site.url+site.HomePath())
		})
	})
}

// work coordinates and scores until ctx ends. It announces itself once a submitted session would be taken.
func (f *serveFlags) work(ctx context.Context, c *coordinator.Coordinator, announce func()) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return c.Serve(ctx) })
	tables := worker.NewTables()
	for _, name := range worker.Names(f.scorers) {
		group.Go(func() error {
			return worker.Run(ctx, c.Conn().Work, worker.Config{Source: name, Tables: tables, Logger: c.Logger(), Metrics: c.Metrics()})
		})
	}
	if awaitServe(ctx, c, math.MaxInt64) {
		announce()
	}
	return group.Wait()
}

// awaitServe reports whether a serve leads, here or elsewhere, within a time.
func awaitServe(ctx context.Context, c *coordinator.Coordinator, limit time.Duration) bool {
	for began := time.Now(); ctx.Err() == nil && time.Since(began) < limit; time.Sleep(20 * time.Millisecond) {
		if c.Served(ctx) {
			return true
		}
	}
	return false
}

func newCredentialsCommand(app *app) *cobra.Command {
	var hosts []string
	cmd := &cobra.Command{
		Use:   "credentials DIR",
		Short: "Make the keys and the TLS certificate for working across machines",
		Long: `Make a key for each role and a TLS certificate for the broker, valid for five years.
Give each machine only its own role's file: a worker's cannot read, write or delete any log.`,
		Example: `  elicit credentials keys --host broker.example.org
  elicit serve --listen 0.0.0.0:4222 --credentials keys/server.json
  elicit worker --nats broker.example.org:4222 --credentials worker.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := broker.WriteCredentials(args[0], hosts)
			if err != nil {
				return err
			}
			if len(hosts) == 0 {
				app.say("With no --host, the certificate is valid only on the broker's own machine.")
			}
			rows := [][]string{{"FILE", "FOR"}}
			for _, f := range files {
				rows = append(rows, []string{f.Path, f.For})
			}
			return app.printTable(rows)
		},
	}
	cmd.Flags().StringSliceVar(&hosts, "host", nil, "a `NAME` or address by which others reach the broker; may be repeated")
	return cmd
}
