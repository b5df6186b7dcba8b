package infer

import (
	"math"

	"elicit/model"
)

// risk is the accepted chance, for each family of candidates, that luck makes any one of them firm.
const risk = 0.01

// threshold is the surprise that the luckiest of so many candidates seldom reaches.
func threshold(candidates int) float64 { return math.Log(float64(max(1, candidates)) / risk) }

// surprise bounds, from below, that of so few breaches in so many trials, each a breach with some chance.
func surprise(trials, breaches int, chance float64) float64 {
	n, k := float64(trials), float64(breaches)
	if k >= n*chance {
		return 0
	}
	likeliest := logChoose(trials, breaches) + k*math.Log(chance) + (n-k)*math.Log1p(-chance)
	return max(0, -likeliest-math.Log(k+1))
}

func logChoose(n, k int) float64 {
	logFactorial := func(x int) float64 { l, _ := math.Lgamma(float64(x + 1)); return l }
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// drawn returns random complete assignments. Each variable takes a value that was seen in its pool of variables.
func (t *table) drawn(count int, poolOf func(model.Var) any) []model.Assignment {
	seen := map[any][]model.Value{}
	for _, solution := range t.solutions {
		for _, b := range solution {
			seen[poolOf(b.Var)] = append(seen[poolOf(b.Var)], b.Value)
		}
	}
	draws := make([]model.Assignment, count)
	for v := range model.Var(len(t.problem.Variables)) {
		values := seen[poolOf(v)]
		if values == nil {
			values = []model.Value{t.problem.Variables[v].Domain.Min()}
		}
		for i := range draws {
			draws[i] = append(draws[i], model.Binding{Var: v, Value: values[t.rng.IntN(len(values))]})
		}
	}
	return draws
}
