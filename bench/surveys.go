//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"

	"elicit/internal/testkit/families"
	"elicit/model"
)

// surveys measures how well held-out choices are predicted, by one model for all and by each person's own.
func (b *bench) surveys() *table {
	t := newTable(1, "Survey", "True tastes", "Pooled", "By person", "Stated, less held-out", "Seconds")
	measure := func(name, train, test, truth string, pooled, personal float64) {
		all := b.fresh("learn", "preferences", train, "--test", test, "--json")
		own := b.fresh("learn", "preferences", train, "--test", test, "--json", "--person", "id")
		t.add(name, truth, b.atLeast(all.TestAgreement, pooled), b.atLeast(own.TestAgreement, personal),
			b.atMost(math.Abs(own.CrossValidated-own.TestAgreement), 0.03), b.atMost(own.Seconds, 10))
	}
	for _, c := range []struct {
		attributes, people, tasks, options int
		spread, loss                       float64
	}{{6, 400, 12, 3, 0.3, 0.06}, {6, 400, 12, 3, 1, 0.12}, {10, 600, 10, 4, 0.7, 0.2}} {
		attributes := families.CPNet(c.attributes, 0, 3, 1).Attributes
		for i := range attributes {
			attributes[i].Values = []string{"a", "b", "c"}[:2+i%2]
		}
		mean := families.NewTaste(attributes, nil, 1, rand.New(rand.NewPCG(1, 0)))
		train, test, ceiling := families.Survey{Attributes: attributes, Mean: mean, People: c.people, Tasks: c.tasks, Options: c.options, Spread: c.spread, Seed: 1}.Tables()
		measure(fmt.Sprintf("%d people, %d tasks of %d, %d attributes, spread %v", c.people, c.tasks, c.options, c.attributes, c.spread),
			b.write("train.csv", train), b.write("test.csv", test), number(ceiling), 0, math.Round(100*(ceiling-c.loss))/100)
	}
	// The targets are a pooled logit's accuracy less 0.005, and that of hierarchical Bayes less 0.01.
	for _, c := range []struct {
		name             string
		pooled, personal float64
	}{{"camera", 0.480, 0.685}, {"cars_us", 0.657, 0.723}, {"electricity", 0.447, 0.682}} {
		if train, test := b.outsideFiles(c.name+"-train.csv"), b.outsideFiles(c.name+"-test.csv"); train != nil && test != nil {
			measure(c.name, train[0], test[0], "", c.pooled, c.personal)
		}
	}
	return t
}

// best measures how soon customers find a van that is among their best.
func (b *bench) best() *table {
	const customers = 20
	t := newTable(1, "Comparisons", "Customers of 20 who end in their best 1%", "Median rank", "Seconds")
	problem, attributes, feasible := families.Van(1)
	spec, err := json.Marshal(problem.Spec())
	b.fail(err)
	for _, c := range []struct{ comparisons, found float64 }{{10, 0}, {25, 18}} {
		var ranks, seconds []float64
		found := 0.0
		for seed := range uint64(customers) {
			taste, net := families.NewTaste(attributes, nil, 1, rand.New(rand.NewPCG(seed, 0))), model.NewCPNet(attributes)
			for _, utilities := range taste {
				net.Strengths = append(net.Strengths, model.Strengths{Utilities: [][]float64{utilities}})
			}
			r := b.fresh("learn", "preferences", b.write("van.json", spec), "--best", "--comparisons", fmt.Sprint(c.comparisons), "--target", b.xml(net), "--json")
			best, bad := attributes.Outcome(r.Best)
			if bad != nil {
				b.fail(bad)
				return t
			}
			rank := 1.0
			for _, o := range feasible {
				if taste.Of(o) > taste.Of(best) {
					rank++
				}
			}
			if ranks, seconds = append(ranks, rank), append(seconds, r.Seconds); 100*rank <= float64(len(feasible)) {
				found++
			}
		}
		itself := func(x float64) float64 { return x }
		t.add(number(c.comparisons), b.atLeast(found, c.found), number(median(ranks, itself))+" of "+number(float64(len(feasible))), number(median(seconds, itself)))
	}
	return t
}
