package model

import (
	"strconv"
	"strings"
)

// An Op is the kind of a node in an expression.
type Op uint8

// The leaves, the operators that give integers, and from OpEq on those that give truth values.
const (
	OpSlot Op = iota
	OpNumber
	OpName
	OpNeg
	OpAbs
	OpMin // Two arguments or more, as for OpMax.
	OpMax
	OpAdd
	OpSub
	OpMul
	OpDiv   // Rounds towards zero.
	OpMod   // Has the sign of the dividend.
	OpCount // How many of its conditions hold. It takes one argument or more, as do OpSum and OpAllDifferent.
	OpSum
	OpEq // Over two integers, two named values or two truth values, as is OpNe.
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpNot
	OpAnd // Looks at its second argument only if the first leaves the result open, as does OpOr.
	OpOr
	OpAllDifferent // Over integers, or over variables with named values.
)

var symbols = [...]string{
	OpNeg: "-", OpAbs: "abs", OpMin: "min", OpMax: "max",
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpMod: "%",
	OpEq: "==", OpNe: "!=", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=",
	OpNot: "!", OpAnd: "&&", OpOr: "||",
	OpCount: "count", OpSum: "sum", OpAllDifferent: "alldifferent",
}

// String is the operator as expressions write it, and empty for a leaf.
func (op Op) String() string { return symbols[op] }

// Boolean reports whether the operator gives a truth value.
func (op Op) Boolean() bool { return op >= OpEq }

// Comparison reports whether the operator is one of the six comparisons.
func (op Op) Comparison() bool { return op >= OpEq && op <= OpGe }

// Aggregate reports whether the operator is count, sum or alldifferent.
func (op Op) Aggregate() bool { return op == OpCount || op == OpSum || op == OpAllDifferent }

// An Expr is a node of a well-typed expression. It is shared, and must not be changed.
// A division by zero that evaluation reaches makes the whole expression false, even under OpNot.
type Expr struct {
	Op    Op
	Args  []*Expr
	Slot  int    // For OpSlot.
	Value Value  // For OpNumber, and the code for OpName.
	Name  string // For OpName.
}

// Binding strengths, loosest first.
const (
	bindsOr = iota
	bindsAnd
	bindsComparison
	bindsSum
	bindsProduct
	bindsPrefix
	bindsAtom
)

func (e *Expr) binding() int {
	switch {
	case e.Op == OpOr:
		return bindsOr
	case e.Op == OpAnd:
		return bindsAnd
	case e.Op.Comparison():
		return bindsComparison
	case e.Op == OpAdd || e.Op == OpSub:
		return bindsSum
	case e.Op == OpMul || e.Op == OpDiv || e.Op == OpMod:
		return bindsProduct
	case e.Op == OpNeg || e.Op == OpNot:
		return bindsPrefix
	}
	return bindsAtom
}

// Encloses reports whether argument i is written in parentheses. Besides those that the grammar needs,
// there are some wherever languages disagree on precedence: around truth values that are compared, and && within ||.
func (e *Expr) Encloses(i int) bool {
	arg := e.Args[i]
	switch {
	case e.binding() == bindsAtom:
		return false
	case e.Op == OpNot:
		return true
	case e.Op.Comparison():
		return arg.Op.Boolean()
	case e.Op == OpOr && arg.Op == OpAnd:
		return true
	case e.Op == OpNeg || i > 0:
		return arg.binding() <= e.binding()
	}
	return arg.binding() < e.binding()
}

// Write gives the canonical text piece by piece. It first offers each node to own,
// which reports whether it has written that itself, and must for a slot.
func (e *Expr) Write(text func(string), own func(*Expr) bool) {
	separator, closing := ", ", ""
	switch {
	case own(e):
		return
	case e.Op == OpNumber || e.Op == OpName:
		text(Literal{e.Name, e.Value}.Quoted())
	case e.binding() == bindsAtom:
		text(e.Op.String() + "(")
		closing = ")"
	case e.binding() == bindsPrefix:
		text(e.Op.String())
	default:
		separator = " " + e.Op.String() + " "
	}
	for i, arg := range e.Args {
		if i > 0 {
			text(separator)
		}
		if e.Encloses(i) {
			text("(")
		}
		if arg.Write(text, own); e.Encloses(i) {
			text(")")
		}
	}
	if closing != "" {
		text(closing)
	}
}

// A layout is an expression's canonical text with holes for its variables: texts[0], slots[0], texts[1], and so on.
type layout struct {
	texts []string
	slots []int
}

func newLayout(e *Expr) (l layout) {
	var run strings.Builder
	e.Write(func(text string) { run.WriteString(text) }, func(e *Expr) bool {
		if e.Op == OpSlot {
			l.texts, l.slots = append(l.texts, run.String()), append(l.slots, e.Slot)
			run.Reset()
		}
		return e.Op == OpSlot
	})
	l.texts = append(l.texts, run.String())
	return l
}

func (l layout) fill(name func(slot int) string) string {
	text := make([]byte, 0, 128)
	for i, slot := range l.slots {
		text = append(append(text, l.texts[i]...), name(slot)...)
	}
	return string(append(text, l.texts[len(l.slots)]...))
}

// slotName is a, b, c and so on, for as long as the alphabet lasts.
func slotName(slot int) string {
	if slot < 26 {
		return string(rune('a' + slot))
	}
	return "v" + strconv.Itoa(slot)
}
