//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"elicit/internal/constraint/solve"
	"elicit/internal/testkit/families"
)

// sizes infers one model from the solutions of small sizes, and compares it with the target of a larger one.
func (b *bench) sizes() *table {
	t := newTable(1, "Kind", "Sizes", "Lines", "Seconds", "On the larger size")
	add := func(name string, tables []string, larger puzzle) {
		found := filepath.Join(b.folder(), "found.model")
		args := []string{"infer", "--model", found}
		for _, table := range tables {
			args = append(args, strings.TrimSuffix(table, ".csv")+".json", table)
		}
		inferred := b.fresh(args...)
		compared := b.fresh("diff", larger.problem, found, larger.target)
		verdict := b.verdict(lesson{run: compared, right: compared.Exit == 0})
		if verdict == "" {
			verdict = "exact"
		}
		t.add(name, fmt.Sprint(len(tables)), fmt.Sprint(strings.Count(string(b.read(found)), "\n")-1), b.atMost(inferred.Seconds, 5), verdict)
	}
	for _, instances := range [][]families.Instance{
		{families.Queens(7), families.Queens(8), families.Queens(9), families.Queens(12)},
		{families.Latin(4), families.Latin(5), families.Latin(6), families.Latin(9)},
		{families.Sudoku(2, 2), families.Sudoku(3, 3), families.Sudoku(4, 4)},
	} {
		last := len(instances) - 1
		var tables []string
		for _, small := range instances[:last] {
			tables = append(tables, b.solutions(small))
		}
		add(instances[last].Name, tables, b.puzzle(instances[last]))
	}
	for _, target := range b.outsideFiles(filepath.Join("*", "larger.target")) {
		folder := filepath.Dir(target)
		tables, err := filepath.Glob(filepath.Join(folder, "*.csv"))
		b.fail(err)
		add(filepath.Base(folder), tables, puzzle{filepath.Join(folder, "larger.json"), target})
	}
	return t
}

// solutions writes a table of an instance's solutions, beside its problem with no language.
func (b *bench) solutions(in families.Instance) (path string) {
	const rows = 60
	in.Language = nil
	p, target, err := in.Compile()
	if b.fail(err); err != nil {
		return ""
	}
	var names []string
	for _, v := range p.Variables {
		names = append(names, v.Name)
	}
	lines, solver := []string{strings.Join(names, ",")}, solve.New(p, target)
	for seed := range uint64(rows) {
		found, _, err := solver.Find(b.ctx, solve.Options{Seed: seed})
		b.fail(err)
		var cells []string
		for _, binding := range found {
			cells = append(cells, p.Literal(binding.Var, binding.Value).String())
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	path = strings.TrimSuffix(b.puzzle(in).problem, ".json") + ".csv"
	b.fail(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}
