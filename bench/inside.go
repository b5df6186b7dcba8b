package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// inside runs the Go benchmarks of the parts that no single command shows.
func (b *bench) inside() *table {
	t := newTable(1, "What", "Figure")
	durable := b.benchmark("./coordinator", "DurableAnswers/workers=64", "2s")
	t.add("Durable answers a second, from 64 workers over TCP, with a trivial learner", b.atLeast(1e9/durable("ns/op"), 5000))
	heap := b.benchmark("./coordinator", "HundredSessions", "1x")
	t.add("Heap of a serve and its broker before and after 100 sessions at once, MB", number(heap("MB-before"))+", "+number(heap("MB-after")))
	simulated := b.benchmark("./coordinator/simulation", "SpeedUp/sudoku-9/workers=(1|1000)$", "1x")
	t.add("Speed-up on a Sudoku with 1,000 workers, in simulated time", number(simulated("speed-up")))
	for _, example := range []string{"roster", "ward"} {
		page := b.benchmark("./internal/ui/web", "NextQuestion/"+example, "1x")
		t.add("Longest wait for the page's next question over HTTP, on the example "+example+", ms", b.atMost(page("longest-ms"), 100))
	}
	return t
}

// benchmark runs a Go benchmark, and returns a way to read the last figure that it gave in a unit.
func (b *bench) benchmark(pkg, name, length string) func(unit string) float64 {
	out, err := exec.CommandContext(b.ctx, "go", "test", pkg, "-run", "^$", "-bench", name, "-benchtime", length).CombinedOutput()
	if err != nil {
		b.fail(fmt.Errorf("%s: %w\n%s", name, err, out))
	}
	words := strings.Fields(string(out))
	slices.Reverse(words)
	return func(unit string) float64 {
		figure, err := strconv.ParseFloat(words[slices.Index(words, unit)+1], 64)
		b.fail(err)
		return figure
	}
}
