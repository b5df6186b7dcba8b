//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"

	"elicit/internal/testkit/families"
)

// people measures what spares a person's time: rules, examples, and living with mistakes.
func (b *bench) people() *table {
	t := newTable(2, "Problem", "With", "Plain questions", "Questions", "Right")
	week := families.Roster(7, 3, 2, 0, 1)
	for _, c := range []struct {
		instance families.Instance
		examples int
		limit    float64 // Zero is 5% over the plain count.
	}{
		{week, 0, 50},
		{week, 30, 30},
		{families.Roster(7, 3, 2, 1, 1), 0, 0},
		{families.Roster(70, 3, 5, 0, 1), 0, 250},
		{families.Sudoku(3, 3), 0, 75},
		{families.Exams(6, 4), 0, 60},
		{families.Jigsaw(6, 1), 0, 0},
		{families.Futoshiki(5, 8, 1), 0, 0},
		{families.Random(50, 10, 122, 1), 0, 0},
	} {
		z, with, args := b.puzzle(c.instance), "rules", []string{"--rules"}
		if c.examples > 0 {
			with, args = fmt.Sprintf("rules, %d examples", c.examples), append(args, "--examples", b.solutions(z, c.examples))
		}
		if c.limit == 0 && c.instance.Name == week.Name {
			with = "rules, one pair exempt"
		}
		plain, all := typical(b.lessons(z)), b.lessons(z, args...)
		t.add(c.instance.Name, with, number(plain.Questions), b.atMost(typical(all).Questions, cmp.Or(c.limit, 1.05*plain.Questions)), b.rightOf(all, len(all)))
	}
	for _, instance := range []families.Instance{week, families.Futoshiki(5, 8, 1)} {
		z := b.puzzle(instance)
		plain := typical(b.lessons(z))
		for _, c := range []struct {
			noise string
			times float64
			right int
		}{{"0.02", 3, 19}, {"0.1", 0, 18}} {
			var all []lesson
			for seed := 1; seed <= 20; seed++ {
				all = append(all, b.learn(z, seed, append(b.oracle(z, "-wrong", c.noise, "-seed", fmt.Sprint(seed)), "--noise", c.noise)...))
			}
			t.add(instance.Name, "noise "+c.noise, number(plain.Questions), b.atMost(typical(all).Questions, c.times*plain.Questions), b.rightOf(all, c.right))
		}
	}
	return t
}

func (b *bench) rightOf(all []lesson, needed int) string {
	right := 0
	for _, l := range all {
		if l.right {
			right++
		}
	}
	return fmt.Sprintf("%s of %d", b.atLeast(float64(right), float64(needed)), len(all))
}

// solutions writes a table of unrelated solutions of a target.
func (b *bench) solutions(z puzzle, count int) string {
	var rows []byte
	for seed := range count {
		out, err := exec.CommandContext(b.ctx, b.elicit, "solve", z.problem, z.target, "--csv", "--seed", fmt.Sprint(seed)).Output()
		if b.fail(err); seed > 0 {
			_, out, _ = bytes.Cut(out, []byte("\n"))
		}
		rows = append(rows, out...)
	}
	return b.write("solutions.csv", rows)
}
