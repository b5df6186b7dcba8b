package solve

import (
	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

// A demand is a constraint that must hold, or must be broken.
type demand struct {
	model.Constraint
	broken bool
}

// A span is the values of a domain from one position to another, inclusive.
type span struct{ lo, hi int }

// A shape is a relation, or its negation, on a tuple of domains. What is worked out about it
// serves every demand that has it.
type shape struct {
	relation *model.Relation
	broken   bool
	domains  []*model.Domain

	tables  *[2]table // From each slot to the other, where the relation is binary and the domains small.
	differs bool      // It is binary and forbids equal values.
	lax     bool      // It can rule out little before all but one of its variables are fixed.
	tuples  []int     // Those that break it, once they have been listed.

	box []model.Interval // Scratch.
}

type shapeKey struct {
	relation *model.Relation
	broken   bool
	domains  [narrowArity]*model.Domain
}

// A compiler finds the shapes of a problem's constraints.
type compiler struct {
	problem *model.Problem
	shapes  map[shapeKey]*shape
}

func newCompiler(problem *model.Problem) *compiler {
	return &compiler{problem: problem, shapes: map[shapeKey]*shape{}}
}

func (c *compiler) domain(x model.Var) *model.Domain { return c.problem.Variables[x].Domain }

func (c *compiler) shape(d demand) *shape {
	key := shapeKey{relation: d.Relation, broken: d.broken}
	for i, x := range d.Scope[:min(len(d.Scope), narrowArity)] {
		key.domains[i] = c.domain(x)
	}
	if s := c.shapes[key]; s != nil {
		return s
	}
	op := d.Relation.Expr().Op
	s := &shape{relation: d.Relation, broken: d.broken, box: make([]model.Interval, len(d.Scope))}
	s.lax = op == model.OpNe && !d.broken || op == model.OpEq && d.broken
	for _, x := range d.Scope {
		s.domains = append(s.domains, c.domain(x))
	}
	if len(d.Scope) == 2 {
		if s.differs = s.forbidsEqual(); max(s.domains[0].Len(), s.domains[1].Len()) <= cdcl.Small {
			s.tabulate()
		}
	}
	if !isWide(d.Constraint) { // Wider shapes seldom recur.
		c.shapes[key] = s
	}
	return s
}

func (s *shape) holds(args ...model.Value) bool { return s.relation.Holds(args) != s.broken }

func (s *shape) forbidsEqual() bool {
	for i := range s.domains[0].Len() {
		if v := s.domains[0].At(i); s.domains[1].Has(v) && s.holds(v, v) {
			return false
		}
	}
	return true
}

// focus sets one side of the scratch box.
func (s *shape) focus(slot int, values span) {
	d := s.domains[slot]
	s.box[slot] = model.Interval{Lo: d.At(values.lo), Hi: d.At(values.hi)}
}

// judge says whether the shape holds throughout the scratch box, or nowhere in it. It may say neither.
func (s *shape) judge() (always, never bool) {
	truth := s.relation.Over(s.box)
	if s.broken {
		return truth == model.Never, truth == model.Always
	}
	return truth == model.Always, truth == model.Never
}
