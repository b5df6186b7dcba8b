package acquiretest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/bias"
	"elicit/internal/ui/words"
	"elicit/model"
)

// A Puzzle is a problem and its hidden target, small enough for brute force.
type Puzzle struct {
	Problem *model.Problem
	Target  []model.Constraint
}

var (
	puzzleDomains   = []string{"0..2", "1..3", "0..3", "[1, 2, 4]", "[2]", "[red, green]", "[green, blue, red]"}
	puzzleRelations = []string{
		"a != 1", "a == 2", "a > 1", `a != "red"`, "a == b", "a != b", "a < b", "a <= b", "a + 1 == b", "abs(a - b) != 1", "a % b == 0",
		"a == 0 || b == 1", `a == "red" || b > 1`, "a + b == c", "a + b >= c", "a != b || b != c", "a + b != c + d",
	}
	puzzleKnown = []string{"v0 != v1", "v0 < v1", "v1 + v2 <= 4", "v0 >= 1", "v0 + v1 + v2 + v3 + v4 > 5", "v0 < 9"}
)

// RandomPuzzle draws a language and a target in it, whose constraints may share a scope, nest, or have no solution.
// Domains are alike, or else mixed, with named and single values. Some puzzles have a known constraint.
func RandomPuzzle(seed uint64) (Puzzle, error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	problem, err := randomProblem(rng)
	if err != nil {
		return Puzzle{}, err
	}
	candidates, err := bias.New(problem)
	if err != nil {
		return Puzzle{}, err
	}
	p := Puzzle{Problem: problem, Target: slices.Clone(problem.Known)}
	for range min(rng.IntN(6), candidates.Scopes()) {
		scope := bias.Scope(rng.IntN(candidates.Scopes()))
		if forms := len(candidates.Table(scope).Forms); forms > 0 {
			p.Target = append(p.Target, candidates.Constraint(bias.Candidate{Scope: scope, Index: rng.IntN(forms)}))
		}
	}
	return p, nil
}

// randomProblem draws until the known constraint and the language suit the variables.
func randomProblem(rng *rand.Rand) (problem *model.Problem, err error) {
	const tries = 100
	for range tries {
		var variables, language []string
		mixed := rng.IntN(2)
		for v := range []int{1, 2, 3, 4, 4, 4, 5, 5}[rng.IntN(8)] {
			variables = append(variables, fmt.Sprintf("{name: v%d, domain: %s}", v, puzzleDomains[mixed*rng.IntN(len(puzzleDomains))]))
		}
		for _, i := range rng.Perm(len(puzzleRelations))[:1+rng.IntN(4)] {
			language = append(language, "'"+puzzleRelations[i]+"'")
		}
		file := fmt.Sprintf("variables: [%s]\nlanguage: [%s]\n", strings.Join(variables, ", "), strings.Join(language, ", "))
		if rng.IntN(3) == 0 {
			file += fmt.Sprintf("known: ['%s']\n", puzzleKnown[rng.IntN(len(puzzleKnown))])
		}
		if problem, err = model.ParseProblem("puzzle.yaml", []byte(file)); err == nil {
			break
		}
	}
	return problem, err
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
	network := result.Constraints.All()
	if result.Status != status || len(result.Constraints.Conflict) > 0 || !slices.EqualFunc(p.Solutions(network), want, slices.Equal) {
		return fmt.Errorf("%s (%s) with %q, and the target is %q", result.Status, result.Reason, words.Formulas(p.Problem, network), words.Formulas(p.Problem, p.Target))
	}
	return nil
}
