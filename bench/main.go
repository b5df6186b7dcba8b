//go:build unix

// Bench measures the built binary on generated inputs, and compares each figure with its target.
// With BENCH_DATA set, it also learns the problems and the hotel table found under that folder.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"time"
)

// A section is one table of docs/benchmarks.md.
type section struct {
	name    string
	measure func(*bench) *table
}

var sections = []section{
	{"learners", (*bench).learners},
	{"outside", (*bench).outside},
	{"paper", (*bench).paper},
	{"proofs", (*bench).proofs},
	{"people", (*bench).people},
	{"wards", (*bench).wards},
	{"configurators", (*bench).configurators},
	{"workers", (*bench).workers},
	{"inside", (*bench).inside},
	{"inference", (*bench).inference},
	{"sizes", (*bench).sizes},
	{"accuracy", (*bench).accuracy},
	{"curves", (*bench).curves},
	{"recovery", (*bench).recovery},
	{"minimizing", (*bench).minimizing},
	{"shortages", (*bench).shortages},
	{"surveys", (*bench).surveys},
	{"best", (*bench).best},
	{"commands", (*bench).commands},
	{"million", (*bench).million},
}

// helpers are the jobs for which bench runs itself as a child.
var helpers = map[string]func(args []string) error{"oracle": serveOracle, "measure": measureChild}

func main() {
	run := measureAll
	args := os.Args[1:]
	if len(args) > 0 && helpers[args[0]] != nil {
		run, args = helpers[args[0]], args[1:]
	}
	if err := run(args); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureAll(args []string) (err error) {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	binary := flags.String("elicit", "bin/elicit", "the binary to measure")
	only := flags.String("only", "", "measure only the sections that match this regular expression")
	update := flags.Bool("update", false, "rewrite the tables and plots of docs/benchmarks.md")
	b := &bench{data: os.Getenv("BENCH_DATA")}
	flags.DurationVar(&b.patience, "patience", time.Minute, "how long one run may take")
	if err := flags.Parse(args); err != nil {
		return err
	}
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if b.elicit, err = filepath.Abs(*binary); err != nil {
		return err
	}
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "elicit-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	var stop func()
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	for _, s := range sections {
		if !chosen.MatchString(s.name) {
			continue
		}
		fmt.Printf("\n## %s\n\n", s.name)
		t := s.measure(b)
		if b.err == nil && *update && len(t.rows) > 0 {
			b.fail(t.publish("docs", s.name))
		}
		if b.err != nil {
			return b.err
		}
	}
	if b.missed > 0 {
		return fmt.Errorf("%d targets were missed", b.missed)
	}
	return nil
}
