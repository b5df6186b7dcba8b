// Package sat decides propositional formulas with gophersat.
//
// gophersat cannot be stopped, and two of its solvers in one process corrupt each other. So each runs
// in a child process: the running program itself, which this package takes over as it starts.
package sat

import (
	"iter"
	"slices"
)

// longestClause bounds what gophersat is given, since it reads a clause in quadratic time.
const longestClause = 128

// A Lit is a Boolean variable, numbered from 1, or with a minus sign its negation.
type Lit int32

// A Formula is a conjunction of clauses. The zero value is empty.
type Formula struct {
	vars int
	lits []Lit // Each clause ends with a zero.
}

// NewLit returns a new variable's literal, which the solver first tries with the given truth value.
func (f *Formula) NewLit(first bool) Lit {
	f.vars++
	if first { // gophersat starts every variable at false.
		return Lit(-f.vars)
	}
	return Lit(f.vars)
}

// Add requires one of the literals to be true.
func (f *Formula) Add(clause ...Lit) {
	for len(clause) > longestClause {
		var links []Lit
		for part := range slices.Chunk(clause, longestClause-1) {
			link := f.NewLit(false)
			f.lits = append(append(f.lits, part...), -link, 0)
			links = append(links, link)
		}
		clause = links
	}
	f.lits = append(append(f.lits, clause...), 0)
}

// Size counts the literals and the clauses.
func (f *Formula) Size() int { return len(f.lits) }

func (f *Formula) clauses() iter.Seq[[]Lit] {
	return func(yield func([]Lit) bool) {
		for rest := f.lits; len(rest) > 0; {
			end := slices.Index(rest, 0)
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

func (f *Formula) satisfiedBy(m Model) bool {
	if len(m) != f.vars {
		return false
	}
	for clause := range f.clauses() {
		if !slices.ContainsFunc(clause, m.True) {
			return false
		}
	}
	return true
}

// A Model gives a truth value to each variable of a formula.
type Model []bool

// True reports whether the literal is true.
func (m Model) True(l Lit) bool {
	if l < 0 {
		return !m[-l-1]
	}
	return m[l-1]
}
