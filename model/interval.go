package model

import (
	"cmp"
	"slices"
)

// An Interval is the values from Lo to Hi, both included.
type Interval struct{ Lo, Hi Value }

// Box gives the least and the greatest value of each variable, by Var.
func (p *Problem) Box() []Interval {
	box := make([]Interval, len(p.Variables))
	for v, variable := range p.Variables {
		box[v] = Interval{variable.Domain.lo, variable.Domain.hi}
	}
	return box
}

// Truth says how a relation stands over a box of tuples.
type Truth uint8

// Always and Never are proofs; Sometimes only says that there is neither.
const (
	Sometimes Truth = iota
	Always
	Never
)

func (t Truth) String() string { return [...]string{"sometimes", "always", "never"}[t] }

// Truth values are the intervals of 0 and 1.
var (
	onlyFalse = Interval{0, 0}
	onlyTrue  = Interval{1, 1}
)

// A failure says whether evaluation over a box divides by zero.
type failure uint8

const (
	neverFails failure = iota
	mayFail
	alwaysFails
)

// Bounds encloses the results of e over an interval for each slot, leaving out the tuples that divide by zero.
func (e *Expr) Bounds(box []Interval) Interval {
	result, _ := e.bounds(box)
	return result
}

// bounds encloses the results of e on the tuples of the box for which it does not fail.
func (e *Expr) bounds(box []Interval) (Interval, failure) {
	switch e.Op {
	case OpSlot:
		return box[e.Slot], neverFails
	case OpNumber, OpName:
		return Interval{e.Value, e.Value}, neverFails
	case OpAllDifferent:
		return e.boundAllDifferent(box)
	}
	x, fails := e.Args[0].bounds(box)
	switch e.Op {
	case OpNeg:
		return x.negated(), fails
	case OpAbs:
		return x.abs(), fails
	case OpNot:
		return Interval{1 - x.Hi, 1 - x.Lo}, fails
	case OpAnd, OpOr:
		result, later := e.shortCircuit(x, box)
		return result, max(fails, later)
	}
	for _, arg := range e.Args[1:] {
		y, later := arg.bounds(box)
		if (e.Op == OpDiv || e.Op == OpMod) && y.Lo <= 0 && y.Hi >= 0 {
			later = max(later, mayFail)
			if y.Lo == y.Hi {
				return x, alwaysFails
			}
		}
		x, fails = combine(e.Op, x, y), max(fails, later)
	}
	return x, fails
}

// boundAllDifferent sees a clash between two fixed arguments, more arguments than values, and arguments that cannot meet.
func (e *Expr) boundAllDifferent(box []Interval) (Interval, failure) {
	spans, fails := make([]Interval, 0, 32), neverFails
	for _, arg := range e.Args {
		x, later := arg.bounds(box)
		spans, fails = append(spans, x), max(fails, later)
	}
	slices.SortFunc(spans, func(x, y Interval) int { return cmp.Or(cmp.Compare(x.Lo, y.Lo), cmp.Compare(x.Hi, y.Hi)) })
	result, all := onlyTrue, spans[0]
	for i, x := range spans[1:] {
		if x.Lo <= all.Hi {
			result.Lo = 0
		}
		if all = all.hull(x); x.Lo == x.Hi && x == spans[i] || all.Hi-all.Lo <= i {
			return onlyFalse, fails
		}
	}
	return result, fails
}

// shortCircuit finishes && or ||, whose first argument is within x.
func (e *Expr) shortCircuit(x Interval, box []Interval) (Interval, failure) {
	decisive := onlyFalse
	if e.Op == OpOr {
		decisive = onlyTrue
	}
	if x == decisive {
		return x, neverFails
	}
	y, fails := e.Args[1].bounds(box)
	if x.Lo == x.Hi {
		return y, fails
	}
	return decisive.hull(y), min(fails, mayFail)
}

func combine(op Op, x, y Interval) Interval {
	switch op {
	case OpMin:
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case OpMax:
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case OpAdd, OpCount, OpSum:
		return Interval{x.Lo + y.Lo, x.Hi + y.Hi}
	case OpSub:
		return x.minus(y)
	case OpMul:
		return span(x.Lo*y.Lo, x.Lo*y.Hi, x.Hi*y.Lo, x.Hi*y.Hi)
	case OpDiv:
		return x.over(y)
	case OpMod:
		return x.modulo(y)
	}
	return x.compared(accepts[op], y)
}

func span(a, b, c, d Value) Interval { return Interval{min(a, b, c, d), max(a, b, c, d)} }

func (x Interval) hull(y Interval) Interval  { return Interval{min(x.Lo, y.Lo), max(x.Hi, y.Hi)} }
func (x Interval) negated() Interval         { return Interval{-x.Hi, -x.Lo} }
func (x Interval) minus(y Interval) Interval { return Interval{x.Lo - y.Hi, x.Hi - y.Lo} }
func (x Interval) abs() Interval             { return Interval{max(x.Lo, -x.Hi, 0), max(-x.Lo, x.Hi)} }

// compared bounds the truth of a comparison that holds under the given orderings.
func (x Interval) compared(holds ordering, y Interval) Interval {
	possible := ordering(bit(x.Lo < y.Hi) | bit(x.Lo <= y.Hi && y.Lo <= x.Hi)<<1 | bit(x.Hi > y.Lo)<<2)
	return Interval{bit(possible&^holds == 0), bit(possible&holds != 0)}
}

// over divides by the values of y other than zero, of which there must be one.
func (x Interval) over(y Interval) Interval {
	switch {
	case y.Lo < 0 && y.Hi > 0:
		return x.hull(x.negated())
	case y.Lo == 0:
		y.Lo = 1
	case y.Hi == 0:
		y.Hi = -1
	}
	return span(x.Lo/y.Lo, x.Lo/y.Hi, x.Hi/y.Lo, x.Hi/y.Hi)
}

func (x Interval) modulo(y Interval) Interval {
	size := y.abs()
	switch {
	case x.abs().Hi < size.Lo:
		return x
	case size.Lo == size.Hi && x.Lo/size.Lo == x.Hi/size.Lo:
		return Interval{x.Lo % size.Lo, x.Hi % size.Lo}
	}
	return Interval{min(0, max(x.Lo, 1-size.Hi)), max(0, min(x.Hi, size.Hi-1))}
}

// peak bounds the size of e's result, given that of each slot. It passes on any part's excess over MaxIntermediate.
func (e *Expr) peak(slot func(int) int) float64 {
	switch e.Op {
	case OpSlot:
		return float64(slot(e.Slot))
	case OpNumber, OpName:
		return float64(abs(e.Value))
	}
	var result float64
	for i, arg := range e.Args {
		size := arg.peak(slot)
		switch {
		case size > MaxIntermediate:
			return size
		case e.Op == OpCount:
			result++
		case i == 0:
			result = size
		case e.Op == OpAdd || e.Op == OpSub || e.Op == OpSum:
			result += size
		case e.Op == OpMul:
			result *= size
		case e.Op != OpDiv && e.Op != OpMod:
			result = max(result, size)
		}
	}
	return result
}
