package guided

import (
	"maps"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
)

// claims marks the candidates that other questions are about to settle. A new question that leaves
// them alone is still worth asking whatever those answers are.
type claims struct {
	space   *versionspace.Space
	set     *bias.Set // Nil until something is claimed, which with one worker is never.
	touched []bias.Scope
	flights map[*versionspace.Question][]bias.Term
}

func (c *claims) on(s bias.Scope) bias.Mask {
	if len(c.touched) == 0 {
		return bias.Mask{}
	}
	return c.set.At(s)
}

// renew keeps only the claims of some questions in flight.
func (c *claims) renew(flying []*versionspace.Question) {
	for _, s := range c.touched {
		c.set.Put(s, bias.Mask{})
	}
	c.touched = c.touched[:0]
	old := maps.Clone(c.flights)
	clear(c.flights)
	for _, q := range flying {
		if terms, seen := old[q]; seen {
			c.flights[q] = terms
			c.add(terms...)
		} else {
			c.claim(q)
		}
	}
}

// claim claims what a question's yes would refute.
func (c *claims) claim(q *versionspace.Question) {
	var terms []bias.Term
	for t := range c.space.Bias.Violations(q.Values, c.space.OpenSet()) {
		if t.Mask = t.Mask.Without(c.on(t.Scope)); !t.Mask.Empty() {
			terms = append(terms, t)
		}
	}
	for _, member := range q.Members {
		terms = append(terms, bias.Term{Scope: member.Scope, Mask: bias.Bit(member.Index)})
	}
	c.flights[q] = terms
	c.add(terms...)
}

func (c *claims) add(terms ...bias.Term) {
	if c.set == nil {
		c.set = c.space.Bias.NewSet()
	}
	for _, t := range terms {
		c.set.Add(t.Scope, t.Mask)
		c.touched = append(c.touched, t.Scope)
	}
}
