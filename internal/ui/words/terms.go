package words

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"elicit/internal/lists"
	"elicit/model"
)

// A set holds some of up to 64 values, or shifts, by their index.
type set uint64

const widestSet = 64

func fullSet(size int) set { return math.MaxUint64 >> (widestSet - size) }

func (s set) len() int { return bits.OnesCount64(uint64(s)) }

func (s set) members() (members []int) {
	for ; s != 0; s &= s - 1 {
		members = append(members, bits.TrailingZeros64(uint64(s)))
	}
	return members
}

// A term is a condition on one variable, or on one person's day: that it has one of some values.
type term struct {
	who, at int
	values  set
	// domain holds all the values where there is always just one. Elsewhere it is empty, and none may be set.
	domain set
	none   bool
	// threshold says that the values are two: up to the number in who, and over it.
	threshold bool
}

const upTo, over set = 1, 2

func (t term) compare(other term) int {
	return cmp.Or(cmp.Compare(t.who, other.who), cmp.Compare(t.at, other.at))
}

func (t term) negated() term {
	if t.domain != 0 {
		t.values ^= t.domain
	} else {
		t.none = !t.none
	}
	return t
}

// A frame says which term it is for a variable to have a value, or with OpGt to exceed it, if it has a term for that.
type frame func(model.Var, model.Op, model.Value) (term, bool)

// anyOf reads a condition, or its negation, as terms of which at least one holds. It returns nil if it is no such thing.
func (f frame) anyOf(p *model.Problem, e *model.Expr, negated bool) []term {
	switch {
	case e.Op == model.OpNot:
		return f.anyOf(p, e.Args[0], !negated)
	case e.Op == model.OpOr && !negated, e.Op == model.OpAnd && negated:
		var terms []term
		for _, operand := range e.Operands(e.Op) {
			more := f.anyOf(p, operand, negated)
			if more == nil {
				return nil
			}
			terms = append(terms, more...)
		}
		return united(terms)
	case e.Op == model.OpOr, e.Op == model.OpAnd:
		if opposite := f.anyOf(p, e, !negated); len(opposite) == 1 {
			return []term{opposite[0].negated()}
		}
	case e.Op.Comparison():
		if negated {
			e = negation(e)
		}
		return f.compared(p, e)
	}
	return nil
}

// compared reads a comparison of a variable with a constant.
func (f frame) compared(p *model.Problem, e *model.Expr) []term {
	op, variable, constant := e.Op, e.Args[0], e.Args[1]
	if constant.Op == model.OpSlot {
		op, variable, constant = cmp.Or(mirrored[op], op), constant, variable
	}
	if variable.Op != model.OpSlot || constant.Op != model.OpName && constant.Op != model.OpNumber ||
		!p.Variables[variable.Slot].Domain.Has(constant.Value) {
		return nil
	}
	test, value := model.OpGt, constant.Value
	switch op {
	case model.OpEq, model.OpNe:
		test = model.OpEq
	case model.OpLt, model.OpGe:
		value--
	}
	t, ok := f(model.Var(variable.Slot), test, value)
	if !ok {
		return nil
	}
	if op == model.OpNe || op == model.OpLt || op == model.OpLe {
		t = t.negated()
	}
	return []term{t}
}

// united sorts terms of which any may hold, and joins those on one place. It returns nil if one of them always holds.
func united(terms []term) (joined []term) {
	slices.SortStableFunc(terms, term.compare)
	for _, t := range terms {
		last := len(joined) - 1
		if last < 0 || joined[last].compare(t) != 0 || joined[last].threshold != t.threshold || joined[last].none || t.none {
			joined = append(joined, t)
		} else if joined[last].values |= t.values; joined[last].values == t.domain {
			return nil
		}
	}
	return joined
}

// A nogood is terms that cannot all hold.
type nogood struct {
	terms   []term
	sources []model.Constraint
}

func (f frame) nogood(p *model.Problem, c model.Constraint) (nogood, bool) {
	terms := lists.Map(f.anyOf(p, c.Expr(), false), term.negated)
	return nogood{terms, []model.Constraint{c}}, len(terms) > 0 && !slices.ContainsFunc(terms, func(t term) bool { return t.values == 0 })
}

// merged joins the nogoods that differ only in the values of one term, among their last few.
func merged(nogoods []nogood) []nogood {
	const mostMerged = 4
	for fromLast := range mostMerged {
		nogoods = lists.Map(lists.Group(nogoods, func(n nogood) string {
			terms := slices.Clone(n.terms)
			if i := len(terms) - 1 - fromLast; i >= 0 && !terms[i].none && !terms[i].threshold {
				terms[i].values = 0
			}
			return keyOf(terms)
		}), func(alike []nogood) nogood {
			all := nogood{terms: slices.Clone(alike[0].terms)}
			for _, n := range alike {
				all.sources = append(all.sources, n.sources...)
				for i, t := range n.terms {
					all.terms[i].values |= t.values
				}
			}
			return all
		})
	}
	return nogoods
}

func keyOf(terms []term) string {
	var key []byte
	for _, t := range terms {
		key = fmt.Append(key, t.who, t.at, uint64(t.values), t.none, t.threshold, ";")
	}
	return string(key)
}
