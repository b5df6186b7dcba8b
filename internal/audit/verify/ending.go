package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// Network checks that a network says just what was concluded: no more, no less, and nothing that a yes breaks.
func (c *Checker) Network(network []model.Constraint) error {
	stated := newSet(c.bias, network)
	known := newSet(c.bias, c.problem.Known)
	for _, constraint := range network {
		if !c.established.has(constraint) || c.refuter(constraint) != nil && !known.has(constraint) {
			return fmt.Errorf("the network has %s, which the answers do not support", c.problem.Format(constraint))
		}
	}
	for _, constraint := range slices.Concat(c.problem.Known, c.concluded, c.nogoods, c.statedBounds()) {
		if !stated.has(constraint) && !c.follows(constraint, stated.within(constraint.Scope), nil) {
			return fmt.Errorf("the network lacks %s", c.problem.Format(constraint))
		}
	}
	return nil
}

// Converged checks that every candidate is refuted or established, and that this agrees with every answer.
func (c *Checker) Converged() error {
	for scope := range bias.Scope(c.bias.Scopes()) {
		for i := range c.unrefuted.At(scope).Members() {
			if !c.established.candidates[scope].Has(i) {
				return fmt.Errorf("%s is neither refuted, learned nor implied", c.bias.Text(bias.Candidate{Scope: scope, Index: i}))
			}
		}
	}
	for i, m := range c.catalogue.Measures {
		if in := c.intervals[i]; in.accepted < in.proved {
			return fmt.Errorf("%s is neither refuted, learned nor implied", measures.Bound{Measure: m, Level: in.accepted})
		}
	}
	for _, a := range c.byID {
		if a.disputed {
			return fmt.Errorf("%s has both a yes and a no", a.id)
		}
		if c.misfits(a) {
			return fmt.Errorf("the network contradicts the answer to %s", a.id)
		}
	}
	return nil
}

// misfits reports whether an answer fits no network of the language, given the yeses and what is known.
func (c *Checker) misfits(a *answer) bool {
	switch {
	case a.verdict == events.No && a.values != nil:
		return !c.bias.BreaksAny(a.values, c.unrefuted) && !c.breaksKnown(a.values) && !rejects(c.nogoods, a.values) && c.lostBounds(a) == nil
	case a.verdict == events.Yes && a.values != nil:
		return c.breaksKnown(a.values)
	}
	granted, _ := c.ruled(a)
	return a.verdict == events.Yes && c.broken(a.rule) || slices.ContainsFunc(granted, c.refuted)
}

// Conflicts reports whether the answer to a question is at odds with the others, or with the language.
func (c *Checker) Conflicts(id events.QuestionID) bool {
	a := c.answer(id)
	if a == nil {
		return false
	}
	open := func(member model.Constraint) bool { return !c.established.has(member) }
	return c.misfits(a) || a.verdict == events.No && a.rule != nil && !slices.ContainsFunc(a.rule, open)
}

// Search repeats a search for a solution of a network, and returns what it could show.
// It is an error if that contradicts the claim, or if the claim is that there is none and that is not shown.
func (c *Checker) Search(network []model.Constraint, claim events.SearchOutcome) (events.SearchOutcome, error) {
	solves := func(a model.Assignment) bool {
		return len(a) == len(c.problem.Variables) && !rejects(network, a)
	}
	found := slices.ContainsFunc(c.yeses, func(yes *answer) bool { return solves(yes.values) })
	outcome := solve.Unknown
	if !found {
		solution, o, err := solve.Find(context.Background(), c.problem, network, solve.Options{Budget: budgetFor(claim)})
		if err != nil && !errors.Is(err, solve.ErrTooLarge) {
			return "", err
		}
		found, outcome = solves(solution), o
	}
	switch none := claim == events.Unsatisfiable; {
	case found && none:
		return "", errors.New("it claims that the network has no solution, but it has one")
	case found:
		return events.Satisfiable, nil
	case outcome == solve.None && none:
		return claim, nil
	case outcome == solve.None:
		return "", errors.New("the network has no solution, and the log does not say so")
	case none:
		return "", errors.New("it claims that the network has no solution, and a search does not show that")
	}
	return events.OutOfBudget, nil
}

// budgetFor is the work that it should take to bear a claim out. A learner that ran out of budget claims
// only that the network is hard, so a part of what it spent is enough to find it out.
func budgetFor(claim events.SearchOutcome) solve.Budget {
	switch claim {
	case events.Unsatisfiable:
		return searchBudget
	case events.Satisfiable:
		return solve.Ample
	}
	return solve.Ample / 16
}
