package multiacq

import (
	"context"
	"errors"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/strategy"
	"elicit/model"
)

const (
	completeBudget = 10 * solve.Quick
	partialBudget  = solve.Quick / 10
	// The solver is asked to break one of a few candidates, and of more each time that it proves that it cannot.
	fewestTargets = 4
	mostTargets   = 1024
)

// A generator chooses examples that the learned network accepts and the bias rejects (line 4).
type generator struct {
	strategy.Env
	solver *solve.Solver
	added  int // How many learned constraints the solver has.

	// unbreakable holds candidates that no solution of the learned network breaks.
	unbreakable *bias.Set
	cursor      bias.Scope
	openBefore  int
	// After a search runs out of budget, the next pause examples are partial. The backoff doubles each time.
	pause, backoff int
}

func newGenerator(env strategy.Env) *generator {
	problem := env.Space.Problem()
	return &generator{Env: env, solver: solve.New(problem, problem.Known), unbreakable: env.Space.Bias.NewSet()}
}

// next returns an example whose answer is not settled, or nil once no candidate is open. It is complete where
// possible. Otherwise it is partial, and at the least one candidate's own scope.
func (g *generator) next(ctx context.Context, ask strategy.Asker) (example model.Assignment, err error) {
	g.solver.Add(g.Space.Bias.Constraints(g.Space.Learned()[g.added:])...)
	g.added = len(g.Space.Learned())

	// An example that settled nothing was skipped, and so would others of its size be.
	fruitful := g.Space.OpenCount() != g.openBefore
	g.openBefore = g.Space.OpenCount()
	if g.pause > 0 {
		g.pause--
	} else if fruitful {
		if example, err = g.complete(ctx); err != nil || g.worthAsking(example) {
			return example, err
		}
	}
	witness := g.witness(ask)
	if witness == nil || !fruitful {
		return witness, nil
	}
	example, err = g.solver.Largest(ctx, solve.Options{Fixed: witness, Seed: g.Rand.Uint64(), Budget: partialBudget})
	if err = unlessTooLarge(err); err != nil {
		return nil, err
	}
	if !g.worthAsking(example) {
		return witness, nil
	}
	return example, nil
}

func (g *generator) worthAsking(a model.Assignment) bool { return a != nil && g.Space.Settled(a) == "" }

func (g *generator) complete(ctx context.Context) (model.Assignment, error) {
	options := solve.Options{SATFirst: true, Budget: completeBudget}
	if len(g.Space.Questions()) == 0 {
		options.Prefer = solve.Low // All equal, which is what the paper's counts imply.
	}
	for count := fewestTargets; ; count = min(4*count, mostTargets) {
		targets := g.open(count, g.unbreakable.At)
		if len(targets) == 0 {
			return nil, nil
		}
		options.Seed, options.BreakOneOf = g.Rand.Uint64(), g.Space.Bias.Constraints(targets)
		example, outcome, err := g.solver.Find(ctx, options)
		if outcome == solve.Unknown {
			g.backoff = 2*g.backoff + 1
			g.pause = g.backoff
		}
		if outcome != solve.None {
			return example, unlessTooLarge(err)
		}
		for _, c := range targets {
			g.unbreakable.Add(c.Scope, bias.Bit(c.Index))
		}
	}
}

func (g *generator) witness(ask strategy.Asker) model.Assignment {
	for g.Space.OpenCount() > 0 {
		c := g.open(1, func(bias.Scope) bias.Mask { return bias.Mask{} })[0]
		if tuple, ok := ask.Witness(c); ok {
			return tuple
		}
	}
	return nil
}

// open returns some open candidates, from where it last left off.
func (g *generator) open(count int, except func(bias.Scope) bias.Mask) (found []bias.Candidate) {
	scopes := g.Space.Bias.Scopes()
	for range scopes {
		for i := range g.Space.Open(g.cursor).Without(except(g.cursor)).Members() {
			if found = append(found, bias.Candidate{Scope: g.cursor, Index: i}); len(found) == count {
				return found
			}
		}
		g.cursor = (g.cursor + 1) % bias.Scope(scopes)
	}
	return found
}

// unlessTooLarge lets learning go on, scope by scope, in a problem that the solver cannot hold.
func unlessTooLarge(err error) error {
	if errors.Is(err, solve.ErrTooLarge) {
		return nil
	}
	return err
}
