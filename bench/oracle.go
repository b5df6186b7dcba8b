//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"elicit/events"
	"elicit/internal/testkit/acquiretest"
	"elicit/model"
)

// oracle returns the flags that make bench itself the oracle of a puzzle.
func (b *bench) oracle(z puzzle, options ...string) []string {
	return []string{"--oracle-cmd", fmt.Sprintf("'%s' oracle %s '%s' '%s'", b.self, strings.Join(options, " "), z.problem, z.target)}
}

// An asking is a question as the oracle saw it.
type asking struct {
	Variables float64
	// Wait is the seconds since its last answer.
	Wait float64
}

// askings reads an oracle's tally. The first question has no wait, unless -since gave it one.
func (b *bench) askings(tally string) (all []asking) {
	for line := range bytes.Lines(b.read(tally)) {
		var a asking
		if _, err := fmt.Sscan(string(line), &a.Variables, &a.Wait); err == nil {
			all = append(all, a)
		}
	}
	return all
}

// serveOracle speaks the oracle protocol: oracle [FLAGS] PROBLEM TARGET
func serveOracle(args []string) error {
	flags := flag.NewFlagSet("oracle", flag.ExitOnError)
	delay := flags.Duration("delay", 0, "how long to think")
	wrong := flags.Float64("wrong", 0, "the share of answers to reverse")
	seed := flags.Uint64("seed", 1, "chooses which")
	foresight := flags.Bool("foresight", false, "reject a count as soon as it is lost")
	tallyPath := flags.String("tally", os.DevNull, "a file for each question's size and wait")
	since := flags.Int64("since", 0, "the Unix time, in nanoseconds, from which the first question is waited for")
	if err := flags.Parse(args); err != nil {
		return err
	}
	problem, err := model.ReadProblem(flags.Arg(0))
	if err != nil {
		return err
	}
	target, err := problem.ReadConstraints(flags.Arg(1))
	if err != nil {
		return err
	}
	tally, err := os.OpenFile(*tallyPath, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	answer := acquiretest.Target(problem, target)
	if *foresight {
		answer = acquiretest.Foresight(problem, target)
	}
	answer = acquiretest.Noisy(answer, *wrong, *seed)
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 16<<20)
	var answeredAt time.Time
	if *since > 0 {
		answeredAt = time.Unix(0, *since)
	}
	for lines.Scan() {
		var wait time.Duration
		if !answeredAt.IsZero() {
			wait = time.Since(answeredAt)
		}
		var q events.Question
		if err := json.Unmarshal(lines.Bytes(), &q); err != nil {
			return err
		}
		verdict := answer(q).Verdict
		time.Sleep(*delay)
		if _, err := fmt.Fprintln(tally, len(q.Values), wait.Seconds()); err != nil {
			return err
		}
		answeredAt = time.Now()
		fmt.Printf("{\"id\":%q,\"answer\":%q}\n", q.ID, verdict)
	}
	return errors.Join(lines.Err(), tally.Close())
}
