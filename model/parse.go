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
	e, err := p.parseForm(form, source)
	if err != nil {
		return nil, err
	}
	r, err := newCondition(e, func() string { return text.Clip(source) })
	if err != nil {
		return nil, err
	}
	return p.relations.add(string(form), r), nil
}

// parseForm returns the tree of what the scanner made of source. Its types are not checked yet.
func (p *Problem) parseForm(form []byte, source string) (*Expr, error) {
	c := converter{problem: p, source: source}
	tree, err := parser.ParseExprFrom(token.NewFileSet(), "", form, parser.SkipObjectResolution)
	if err != nil {
		return nil, malformed(source)
	}
	return c.convert(tree)
}

func malformed(source string) error {
	return fault.Inputf("%q is not a well-formed expression", text.Clip(source)).
		WithHint("put one operator between every two operands, as in abs(a - b) != 1; the comparisons are == != < <= > >=")
}

// A converter turns Go's tree into ours.
type converter struct {
	problem *Problem
	source  string // For messages.
}

var (
	unaryOps  = map[token.Token]Op{token.SUB: OpNeg, token.NOT: OpNot}
	binaryOps = map[token.Token]Op{
		token.ADD: OpAdd, token.SUB: OpSub, token.MUL: OpMul, token.QUO: OpDiv, token.REM: OpMod,
		token.EQL: OpEq, token.NEQ: OpNe, token.LSS: OpLt, token.LEQ: OpLe, token.GTR: OpGt, token.GEQ: OpGe,
		token.LAND: OpAnd, token.LOR: OpOr,
	}
	functions = map[string]Op{"abs": OpAbs, "min": OpMin, "max": OpMax, "count": OpCount, "sum": OpSum, "alldifferent": OpAllDifferent}
)

func (c *converter) convert(node ast.Expr) (*Expr, error) {
	switch n := node.(type) {
	case *ast.ParenExpr:
		return c.convert(n.X)
	case *ast.BasicLit:
		return c.literal(n)
	case *ast.Ident:
		if slot, err := strconv.Atoi(n.Name[1:]); err == nil {
			return &Expr{Op: OpSlot, Slot: slot}, nil
		}
	case *ast.UnaryExpr:
		if op, ok := unaryOps[n.Op]; ok {
			return c.apply(op, n.X)
		}
	case *ast.BinaryExpr:
		return c.apply(binaryOps[n.Op], n.X, n.Y)
	case *ast.CallExpr:
		if name, ok := n.Fun.(*ast.Ident); ok && functions[name.Name] != OpSlot {
			return c.apply(functions[name.Name], n.Args...)
		}
	}
	return nil, malformed(c.source)
}

func (c *converter) literal(n *ast.BasicLit) (*Expr, error) {
	if n.Kind == token.INT {
		number, err := parseInteger(n.Value)
		return Number(number), err
	}
	name, err := strconv.Unquote(n.Value)
	if err != nil {
		return nil, malformed(c.source)
	}
	return c.problem.named(name)
}

// named returns the leaf for a named value.
func (p *Problem) named(name string) (*Expr, error) {
	code, ok := p.byValue.Find(name)
	if !ok {
		return nil, fault.Inputf("no variable has the value %q", text.Clip(name)).
			WithHint("arithmetic is on integers, and a named value must be in some domain").Suggesting(name, p.values)
	}
	return &Expr{Op: OpName, Value: code, Name: p.values[code]}, nil
}

func (c *converter) apply(op Op, nodes ...ast.Expr) (*Expr, error) {
	args := make([]*Expr, len(nodes))
	for i, n := range nodes {
		var err error
		if args[i], err = c.convert(n); err != nil {
			return nil, err
		}
	}
	return node(op, args), nil
}
