package acquiretest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/model"
)

// A Puzzle is a problem and its hidden target, small enough for brute force.
type Puzzle struct {
	Problem *model.Problem
	Target  []model.Constraint
}

var puzzleRelations = []string{
	"a == b", "a != b", "a < b", "a <= b", "abs(a - b) != 1", "a + 1 == b", "a != 2", "a > 1", "a + b != c", "a < b || c == d",
}

// RandomPuzzle draws a language and a target in it, whose constraints may share a scope, nest, or have no solution.
func RandomPuzzle(seed uint64) (Puzzle, error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	spec := model.ProblemSpec{Variables: []model.VariableSpec{{Name: "x", Shape: []int{4 + rng.IntN(2)}, Domain: model.Range(1, 3)}}}
	for _, i := range rng.Perm(len(puzzleRelations))[:1+rng.IntN(3)] {
		spec.Language = append(spec.Language, puzzleRelations[i])
	}
	problem, err := spec.Compile()
	if err != nil {
		return Puzzle{}, err
	}
	p := Puzzle{Problem: problem}
	for range rng.IntN(6) {
		c := model.Constraint{Relation: problem.Language[rng.IntN(len(problem.Language))]}
		for _, v := range rng.Perm(len(problem.Variables))[:c.Relation.Arity()] {
			c.Scope = append(c.Scope, model.Var(v))
		}
		p.Target = append(p.Target, c)
	}
	return p, nil
}

// Solutions lists the solutions of a network over the puzzle's variables, by trying every assignment.
func (p Puzzle) Solutions(network []model.Constraint) (solutions []model.Assignment) {
	var extend func(a model.Assignment)
	extend = func(a model.Assignment) {
		switch {
		case slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Rejects(a) }):
		case len(a) == len(p.Problem.Variables):
			solutions = append(solutions, slices.Clone(a))
		default:
			domain := p.Problem.Variables[len(a)].Domain
			for i := range domain.Len() {
				extend(append(a, model.Binding{Var: model.Var(len(a)), Value: domain.At(i)}))
			}
		}
	}
	extend(nil)
	return solutions
}

// Check returns an error unless a session ended with the target's solutions: converged, or collapsed if it has none.
func (p Puzzle) Check(result *audit.Result) error {
	want, status := p.Solutions(p.Target), events.Converged
	if len(want) == 0 {
		status = events.Collapsed
	}
	if network := result.Constraints.Network; result.Status != status || !slices.EqualFunc(p.Solutions(network), want, slices.Equal) {
		return fmt.Errorf("%s (%s) with %q, and the target is %q", result.Status, result.Reason, p.Problem.Describe(network), p.Problem.Describe(p.Target))
	}
	return nil
}
