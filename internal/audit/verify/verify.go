// Package verify is the audit's second opinion on constraints. It reads the answers from the ledger, and
// decides whether each conclusion follows from them. It shares none of the learners' reasoning: it takes from
// elsewhere only what a constraint means (model), which candidates there are (bias, measures), and, for a
// formula with too many tuples to try, whether it has a solution (box, solve).
//
// What it establishes of a constraint is that every solution satisfies it, provided that the standing answers
// are true, and that the oracle's rules are among the candidates. A nogood, and a ban on a whole slice, it can only
// show to fit the answers.
//
// Read answers.go for what the answers refute, this file and bounds.go for the conclusions, decide.go for the
// one question that they all come down to, and ending.go for what a result may claim.
package verify

import (
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/box"
	"elicit/internal/constraint/measures"
	"elicit/model"
)

// A Checker holds the standing answers and the constraints established from them. It only ever adds:
// once an answer falls, its user starts another.
type Checker struct {
	problem *model.Problem
	known   box.Network
	answers
	established *constraintSet
	// concluded lists what was established from answers, as against from other constraints.
	concluded []model.Constraint
	memo      box.Memo

	conjunctions map[measures.Bound]model.Constraint
	prover       measures.Prover
	// proved holds the wide formulas that have no solution, whatever their variables are called.
	proved map[string]bool

	nogoods []model.Constraint
	// deciding holds the variables of each nogood's first no, by the nogood's text.
	deciding map[string][]model.Var
}

// New returns a checker that has read the ledger's answers so far, and takes the known constraints as true.
func New(ledger *events.Ledger, language *bias.Bias, catalogue *measures.Catalogue) *Checker {
	p := language.Problem
	c := &Checker{problem: p, known: box.NewNetwork(p.Known), answers: newAnswers(ledger, language, catalogue), established: newSet(language, p.Known)}
	c.conjunctions, c.proved, c.deciding = map[measures.Bound]model.Constraint{}, map[string]bool{}, map[string][]model.Var{}
	for _, entry := range ledger.Entries() {
		c.Read(entry.ID)
	}
	return c
}

// Conclude checks a conclusion, and then takes it as established. It ignores other events.
func (c *Checker) Conclude(event events.Event) error {
	switch e := event.(type) {
	case events.Learned:
		return c.learned(e)
	case events.Implied:
		return c.implied(e)
	case events.Forbidden:
		return c.forbidden(e)
	case events.Exhausted:
		return c.exhausted(e)
	case events.Bounded:
		return c.bounded(e)
	}
	return nil
}

// learned checks that a constraint is part of an accepted rule, or that whatever breaks it would be rejected
// for the same reason as one of the cited noes.
func (c *Checker) learned(e events.Learned) error {
	goal, err := c.problem.ParseConstraint(e.Constraint)
	if err != nil {
		return err
	}
	if yes := c.breaker(goal); yes != nil {
		return fmt.Errorf("the yes to %s refutes %s", yes.id, e.Constraint)
	}
	var choices [][]model.Constraint
	granted := false
	for _, id := range e.Because {
		switch a := c.answer(id); {
		case a == nil:
			return fmt.Errorf("%s rests on %s, which has no standing answer", e.Constraint, id)
		case a.rule != nil:
			granted = granted || c.grants(a, goal)
		case a.verdict == events.No && !c.breaksKnown(a.values):
			choices = append(choices, c.suspects(a))
		}
	}
	if !granted && !c.follows(goal, nil, choices) && !c.follows(goal, c.established.within(goal.Scope), choices) {
		return fmt.Errorf("%s does not follow from the answers to %v", e.Constraint, e.Because)
	}
	c.established.add(goal)
	c.concluded = append(c.concluded, goal)
	return nil
}

// implied checks that established constraints leave no way to break some others.
func (c *Checker) implied(e events.Implied) error {
	premises, failedPremise := c.problem.ParseEach(e.By)
	goals, failedGoal := c.problem.ParseEach(e.Constraints)
	if err := errors.Join(failedPremise, failedGoal); err != nil {
		return err
	}
	for i, premise := range premises {
		if !c.established.has(premise) {
			return fmt.Errorf("the premise %s is neither known, learned nor implied", e.By[i])
		}
	}
	for i, goal := range goals {
		if !c.follows(goal, premises, nil) {
			return fmt.Errorf("%s does not follow from %q", e.Constraints[i], e.By)
		}
		c.established.add(goal)
	}
	return nil
}

// exhausted checks that all the noes together leave no complete assignment that breaks one of some constraints.
func (c *Checker) exhausted(e events.Exhausted) error {
	goals, err := c.problem.ParseEach(e.Constraints)
	if err != nil {
		return err
	}
	var choices [][]model.Constraint
	for no := range c.noes {
		if suspects := c.suspects(no); !c.breaksKnown(no.values) && !slices.ContainsFunc(suspects, c.established.has) {
			choices = append(choices, suspects)
		}
	}
	premises := slices.Concat(c.problem.Known, c.nogoods, c.concluded)
	if len(c.nogoods) > 0 && c.allFollow(goals, premises, nil) {
		c.established.add(goals...) // A result need not state what the nogoods imply.
		return nil
	}
	if !c.allFollow(goals, premises, choices) {
		return errors.New("the answers are not shown to settle every complete assignment")
	}
	c.established.add(goals...)
	c.concluded = append(c.concluded, goals...)
	return nil
}

// breaksKnown reports whether a known constraint accounts for a no, which then says nothing of any other.
func (c *Checker) breaksKnown(a model.Assignment) bool {
	return slices.ContainsFunc(a, func(b model.Binding) bool { return rejects(c.known[b.Var], a) })
}
