//go:build unix

package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"elicit/internal/constraint/solve"
	sheet "elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// inference infers a ward's rules from 18 rosters, and tries them on the target and on six more.
func (b *bench) inference() *table {
	const shown, held = 18, 6
	t := newTable(1, "Ward", "Illegal rosters allowed", "Unseen rows accepted, %", "Seconds")
	add := func(name string, z puzzle, history string, rows, seconds float64) {
		lines := slices.Collect(bytes.Lines(b.read(history)))
		out := filepath.Join(b.folder(), "inferred.txt")
		r := b.fresh("infer", z.problem, b.write("shown.csv", slices.Concat(lines[:1+shown]...)), "--out", out)
		safe, accepted, err := b.judge(z, out, slices.Concat(lines[0], slices.Concat(lines[len(lines)-held:]...)))
		b.fail(err)
		verdict := map[bool]string{true: "none", false: "some"}[safe]
		if !safe && rows > 0 {
			verdict, b.missed = "**some: missed**", b.missed+1
		}
		t.add(name, verdict, b.atLeast(100*accepted, rows), b.atMost(r.Seconds, seconds))
	}
	for _, ward := range []families.Ward{families.NewWard(10, 2, 2, 1), families.NewWard(14, 2, 3, 2), families.NewWard(12, 4, 4, 3)} {
		z := b.puzzle(ward.Instance)
		add(ward.Name, z, b.solutions(z, shown+held), 0, 0)
	}
	for _, history := range b.outsideFiles("ward-*.past.csv") {
		stem, rows, seconds := strings.TrimSuffix(history, ".past.csv"), 95.0, 2.0
		if len(b.read(history)) > 50_000 { // Past 20 nurses or so, only the time has a target.
			rows, seconds = 0, 10
		}
		add(filepath.Base(stem), puzzle{stem + ".json", stem + ".target"}, history, rows, seconds)
	}
	return t
}

// judge reports whether a network implies the target, and the share of a table's nurses' rows that it accepts.
func (b *bench) judge(z puzzle, network string, rosters []byte) (safe bool, accepted float64, err error) {
	problem, err := model.ReadProblem(z.problem)
	if err != nil {
		return false, 0, err
	}
	inferred, err := problem.ReadConstraints(network)
	b.fail(err)
	target, err := problem.ReadConstraints(z.target)
	b.fail(err)
	_, outcome, err := solve.Difference(b.ctx, problem, inferred, target, 10*solve.Ample)
	b.fail(err)
	file, err := sheet.Load("held.csv", rosters)
	if err != nil {
		return false, 0, err
	}
	solutions, err := sheets.Read(file, problem, sheets.Options{})
	if err != nil {
		return false, 0, err
	}
	shape, rows := problem.Arrays[0].Shape, 0
	for roster := range solutions.All {
		for row := range slices.Chunk(roster.Assignment, shape[1]) {
			if rows++; !slices.ContainsFunc(inferred, func(c model.Constraint) bool { return c.Rejects(row) }) {
				accepted++
			}
		}
	}
	return outcome == solve.None, accepted / float64(rows), nil
}

// proofs times the problems whose wide relations could take long proofs, or a question for each weaker form.
func (b *bench) proofs() *table {
	t := newTable(1, "Problem", "Questions", "Seconds")
	array := func(name string, size, most int, language []string, target ...string) families.Instance {
		variables := []model.VariableSpec{{Name: "x", Shape: []int{size}, Domain: model.Range(0, most)}}
		return families.Instance{Name: name, Variables: variables, Language: language, Target: target}
	}
	clauses := []string{"a == 0", "a == 1", "a == 0 || b == 0", "a == 0 || b == 1", "a == 1 || b == 1",
		"a == 0 || b == 0 || c == 1", "a == 0 || b == 1 || c == 1", "a == 1 || b == 1 || c == 1"}
	for _, c := range []struct {
		families.Instance
		questions, seconds float64
	}{
		{array("three-fixed-flags", 40, 1, clauses, "x[5] == 0", "x[17] == 1", "x[30] == 1"), 400, 0},
		{array("differences-to-250", 4, 250, []string{"a - b <= c - d"}, "x[0] - x[1] <= x[2] - x[3]"), 0, 3},
		{array("sums-to-1439", 8, 1439, []string{"a + b <= c", "a + b + c <= 1440"}, "x[0] + x[1] <= x[2]", "x[3] + x[4] + x[5] <= 1440"), 0, 3},
		{families.Golomb(12, 110), 0, 10},
	} {
		l := typical(b.lessons(b.puzzle(c.Instance)))
		t.add(strings.TrimSpace(fmt.Sprint(c.Name, " ", b.verdict(l))), b.atMost(l.Questions, c.questions), b.atMost(l.Seconds, c.seconds))
	}
	return t
}
