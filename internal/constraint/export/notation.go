package export

import (
	"cmp"
	"strconv"
	"strings"

	"elicit/model"
)

// A notation is how a language writes expressions. An operator that it does not list is written as we write it.
type notation struct {
	rounding rounding
	// operators stand before or between their arguments; calls are the text that opens and closes a list of them.
	operators map[model.Op]string
	calls     map[model.Op][2]string
	comma     string
	// onTruths replaces the calls for == and != where they compare truth values.
	onTruths map[model.Op][2]string
	// tightLogic says that "and" and "or" bind more tightly than comparisons do.
	tightLogic bool
	// codes says that named values are written as their codes.
	codes bool
}

// constraints spells each constraint that is in no group.
func (d *document) constraints(style notation, n *names) ([]string, error) {
	lines := make([]string, len(d.rest))
	for i, c := range d.rest {
		e, err := lower(d.problem, c, style.rounding)
		if err != nil {
			return nil, err
		}
		p := printer{notation: style, names: n, scope: c.Scope}
		p.write(e)
		lines[i] = p.String()
	}
	return lines, nil
}

type printer struct {
	strings.Builder
	notation
	names *names
	scope []model.Var
}

func (p *printer) write(e *model.Expr) {
	switch {
	case e.Op == model.OpSlot:
		p.WriteString(p.names.variable(p.scope[e.Slot]))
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
