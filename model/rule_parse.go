package model

import (
	"math"
	"slices"
	"strings"
	"time"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// ParseRule reads one line of a model, and resolves its axes, labels and sizes on the problem.
func (p *Problem) ParseRule(source string) (*Rule, error) {
	in := parser{scanner: scan(source), problem: p}
	r := &Rule{Loop: &Loop{}, Requirement: in.accept("require")}
	if !r.Requirement && in.accept("for") {
		r.Loop = in.loop()
		in.expect(":")
	}
	if r.Body = in.rest(); in.err != nil {
		return nil, in.err
	}
	r.text = strings.TrimSpace(source[:in.from])
	return r, nil
}

// reference resolves a name in a rule: a cell, a binder, a scalar, or a weight, which stands for its total over all variables.
func (in *parser) reference(name string) *Formula {
	if in.token() == "[" {
		return in.cell(name)
	}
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

func (in *parser) binder(name string) *Binder {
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

func (in *parser) cell(name string) *Formula {
	f := &Formula{Array: in.array(name)}
	for f.Array != nil && len(f.Args) < len(f.Array.Shape) && in.accept("[") {
		f.Args = append(f.Args, in.index(f.Array, len(f.Args)))
		in.expect("]")
	}
	if f.Array != nil && (len(f.Args) < len(f.Array.Shape) || in.token() == "[") {
		in.check(cannotCarry("%s has %d dimensions", f.Array.Name, len(f.Array.Shape)).WithHint("give it an index in brackets for each"))
	}
	return f
}

func (in *parser) array(name string) *Array {
	a := in.problem.Array(name)
	if a == nil {
		in.check(cannotCarry("it has no array %q", text.Clip(name)).WithHint("use the names that the problem file declares"))
	}
	return a
}

// index reads a label, "last", or arithmetic on numbers and binders.
func (in *parser) index(a *Array, d int) *Formula {
	if label, _, closed := strings.Cut(in.source[in.from:], "]"); closed && in.binder(in.token()) == nil && !isDigits(strings.TrimSpace(label)) {
		end := in.from + len(label)
		label = strings.TrimSpace(label)
		i, ok := a.Axes[d].find(label, a.Shape[d])
		if !ok && label == "last" {
			i, ok = a.Shape[d]-1, true
		}
		if ok {
			in.jump(end)
			return leaf(Number(i))
		}
		if _, err := time.Parse(time.DateOnly, label); err == nil || label == in.token() {
			in.check(in.problem.lacksLabel(a, d, label))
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
func (in *parser) anchor(formulas ...*Formula) *Loop {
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

// callInRule is call with the functions that only rules have, and with loops.
func (in *parser) callInRule(name string, f *Formula) *Formula {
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
func (in *parser) arguments(f *Formula) {
	start, header := in.from, in.scanner
	for depth := 0; header.token() != "for" || depth > 0; {
		token := header.next()
		if depth += bit(token == "(" || token == "[") - bit(token == ")" || token == "]"); token == "" || depth < 0 {
			f.Args = in.list()
			return
		}
	}
	outer := len(in.binders)
	in.jump(header.to)
	f.Over = in.loop()
	end := in.from
	in.jump(start)
	f.Args = []*Formula{in.formula()}
	in.expect("for")
	in.jump(end)
	in.binders = in.binders[:outer]
}

// root reads the argument of sqrt, which must be a square that depends on sizes alone.
func (in *parser) root() *Formula {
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
