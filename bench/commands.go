//go:build unix

package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"elicit/internal/testkit/families"
	"elicit/model"
)

// A timing is a command at one size.
type timing struct {
	command, input string
	run            run
	// These are targets, where not zero.
	seconds, megabytes float64
}

// growth is the most that ten times the input may cost, in time and in memory.
const growth = 15

// commands times every command on an input, and on one ten times its size.
func (b *bench) commands() *table {
	t := newTable(2, "Command", "Input, then ten times that", "Seconds", "Ten times", "Peak MB", "Ten times")
	tiny := b.puzzle(families.Latin(3))
	l := typical(b.lessons(tiny))
	t.add("learn constraints", "a 3 by 3 Latin square", b.atMost(l.Seconds, 0.15), "", number(l.Megabytes), "")
	for _, group := range []func(scale int) []timing{b.onLogs, b.onSessions, b.onNetworks, b.onSheets, b.onLanguages, b.onTables, b.onNets} {
		usual, large := group(1), group(10)
		if b.err != nil {
			break
		}
		for i, small := range usual {
			big := large[i]
			if small.run.Exit != 0 && small.run.Exit != 4 || big.run.Exit != small.run.Exit {
				b.fail(fmt.Errorf("%s exits with %d on %s, and with %d on ten times that", small.command, small.run.Exit, small.input, big.run.Exit))
			}
			t.add(small.command, small.input, number(small.run.Seconds), b.atMost(big.run.Seconds, limit(big.seconds, growth*small.run.Seconds)),
				number(small.run.Megabytes), b.atMost(big.run.Megabytes, limit(big.megabytes, growth*small.run.Megabytes)))
		}
	}
	return t
}

func limit(own, byGrowth float64) float64 {
	if own > 0 {
		return min(own, byGrowth)
	}
	return byGrowth
}

// clique is a problem in which each pair of variables takes one question.
func clique(variables int) families.Instance {
	in := families.Instance{
		Name: "clique", Language: []string{"a != b"},
		Variables: []model.VariableSpec{{Name: "x", Shape: []int{variables}, Domain: model.Range(1, variables)}},
	}
	for j := range variables {
		for i := range j {
			in.Target = append(in.Target, fmt.Sprintf("x[%d] != x[%d]", i, j))
		}
	}
	return in
}

func (b *bench) onLogs(scale int) []timing {
	z := b.puzzle(clique(map[int]int{1: 142, 10: 448}[scale]))
	data, log := b.folder(), filepath.Join(b.folder(), "log.jsonl")
	const input = "10,000 answers"
	learn := b.exec(data, "learn", "constraints", z.problem, "--target", z.target, "--session", "s", "--log", log, "--json")
	// Cut before its last ordinary question, the log leaves the learner something to do.
	whole := b.read(log)
	lastAsked := max(0, bytes.LastIndex(whole, []byte(`"step":"direct"`)))
	cut, restored := b.write("cut.jsonl", whole[:bytes.LastIndexByte(whole[:lastAsked], '\n')+1]), b.folder()
	return []timing{
		{command: "learn constraints", input: input, run: learn},
		{command: "log", input: input, run: b.exec(data, "log", "s")},
		{command: "replay", input: input, run: b.fresh("replay", log, "--json"), seconds: learn.Events / 200_000},
		{command: "replay --report", input: input, run: b.fresh("replay", log, "--report", filepath.Join(b.folder(), "report.html"))},
		{command: "explain", input: input, run: b.fresh("explain", log, "x[0] != x[1]")},
		{command: "import", input: input, run: b.exec(restored, "import", cut)},
		{command: "resume, to its first question", input: input, run: b.resumeUntilAsked(restored, z), seconds: 2},
		{command: "retract", input: input, run: b.exec(data, "retract", "s", "q50")},
		{command: "recover", input: input, run: b.exec(data, "recover")},
		{command: "delete", input: input, run: b.exec(data, "delete", "s")},
	}
}

// resumeUntilAsked resumes a session, and gives the wait for its first question as the time.
func (b *bench) resumeUntilAsked(data string, z puzzle) run {
	tally := b.write("tally", nil)
	r := b.exec(data, append([]string{"resume", "s"}, b.oracle(z, "-tally", tally, "-since", fmt.Sprint(time.Now().UnixNano()))...)...)
	if askings := b.askings(tally); len(askings) > 0 {
		r.Seconds, r.Exit = askings[0].Wait, 0
	}
	return r
}

func (b *bench) onSessions(scale int) []timing {
	z, data := b.puzzle(families.Latin(2)), b.folder()
	var last run
	for range 100 * scale {
		last = b.exec(data, "learn", "constraints", z.problem, "--target", z.target)
	}
	return []timing{
		{command: "sessions", input: "100 stored sessions", run: b.exec(data, "sessions"), seconds: 0.5},
		{command: "learn constraints", input: "100 stored sessions", run: last, seconds: 0.15},
	}
}

func (b *bench) onNetworks(scale int) []timing {
	z := b.puzzle(families.Roster(7*scale, 3, 5, 0, 1))
	rows := b.solutions(z, 100)
	const input = "a roster of 105 variables"
	other := b.write("other.txt", []byte(strings.ReplaceAll(string(b.read(z.target)), "\n", " || 1 == 0\n")))
	timings := []timing{
		{command: "solve", input: input, run: b.fresh("solve", z.problem, z.target)},
		{command: "diff", input: input, run: b.fresh("diff", z.problem, z.target, other)},
		{command: "check", input: input + ", 100 rows", run: b.fresh("check", z.problem, z.target, rows)},
		{command: "init", input: input + ", 100 rows", run: b.fresh("init", rows)},
	}
	for _, format := range []string{"minizinc", "xcsp3", "cpmpy", "dot"} {
		timings = append(timings, timing{command: "export " + format, input: input, run: b.fresh("export", z.problem, z.target, "--format", format)})
	}
	return timings
}

func (b *bench) onSheets(scale int) []timing {
	var list strings.Builder
	list.WriteString("Date,Shift,Nurse\n")
	for day := range 364 * scale {
		for nurse := range 30 {
			if turn := (day + nurse) % 7; turn < 5 {
				fmt.Fprintf(&list, "%s,%c,Nurse %d\n", time.Date(2020, 1, 6+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), "EELLN"[turn], nurse)
			}
		}
	}
	return []timing{{command: "init", input: "a year's shifts of 30 nurses", run: b.fresh("init", b.write("shifts.csv", []byte(list.String())))}}
}

func (b *bench) onLanguages(scale int) []timing {
	wide := b.puzzle(families.Random(20, 1000*scale, 30, 1))
	// Four-variable scopes number 2,380 on 17 variables, and 27,405 on 30.
	variables := map[int]int{1: 17, 10: 30}[scale]
	deep := b.puzzle(families.Instance{
		Name: "sums", Language: []string{"a != b", "a + b != c + d"},
		Variables: []model.VariableSpec{{Name: "x", Shape: []int{variables}, Domain: model.Range(1, 6)}},
		Target:    []string{"x[0] != x[1]", "x[2] + x[3] != x[4] + x[5]", "x[1] + x[7] != x[9] + x[12]"},
	})
	return []timing{
		{command: "learn constraints", input: "domains of 1,000 values", run: b.learn(wide, 1, "--target", wide.target).run},
		{command: "learn constraints", input: "2,400 scopes of four variables", run: b.learn(deep, 1, "--target", deep.target).run},
	}
}

func (b *bench) onTables(scale int) []timing {
	rated := b.write("ratings.csv", families.Ratings(100_000*scale, 20, 1))
	random := b.write("random.csv", families.RandomRatings(1000*scale, 15, 1))
	learn := func(table string, args ...string) run {
		return b.fresh(append([]string{"learn", "preferences", table, "--score", "overall", "--json"}, args...)...)
	}
	return []timing{
		{command: "learn preferences", input: "100,000 rows of 20 attributes", run: learn(rated), seconds: 20, megabytes: 1000},
		{command: "learn preferences", input: "1,000 random objects", run: learn(random), seconds: 1},
		{command: "learn preferences, labernia", input: "1,000 random objects", run: learn(random, "--algorithm", "labernia"), seconds: 0.5},
	}
}

func (b *bench) onNets(scale int) []timing {
	net := families.CPNet(3*scale, 2, 2, 1)
	path := b.xml(net)
	outcome := func(values []string) string {
		var parts []string
		for i, a := range net.Attributes {
			parts = append(parts, a.Name+"="+values[i])
		}
		return strings.Join(parts, ", ")
	}
	first := slices.Repeat([]string{"1"}, len(net.Attributes))
	second := slices.Concat([]string{"2", "2", "2"}, first[3:])
	problem := b.write("problem.yaml", families.ProblemOf(net))
	network := b.write("network.txt", []byte("x1 != x2\nx2 != x3\n"))
	const input = "a net of 3 attributes"
	return []timing{
		{command: "recommend --top 10", input: input, run: b.fresh("recommend", path, "--top", "10")},
		{command: "recommend --constraints", input: input, run: b.fresh("recommend", path, "--problem", problem, "--constraints", network), seconds: 1},
		{command: "compare", input: input, run: b.fresh("compare", path, outcome(first), outcome(second))},
	}
}
