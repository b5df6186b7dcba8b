package verify

import (
	"fmt"

	"elicit/events"
	"elicit/model"
)

// forbidden checks that a clause fits the answers: the cited noes break it, and no yes does.
// That is all that can be shown of it without a language. How well it was tested is counted apart.
func (c *Checker) forbidden(e events.Forbidden) error {
	clause, err := c.problem.ParseConstraint(e.Constraint)
	if err != nil {
		return err
	}
	for _, id := range e.Because {
		if no := c.answer(id); no == nil || no.verdict != events.No || !clause.Rejects(no.values) {
			return fmt.Errorf("%s rests on %s, which is not a no that breaks it", e.Constraint, id)
		}
	}
	if len(e.Because) == 0 || len(clause.Scope) == 0 {
		return fmt.Errorf("%s rests on nothing", e.Constraint)
	}
	if _, candidate := c.bias.Find(clause); c.withinLanguage() && !candidate {
		return fmt.Errorf("%s is not in the language", e.Constraint)
	}
	c.deciding[c.problem.Format(clause)] = c.answer(e.Because[0]).values.Vars()
	if yes := c.refuter(clause); yes != nil {
		return fmt.Errorf("the yes to %s refutes %s", yes.id, e.Constraint)
	}
	c.established.add(clause)
	c.nogoods = append(c.nogoods, clause)
	return nil
}

func (c *Checker) withinLanguage() bool {
	return len(c.ledger.Start.Problem.Language) > 0 && !c.ledger.Start.Settings.Widen
}

// Forced reports whether all that is established is forced by the answers, within a language that the problem states.
func (c *Checker) Forced() bool { return c.withinLanguage() && len(c.nogoods) == 0 }

// refuter returns a yes that breaks a constraint, or nil. That of a nogood must have all the variables of its no,
// since an oracle may wait for the whole of a rule's scope, however few values decide it.
func (c *Checker) refuter(constraint model.Constraint) *answer {
	if len(c.deciding) == 0 {
		return c.breaker(constraint)
	}
	vars := c.deciding[c.problem.Format(constraint)]
	for _, yes := range c.yeses {
		if constraint.Rejects(yes.values) && len(yes.values.On(vars)) == len(vars) {
			return yes
		}
	}
	return nil
}
