package solve

import (
	"math"
	"math/bits"
	"slices"

	"elicit/model"
)

const (
	// tableValues is the largest domain on which a binary relation gets tables.
	tableValues = 256
	// sharedArity is the most variables of a shape that is worth sharing. Wider ones seldom recur.
	sharedArity = 4
)

// A rule is a constraint, or its negation, ready to be solved.
type rule struct {
	*shape
	scope []model.Var
}

// A shape is a relation, or its negation, on a tuple of domains. What is worked out about it
// serves every rule that has it.
type shape struct {
	relation *model.Relation
	negated  bool
	domains  []*model.Domain

	tables  *[2]table // From each slot to the other, where the relation is binary and the domains small.
	differs bool      // It is binary and forbids equal values.
	lax     bool      // It can rule out little before all but one of its variables are fixed.

	boxes    []span // What it forbids, a span a slot; see forbidden.
	allBoxes bool
	boxLimit int // The largest limit under which the boxes did not fit.

	box  []model.Interval // Scratch.
	args []model.Value    // Scratch.
}

type shapeKey struct {
	relation *model.Relation
	negated  bool
	domains  [sharedArity]*model.Domain
}

// A compiler turns a problem's constraints into rules.
type compiler struct {
	problem *model.Problem
	shapes  map[shapeKey]*shape
}

func newCompiler(problem *model.Problem) *compiler {
	return &compiler{problem: problem, shapes: map[shapeKey]*shape{}}
}

func (c *compiler) rule(constraint model.Constraint, negated bool) rule {
	scope := constraint.Scope
	key := shapeKey{relation: constraint.Relation, negated: negated}
	for i, x := range scope[:min(len(scope), sharedArity)] {
		key.domains[i] = c.problem.Variables[x].Domain
	}
	if s := c.shapes[key]; s != nil {
		return rule{s, scope}
	}
	s := &shape{
		relation: constraint.Relation, negated: negated, lax: isLax(constraint.Relation, negated),
		box: make([]model.Interval, len(scope)), args: make([]model.Value, len(scope)),
	}
	for _, x := range scope {
		s.domains = append(s.domains, c.problem.Variables[x].Domain)
	}
	if len(scope) == 2 {
		s.differs = s.forbidsEqual()
		s.tabulate()
	}
	if len(scope) <= sharedArity {
		c.shapes[key] = s
	}
	return rule{s, scope}
}

func isLax(relation *model.Relation, negated bool) bool {
	op := relation.Expr().Op
	return op == model.OpNe && !negated || op == model.OpEq && negated
}

func (s *shape) holds(args []model.Value) bool { return s.relation.Holds(args) != s.negated }

// focus sets one side of the scratch box.
func (s *shape) focus(slot int, values span) {
	d := s.domains[slot]
	s.box[slot] = model.Interval{Lo: d.At(values.lo), Hi: d.At(values.hi)}
}

// side is the inverse of focus.
func (s *shape) side(slot int) (values span) {
	values.lo, _ = s.domains[slot].Index(s.box[slot].Lo)
	values.hi, _ = s.domains[slot].Index(s.box[slot].Hi)
	return values
}

// judge says whether the shape holds throughout the scratch box, or nowhere in it. It may say neither.
func (s *shape) judge() (always, never bool) {
	truth := s.relation.Over(s.box)
	if s.negated {
		return truth == model.Never, truth == model.Always
	}
	return truth == model.Always, truth == model.Never
}

func (s *shape) forbidsEqual() bool {
	for i := range s.domains[0].Len() {
		v := s.domains[0].At(i)
		s.args[0], s.args[1] = v, v
		if _, shared := s.domains[1].Index(v); shared && s.holds(s.args) {
			return false
		}
	}
	return true
}

// A table lists, for each value of one variable, the values of another that it rules out.
type table struct {
	words int
	rows  []uint64
	// slack is the most values that rule out any one value of the other variable.
	// While more than that remain, the other can lose nothing.
	slack int
}

func (t *table) row(i int) []uint64 { return t.rows[i*t.words : (i+1)*t.words] }

func (t *table) longestRow() (longest int) {
	for row := range slices.Chunk(t.rows, t.words) {
		n := 0
		for _, word := range row {
			n += bits.OnesCount64(word)
		}
		longest = max(longest, n)
	}
	return longest
}

func (s *shape) tabulate() {
	if max(s.domains[0].Len(), s.domains[1].Len()) > tableValues {
		return
	}
	boxes, _ := s.forbidden(math.MaxInt)
	s.tables = new([2]table)
	for from := range s.tables {
		t := &s.tables[from]
		t.words = wordsFor(s.domains[1-from].Len())
		t.rows = make([]uint64, t.words*s.domains[from].Len())
		for box := range slices.Chunk(boxes, 2) {
			to := box[1-from]
			for i := box[from].lo; i <= box[from].hi; i++ {
				for w := to.lo / wordBits; w <= to.hi/wordBits; w++ {
					t.row(i)[w] |= to.maskIn(w)
				}
			}
		}
	}
	s.tables[0].slack, s.tables[1].slack = s.tables[1].longestRow(), s.tables[0].longestRow()
}

// rejects reports whether the values, a position for each variable, break the rule. Unset ones break nothing.
func (r rule) rejects(values []int) bool {
	for slot, x := range r.scope {
		if values[x] == unset {
			return false
		}
		r.args[slot] = r.domains[slot].At(values[x])
	}
	return !r.holds(r.args)
}
