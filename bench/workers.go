//go:build unix

package main

import (
	"cmp"
	"fmt"
	"time"

	"elicit/internal/testkit/families"
)

// workers measures the speed-up: the one-worker question count times the oracle's delay, over the wall time.
func (b *bench) workers() *table {
	t := newTable(2, "Problem", "Algorithm", "Workers", "Delay (ms)", "Speed-up", "Questions, over one worker's")
	for _, c := range []struct {
		instance       families.Instance
		algorithm      string
		workers        int
		delay          time.Duration
		speedUp, extra float64
	}{
		{families.Sudoku(3, 3), "guided", 8, 50 * time.Millisecond, 6, 1.15},
		{families.Random(50, 10, 122, 1), "guided", 8, 50 * time.Millisecond, 6, 1.15},
		{families.Sudoku(3, 3), "guided", 64, 500 * time.Millisecond, 20, 0},
		{families.Latin(5).WithLanguage("a == b", "a != b"), "multiacq", 8, 50 * time.Millisecond, 4, 0},
	} {
		z := b.puzzle(c.instance)
		alone := typical(b.lessons(z, "--algorithm", c.algorithm)).Questions
		l := b.learn(z, 1, append(b.oracle(z, "-delay", c.delay.String()), "--algorithm", c.algorithm, "--workers", fmt.Sprint(c.workers))...)
		t.add(c.instance.Name, c.algorithm, fmt.Sprint(c.workers), fmt.Sprint(c.delay.Milliseconds()),
			cmp.Or(b.verdict(l), b.atLeast(alone*c.delay.Seconds()/l.Seconds, c.speedUp)), b.atMost(l.Questions/alone, c.extra))
	}
	net := b.xml(families.CPNet(30, 4, 2, 1))
	seconds := func(workers string) float64 {
		runs := make([]run, seeds)
		for i := range runs {
			runs[i] = b.fresh("learn", "preferences", "--target", net, "--swaps", "400000", "--workers", workers)
		}
		return median(runs, func(r run) float64 { return r.Seconds })
	}
	alone := seconds("1")
	t.add(fmt.Sprintf("400,000 swaps of 30 attributes, %s s with one worker", number(alone)), "search", "2", "", b.atLeast(alone/seconds("2"), 1.6), "")
	return t
}
