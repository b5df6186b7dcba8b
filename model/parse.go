package model

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// parse returns the relation that source states. slot numbers the variables from 0, in order of first appearance.
func (p *Problem) parse(source string, slot func(name string) (int, error)) (*Relation, error) {
	form, err := appendForm(make([]byte, 0, 96), source, slot)
	if err != nil {
		return nil, err
	}
	if r := p.relations.find(form); r != nil {
		return r, nil
	}
	b := builder{problem: p, source: text.Clip(source), relation: &Relation{}}
	tree, err := parser.ParseExpr(string(form))
	if err != nil {
		return nil, b.malformed()
	}
	r, err := b.build(tree)
	if err != nil {
		return nil, err
	}
	return p.relations.add(string(form), r), nil
}

// A builder turns Go's tree into ours, checks its types and notes what each slot must hold.
type builder struct {
	problem  *Problem
	source   string // For messages.
	relation *Relation
}

var (
	unaryOps  = map[token.Token]Op{token.SUB: OpNeg, token.NOT: OpNot}
	binaryOps = map[token.Token]Op{
		token.ADD: OpAdd, token.SUB: OpSub, token.MUL: OpMul, token.QUO: OpDiv, token.REM: OpMod,
		token.EQL: OpEq, token.NEQ: OpNe, token.LSS: OpLt, token.LEQ: OpLe, token.GTR: OpGt, token.GEQ: OpGe,
		token.LAND: OpAnd, token.LOR: OpOr,
	}
	functions = map[string]Op{"abs": OpAbs, "min": OpMin, "max": OpMax}
)

func (b *builder) build(tree ast.Expr) (*Relation, error) {
	e, err := b.convert(tree)
	r := b.relation
	switch {
	case err != nil:
		return nil, err
	case !e.Op.Boolean():
		return nil, fault.Inputf("%q is a value, not a condition", b.source).WithHint("compare it with something, as in a == 1")
	case r.Arity() == 0:
		return nil, fault.Inputf("%q mentions no variable", b.source).WithHint("a variable's name goes bare or in backquotes, never in quotes")
	}
	r.expr, r.shortcut, r.layout = e, newShortcut(e), newLayout(e)
	r.text = r.Text(slotName)
	return r, nil
}

func (b *builder) malformed() error {
	return fault.Inputf("%q is not a well-formed expression", b.source).
		WithHint("put one operator between every two operands, as in abs(a - b) != 1; the comparisons are == != < <= > >=")
}

func (b *builder) convert(node ast.Expr) (*Expr, error) {
	switch n := node.(type) {
	case *ast.ParenExpr:
		return b.convert(n.X)
	case *ast.BasicLit:
		return b.literal(n)
	case *ast.Ident:
		return b.slot(n)
	case *ast.UnaryExpr:
		if op, ok := unaryOps[n.Op]; ok {
			return b.apply(op, n.X)
		}
	case *ast.BinaryExpr:
		return b.apply(binaryOps[n.Op], n.X, n.Y)
	case *ast.CallExpr:
		return b.call(n)
	}
	return nil, b.malformed()
}

func (b *builder) slot(n *ast.Ident) (*Expr, error) {
	slot, err := strconv.Atoi(n.Name[1:])
	if err != nil {
		return nil, b.malformed()
	}
	for b.relation.Arity() <= slot {
		b.relation.needs = append(b.relation.needs, need{})
	}
	return &Expr{Op: OpSlot, Slot: slot}, nil
}

func (b *builder) literal(n *ast.BasicLit) (*Expr, error) {
	if n.Kind == token.INT {
		number, err := parseInteger(n.Value)
		return &Expr{Op: OpNumber, Value: number}, err
	}
	name, err := strconv.Unquote(n.Value)
	if err != nil {
		return nil, b.malformed()
	}
	return b.name(name)
}

func (b *builder) name(name string) (*Expr, error) {
	code, ok := b.problem.byValue.Find(name)
	if !ok {
		return nil, fault.Inputf("no variable has the value %q", text.Clip(name)).
			WithHint("arithmetic is on integers, and a named value must be in some domain").Suggesting(name, b.problem.values)
	}
	return &Expr{Op: OpName, Value: code, Name: b.problem.values[code]}, nil
}

func (b *builder) call(n *ast.CallExpr) (*Expr, error) {
	name, ok := n.Fun.(*ast.Ident)
	if !ok || functions[name.Name] == OpSlot {
		return nil, b.malformed()
	}
	op := functions[name.Name]
	if len(n.Args) == 0 || (op == OpAbs) != (len(n.Args) == 1) {
		return nil, fault.Inputf("%s has the wrong number of arguments in %q", op, b.source).
			WithHint("abs takes one; min and max take two or more")
	}
	return b.apply(op, n.Args...)
}

func (b *builder) apply(op Op, nodes ...ast.Expr) (*Expr, error) {
	e := &Expr{Op: op, Args: make([]*Expr, len(nodes))}
	for i, node := range nodes {
		var err error
		if e.Args[i], err = b.convert(node); err != nil {
			return nil, err
		}
	}
	if op == OpNeg && e.Args[0].Op == OpNumber {
		return &Expr{Op: OpNumber, Value: -e.Args[0].Value}, nil
	}
	if op == OpEq || op == OpNe {
		return e, b.checkEquality(e)
	}
	check := b.checkInteger
	if op == OpNot || op == OpAnd || op == OpOr {
		check = b.checkCondition
	}
	for _, arg := range e.Args {
		if err := check(op, arg); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (b *builder) checkEquality(e *Expr) error {
	x, y := e.Args[0], e.Args[1]
	if y.Op == OpSlot {
		x, y = y, x
	}
	switch {
	case x.Op.Boolean() && y.Op.Boolean():
	case x.Op == OpSlot && y.Op == OpSlot:
		b.relation.alike = append(b.relation.alike, [2]int{y.Slot, x.Slot})
	case x.Op == OpSlot && y.Op == OpName:
		n := &b.relation.needs[x.Slot]
		n.names = append(n.names, y)
	default:
		if err := b.checkInteger(e.Op, x); err != nil {
			return err
		}
		return b.checkInteger(e.Op, y)
	}
	return nil
}

func (b *builder) checkInteger(op Op, arg *Expr) error {
	switch {
	case arg.Op == OpSlot:
		b.relation.needs[arg.Slot].integer = true
	case arg.Op == OpName:
		return fault.Inputf("the named value %q is used as a number in %q", arg.Name, b.source).
			WithHint("a named value can only be compared with a variable, by == or !=")
	case arg.Op.Boolean():
		return fault.Inputf("%s is applied to a condition in %q", op, b.source).
			WithHint("join conditions with && or ||, as in a < b && b < c")
	}
	return nil
}

func (b *builder) checkCondition(op Op, arg *Expr) error {
	if arg.Op.Boolean() {
		return nil
	}
	return fault.Inputf("%s is applied to a value in %q", op, b.source).
		WithHint("it takes whole comparisons, as in !(a == b) or a == 1 || b == 1")
}
