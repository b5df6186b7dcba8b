package model

import (
	"math"
	"slices"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// ParseRule reads one line of a model, and resolves its axes, labels and sizes on the problem.
func (p *Problem) ParseRule(source string) (*Rule, error) {
	in := ruleParser{tokenStream: newTokenStream(source), problem: p}
	r := &Rule{Loop: &Loop{}, Requirement: in.accept("require"), text: strings.TrimSpace(in.source)}
	if !r.Requirement && in.accept("for") {
		r.Loop = in.loop()
		in.expect(":")
	}
	if r.Body = in.formula(); in.peek(0) != "" {
		in.unexpected("an operator")
	}
	if in.err != nil {
		return nil, in.err
	}
	return r, nil
}

// A ruleParser descends through a rule. After a fault, its methods return formulas that mean nothing.
type ruleParser struct {
	tokenStream
	problem *Problem
	binders []*Binder // In force, outermost first.
	depth   int
}

// infixOps lists the operators from the loosest to the tightest.
var infixOps = [][]Op{{OpOr}, {OpAnd}, {OpEq, OpNe, OpLt, OpLe, OpGt, OpGe}, {OpAdd, OpSub}, {OpMul, OpDiv, OpMod}}

func (in *ruleParser) formula() *Formula { return in.infix(infixOps) }

func (in *ruleParser) infix(levels [][]Op) *Formula {
	if len(levels) == 0 {
		return in.operand()
	}
	left := in.infix(levels[1:])
	for {
		i := slices.IndexFunc(levels[0], func(op Op) bool { return in.accept(op.String()) })
		if i < 0 {
			return left
		}
		left = &Formula{Op: levels[0][i], Args: []*Formula{left, in.infix(levels[1:])}}
	}
}

func leaf(e *Expr) *Formula { return &Formula{Leaf: e} }

func (in *ruleParser) operand() *Formula {
	in.depth++
	defer func() { in.depth-- }()
	if in.depth > MaxNesting {
		in.check(fault.Inputf("the rule nests deeper than the limit of %d", MaxNesting).WithHint("use fewer parentheses within parentheses"))
	}
	token := in.peek(0)
	switch content, quoted := unquote(token); {
	case in.accept("-"):
		return &Formula{Op: OpNeg, Args: []*Formula{in.operand()}}
	case in.accept("!"):
		return &Formula{Op: OpNot, Args: []*Formula{in.operand()}}
	case in.accept("("):
		defer in.expect(")")
		return in.formula()
	case isDigits(token):
		n, err := parseInteger(in.next())
		in.check(err)
		return leaf(Number(n))
	case quoted || token != "" && isDigits(token[:1]):
		in.next()
		e, err := in.problem.named(content)
		in.check(err)
		return leaf(e)
	}
	name := in.name("a value")
	switch {
	case in.accept("("):
		defer in.expect(")")
		return in.call(name)
	case in.peek(0) == "[":
		return in.cell(name)
	}
	return in.reference(name)
}

// reference resolves a bare name: a binder, a scalar, or a weight, which stands for its total over all variables.
func (in *ruleParser) reference(name string) *Formula {
	if b := in.binder(name); b != nil {
		return &Formula{Binder: b}
	}
	v, err := in.problem.Resolve(name)
	if w := in.problem.weight(name); err != nil && w != nil {
		total := &Formula{Weight: w}
		for _, v := range w.Vars {
			total.Args = append(total.Args, leaf(Cell(v)))
		}
		return total
	}
	in.check(hintAtOperator(err, name))
	return leaf(Cell(v))
}

func (in *ruleParser) binder(name string) *Binder {
	if i := slices.IndexFunc(in.binders, func(b *Binder) bool { return b.Name == name }); i >= 0 {
		return in.binders[i]
	}
	return nil
}

func (p *Problem) weight(name string) *Weight {
	if i := slices.IndexFunc(p.Weights, func(w *Weight) bool { return w.Name == name }); i >= 0 {
		return p.Weights[i]
	}
	return nil
}

func (in *ruleParser) cell(name string) *Formula {
	f := &Formula{Array: in.array(name)}
	for f.Array != nil && len(f.Args) < len(f.Array.Shape) && in.accept("[") {
		f.Args = append(f.Args, in.index(f.Array, len(f.Args)))
		in.expect("]")
	}
	if f.Array != nil && (len(f.Args) < len(f.Array.Shape) || in.peek(0) == "[") {
		in.check(cannotCarry("%s has %d dimensions", f.Array.Name, len(f.Array.Shape)).WithHint("give it an index in brackets for each"))
	}
	return f
}

func (in *ruleParser) array(name string) *Array {
	a := in.problem.Array(name)
	if a == nil {
		in.check(cannotCarry("it has no array %q", text.Clip(name)).WithHint("use the names that the problem file declares"))
	}
	return a
}

// index reads a label, "last", or arithmetic on numbers and binders.
func (in *ruleParser) index(a *Array, d int) *Formula {
	if length := in.seek("]"); length > 0 && in.binder(in.peek(0)) == nil && !isDigits(in.peek(0)) {
		label := in.source[in.spans[in.at][0]:in.spans[in.at+length-1][1]]
		i, ok := a.Axes[d].find(label, a.Shape[d])
		switch {
		case !ok && label == "last":
			i = a.Shape[d] - 1
		case !ok && length == 1:
			in.check(in.problem.lacksLabel(a, d, label))
		}
		if ok || length == 1 {
			in.at += length
			return leaf(Number(i))
		}
	}
	f := in.formula()
	// A bare name must fit: to skip its turns would hide indices that are in the wrong order.
	if b := f.Binder; b == nil || b.Array == nil {
		f.Anchor = in.anchor(f)
	} else if own, here := b.Array.Axes[b.Dimension].Labels, a.Axes[d].Labels; own != nil && here != nil && !slices.Equal(own, here) {
		in.check(fault.Inputf("%s runs along %s, and stands for an index of %s", b.Name, in.problem.AxisName(b.Array, b.Dimension), in.problem.AxisName(a, d)).
			WithHint("give the indices in the order of the array's axes"))
	}
	return f
}

// anchor returns the innermost loop along an axis that some formulas depend on, or nil.
func (in *ruleParser) anchor(formulas ...*Formula) *Loop {
	for _, b := range slices.Backward(in.binders) {
		if b.Array != nil && slices.ContainsFunc(formulas, func(f *Formula) bool { return f.dependsOn(b.anchor) }) {
			return b.anchor
		}
	}
	return nil
}

func (f *Formula) dependsOn(l *Loop) bool {
	return f.Binder != nil && f.Binder.anchor == l || slices.ContainsFunc(f.Args, func(arg *Formula) bool { return arg.dependsOn(l) })
}

// call reads what stands between a function's parentheses.
func (in *ruleParser) call(name string) *Formula {
	f := &Formula{Op: functions[strings.ToLower(name)]}
	switch strings.ToLower(name) {
	case "size":
		if domain := in.values(); domain != nil {
			return leaf(Number(domain.Len()))
		}
		if a, d := in.axis(); a != nil {
			return leaf(Number(a.Shape[d]))
		}
		return f
	case "whole_weeks":
		if a, d := in.axis(); a != nil {
			return leaf(truth(a.Axes[d].WholeWeeks()))
		}
		return f
	case "sqrt":
		return in.root()
	case "any":
		f.Op = OpOr
	case "all":
		f.Op = OpAnd
	}
	if f.Op == OpSlot {
		if f.Weight = in.problem.weight(name); f.Weight == nil {
			in.check(cannotCarry("it has no weight %q, and there is no such function", text.Clip(name)).
				WithHint("the functions are abs, min, max, count, sum, alldifferent, any, all, size and sqrt"))
		}
	}
	in.arguments(f)
	if f.Op == OpAbs && (len(f.Args) != 1 || f.Over != nil) {
		in.check(fault.Inputf("abs takes one argument").WithHint("write it as in abs(a - b)"))
	}
	// A sum of weights is one total, which has a count for each value.
	if only := f.Args[0]; f.Op == OpSum && len(f.Args) == 1 && only.Weight != nil && len(only.Args) == 1 && only.Over == nil {
		return &Formula{Weight: only.Weight, Args: only.Args, Over: f.Over}
	}
	return f
}

// arguments reads a list, or one argument with its loop. The loop is read first, since it names what the argument uses.
func (in *ruleParser) arguments(f *Formula) {
	ahead := in.seek("for")
	if ahead < 0 {
		for more := true; more; more = in.accept(",") {
			f.Args = append(f.Args, in.formula())
		}
		return
	}
	start, outer := in.at, len(in.binders)
	in.at += ahead + 1
	f.Over = in.loop()
	end := in.at
	in.at = start
	f.Args = []*Formula{in.formula()}
	in.expect("for")
	in.at, in.binders = end, in.binders[:outer]
}

// root reads the argument of sqrt, which must be a square that depends on sizes alone.
func (in *ruleParser) root() *Formula {
	binders := in.binders
	in.binders = nil
	f := in.formula()
	if in.binders = binders; in.err != nil {
		return f
	}
	g := grounder{problem: in.problem, rule: &Rule{text: in.source}, budget: new(MaxTokens)}
	square, err := g.number(f)
	in.check(err)
	root := int(math.Sqrt(float64(max(0, square))))
	if root*root != square {
		in.check(cannotCarry("it needs the square root of %d", square).WithHint("choose a size that is a square, or write the number out"))
	}
	return leaf(Number(root))
}
