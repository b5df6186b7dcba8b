package solve

import (
	"context"
	"math"
	"slices"

	"elicit/internal/constraint/box"
	"elicit/model"
)

// A proof by boxes walks a surface in the space of its variables' tuples, and cannot be interrupted.
// Where that is too large, it gets only so many boxes.
const largestSurface, triedBoxes = 1 << 21, 100_000

// A Prover decides whether a few constraints imply another, and keeps what may serve the next proof.
// One goroutine uses it at a time.
type Prover struct {
	solver *Solver
	memo   box.Memo
}

// NewProver returns a prover for the problem's constraints, of any width.
func NewProver(problem *model.Problem) *Prover { return &Prover{solver: New(problem, nil)} }

// Break looks for a way to break the goal and keep the others. The outcome is None if they imply it.
func (p *Prover) Break(ctx context.Context, goal model.Constraint, kept []model.Constraint, budget Budget) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Unknown, err
	}
	problem := p.solver.problem
	if !isWide(goal) && !slices.ContainsFunc(kept, func(c model.Constraint) bool { return !model.Within(c.Scope, goal.Scope) }) {
		f := box.Breaking(goal, kept...)
		if surface(problem, goal.Scope) <= largestSurface {
			if _, implied := p.memo.Refute(f, problem); implied {
				return None, nil
			}
			return Found, nil
		}
		if _, implied := f.Refute(problem, triedBoxes); implied {
			return None, nil
		}
	}
	_, outcome, err := p.solver.Find(ctx, Options{Assume: kept, BreakOneOf: []model.Constraint{goal}, Budget: budget})
	return outcome, err
}

// Implies reports whether the premises are shown, within the budget, to imply the goal.
func Implies(ctx context.Context, problem *model.Problem, premises []model.Constraint, goal model.Constraint, budget Budget) (bool, error) {
	outcome, err := NewProver(problem).Break(ctx, goal, premises, budget)
	return outcome == None, err
}

func surface(problem *model.Problem, vars []model.Var) float64 {
	tuples, narrowest := 1.0, math.Inf(1)
	for _, v := range vars {
		size := float64(problem.Variables[v].Domain.Len())
		tuples, narrowest = tuples*size, min(narrowest, size)
	}
	return tuples / narrowest
}
