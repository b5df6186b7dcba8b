package guided

import (
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
)

// recurring is how many learned constraints a candidate inside their scopes must account for before it is asked about.
const recurring = 16

// innerCauses looks for one narrow rule behind several wider ones. A rule on one flag forces each clause that has
// the flag in it. Learning such a clause explains its no and ends the trace, so the rule would otherwise come last,
// after a question for each of them.
type innerCauses struct {
	space *versionspace.Space
	read  int
	// accounts counts, for an open candidate, the learned constraints around it whose no it could have caused.
	accounts map[bias.Candidate]int
	due      []innerCause
}

// An innerCause is a candidate, and a no that breaks it.
type innerCause struct {
	bias.Candidate
	no *versionspace.Question
}

func (c *innerCauses) catchUp() {
	b := c.space.Bias
	for _, learned := range c.space.Learned()[c.read:] {
		c.read++
		for _, no := range c.space.Proof(learned).Answers {
			for _, inner := range bias.Candidates(b.Violations(no.Values.On(b.Vars(learned.Scope)), c.space.OpenSet())) {
				if inner.Scope == learned.Scope {
					continue
				}
				if c.accounts[inner]++; c.accounts[inner] == recurring {
					c.due = append(c.due, innerCause{inner, no})
				}
			}
		}
	}
}

// trace asks about the part of each no that is on its candidate's own variables.
func (c *innerCauses) trace(ask strategy.Asker) {
	c.due = slices.DeleteFunc(c.due, func(cause innerCause) bool {
		if ask.Room() == 0 {
			return false
		}
		if c.space.OpenSet().Has(cause.Candidate) {
			ask.Ask(cause.no.Values.On(c.space.Bias.Vars(cause.Scope)), split)
		}
		return true
	})
}
