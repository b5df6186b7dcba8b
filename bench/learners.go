//go:build unix

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// learners runs each algorithm on each family, with a program as the oracle.
func (b *bench) learners() *table {
	t := newTable(2, "Problem", "Algorithm", "Questions", "Mean size", "Wait, 99% (ms)", "Longest wait (ms)", "Seconds", "Peak MB")
	curves := make([]curve, len(acquire.Algorithms))
	for _, c := range []struct {
		instance  families.Instance
		plotted   bool
		seconds   float64 // Targets for the default algorithm.
		megabytes float64
	}{
		{instance: families.Roster(2, 3, 2, 0, 1), plotted: true},
		{instance: families.Roster(7, 3, 2, 0, 1), plotted: true},
		{instance: families.Roster(14, 3, 3, 0, 1), plotted: true},
		{instance: families.Roster(28, 3, 4, 0, 1), plotted: true},
		{instance: families.Roster(70, 3, 5, 0, 1), plotted: true, seconds: 60, megabytes: 1000},
		{instance: families.Sudoku(2, 2)},
		{instance: families.Sudoku(3, 3), seconds: 2},
		{instance: families.Sudoku(3, 3).Shuffled(1)},
		{instance: families.Sudoku(4, 4), seconds: 20},
		{instance: families.Queens(10)},
		{instance: families.JobShop(10, 5, 1)},
		{instance: families.Random(60, 10, 150, 1)},
		{instance: families.Features(150, 1)},
	} {
		z := b.puzzle(c.instance)
		problem, target, err := c.instance.Compile()
		if b.fail(err); err != nil {
			return t
		}
		name := fmt.Sprintf("%s: %s variables, %s constraints", c.instance.Name, number(float64(len(problem.Variables))), number(float64(len(target))))
		for i, algorithm := range acquire.Algorithms {
			tally := b.write("tally", nil)
			l := b.learn(z, 1, append(b.oracle(z, "-tally", tally), "--algorithm", algorithm)...)
			var usualWait, longestWait float64
			if i > 0 {
				name, c.seconds, c.megabytes = "", 0, 0
			} else if len(problem.Variables) <= 100 {
				usualWait, longestWait = 10, 500
			}
			if verdict := b.verdict(l); verdict != "" {
				t.add(name, algorithm, verdict, "", "", "", b.atMost(l.Seconds, c.seconds), "")
				continue
			}
			askings := b.askings(tally)
			wait := func(a asking) float64 { return 1000 * a.Wait }
			t.add(name, algorithm, number(l.Questions), number(mean(askings, func(a asking) float64 { return a.Variables })),
				b.atMost(quantile(askings, 0.99, wait), usualWait), b.atMost(quantile(askings, 1, wait), longestWait),
				b.atMost(l.Seconds, c.seconds), b.atMost(l.Megabytes, c.megabytes))
			if curves[i].name = algorithm; c.plotted {
				curves[i].points = append(curves[i].points, plotter.XY{X: float64(len(problem.Variables)), Y: l.Questions / float64(len(target))})
			}
		}
	}
	t.plot = b.draw("Questions for each constraint of a roster", "Variables", "Questions per constraint", curves)
	t.plot.X.Scale, t.plot.X.Tick.Marker, t.plot.Y.Min = plot.LogScale{}, plot.LogTicks{Prec: -1}, 0
	t.plot.X.Min, t.plot.Y.Max = 10, 1.3*t.plot.Y.Max
	return t
}

// outside learns each problem under BENCH_DATA that has a target beside it.
func (b *bench) outside() *table {
	t := newTable(1, "Problem", "Questions", "Seconds", "Peak MB")
	for _, target := range b.outsideFiles("*.target") {
		z := puzzle{strings.TrimSuffix(target, ".target") + ".json", target}
		if problem, err := model.ReadProblem(z.problem); err != nil || len(problem.Language) == 0 {
			continue // It has a section of its own.
		}
		all := b.lessons(z)
		name, l := strings.TrimSuffix(filepath.Base(target), ".target"), typical(all)
		if all[0].Exit == 3 {
			t.add(name, "collapses", number(l.Seconds), number(l.Megabytes))
		} else {
			t.add(name, cmp.Or(b.verdict(l), number(l.Questions)), number(l.Seconds), number(l.Megabytes))
		}
	}
	return t
}

// outsideFiles lists the matching files in BENCH_DATA and the folders directly inside it.
func (b *bench) outsideFiles(pattern string) (found []string) {
	if b.data == "" {
		return nil
	}
	for _, dir := range []string{".", "*"} {
		matches, err := filepath.Glob(filepath.Join(b.data, dir, pattern))
		b.fail(err)
		found = append(found, matches...)
	}
	return found
}
