//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"elicit/internal/testkit/families"
	"elicit/model"
)

// A bench runs the binary. After its first error it runs nothing, so sections need not check each step.
type bench struct {
	ctx          context.Context
	elicit, self string
	scratch      string
	data         string // The folder of outside inputs, or empty.
	patience     time.Duration
	// wholeCheck leaves the closing check its default size. Otherwise it has twenty questions, so that counts measure the learner.
	wholeCheck bool

	missed int
	err    error
}

func (b *bench) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// A run is what one process did, from its start to its exit.
type run struct {
	Seconds   float64
	Megabytes float64
	Exit      int
	TimedOut  bool

	// These come from the summary of a command run with --json.
	Questions      float64
	Events         float64
	Agreement      float64
	TestAgreement  float64 `json:"test_agreement"`
	Arcs           float64
	Best           model.Values
	CrossValidated float64 `json:"cross_validated"`
}

// exec runs the binary with a data folder.
func (b *bench) exec(data string, args ...string) (r run) {
	if b.err != nil {
		return r
	}
	var stdout, stderr bytes.Buffer
	usage := filepath.Join(b.scratch, "usage.json")
	cmd := exec.CommandContext(b.ctx, b.self, slices.Concat([]string{"measure", usage, b.patience.String(), b.elicit}, args)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "ELICIT_DATA="+data), &stderr
	if !b.wholeCheck {
		cmd.Env = append(cmd.Env, "ELICIT_PROBES=20")
	}
	if slices.Contains(args, "--json") {
		cmd.Stdout = &stdout
	}
	b.fail(cmd.Run())
	if stdout.Len() > 0 {
		b.fail(json.NewDecoder(&stdout).Decode(&r))
	}
	b.fail(json.Unmarshal(b.read(usage), &r))
	if r.Exit == 2 {
		b.fail(errors.New("elicit " + strings.Join(args, " ") + ": " + stderr.String()))
	}
	return r
}

// fresh runs the binary on an empty data folder.
func (b *bench) fresh(args ...string) run {
	data := b.folder()
	defer func() { b.fail(os.RemoveAll(data)) }()
	return b.exec(data, args...)
}

func (b *bench) folder() string {
	dir, err := os.MkdirTemp(b.scratch, "")
	b.fail(err)
	return dir
}

func (b *bench) write(name string, content []byte) string {
	path := filepath.Join(b.folder(), name)
	b.fail(os.WriteFile(path, content, 0o600))
	return path
}

func (b *bench) read(path string) []byte {
	content, err := os.ReadFile(path)
	b.fail(err)
	return content
}

// A puzzle is the files of a problem and its target.
type puzzle struct{ problem, target string }

func (b *bench) puzzle(instance families.Instance) (z puzzle) {
	var err error
	z.problem, z.target, err = instance.Write(b.folder())
	b.fail(err)
	return z
}

// A lesson is a run of learn constraints, and whether its network has the target's solutions.
type lesson struct {
	run
	right bool
}

func (b *bench) learn(z puzzle, seed int, args ...string) lesson {
	out := filepath.Join(b.folder(), "network.txt")
	r := b.fresh(slices.Concat([]string{"learn", "constraints", z.problem, "--json", "--out", out, "--seed", fmt.Sprint(seed)}, args)...)
	return lesson{r, r.Exit == 0 && b.fresh("diff", z.problem, z.target, out).Exit == 0}
}

// seeds is how many runs a median is taken of.
const seeds = 5

// lessons learns with the simulated oracle for each seed, or just the first if that is slow.
func (b *bench) lessons(z puzzle, args ...string) (all []lesson) {
	const slow = 10
	for seed := 1; seed <= seeds && (seed == 1 || all[0].Seconds < slow); seed++ {
		all = append(all, b.learn(z, seed, append([]string{"--target", z.target}, args...)...))
	}
	return all
}

// typical is a lesson with the median figures. It is right only if all are.
func typical(all []lesson) lesson {
	l := lesson{right: !slices.ContainsFunc(all, func(l lesson) bool { return !l.right })}
	l.TimedOut = slices.ContainsFunc(all, func(l lesson) bool { return l.TimedOut })
	l.Questions = median(all, func(l lesson) float64 { return l.Questions })
	l.Seconds = median(all, func(l lesson) float64 { return l.Seconds })
	l.Megabytes = median(all, func(l lesson) float64 { return l.Megabytes })
	return l
}

// verdict is empty for a right lesson, and otherwise says what went wrong. A wrong network misses a target.
func (b *bench) verdict(l lesson) string {
	switch {
	case l.TimedOut:
		return fmt.Sprintf("over %.0f s", b.patience.Seconds())
	case !l.right:
		b.missed++
		return "**not shown right**"
	}
	return ""
}

func median[T any](items []T, value func(T) float64) float64 { return quantile(items, 0.5, value) }

func quantile[T any](items []T, share float64, value func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	if slices.Sort(values); len(values) == 0 {
		return 0
	}
	return values[min(int(share*float64(len(values))), len(values)-1)]
}

func mean[T any](items []T, value func(T) float64) (sum float64) {
	for _, item := range items {
		sum += value(item)
	}
	return sum / float64(max(1, len(items)))
}
