// Package multiacq holds the algorithms of "Multiple Constraint Acquisition" (Arcangioli, Bessiere and Lazaar,
// IJCAI 2016): MultiAcq, MAcq-co, and their baseline QuAcq (Bessiere et al., IJCAI 2013).
//
// The papers wait for answers in the middle of a recursion. Here each function is a cursor that reads
// the answers so far from the space, asks what it can, and returns.
package multiacq

import (
	"cmp"
	"context"
	"slices"
	"time"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// DefaultCutoff is the paper's bound on the wait for a question.
const DefaultCutoff = 5 * time.Second

// The steps that label questions in the log. A call's number is that of its example.
const (
	stepAllScopes = "findAllScopes"
	stepScope     = "findScope"
	stepC         = "findC"
)

// MultiAcq learns a constraint on every minimal scope of each negative example.
func MultiAcq(env strategy.Env) strategy.Strategy { return multiAcq(env, 0) }

// MacqCo is MultiAcq with a cutoff on the wait for a question.
func MacqCo(env strategy.Env) strategy.Strategy {
	return multiAcq(env, cmp.Or(env.Settings.Cutoff, DefaultCutoff))
}

func multiAcq(env strategy.Env, cutoff time.Duration) strategy.Strategy {
	rank := make([]int, len(env.Space.Problem().Variables))
	for v := range rank {
		rank[v] = v
	}
	return newAcquisition(env, stepAllScopes, func(example model.Assignment, step strategy.Step) scopeFinder {
		return newAllScopes(env, example, step, rank, cutoff)
	})
}

// QuAcq learns one constraint from each negative example, and asks one question at a time.
func QuAcq(env strategy.Env) strategy.Strategy {
	return newAcquisition(env, stepScope, func(example model.Assignment, step strategy.Step) scopeFinder {
		return &oneScope{space: env.Space, example: example, step: step}
	})
}

// A scopeFinder looks for minimal scopes in one example, which it asks about first.
type scopeFinder interface {
	// advance asks what it can. Once it is done, it returns the scopes.
	advance(ask strategy.Asker) (scopes []bias.Scope, done bool)
}

// An acquisition is the loop that the algorithms share (Algorithm 1): choose an example, find scopes
// in it, and find their constraints.
type acquisition struct {
	space     *versionspace.Space
	examples  *generator
	newFinder func(model.Assignment, strategy.Step) scopeFinder

	step    strategy.Step
	example model.Assignment
	finder  scopeFinder  // Nil once it is done.
	scopes  []bias.Scope // Those that findC has still to finish.
}

// newAcquisition takes up the last example in the log, whose answers so far are then not asked again.
func newAcquisition(env strategy.Env, step string, newFinder func(model.Assignment, strategy.Step) scopeFinder) *acquisition {
	a := &acquisition{space: env.Space, examples: newGenerator(env), newFinder: newFinder, step: strategy.Step{Name: step}}
	for _, q := range env.Space.Questions() {
		if q.Asked.Step == step && q.Asked.Call > a.step.Call {
			a.step.Call, a.example = q.Asked.Call, q.Values
		}
	}
	if a.example != nil {
		a.finder = newFinder(a.example, a.step)
	}
	return a
}

func (a *acquisition) Next(ctx context.Context, ask strategy.Asker) error {
	for ask.Room() > 0 {
		if a.finder != nil {
			var done bool
			if a.scopes, done = a.finder.advance(ask); !done {
				return nil
			}
			a.finder = nil
		}
		if a.findAllC(ask); len(a.scopes) > 0 {
			return nil
		}
		example, err := a.examples.next(ctx, ask)
		if example == nil {
			return err
		}
		a.step.Call++
		a.example, a.finder = example, a.newFinder(example, a.step)
	}
	return nil
}

// findAllC runs findC on as many scopes at once as there is room for, and forgets those that it has finished.
func (a *acquisition) findAllC(ask strategy.Asker) {
	var waiting []bias.Scope
	for ; len(a.scopes) > 0 && ask.Room() > 0; a.scopes = a.scopes[1:] {
		if !findC(a.space, ask, a.example, a.scopes[0], strategy.Step{Name: stepC, Call: a.step.Call}) {
			waiting = append(waiting, a.scopes[0])
		}
	}
	a.scopes = slices.Concat(waiting, a.scopes)
}
