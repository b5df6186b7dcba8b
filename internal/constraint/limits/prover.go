package limits

import (
	"context"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// The work of one search, and of the last before a bound is given up. The audit allows twice that.
const usualBudget, lastBudget = solve.Ample, 15 * solve.Ample

// A prover keeps what makes one proof serve the next: a solver for each slice, and the proofs that carry over to like slices.
type prover struct {
	problem *model.Problem
	// searches counts the calls of a solver.
	searches    int
	budget      solve.Budget
	solvers     map[*measures.Slice]*solve.Solver
	constraints map[measures.Bound]model.Constraint
	lemmas      map[likeBound][][]likeBound
}

// A likeBound stands for a bound on any of some like slices, whose measures come in the same order.
type likeBound struct{ class, offset, level int }

func likeness(b measures.Bound) likeBound {
	return likeBound{b.Class, slices.Index(b.Slice.Measures, b.Measure), b.Level}
}

func newProver(problem *model.Problem) *prover {
	return &prover{
		problem: problem, budget: usualBudget, solvers: map[*measures.Slice]*solve.Solver{},
		constraints: map[measures.Bound]model.Constraint{}, lemmas: map[likeBound][][]likeBound{},
	}
}

// recall returns those of a slice's bounds that imply the goal, as they did on a like slice.
func (p *prover) recall(goal measures.Bound, stated []measures.Bound) (premises []measures.Bound, found bool) {
	for _, lemma := range p.lemmas[likeness(goal)] {
		premises = slices.DeleteFunc(slices.Clone(stated), func(b measures.Bound) bool {
			return !slices.ContainsFunc(lemma, func(needed likeBound) bool {
				return goal.Slice.Measures[needed.offset] == b.Measure && b.Level <= needed.level
			})
		})
		if len(premises) == len(lemma) {
			return premises, true
		}
	}
	return nil, false
}

func (p *prover) constraint(b measures.Bound) model.Constraint {
	if _, built := p.constraints[b]; !built {
		p.constraints[b] = b.Constraint()
	}
	return p.constraints[b]
}

// attempt returns a way to break the goal and respect a finding's premises. If there is none,
// it marks the finding as proved and cuts it down to the premises that were used.
func (p *prover) attempt(ctx context.Context, goal measures.Bound, f *finding) (model.Assignment, error) {
	key := goal.Slice
	if len(key.Vars) == 1 {
		key = nil
	}
	if p.solvers[key] == nil {
		p.solvers[key] = solve.New(p.problem, nil)
	}
	options := solve.Options{Assume: slices.Clone(f.given), BreakOneOf: []model.Constraint{p.constraint(goal)}, Hint: f.hint, Budget: p.budget}
	for _, b := range f.bounds {
		options.Assume = append(options.Assume, p.constraint(b))
	}
	for _, clause := range f.clauses {
		var choice []model.Constraint
		for _, suspect := range clause.Suspects {
			choice = append(choice, p.constraint(suspect.Bound))
		}
		options.Choices = append(options.Choices, choice)
	}
	p.searches++
	a, outcome, err := p.solvers[key].Find(ctx, options)
	if outcome != solve.None {
		return a, err
	}
	f.proved = true
	if used, outcome, _ := p.solvers[key].Refute(ctx, options); outcome == solve.None {
		needless := func(c model.Constraint) bool {
			return !slices.ContainsFunc(used.Constraints, func(k model.Constraint) bool { return k.Relation == c.Relation && slices.Equal(k.Scope, c.Scope) })
		}
		f.given = slices.DeleteFunc(f.given, needless)
		f.bounds = slices.DeleteFunc(f.bounds, func(b measures.Bound) bool { return needless(p.constraint(b)) })
	}
	if len(f.given)+len(f.clauses) == 0 && !slices.ContainsFunc(f.bounds, func(b measures.Bound) bool { return b.Slice != goal.Slice }) {
		lemma := make([]likeBound, len(f.bounds))
		for i, b := range f.bounds {
			lemma[i] = likeness(b)
		}
		p.lemmas[likeness(goal)] = append(p.lemmas[likeness(goal)], lemma)
	}
	return nil, nil
}
