package best

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"elicit/internal/constraint/solve"
	"elicit/internal/preference/utility"
	"elicit/model"
)

// catalogueSize is how many feasible outcomes the solver is asked for, to climb from.
const catalogueSize = 200

// A catalogue finds feasible outcomes of high utility.
type catalogue struct {
	problem *model.Problem
	// outcomes are distinct and feasible, and spread at random.
	outcomes []model.Outcome
	// touching has the constraints on each variable, the narrowest first.
	touching [][]model.Constraint
}

func newCatalogue(ctx context.Context, problem *model.Problem, seed uint64) (*catalogue, error) {
	c := &catalogue{problem: problem, touching: make([][]model.Constraint, len(problem.Variables))}
	for _, constraint := range slices.SortedStableFunc(slices.Values(problem.Known), func(a, b model.Constraint) int { return len(a.Scope) - len(b.Scope) }) {
		for _, v := range constraint.Scope {
			c.touching[v] = append(c.touching[v], constraint)
		}
	}
	solver := solve.New(problem, problem.Known)
	for i := range uint64(catalogueSize) {
		solution, outcome, err := solver.Find(ctx, solve.Options{Seed: seed*catalogueSize + i})
		if err != nil {
			return nil, err
		}
		if outcome == solve.Unknown && i == 0 {
			return nil, errors.New("the solver found no outcome that the constraints allow, within its budget")
		}
		if outcome != solve.Found {
			break
		}
		o := make(model.Outcome, len(solution))
		for _, b := range solution {
			o[b.Var], _ = problem.Variables[b.Var].Domain.Index(b.Value)
		}
		if !slices.ContainsFunc(c.outcomes, func(other model.Outcome) bool { return slices.Equal(o, other) }) {
			c.outcomes = append(c.outcomes, o)
		}
	}
	return c, nil
}

// A change gives an attribute another value.
type change struct {
	attribute, value int
	gain             float64
}

// climb improves the best of some feasible outcomes for as long as it can. A step changes one attribute or, to trade one thing for another, two.
func (c *catalogue) climb(taste *utility.Taste, utilities []float64, from []model.Outcome) model.Outcome {
	o := slices.Clone(slices.MaxFunc(from, func(a, b model.Outcome) int { return cmp.Compare(taste.Sum(utilities, a), taste.Sum(utilities, b)) }))
	assignment := make(model.Assignment, len(o))
	set := func(attribute, value int) {
		assignment[attribute] = model.Binding{Var: model.Var(attribute), Value: c.problem.Variables[attribute].Domain.At(value)}
	}
	allows := func(a, b change) bool {
		set(a.attribute, a.value)
		set(b.attribute, b.value)
		rejects := func(k model.Constraint) bool { return k.Rejects(assignment) }
		allowed := !slices.ContainsFunc(c.touching[a.attribute], rejects) && !slices.ContainsFunc(c.touching[b.attribute], rejects)
		set(a.attribute, o[a.attribute])
		set(b.attribute, o[b.attribute])
		return allowed
	}
	for {
		var changes []change
		for attribute, held := range o {
			set(attribute, held)
			for value := range taste.Attributes[attribute].Values {
				if value != held {
					changes = append(changes, change{attribute, value, utilities[taste.Place(attribute, value)] - utilities[taste.Place(attribute, held)]})
				}
			}
		}
		slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(b.gain, a.gain) })
		a, b, found := bestStep(changes, allows)
		if !found {
			return o
		}
		o[a.attribute], o[b.attribute] = a.value, b.value
	}
}

// bestStep returns the greatest change that is allowed, alone or with the best companion that still leaves a gain. The changes are sorted by their gain.
func bestStep(changes []change, allows func(a, b change) bool) (a, b change, found bool) {
	const least = 1e-9
	for i, a := range changes {
		if a.gain > least && allows(a, a) {
			return a, a, true
		}
		for _, b := range changes[i+1:] {
			if a.gain+b.gain <= least {
				break
			} else if b.attribute != a.attribute && allows(a, b) {
				return a, b, true
			}
		}
	}
	return a, b, false
}
