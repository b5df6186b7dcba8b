package model

import (
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// parse returns the relation that a flat expression states. slot numbers the variables from 0, in order of first appearance.
func (p *Problem) parse(source string, slot func(name string) (int, error)) (*Relation, error) {
	form := appendForm(make([]byte, 0, 96), source, slot)
	if r := p.relations.find(form); r != nil {
		return r, nil
	}
	in := parser{scanner: scan(source), problem: p, slot: slot}
	f := in.rest()
	if in.err != nil {
		return nil, in.err
	}
	r, err := newCondition(f.flat(), func() string { return text.Clip(source) })
	if err != nil {
		return nil, err
	}
	return p.relations.add(string(form), r), nil
}

// appendForm appends the tokens with a slot for each variable, or returns nil on meeting a fault.
// Most lines of a network or a log have the form of an earlier one, and need no parsing.
func appendForm(form []byte, source string, slot func(name string) (int, error)) []byte {
	for s := scan(source); s.token() != ""; form = append(form, ' ') {
		if name, ok := s.variable(); !ok {
			form = append(form, s.next()...)
		} else if i, err := slot(name); err != nil || s.token() == "[" {
			return nil
		} else {
			form = strconv.AppendInt(append(form, 'v'), int64(i), 10)
		}
	}
	return form
}

// flat is the tree of a flat expression, as it is written.
func (f *Formula) flat() *Expr {
	if f.Leaf != nil {
		return f.Leaf
	}
	args := make([]*Expr, len(f.Args))
	for i, arg := range f.Args {
		args[i] = arg.flat()
	}
	return node(f.Op, args)
}

// A parser descends through a flat expression or a rule. It keeps the first fault, and is at the end of the line
// from then on, where its methods return formulas that mean nothing.
type parser struct {
	scanner
	problem *Problem
	slot    func(name string) (int, error) // Nil in a rule.
	binders []*Binder                      // In force, outermost first.
	err     error
	// chain counts the tokens of the present argument or parenthesis, and tokens all.
	depth, chain, tokens int
}

func (in *parser) check(err error) {
	if in.err == nil && err != nil {
		in.err = err
		in.skipTo(len(in.source))
	}
}

// jump moves back or ahead, unless there has been a fault.
func (in *parser) jump(place int) {
	if in.err == nil {
		in.skipTo(place)
	}
}

// take returns the token, and charges it to the limits.
func (in *parser) take() string {
	if in.chain++; in.chain > MaxTokens {
		in.check(fault.Inputf("the expression is longer than the limit of %d names, numbers and operators in a row", MaxTokens).
			WithHint("split it into several constraints, or write a long total with sum"))
	}
	if in.tokens++; in.tokens > MaxAllTokens {
		in.check(fault.Inputf("the expression is longer than the limit of %d names, numbers and operators in all", MaxAllTokens).
			WithHint("split it into several constraints"))
	}
	return in.next()
}

// accept takes the token if it is the given one.
func (in *parser) accept(token string) bool { return in.token() == token && in.take() != "" }

func (in *parser) expect(token string) {
	if !in.accept(token) {
		in.unexpected(strconv.Quote(token))
	}
}

func (in *parser) unexpected(wanted string) {
	token, found := in.token(), "the end of the line"
	if token != "" {
		found = strconv.Quote(text.Clip(token))
	}
	hint := "put one operator between every two operands: + - * / % == != < <= > >= && || !; a name with other signs in it goes in backquotes"
	switch _, quoted := unquote(token); {
	case token == "" && wanted == `")"`:
		hint = "a parenthesis is not closed; in a YAML list, put an expression with commas in quotes"
	case token == ")" && in.depth == 0:
		hint = "a parenthesis closes that was never opened"
	case token == "[" || token == "`" || token != "" && !quoted && quotes[[]rune(token)[0]] != "":
		hint = "it is not closed"
	case in.slot == nil:
		hint = `a rule reads like this: for n in nurse except K: count(roster[n][d] == "N" for d in day) <= 4`
	}
	err := fault.Inputf("%q is not a well-formed expression: it has %s where it needs %s", text.Clip(in.source), found, wanted)
	in.check(hintAtOperator(err.WithHint("%s", hint), token))
}

// meant gives the operator that people mean by a sign or word from elsewhere.
var meant = map[string]string{
	"=": "==, <= or >=", "&": "&&", "|": "|| (or abs for a distance)", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "*",
	"and": "&&", "or": "||", "not": "!", "mod": "%", "div": "/",
}

func hintAtOperator(err error, token string) error {
	if op, ok := meant[strings.ToLower(token)]; ok && err != nil {
		return fault.Inputf("%w", err).WithHint("write %s", op)
	}
	return err
}

// rest reads a formula that ends the line.
func (in *parser) rest() *Formula {
	f := in.infix(infixOps)
	if in.token() != "" {
		in.unexpected("an operator")
	}
	return f
}

// formula reads one within another, or within a loop's header.
func (in *parser) formula() *Formula {
	chain := in.chain
	in.depth, in.chain = in.depth+1, 0
	in.checkNesting(in.depth)
	f := in.infix(infixOps)
	in.depth, in.chain = in.depth-1, chain
	return f
}

func (in *parser) checkNesting(depth int) {
	if depth > MaxNesting {
		in.check(fault.Inputf("the expression nests deeper than the limit of %d", MaxNesting).WithHint("use fewer parentheses within parentheses"))
	}
}

// infixOps lists the operators from the loosest to the tightest.
var infixOps = [][]Op{{OpOr}, {OpAnd}, {OpEq, OpNe, OpLt, OpLe, OpGt, OpGe}, {OpAdd, OpSub}, {OpMul, OpDiv, OpMod}}

// operator takes one of some operators, if it comes next.
func (in *parser) operator(ops ...Op) (Op, bool) {
	for _, op := range ops {
		if in.accept(op.String()) {
			return op, true
		}
	}
	return 0, false
}

func (in *parser) infix(levels [][]Op) *Formula {
	if len(levels) == 0 {
		return in.prefixed()
	}
	left := in.infix(levels[1:])
	for op, ok := in.operator(levels[0]...); ok; op, ok = in.operator(levels[0]...) {
		left = &Formula{Op: op, Args: []*Formula{left, in.infix(levels[1:])}}
	}
	return left
}

func (in *parser) prefixed() *Formula {
	var prefixes []Op
	for op, ok := in.operator(OpNeg, OpNot); ok; op, ok = in.operator(OpNeg, OpNot) {
		prefixes = append(prefixes, op)
	}
	in.checkNesting(len(prefixes))
	f := in.operand()
	for _, op := range slices.Backward(prefixes) {
		f = &Formula{Op: op, Args: []*Formula{f}}
	}
	return f
}

func leaf(e *Expr) *Formula { return &Formula{Leaf: e} }

func (in *parser) operand() *Formula {
	if in.accept("(") {
		defer in.expect(")")
		return in.formula()
	}
	if !isName(in.token()) {
		e, err := in.literal()
		in.check(err)
		return leaf(e)
	}
	if e := in.wholeVariable(); e != nil {
		return leaf(e)
	}
	name := in.name("a value")
	if in.accept("(") {
		defer in.expect(")")
		return in.call(name)
	}
	return in.reference(name)
}

// wholeVariable reads a variable with its subscripts as one name. So does a rule outside its loops, if there is such a variable.
func (in *parser) wholeVariable() *Expr {
	ahead := in.scanner
	name, ok := ahead.variable()
	if !ok || len(in.binders) > 0 {
		return nil
	}
	v, found := in.problem.Lookup(name)
	if in.slot == nil && !found {
		return nil
	}
	in.take()
	in.jump(ahead.from)
	if in.slot == nil {
		return Cell(v)
	}
	slot, err := in.slot(name)
	in.check(hintAtOperator(err, name))
	return &Expr{Op: OpSlot, Slot: slot}
}

// literal reads a decimal integer, or a named value: one in quotes, or a number with a point.
func (in *parser) literal() (*Expr, error) {
	name, quoted := unquote(in.token())
	switch {
	case !quoted && (name == "" || !isDigits(name[:1])):
		in.unexpected("a value")
		return Number(0), nil
	case !quoted && isDigits(name):
		n, err := parseInteger(in.take())
		return Number(n), err
	case !quoted && !strings.Contains(name, "."):
		return nil, fault.Inputf("%q is not a number", text.Clip(name)).
			WithHint("multiply with *; put a named value in quotes, and a variable's name that starts with a digit in backquotes")
	}
	in.take()
	code, ok := in.problem.byValue.Find(name)
	if !ok {
		return nil, fault.Inputf("no variable has the value %q", text.Clip(name)).
			WithHint("arithmetic is on integers, and a named value must be in some domain").Suggesting(name, in.problem.values)
	}
	return &Expr{Op: OpName, Value: code, Name: in.problem.values[code]}, nil
}

// name takes a name, bare or in backquotes.
func (in *parser) name(what string) string {
	if !isName(in.token()) {
		in.unexpected(what)
	}
	return strings.Trim(in.take(), "`")
}

var functions = map[string]Op{"abs": OpAbs, "min": OpMin, "max": OpMax, "count": OpCount, "sum": OpSum, "alldifferent": OpAllDifferent}

// call reads what stands between a function's parentheses.
func (in *parser) call(name string) *Formula {
	f := &Formula{Op: functions[strings.ToLower(name)]}
	if in.slot == nil {
		return in.callInRule(name, f)
	}
	if f.Op == OpSlot {
		in.check(hintAtOperator(fault.Inputf("there is no function %q", text.Clip(name)).WithHint("the functions are abs, min, max, count, sum and alldifferent"), name))
	}
	f.Args = in.list()
	return f
}

// list reads formulas with commas between them, and perhaps one after.
func (in *parser) list() (list []*Formula) {
	for more, chain := true, in.chain; more; more = in.accept(",") && in.token() != ")" {
		list, in.chain = append(list, in.formula()), chain
	}
	return list
}
