//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"elicit/internal/testkit/families"
)

// sizes infers one model from the solutions of small sizes, and compares it with the target of a larger one.
func (b *bench) sizes() *table {
	t := newTable(1, "Kind", "Sizes", "Lines", "Seconds", "On the larger size")
	add := func(name string, files []string, larger puzzle) {
		found := filepath.Join(b.folder(), "found.model")
		inferred := b.fresh(append([]string{"infer", "--model", found}, files...)...)
		compared := b.fresh("diff", larger.problem, found, larger.target)
		verdict := b.verdict(lesson{run: compared, right: compared.Exit == 0})
		if verdict == "" {
			verdict = "exact"
		}
		t.add(name, fmt.Sprint(len(files)/2), fmt.Sprint(strings.Count(string(b.read(found)), "\n")-1), b.atMost(inferred.Seconds, 5), verdict)
	}
	for _, instances := range [][]families.Instance{
		{families.Queens(7), families.Queens(8), families.Queens(9), families.Queens(12)},
		{families.Latin(4), families.Latin(5), families.Latin(6), families.Latin(9)},
		{families.Sudoku(2, 2), families.Sudoku(3, 3), families.Sudoku(4, 4)},
	} {
		last := len(instances) - 1
		var files []string
		for _, small := range instances[:last] {
			z := b.puzzle(small.WithLanguage())
			files = append(files, z.problem, b.solutions(z, 60))
		}
		add(instances[last].Name, files, b.puzzle(instances[last]))
	}
	for _, target := range b.outsideFiles(filepath.Join("*", "larger.target")) {
		folder := filepath.Dir(target)
		tables, err := filepath.Glob(filepath.Join(folder, "*.csv"))
		b.fail(err)
		var files []string
		for _, table := range tables {
			files = append(files, strings.TrimSuffix(table, ".csv")+".json", table)
		}
		add(filepath.Base(folder), files, puzzle{filepath.Join(folder, "larger.json"), target})
	}
	return t
}
