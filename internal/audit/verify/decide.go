package verify

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"elicit/internal/constraint/box"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	// mostTuples is how many tuples are simply tried. That takes a microsecond or two.
	mostTuples = 128
	// mostBoxVars is the most variables for which halving the domains is quicker than the solver.
	mostBoxVars = 6
	// The searches get many times what a learner may spend on one, so that a proof which one solver found
	// is found again by another. They are bounded only so that a forged log cannot hold the audit for ever.
	mostBoxes    = 50_000_000
	searchBudget = 30 * solve.Ample
)

// follows reports whether nothing breaks the goal while it satisfies the premises, and a member of each choice.
// A choice with no members is a no that the language cannot explain, and proves nothing.
func (c *Checker) follows(goal model.Constraint, premises []model.Constraint, choices [][]model.Constraint) bool {
	if slices.ContainsFunc(choices, func(choice []model.Constraint) bool { return len(choice) == 1 && same(choice[0], goal) }) {
		return true
	}
	f := box.Breaking(goal, premises...)
	for _, choice := range choices {
		var others []box.Literal
		for _, member := range choice {
			if !same(member, goal) {
				others = append(others, box.Literal{Constraint: member})
			}
		}
		if len(choice) > 0 {
			f.Require(others...)
		}
	}
	tuples := 1
	for _, v := range f.Vars {
		tuples = min(tuples*c.problem.Variables[v].Domain.Len(), mostTuples+1)
	}
	var refuted bool
	switch {
	case tuples <= mostTuples:
		refuted = !c.extends(make(model.Assignment, 0, len(f.Vars)), f)
	case len(f.Vars) > mostBoxVars:
		refuted = c.refutesWide(f, goal, premises, choices)
	case len(f.Vars) == len(goal.Scope):
		_, refuted = c.memo.Refute(f, c.problem)
	default:
		_, refuted = f.Refute(c.problem, mostBoxes)
	}
	return refuted
}

// extends reports whether values for the first variables of a formula are the start of a solution.
func (c *Checker) extends(a model.Assignment, f *box.Formula) bool {
	if len(a) == len(f.Vars) {
		holds := func(l box.Literal) bool { return l.Constraint.Rejects(a) == l.Broken }
		return !slices.ContainsFunc(f.Clauses, func(clause []box.Literal) bool { return !slices.ContainsFunc(clause, holds) })
	}
	v := f.Vars[len(a)]
	domain := c.problem.Variables[v].Domain
	for i := range domain.Len() {
		if c.extends(append(a, model.Binding{Var: v, Value: domain.At(i)}), f) {
			return true
		}
	}
	return false
}

// refutesWide asks the solver, once for all the rows that need the same proof.
func (c *Checker) refutesWide(f *box.Formula, goal model.Constraint, premises []model.Constraint, choices [][]model.Constraint) bool {
	var key []byte
	for _, v := range f.Vars {
		key = fmt.Appendf(key, "%p", c.problem.Variables[v].Domain)
	}
	for _, clause := range f.Clauses {
		for _, l := range clause {
			key = fmt.Appendf(key, " %p", l.Constraint.Relation)
			for _, v := range l.Constraint.Scope {
				at, _ := slices.BinarySearch(f.Vars, v)
				key = strconv.AppendInt(append(key, ','), int64(at), 10)
			}
		}
		key = append(key, ';')
	}
	c.proved[string(key)] = c.proved[string(key)] || c.allFollow([]model.Constraint{goal}, premises, choices)
	return c.proved[string(key)]
}

// allFollow is follows for several goals at once, over all the variables.
func (c *Checker) allFollow(goals, premises []model.Constraint, choices [][]model.Constraint) bool {
	choices = slices.DeleteFunc(slices.Clone(choices), func(choice []model.Constraint) bool { return len(choice) == 0 })
	options := solve.Options{Choices: choices, BreakOneOf: goals, Budget: searchBudget}
	_, outcome, err := solve.Find(context.Background(), c.problem, premises, options)
	return err == nil && outcome == solve.None
}
