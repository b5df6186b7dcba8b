package export

import (
	"cmp"
	"fmt"
	"strconv"

	"elicit/model"
)

// A notation is how a language writes expressions. An operator that it does not list is written as we write it.
type notation struct {
	// operators stand before or between their arguments. In calls, %s stands for the list of them.
	operators, calls map[model.Op]string
	// tally is the call that counts a value among some variables, if the language has one.
	tally string
	// tightLogic says that "and" and "or" bind more tightly than comparisons do.
	tightLogic bool
}

// spell writes a tree over variables.
func (style notation) spell(e *model.Expr, n *names) string {
	each := func(e *model.Expr) string { return style.spell(e, n) }
	operand := func(i int) string {
		if e.Encloses(i) || style.tightLogic && e.Args[i].Op.Comparison() {
			return "(" + each(e.Args[i]) + ")"
		}
		return each(e.Args[i])
	}
	operator := cmp.Or(style.operators[e.Op], e.Op.String())
	switch cells, value := tally(e); {
	case cells != nil && style.tally != "":
		return fmt.Sprintf(style.tally, joined(cells, ", ", each), each(value))
	case e.Op == model.OpSlot: // One with a name stands for text that is spelt already.
		return cmp.Or(e.Name, n.variable(model.Var(e.Slot)))
	case e.Op == model.OpName:
		return n.value(e.Value)
	case e.Op == model.OpNumber:
		return strconv.Itoa(e.Value)
	case style.calls[e.Op] != "":
		return fmt.Sprintf(style.calls[e.Op], joined(e.Args, ", ", each))
	case len(e.Args) == 1:
		return operator + operand(0)
	}
	return operand(0) + " " + operator + " " + operand(1)
}

// tally recognises a count of the variables that have one value.
func tally(e *model.Expr) (cells []*model.Expr, value *model.Expr) {
	if e.Op != model.OpCount || len(e.Args) < 2 {
		return nil, nil
	}
	for _, arg := range e.Args {
		if arg.Op != model.OpEq || arg.Args[0].Op != model.OpSlot {
			return nil, nil
		}
		if value = arg.Args[1]; value.Op != model.OpNumber && value.Op != model.OpName || value.Value != e.Args[0].Args[1].Value {
			return nil, nil
		}
		cells = append(cells, arg.Args[0])
	}
	return cells, value
}
