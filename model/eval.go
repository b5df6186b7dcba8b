package model

import "slices"

// An ordering is a set of the three ways in which two values can stand.
type ordering uint8

const (
	less ordering = 1 << iota
	equal
	greater
)

// accepts gives the orderings under which each comparison holds.
var accepts = [len(symbols)]ordering{
	OpEq: equal, OpNe: less | greater, OpLt: less, OpLe: less | equal, OpGt: greater, OpGe: greater | equal,
}

func order(x, y Value) ordering {
	return ordering(bit(x < y) | bit(x == y)<<1 | bit(x > y)<<2)
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func abs(x Value) Value { return max(x, -x) }

// Eval gives the result for a value in each slot, and a truth value as 1 or 0. It fails on a division by zero.
func (e *Expr) Eval(args []Value) (result Value, ok bool) {
	switch e.Op {
	case OpSlot:
		return args[e.Slot], true
	case OpNumber, OpName:
		return e.Value, true
	case OpAllDifferent:
		return e.evalAllDifferent(args)
	}
	for i, arg := range e.Args {
		var x Value
		// Most arguments are leaves, which are not worth a call.
		switch arg.Op {
		case OpSlot:
			x = args[arg.Slot]
		case OpNumber:
			x = arg.Value
		default:
			if x, ok = arg.Eval(args); !ok {
				return 0, false
			}
		}
		if i == 0 {
			result = x
			switch e.Op {
			case OpNeg:
				return -x, true
			case OpAbs:
				return abs(x), true
			case OpNot:
				return 1 - x, true
			case OpAnd, OpOr:
				if x == bit(e.Op == OpOr) {
					return x, true
				}
			}
			continue
		}
		switch e.Op {
		case OpMin:
			result = min(result, x)
		case OpMax:
			result = max(result, x)
		case OpCount, OpSum:
			result += x
		case OpAdd:
			return result + x, true
		case OpSub:
			return result - x, true
		case OpMul:
			return result * x, true
		case OpDiv, OpMod:
			return divide(e.Op, result, x)
		case OpAnd, OpOr:
			return x, true
		default:
			return bit(accepts[e.Op]&order(result, x) != 0), true
		}
	}
	return result, true
}

func (e *Expr) evalAllDifferent(args []Value) (Value, bool) {
	values := make([]Value, 0, 32)
	for _, arg := range e.Args {
		x, ok := arg.Eval(args)
		if !ok {
			return 0, false
		}
		values = append(values, x)
	}
	slices.Sort(values)
	return bit(len(slices.Compact(values)) == len(e.Args)), true
}

func divide(op Op, x, y Value) (Value, bool) {
	switch {
	case y == 0:
		return 0, false
	case op == OpDiv:
		return x / y, true
	}
	return x % y, true
}

// A shortcut evaluates one of the commonest forms of comparison without walking its tree.
type shortcut struct {
	form     form
	accepts  ordering
	constant Value
	// escapes are the alternatives of a disjunction that compare a slot with a constant.
	escapes []escape
}

type escape struct {
	slot     int
	accepts  ordering
	constant Value
}

type form uint8

const (
	anyForm          form = iota
	slotToSlot            // a < b
	slotToConstant        // a < 3
	distanceToNumber      // abs(a - b) < 3
)

func newShortcut(e *Expr) shortcut {
	if e.Op == OpOr {
		var s shortcut
		// An alternative that has no value fails the whole, so the later ones do not count.
		for _, operand := range e.Operands(OpOr) {
			simple := newShortcut(operand)
			if simple.form != slotToConstant {
				break
			}
			s.escapes = append(s.escapes, escape{operand.Args[0].Slot, simple.accepts, simple.constant})
		}
		return s
	}
	if !e.Op.Comparison() {
		return shortcut{}
	}
	left, right := e.Args[0], e.Args[1]
	s := shortcut{accepts: accepts[e.Op], constant: right.Value}
	constant := right.Op == OpNumber || right.Op == OpName
	switch {
	case e.joinsSlots():
		s.form = slotToSlot
	case constant && left.Op == OpSlot:
		s.form = slotToConstant
	case constant && left.Op == OpAbs && left.Args[0].Op == OpSub && left.Args[0].joinsSlots():
		s.form = distanceToNumber
	}
	return s
}

// joinsSlots reports whether a binary node's arguments are a and b.
func (e *Expr) joinsSlots() bool {
	a, b := e.Args[0], e.Args[1]
	return a.Op == OpSlot && a.Slot == 0 && b.Op == OpSlot && b.Slot == 1
}
