package solve

import (
	"encoding/binary"
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

const (
	// literalWork is the work that writing a literal is taken to be.
	literalWork = 20
	// largestFormula bounds a formula's memory, at about a gigabyte.
	largestFormula = 12_000_000
	sizePerValue   = 13
)

// A formula takes clauses for a SAT solver, which may try a new literal with the given truth value first.
type formula interface {
	NewLit(first bool) cdcl.Lit
	Add(clause ...cdcl.Lit)
}

// A ladder encodes one variable: is[i] says that it takes the value at position i, and upTo[i] that it
// takes that or a lower one. A variable with one value has neither.
type ladder struct{ is, upTo []cdcl.Lit }

// A demand is a constraint that must hold, or must be broken.
type demand struct {
	model.Constraint
	broken bool
}

func demands(constraints []model.Constraint, broken bool) []demand {
	list := make([]demand, len(constraints))
	for i, c := range constraints {
		list[i] = demand{c, broken}
	}
	return list
}

// An encoding writes constraints as clauses.
type encoding struct {
	*compiler
	formula
	ladders []*ladder // Nil for a variable that no clause has needed.
	first   []int     // The values for the solver to try first.
	guards  map[*model.Relation]map[string]cdcl.Lit

	clause []cdcl.Lit // Scratch.
	key    []byte     // Scratch.
}

func newEncoding(c *compiler, f formula, first []int) encoding {
	return encoding{compiler: c, formula: f, first: first, ladders: make([]*ladder, len(first)), guards: map[*model.Relation]map[string]cdcl.Lit{}}
}

// measure estimates the size of the ladders that some demands need, and of the clauses of those that go by boxes.
// It gives up past the limit.
func (e *encoding) measure(list []demand, byBoxes func(model.Constraint) bool, limit int) (size int) {
	counted := map[model.Var]bool{}
	for _, d := range list {
		for _, x := range d.Scope {
			if e.ladders[x] == nil && !counted[x] {
				counted[x], size = true, size+sizePerValue*e.problem.Variables[x].Domain.Len()
			}
		}
		if size <= limit && byBoxes(d.Constraint) {
			boxes, ok := e.rule(d.Constraint, d.broken).forbidden(limit)
			if size += len(boxes) * 3 / 2; !ok {
				return limit + 1
			}
		}
	}
	return size
}

func (e *encoding) ladder(x model.Var) *ladder {
	if e.ladders[x] != nil {
		return e.ladders[x]
	}
	l, last := &ladder{}, e.problem.Variables[x].Domain.Len()-1
	for i := range last {
		l.upTo = append(l.upTo, e.NewLit(i >= e.first[x]))
		is := l.upTo[0]
		if i > 0 {
			is = e.NewLit(i == e.first[x])
			e.Add(-l.upTo[i-1], l.upTo[i])
			e.Add(-is, -l.upTo[i-1])
			e.Add(-is, l.upTo[i])
			e.Add(is, l.upTo[i-1], -l.upTo[i])
		}
		l.is = append(l.is, is)
	}
	if last > 0 {
		l.is = append(l.is, -l.upTo[last-1])
	}
	e.ladders[x] = l
	return l
}

// outside appends literals of which one is true unless the variable lies in the span.
func (l *ladder) outside(clause []cdcl.Lit, values span) []cdcl.Lit {
	if values.lo == values.hi && l.is != nil {
		return append(clause, -l.is[values.lo])
	}
	if values.lo > 0 {
		clause = append(clause, l.upTo[values.lo-1])
	}
	if values.hi < len(l.upTo) {
		clause = append(clause, -l.upTo[values.hi])
	}
	return clause
}

// forbid adds a clause for each box that a measured demand rules out, unless one of the excuses is true.
func (e *encoding) forbid(d demand, excuses ...cdcl.Lit) {
	boxes, _ := e.rule(d.Constraint, d.broken).forbidden(largestFormula)
	for box := range slices.Chunk(boxes, len(d.Scope)) {
		e.clause = append(e.clause[:0], excuses...)
		for slot, side := range box {
			e.clause = e.ladder(d.Scope[slot]).outside(e.clause, side)
		}
		e.Add(e.clause...)
	}
}

// guard returns the literal that switches a demand on, or 0 if it has none yet.
func (e *encoding) guard(d demand) cdcl.Lit {
	e.key = append(e.key[:0], 0)
	if d.broken {
		e.key[0] = 1
	}
	for _, x := range d.Scope {
		e.key = binary.AppendUvarint(e.key, uint64(x))
	}
	return e.guards[d.Relation][string(e.key)]
}

// newGuard gives a demand that guard has just failed to find its literal.
func (e *encoding) newGuard(d demand, first bool) cdcl.Lit {
	if e.guards[d.Relation] == nil {
		e.guards[d.Relation] = map[string]cdcl.Lit{}
	}
	l := e.NewLit(first)
	e.guards[d.Relation][string(e.key)] = l
	return l
}

// addGroups says of each group with as many values as members that each value is taken.
// It follows from the rules, but not by any short proof in clauses.
func (e *encoding) addGroups(groups []group) {
	for _, g := range groups {
		if e.problem.Variables[g.members[0]].Domain.Len() != len(g.members) {
			continue
		}
		for i := range g.members {
			e.clause = e.clause[:0]
			for _, x := range g.members {
				e.clause = append(e.clause, e.ladder(x).is[i])
			}
			e.Add(e.clause...)
		}
	}
}

// decode reads a solution over the values that it was to try first, which stand where no clause cares.
func (e *encoding) decode(values []int, holds func(cdcl.Lit) bool) []int {
	for x, l := range e.ladders {
		if l != nil {
			values[x] = max(slices.IndexFunc(l.is, holds), 0)
		}
	}
	return values
}
