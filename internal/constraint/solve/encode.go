package solve

import (
	"slices"

	"elicit/internal/constraint/solve/sat"
	"elicit/model"
)

// The work that gophersat is taken to do for a literal that it reads, and for a conflict.
const (
	literalWork  = 20
	conflictWork = 4_000
	// largestFormula bounds the solver's memory, at about a gigabyte.
	largestFormula = 12_000_000
)

// A ladder encodes one variable: is[i] says that it takes the value at position lo+i, and upTo[i] that it
// takes that or a lower one. A variable with one value has neither.
type ladder struct {
	span
	is, upTo []sat.Lit
}

// An encoding is a network as a formula.
type encoding struct {
	sat.Formula
	ladders []ladder
	limit   int
	clause  []sat.Lit // Scratch.
}

// encode states the network and that one rule of each choice holds. The solver will try the
// given values first. It returns nil where the formula would pass the limit.
func encode(n *network, choices [][]rule, first []int, limit int) *encoding {
	e := &encoding{limit: limit}
	options, clauses := number(choices)
	if !e.fits(n, options) {
		return nil
	}
	for x := range n.sets {
		e.addVariable(&n.sets[x], first[x])
	}
	for _, r := range n.rules {
		e.addRule(r)
	}
	for i := range n.groups {
		e.addGroup(n, &n.groups[i])
	}
	chosen := make([]sat.Lit, len(options))
	for i, option := range options {
		chosen[i] = e.NewLit(!option.rejects(first))
		e.addRule(option, -chosen[i])
	}
	for _, clause := range clauses {
		e.clause = e.clause[:0]
		for _, option := range clause {
			e.clause = append(e.clause, chosen[option])
		}
		e.Add(e.clause...)
	}
	return e
}

// number lists the distinct rules of the choices, and restates each choice by their places in that list.
func number(choices [][]rule) (options []rule, clauses [][]int) {
	type key struct {
		*shape // One that is wider than scope is never shared.
		scope  [sharedArity]model.Var
	}
	places := map[key]int{}
	clauses = make([][]int, len(choices))
	for i, choice := range choices {
		for _, r := range choice {
			k := key{shape: r.shape}
			copy(k.scope[:], r.scope)
			if _, seen := places[k]; !seen {
				places[k], options = len(options), append(options, r)
			}
			clauses[i] = append(clauses[i], places[k])
		}
	}
	return options, clauses
}

// fits estimates the formula's size before any of it is built.
func (e *encoding) fits(n *network, options []rule) bool {
	const sizePerValue = 13
	size := 0
	for x := range n.sets {
		size += sizePerValue * (n.sets[x].hi - n.sets[x].lo)
	}
	for _, r := range slices.Concat(n.rules, options) {
		if size > e.limit {
			return false
		}
		boxes, ok := r.forbidden(e.limit)
		if !ok {
			return false
		}
		size += len(boxes) * 3 / 2
	}
	return size <= e.limit
}

func (e *encoding) addVariable(set *valueSet, first int) {
	l := ladder{span: set.span}
	if set.size > 1 {
		for i := set.lo; i <= set.hi; i++ {
			l.is = append(l.is, e.NewLit(i == first))
			if i < set.hi {
				l.upTo = append(l.upTo, e.NewLit(i >= first))
			}
		}
	}
	for i, is := range l.is {
		outside := l.outside(make([]sat.Lit, 0, 3), span{l.lo + i, l.lo + i})
		for _, beyond := range outside {
			e.Add(-is, -beyond)
		}
		if !set.has(l.lo + i) {
			e.Add(-is)
		}
		if len(outside) == 2 {
			e.Add(-outside[0], -outside[1])
		}
		e.Add(append(outside, is)...)
	}
	e.ladders = append(e.ladders, l)
}

// outside appends the literals that say that the variable lies below the span, and above it.
func (l *ladder) outside(clause []sat.Lit, values span) []sat.Lit {
	if values.lo > l.lo {
		clause = append(clause, l.upTo[values.lo-1-l.lo])
	}
	if values.hi < l.hi {
		clause = append(clause, -l.upTo[values.hi-l.lo])
	}
	return clause
}

// addRule adds a clause for each box that the rule forbids, unless one of the excuses is true.
func (e *encoding) addRule(r rule, excuses ...sat.Lit) {
boxes:
	for box := range slices.Chunk(r.boxes, len(r.scope)) {
		e.clause = append(e.clause[:0], excuses...)
		for slot, side := range box {
			l := &e.ladders[r.scope[slot]]
			switch side = (span{max(side.lo, l.lo), min(side.hi, l.hi)}); {
			case side.lo > side.hi:
				continue boxes
			case side.lo == side.hi && l.is != nil:
				e.clause = append(e.clause, -l.is[side.lo-l.lo])
			default:
				e.clause = l.outside(e.clause, side)
			}
		}
		e.Add(e.clause...)
	}
}

// addGroup says of a group with as many values as members that each value is taken.
// It follows from the rules, but not by any short proof in clauses.
func (e *encoding) addGroup(n *network, g *group) {
	if free, values := n.tally(g); free != values {
		return
	}
	needed := valueSet{words: g.once}
	for i := range len(g.once) * wordBits {
		if !needed.has(i) {
			continue
		}
		e.clause = e.clause[:0]
		for _, x := range g.members {
			if l := &e.ladders[x]; l.is != nil && n.sets[x].has(i) {
				e.clause = append(e.clause, l.is[i-l.lo])
			}
		}
		e.Add(e.clause...)
	}
}

func (e *encoding) decode(m sat.Model) []int {
	values := make([]int, len(e.ladders))
	for x, l := range e.ladders {
		values[x] = l.lo + max(slices.IndexFunc(l.is, m.True), 0)
	}
	return values
}
