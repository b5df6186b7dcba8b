//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/plot/plotter"

	"elicit/internal/testkit/families"
	"elicit/model"
)

// A ratedSet is tables that the preference paper averages over, and its figures for 1, 5 and any number of parents.
type ratedSet struct {
	name   string
	tables []string
	paper  [3]string
}

func (b *bench) ratedSets() []ratedSet {
	var sets []ratedSet
	if hotels := b.outsideFiles("hotels126.csv"); hotels != nil {
		sets = append(sets, ratedSet{"126 hotels", slices.Repeat(hotels[:1], 20), [3]string{"0.73", "0.82", "0.83"}})
	}
	random := func(objects, attributes, count int, paper ...string) {
		set := ratedSet{name: number(float64(objects)) + " random", paper: [3]string(paper)}
		for seed := range uint64(count) {
			set.tables = append(set.tables, b.write("ratings.csv", families.RandomRatings(objects, attributes, seed)))
		}
		sets = append(sets, set)
	}
	random(50, 7, 10, "0.72", "0.82", "0.79")
	random(500, 10, 10, "0.57", "0.59", "0.69")
	random(10_000, 15, 2, "0.52", "0.51", "0.66")
	return sets
}

// fit is the mean agreement on the training data, with a seed for each table.
func (b *bench) fit(tables []string, args ...string) float64 {
	seed := 0
	return mean(tables, func(table string) float64 {
		seed++
		return b.fresh(append([]string{"learn", "preferences", table, "--score", "overall", "--json", "--seed", fmt.Sprint(seed)}, args...)...).Agreement
	})
}

// accuracy reproduces Table 1 of the preference paper.
func (b *bench) accuracy() *table {
	t := newTable(2, "Table", "Parents", "labernia", "paper", "search --best-fit")
	for _, set := range b.ratedSets() {
		for i, c := range []struct {
			name string
			args []string
		}{{"1", []string{"--max-parents", "1"}}, {"5", []string{"--max-parents", "5"}}, {"any", nil}, {"any, with cycles", []string{"--allow-cycles"}}} {
			paper := "1.00"
			if i < len(set.paper) {
				paper = set.paper[i]
			} else if len(set.tables) < 10 {
				paper = "too slow"
			}
			t.add(set.name, c.name, fmt.Sprintf("%.2f", b.fit(set.tables, append(c.args, "--algorithm", "labernia")...)), paper,
				fmt.Sprintf("%.2f", b.fit(set.tables, append(c.args, "--best-fit")...)))
		}
	}
	return t
}

// curves reproduces the paper's Figures 3 to 5: labernia's agreement by the parent bound, and its time, as tables grow.
func (b *bench) curves() *table {
	bounds := []int{0, 1, 2, 3, 5, 8, 14}
	columns := []string{"Table"}
	for _, bound := range bounds {
		columns = append(columns, fmt.Sprint("p = ", bound))
	}
	t := newTable(1, append(columns, "Seconds")...)
	sets := slices.DeleteFunc(b.ratedSets(), func(set ratedSet) bool { return len(set.tables) < 10 })
	for _, objects := range []int{500, 1000, 5000, 10_000} {
		sets = append(sets, ratedSet{name: number(float64(objects)) + " random, 15 attributes", tables: []string{b.write("ratings.csv", families.RandomRatings(objects, 15, 1))}})
	}
	var curves []curve
	for _, set := range sets {
		c, row := curve{name: set.name}, []string{set.name}
		for _, bound := range bounds {
			agreement := b.fit(set.tables, "--algorithm", "labernia", "--max-parents", fmt.Sprint(bound))
			c.points, row = append(c.points, plotter.XY{X: float64(bound), Y: agreement}), append(row, fmt.Sprintf("%.2f", agreement))
		}
		curves = append(curves, c)
		t.add(append(row, number(b.fresh("learn", "preferences", set.tables[0], "--score", "overall", "--algorithm", "labernia").Seconds))...)
	}
	t.plot = b.draw("Agreement of labernia with its training table", "Parent bound", "Agreement", curves)
	t.plot.Legend.Top, t.plot.Legend.Left, t.plot.Y.Min = false, false, 0.3
	return t
}

// recovery measures how well a known net is found again, on clean swaps that the learner has not seen.
func (b *bench) recovery() *table {
	t := newTable(2, "Net", "From", "Agreement", "Seconds")
	for _, c := range []struct {
		attributes, parents, values, swaps int
		noise, agreement, seconds          float64
	}{
		{15, 3, 2, 5000, 0, 0.995, 0.25},
		{15, 3, 2, 5000, 0.1, 0.995, 0.25},
		{15, 3, 2, 5000, 0.2, 0.995, 0.25},
		{30, 4, 2, 100_000, 0.1, 0.99, 10},
		{10, 2, 3, 20_000, 0.1, 0.99, 0},
	} {
		net := families.CPNet(c.attributes, c.parents, c.values, 1)
		test := b.swaps(net, 5000, 0, 0)
		var all []run
		for seed := range uint64(seeds) {
			all = append(all, b.fresh("learn", "preferences", b.swaps(net, c.swaps, c.noise, seed+1), "--test", test, "--json"))
		}
		t.add(netName(net, c.parents), fmt.Sprintf("%s swaps, %.0f%% wrong", number(float64(c.swaps)), 100*c.noise),
			b.atLeast(median(all, func(r run) float64 { return r.TestAgreement }), c.agreement), b.atMost(median(all, func(r run) float64 { return r.Seconds }), c.seconds))
	}
	for _, c := range []struct{ attributes, parents, questions int }{{8, 2, 200}, {15, 3, 800}} {
		net := families.CPNet(c.attributes, c.parents, 2, 1)
		r := b.fresh("learn", "preferences", b.write("problem.yaml", families.ProblemOf(net)), "--target", b.xml(net),
			"--max-parents", fmt.Sprint(c.parents), "--test", b.swaps(net, 5000, 0, 0), "--json")
		t.add(netName(net, c.parents), b.atMost(r.Questions, float64(c.questions))+" questions", b.atLeast(r.TestAgreement, 0.99), number(r.Seconds))
	}
	return t
}

func netName(net *model.CPNet, parents int) string {
	return fmt.Sprintf("%d attributes, %d parents, %d values", len(net.Attributes), parents, len(net.Attributes[0].Values))
}

func (b *bench) xml(net *model.CPNet) string {
	var text bytes.Buffer
	b.fail(net.WriteXML(&text))
	return b.write("net.xml", text.Bytes())
}

// swaps writes a pairs table of random swaps, of which a share is reversed.
func (b *bench) swaps(net *model.CPNet, count int, noise float64, seed uint64) string {
	names := net.Attributes.Names()
	text := []byte("better." + strings.Join(names, ",better.") + ",worse." + strings.Join(names, ",worse.") + "\n")
	rng := rand.New(rand.NewPCG(seed, 0))
	for range count {
		first := make(model.Outcome, len(names))
		for i, a := range net.Attributes {
			first[i] = rng.IntN(len(a.Values))
		}
		second, swapped := slices.Clone(first), rng.IntN(len(names))
		values := len(net.Attributes[swapped].Values)
		second[swapped] = (first[swapped] + 1 + rng.IntN(values-1)) % values
		if net.Prefers(first, second) == (rng.Float64() < noise) {
			first, second = second, first
		}
		for i, value := range slices.Concat(first, second) {
			text = append(append(text, net.Attributes[i%len(names)].Values[value]...), ',')
		}
		text[len(text)-1] = '\n'
	}
	return b.write("swaps.csv", text)
}
