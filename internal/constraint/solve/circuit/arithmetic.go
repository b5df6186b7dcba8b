package circuit

import "elicit/model"

func (t *translator) difference(a, b *model.Expr) quantity {
	return t.number(1, model.Apply(model.OpSub, a, b))
}

// number returns a multiple of an expression.
func (t *translator) number(factor int, e *model.Expr) quantity {
	var f Linear
	t.collect(&f, factor, e)
	if t.weigh(f); !t.fits(gateSize * len(f.Terms)) {
		f = Linear{}
	}
	return t.quantity(f)
}

// collect adds a multiple of an expression, in which a truth value is 1 or 0.
func (t *translator) collect(f *Linear, factor int, e *model.Expr) {
	if slot := soleSlot(e); slot != manySlots && !e.Op.Boolean() {
		f.add(factor, t.tabulate(e, slot))
		return
	}
	switch e.Op {
	case model.OpAdd, model.OpSum, model.OpCount:
		for _, arg := range e.Args {
			t.collect(f, factor, arg)
		}
	case model.OpSub:
		t.collect(f, factor, e.Args[0])
		t.collect(f, -factor, e.Args[1])
	case model.OpNeg:
		t.collect(f, -factor, e.Args[0])
	case model.OpAbs:
		zero := t.literally(nil, 0)
		f.add(factor, t.greatest(zero, t.number(1, e.Args[0])))
		f.add(factor, t.greatest(zero, t.number(-1, e.Args[0])))
	case model.OpMax:
		t.collectGreatest(f, factor, 1, e.Args)
	case model.OpMin:
		t.collectGreatest(f, -factor, -1, e.Args)
	case model.OpMul, model.OpDiv, model.OpMod:
		t.collectProduct(f, factor, e)
	default:
		f.Terms = append(f.Terms, Term{t.condition(e), factor})
	}
}

func (t *translator) collectGreatest(f *Linear, factor, sign int, args []*model.Expr) {
	quantities := make([]quantity, len(args))
	for i, arg := range args {
		quantities[i] = t.number(sign, arg)
	}
	f.add(factor, t.greatest(quantities...))
}

func (t *translator) collectProduct(f *Linear, factor int, e *model.Expr) {
	for i, arg := range e.Args {
		if e.Op == model.OpMul && soleSlot(arg) == noSlot {
			t.collect(f, factor*t.tabulate(arg, noSlot)[0].value, e.Args[1-i])
			return
		}
	}
	a, b := t.number(1, e.Args[0]), t.number(1, e.Args[1])
	if e.Op != model.OpMul {
		t.failIf(t.exactly(b, 0))
	}
	operation := model.Apply(e.Op, model.Cell(0), model.Cell(1))
	f.Terms = append(f.Terms, t.combine(a, b, func(x, y int) int {
		result, _ := operation.Eval([]model.Value{x, y})
		return factor * result
	}).Terms...)
}
