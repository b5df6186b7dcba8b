package export

import (
	"cmp"
	"strconv"
	"strings"

	"elicit/model"
)

// A notation is how a language writes expressions. An operator that it does not list is written as we write it.
type notation struct {
	// operators stand before or between their arguments; calls are the text that opens and closes a list of them.
	operators map[model.Op]string
	calls     map[model.Op][2]string
	comma     string
	// tally opens a list of variables that is followed by the value to count among them, if the language has such a call.
	tally string
	// onTruths replaces the calls for == and != where they compare truth values.
	onTruths map[model.Op][2]string
	// tightLogic says that "and" and "or" bind more tightly than comparisons do.
	tightLogic bool
	// codes says that named values are written as their codes.
	codes bool
}

// spell writes a tree over variables.
func (style notation) spell(e *model.Expr, n *names) string {
	p := printer{notation: style, names: n}
	p.write(e)
	return p.String()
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

type printer struct {
	strings.Builder
	notation
	names *names
}

func (p *printer) write(e *model.Expr) {
	switch cells, value := tally(e); {
	case cells != nil && p.tally != "":
		p.call(&model.Expr{Args: cells}, [2]string{p.tally, "], "})
		p.write(value)
		p.WriteByte(')')
	case e.Op == model.OpSlot: // One with a name stands for text that is spelt already.
		p.WriteString(cmp.Or(e.Name, p.names.variable(model.Var(e.Slot))))
	case e.Op == model.OpName && !p.codes:
		p.WriteString(p.names.value(e.Value))
	case len(e.Args) == 0:
		p.WriteString(strconv.Itoa(e.Value))
	case e.Args[0].Op.Boolean() && p.onTruths[e.Op][0] != "":
		p.call(e, p.onTruths[e.Op])
	case p.calls[e.Op][0] != "":
		p.call(e, p.calls[e.Op])
	case len(e.Args) == 1:
		p.WriteString(p.operator(e.Op))
		p.operand(e, 0)
	default:
		p.operand(e, 0)
		p.WriteString(" " + p.operator(e.Op) + " ")
		p.operand(e, 1)
	}
}

func (p *printer) operator(op model.Op) string { return cmp.Or(p.operators[op], op.String()) }

func (p *printer) call(e *model.Expr, brackets [2]string) {
	p.WriteString(brackets[0])
	for i, arg := range e.Args {
		if i > 0 {
			p.WriteString(p.comma)
		}
		p.write(arg)
	}
	p.WriteString(brackets[1])
}

func (p *printer) operand(e *model.Expr, i int) {
	if !e.Encloses(i) && (!p.tightLogic || !e.Args[i].Op.Comparison()) {
		p.write(e.Args[i])
		return
	}
	p.WriteByte('(')
	p.write(e.Args[i])
	p.WriteByte(')')
}
