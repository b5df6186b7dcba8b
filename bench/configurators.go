//go:build unix

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"elicit/internal/testkit/families"
)

// configurators measures learning with no language and default settings: from partial questions, and from complete ones with a history.
func (b *bench) configurators() *table {
	b.wholeCheck = true
	defer func() { b.wholeCheck = false }()
	const runs, mostSeconds, workers, delay = 3, 20, 8, 50 * time.Millisecond
	t := newTable(1, "Problem", "Partial questions", "Seconds", "Complete questions", "Seconds", "Speed-up of eight workers")
	add := func(name string, z puzzle, history string, partial, complete, speedUp float64) {
		row, alone := []string{name, "", "", "", "", ""}, 0.0
		for i, args := range [][]string{nil, {"--complete-only", "--examples", history}} {
			limit := []float64{partial, complete}[i]
			if limit < 0 {
				continue
			}
			var all []lesson
			for seed := 1; seed <= runs; seed++ {
				all = append(all, b.learn(z, seed, append(args, "--target", z.target)...))
			}
			l := typical(all)
			row[1+2*i], row[2+2*i] = cmp.Or(b.verdict(l), b.atMost(l.Questions, limit)), b.atMost(l.Seconds, mostSeconds)
			alone = cmp.Or(alone, l.Questions)
		}
		if speedUp > 0 {
			l := b.learn(z, 1, append(b.oracle(z, "-delay", delay.String()), "--workers", fmt.Sprint(workers))...)
			row[5] = cmp.Or(b.verdict(l), b.atLeast(alone*delay.Seconds()/l.Seconds, speedUp))
		}
		t.add(row...)
	}
	for _, size := range []int{60, 300} {
		instance := families.Features(size, 1).WithLanguage()
		z := b.puzzle(instance)
		add(instance.Name, z, b.solutions(z, 100), 0, 0, 0)
	}
	if b.data == "" {
		return t
	}
	const skipped = -1
	for _, c := range []struct {
		path                       string
		partial, complete, speedUp float64
	}{
		{"configurators/flags", 770, 970, 0}, {"configurators/laptop", 620, 560, 0}, {"configurators/camper", 1120, 1040, 0},
		{"configurators/routefinding", 3300, 2700, 0}, {"configurators/berkeleydb", 3300, 3900, 0}, {"configurators/soletta", 2900, 3500, 5},
		{"configurators/tankwar", 5300, 15000, 0}, {"configurators/toybox", 3500, 3600, 0},
		{"wards/ward-1", skipped, 300, 0}, {"wards/ward-2", skipped, 700, 0}, {"wards/ward-3", skipped, 1500, 0}, {"wards/ward-4", skipped, 1700, 0},
	} {
		base := filepath.Join(b.data, c.path)
		add(filepath.Base(base), puzzle{base + ".json", base + ".target"}, base+".past.csv", c.partial, c.complete, c.speedUp)
	}
	return t
}
