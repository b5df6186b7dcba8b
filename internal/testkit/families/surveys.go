package families

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"elicit/model"
)

// A Taste is a utility for each value of each attribute.
type Taste [][]float64

// NewTaste draws utilities about those of another taste, or about zero if that is nil.
func NewTaste(attributes model.Attributes, around Taste, spread float64, random *rand.Rand) Taste {
	taste := make(Taste, len(attributes))
	for attribute, a := range attributes {
		for value := range a.Values {
			if taste[attribute] = append(taste[attribute], spread*random.NormFloat64()); around != nil {
				taste[attribute][value] += around[attribute][value]
			}
		}
	}
	return taste
}

// Of is an outcome's utility.
func (t Taste) Of(o model.Outcome) (utility float64) {
	for attribute, value := range o {
		utility += t[attribute][value]
	}
	return utility
}

// A Survey has people choose among different random options, each by a taste of their own and the noise of a logit.
type Survey struct {
	Attributes             model.Attributes
	Mean                   Taste
	People, Tasks, Options int
	// Spread is the standard deviation of a person's utilities about the mean.
	Spread float64
	Seed   uint64
}

// Tables returns the choices with a row an option, and three more tasks of each person. Ceiling is the share of those that their true tastes predict.
func (s Survey) Tables() (train, test []byte, ceiling float64) {
	const heldOut = 3
	random := rand.New(rand.NewPCG(s.Seed, 0x5c))
	train = []byte("id,task,choice," + strings.Join(s.Attributes.Names(), ",") + "\n")
	test = slices.Clone(train)
	for person := range s.People {
		taste := NewTaste(s.Attributes, s.Mean, s.Spread, random)
		for task := range s.Tasks + heldOut {
			var rows []string
			var sure, felt []float64
			for len(rows) < s.Options {
				o, row := make(model.Outcome, len(s.Attributes)), ""
				for attribute, a := range s.Attributes {
					o[attribute] = random.IntN(len(a.Values))
					row += "," + a.Values[o[attribute]]
				}
				if !slices.Contains(rows, row) {
					rows, sure, felt = append(rows, row), append(sure, taste.Of(o)), append(felt, taste.Of(o)-math.Log(random.ExpFloat64()))
				}
			}
			table, chosen := &train, slices.Index(felt, slices.Max(felt))
			if task >= s.Tasks {
				if table = &test; sure[chosen] == slices.Max(sure) {
					ceiling += 1 / float64(heldOut*s.People)
				}
			}
			for option, row := range rows {
				*table = fmt.Appendf(*table, "%d,%d,%t%s\n", person+1, task+1, option == chosen, row)
			}
		}
	}
	return train, test, ceiling
}

// Van is a configurator of 14 options with 2 to 4 values each, a few exclusions and a budget. The problem knows its constraints.
func Van(seed uint64) (problem *model.Problem, attributes model.Attributes, feasible []model.Outcome) {
	random, spec := rand.New(rand.NewPCG(seed, 0x7a)), model.ProblemSpec{Name: "van"}
	var prices []string
	total := 0
	for i, size := range []int{3, 3, 2, 4, 2, 3, 3, 3, 2, 2, 2, 3, 2, 4} {
		a := model.Attribute{Name: fmt.Sprint("part", i+1), Values: []string{"basic", "plus", "pro", "max"}[:size]}
		for _, value := range a.Values[1:] {
			price := 100 * (1 + random.IntN(13))
			prices, total = append(prices, fmt.Sprintf("%d * count(%s == %q)", price, a.Name, value)), total+price/size
		}
		if attributes = append(attributes, a); i > 1 {
			spec.Known = append(spec.Known, fmt.Sprintf(`%s != %q || part%d != "plus" || part%d == "basic"`, a.Name, a.Values[size-1], 1+random.IntN(i), 1+random.IntN(i)))
		}
	}
	problem, err := model.ParseProblem("van.yaml", ProblemOf(model.NewCPNet(attributes)))
	if err == nil {
		spec.Variables, spec.Known = problem.Spec().Variables, append(spec.Known, fmt.Sprintf("%s <= %d", strings.Join(prices, " + "), total*4/5))
		problem, err = spec.Compile()
	}
	if err != nil {
		panic(err) // It is generated to be valid.
	}
	var extend func(a model.Assignment, o model.Outcome)
	extend = func(a model.Assignment, o model.Outcome) {
		switch v := model.Var(len(a)); {
		case slices.ContainsFunc(problem.Known, func(c model.Constraint) bool { return slices.Max(c.Scope) == v-1 && c.Rejects(a) }):
		case len(a) == len(attributes):
			feasible = append(feasible, slices.Clone(o))
		default:
			for value := range attributes[v].Values {
				extend(append(a, model.Binding{Var: v, Value: problem.Variables[v].Domain.At(value)}), append(o, value))
			}
		}
	}
	extend(nil, nil)
	return problem, attributes, feasible
}

// Cameras is a survey of three options a task, by brand, zoom and price.
func Cameras(people, tasks int, spread float64, seed uint64) Survey {
	return Survey{
		Attributes: model.Attributes{
			{Name: "brand", Values: []string{"p", "q", "r"}}, {Name: "zoom", Values: []string{"no", "yes"}}, {Name: "price", Values: []string{"100", "150", "300"}},
		},
		Mean: Taste{{1, 0, -1}, {0, 0.9}, {-1, -1.5, -3}}, People: people, Tasks: tasks, Options: 3, Spread: spread, Seed: seed,
	}
}
