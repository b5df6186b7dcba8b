//go:build unix

package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"elicit/events"
	"elicit/internal/constraint/acquire"
	tables "elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// wardTargets are the most questions for the outside wards: with rules, with assignments, with no history, and for a person.
var wardTargets = map[string][4]float64{
	"ward-1": {80, 150, 300, 25}, "ward-2": {160, 340, 1800, 40}, "ward-3": {270, 620, 0, 55},
	"ward-4": {220, 380, 1500, 35}, "ward-8": {700, 1500, 0, 90},
}

// wards measures learning with no language, from a script and from an oracle that rejects a count as soon as it is lost.
func (b *bench) wards() *table {
	t := newTable(2, "Ward", "Oracle", "History and rules", "History", "No history", "A person's screens", "Seconds, with history")
	for _, w := range []families.Ward{families.NewWard(8, 2, 3, 1), families.NewWard(12, 4, 3, 1)} {
		z := b.puzzle(w.Instance)
		b.ward(t, w.Name+", 6 rosters", z, b.solutions(z, 6))
	}
	if b.data != "" {
		problems, _ := filepath.Glob(filepath.Join(b.data, "wards", "*.json"))
		for _, problem := range problems {
			base := strings.TrimSuffix(problem, ".json")
			b.ward(t, filepath.Base(base), puzzle{problem, base + ".target"}, base+".past.csv")
		}
	}
	return t
}

func (b *bench) ward(t *table, name string, z puzzle, history string) {
	const runs, mostVariables = 3, 400
	problem, err := model.ReadProblem(z.problem)
	if b.fail(err); b.err != nil {
		return
	}
	targets := wardTargets[name]
	for _, kind := range []string{"script", "foresight"} {
		row := []string{name, kind, "", "", "", "", ""}
		for i, args := range [][]string{{"--rules", "--examples", history}, {"--examples", history}, nil} {
			if args == nil && len(problem.Variables) > mostVariables {
				continue
			}
			var all []lesson
			for seed := 1; seed <= runs; seed++ {
				all = append(all, b.learn(z, seed, append(b.oracle(z, "-foresight="+fmt.Sprint(kind != "script")), append(args, "--probes", "20")...)...))
			}
			l := typical(all)
			if row[2+i] = cmp.Or(b.verdict(l), b.atMost(l.Questions, targets[i])); i == 1 {
				row[6] = number(l.Seconds)
			}
		}
		if kind != "script" {
			screens, err := b.interview(problem, z, history)
			b.fail(err)
			row[5] = b.atMost(float64(screens), targets[3])
		}
		t.add(row...)
	}
}

// interview counts the screens of a simulated person, who has the settings of a real one.
func (b *bench) interview(problem *model.Problem, z puzzle, history string) (int, error) {
	target, err := problem.ReadConstraints(z.target)
	if err != nil {
		return 0, err
	}
	settings := events.Settings{Algorithm: acquire.Algorithms[0], Seed: 1, Person: true, Rules: true, Noise: 0.02, Probes: events.AutoProbes}
	s, err := acquiretest.Start(problem, settings, acquire.Options{})
	if err != nil {
		return 0, err
	}
	file, err := tables.Open(history)
	if err != nil {
		return 0, err
	}
	past, err := sheets.Read(file, problem, sheets.Options{})
	if err != nil {
		return 0, err
	}
	for solution := range past.All {
		b.fail(s.Example(problem, solution.Assignment))
	}
	person, err := s.Person(problem, target, false)
	if err != nil {
		return 0, err
	}
	result, err := s.Run(b.ctx, person)
	if err != nil {
		return 0, err
	}
	var network strings.Builder
	b.fail(result.WriteNetwork(&network, false))
	if b.fresh("diff", z.problem, z.target, b.write("network.txt", []byte(network.String()))).Exit != 0 {
		return 0, fmt.Errorf("a person's answers about %s gave a wrong network", z.problem)
	}
	return result.Questions, nil
}
