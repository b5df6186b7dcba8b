//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"elicit/internal/testkit/families"
)

// A plan is the files of a problem, its rules and its cost.
type plan struct{ name, problem, rules, cost string }

func (b *bench) plans() (plans []plan) {
	for _, size := range [][3]int{{16, 4, 2}, {20, 4, 3}, {40, 4, 5}, {20, 8, 3}} {
		ward := families.NewWard(size[0], size[1], size[2], 1)
		ward.Target = append(ward.Target, ward.Leave...)
		z := b.puzzle(ward.Instance)
		plans = append(plans, plan{ward.Name, z.problem, z.target, b.write("cost.txt", []byte(strings.Join(ward.Cost, "\n")))})
	}
	for _, rules := range b.outsideFiles("*.plan") {
		stem := strings.TrimSuffix(rules, ".plan")
		plans = append(plans, plan{filepath.Base(stem), stem + ".json", rules, stem + ".cost"})
	}
	return plans
}

var (
	improvementLine = regexp.MustCompile(`Cost (-?\d+), after ([\d.]+) s`)
	boundLine       = regexp.MustCompile(`costs less than (-?\d+)`)
	objectiveLine   = regexp.MustCompile(`_objective = (-?\d+)`)
)

// minimizing gives each solver a third of the patience for each plan.
func (b *bench) minimizing() *table {
	t := newTable(1, "Ward", "First roster, seconds", "Cost", "Seconds to it", "Bound", "Gap, %", "Gecode's cost")
	var curves []curve
	limit := b.patience / 3
	for _, p := range b.plans() {
		said := b.output(b.elicit, "solve", p.problem, p.rules, "--minimize", p.cost, "--timeout", limit.String())
		var costs plotter.XYs
		for _, match := range improvementLine.FindAllStringSubmatch(said, -1) {
			costs = append(costs, plotter.XY{X: max(b.parse(match[2]), 0.01), Y: b.parse(match[1])})
		}
		if costs == nil {
			b.fail(fmt.Errorf("%s has no roster: %s", p.name, said))
			break
		}
		best := costs[len(costs)-1]
		bound := b.parse(cmp.Or(lastMatch(boundLine, said), fmt.Sprint(best.Y)))
		t.add(p.name, b.atMost(costs[0].X, 3), number(best.Y), number(best.X), number(bound), b.atMost(100*(1-bound/max(best.Y, 1)), 10),
			b.gecode(limit, p.problem, p.rules, "--minimize", p.cost))
		for i := range costs {
			costs[i].Y /= max(best.Y, 1)
		}
		if len(curves) < 4 {
			curves = append(curves, curve{p.name, costs})
		}
	}
	t.plot = b.draw("Cost against time", "Seconds", "Cost over the best found", curves)
	t.plot.X.Scale, t.plot.X.Tick.Marker, t.plot.Legend.Left = plot.LogScale{}, plot.LogTicks{Prec: -1}, false
	return t
}

// shortages need more shifts than the people may work. The time includes the explanation.
func (b *bench) shortages() *table {
	t := newTable(0, "People", "Days", "Most days each", "Needed a day", "Seconds", "Gecode")
	for _, s := range [][4]int{{6, 5, 4, 5}, {60, 5, 4, 50}, {60, 50, 40, 50}} {
		problem := b.write("staff.yaml", fmt.Appendf(nil, "variables: [{name: r, shape: [%d, %d], axes: [{name: person}, {name: day}], domain: 0..1}]", s[0], s[1]))
		rules := b.write("staff.txt", fmt.Appendf(nil,
			"for p in person: count(r[p][d] == 1 for d in day) <= %d\nfor d in day: count(r[p][d] == 1 for p in person) >= %d\n", s[2], s[3]))
		r := b.fresh("solve", problem, rules)
		if r.Exit != 3 {
			b.fail(fmt.Errorf("the shortage %v gave the exit code %d", s, r.Exit))
		}
		t.add(fmt.Sprint(s[0]), fmt.Sprint(s[1]), fmt.Sprint(s[2]), fmt.Sprint(s[3]), b.atMost(r.Seconds, 2), b.gecode(b.patience/3, problem, rules))
	}
	return t
}

// gecode says how far Gecode gets with an export, on all the cores.
func (b *bench) gecode(limit time.Duration, export ...string) string {
	if _, err := exec.LookPath("minizinc"); err != nil {
		return "not installed"
	}
	model := b.write("model.mzn", []byte(b.output(b.elicit, append([]string{"export", "--format", "minizinc"}, export...)...)))
	said := b.output("minizinc", model, "--solver", "gecode", "--output-mode", "dzn", "--output-objective", "--intermediate",
		"--parallel", fmt.Sprint(runtime.NumCPU()), "--time-limit", fmt.Sprint(limit.Milliseconds()))
	if cost := lastMatch(objectiveLine, said); cost != "" {
		return number(b.parse(cost))
	}
	if strings.Contains(said, "UNSATISFIABLE") {
		return "proved"
	}
	return "no result"
}

// output runs a program that must succeed, and returns all that it prints.
func (b *bench) output(program string, args ...string) string {
	if b.err != nil {
		return ""
	}
	said, err := exec.CommandContext(b.ctx, program, args...).CombinedOutput()
	if err != nil {
		b.fail(fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, said))
	}
	return string(said)
}

func lastMatch(pattern *regexp.Regexp, text string) (found string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = match[1]
	}
	return found
}

func (b *bench) parse(figure string) float64 {
	value, err := strconv.ParseFloat(figure, 64)
	b.fail(err)
	return value
}
