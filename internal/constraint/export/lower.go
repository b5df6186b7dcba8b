package export

import (
	"slices"

	"elicit/internal/fault"
	"elicit/internal/text"
	"elicit/model"
)

// maxNodes bounds what lowering adds to an expression, which can double in size with each division within a division.
const maxNodes = 100_000

// rounding says whether a language's division and remainder of negative numbers can be relied on to be ours.
type rounding bool

const (
	towardsZero rounding = true
	unreliable  rounding = false
)

// A lowering rewrites a constraint to lean on nothing that languages disagree about. In the result, no divisor
// can be zero, no operator has only constants to work on and, unless rounding is towards zero, nothing negative is divided.
type lowering struct {
	rounding rounding
	box      []model.Interval
	limit    int // Of nodes.
	tooLarge bool
}

// lower rewrites constraints as trees over variables, and the objective, if there is one.
// The condition under which that has a value is one more constraint.
func (d *document) lower(constraints []model.Constraint, r rounding) (lowered []*model.Expr, cost *model.Expr, err error) {
	rewrite := func(e *model.Expr) (value, defined *model.Expr, fits bool) {
		l := lowering{rounding: r, box: d.box, limit: maxNodes + e.Size()}
		value, defined = l.rewrite(e)
		return value, defined, l.fits(both(defined, value))
	}
	for _, c := range constraints {
		value, defined, fits := rewrite(c.Expr())
		if !fits {
			return nil, nil, tooManyDivisions(text.Clip(d.problem.Format(c)))
		}
		lowered = append(lowered, both(defined, value))
	}
	if d.objective == nil {
		return lowered, nil, nil
	}
	cost, defined, fits := rewrite(d.objective.Expr())
	if !fits {
		return nil, nil, tooManyDivisions("the cost")
	}
	if cost.Op == model.OpNumber { // Solvers want a variable in it.
		cost = apply(model.OpAdd, cost, apply(model.OpCount, apply(model.OpNe, model.Cell(0), model.Cell(0))))
	}
	if defined != nil {
		lowered = append(lowered, defined)
	}
	return lowered, cost, nil
}

// grouped returns the network with its cliques as all-different constraints.
func (d *document) grouped() (constraints []model.Constraint) {
	groups, rest := d.problem.Cliques(d.network)
	for _, group := range groups {
		constraints = append(constraints, d.problem.MustConstrain(model.Apply(model.OpAllDifferent, model.Cells(group)...)))
	}
	return append(constraints, rest...)
}

func tooManyDivisions(what string) error {
	return fault.Inputf("%s has too many divisions to export", what).WithHint("split it into simpler parts")
}

// rewrite returns e as a total function, and the condition that evaluating e divides by no zero, which is nil if it never does.
func (l *lowering) rewrite(e *model.Expr) (value, defined *model.Expr) {
	if len(e.Args) == 0 {
		return e, nil
	}
	args := make([]*model.Expr, len(e.Args))
	for i, arg := range e.Args {
		var needed *model.Expr
		args[i], needed = l.rewrite(arg)
		// The second argument of && or || matters only where the first does not decide.
		switch {
		case needed != nil && i == 1 && e.Op == model.OpAnd:
			needed = apply(model.OpOr, apply(model.OpNot, args[0]), needed)
		case needed != nil && i == 1 && e.Op == model.OpOr:
			needed = apply(model.OpOr, args[0], needed)
		}
		defined = both(defined, needed)
	}
	if e.Op != model.OpDiv && e.Op != model.OpMod {
		return apply(e.Op, args...), defined
	}
	value, nonZero := l.divide(e.Op, args[0], args[1])
	return value, both(defined, nonZero)
}

func (l *lowering) divide(op model.Op, x, y *model.Expr) (value, nonZero *model.Expr) {
	if !l.fits(x) || !l.fits(y) {
		return x, nil
	}
	dividend, divisor := x.Bounds(l.box), y.Bounds(l.box)
	if divisor.Lo > 0 && dividend.Lo >= 0 || l.rounding == towardsZero && (divisor.Lo > 0 || divisor.Hi < 0) {
		return apply(op, x, y), nil
	}
	size := magnitude(y, divisor)
	if divisor.Lo <= 0 && divisor.Hi >= 0 {
		size, nonZero = apply(model.OpMax, size, model.Number(1)), apply(model.OpNe, y, model.Number(0))
	}
	value = signed(apply(op, magnitude(x, dividend), size), x, dividend)
	if op == model.OpDiv {
		value = signed(value, y, divisor)
	}
	return value, nonZero
}

func magnitude(e *model.Expr, within model.Interval) *model.Expr {
	if within.Lo >= 0 {
		return e
	}
	return apply(model.OpAbs, e)
}

// signed negates value where e is negative.
func signed(value, e *model.Expr, within model.Interval) *model.Expr {
	switch {
	case within.Lo >= 0:
		return value
	case within.Hi <= 0:
		return apply(model.OpNeg, value)
	}
	sign := apply(model.OpMax, model.Number(-1), apply(model.OpMin, model.Number(1), e))
	return apply(model.OpMul, sign, value)
}

// fits reports whether e, and all that was measured before it, is small enough to write out.
func (l *lowering) fits(e *model.Expr) bool {
	nodes := 0
	var exceeds func(*model.Expr) bool
	exceeds = func(e *model.Expr) bool {
		nodes++
		return nodes > l.limit || slices.ContainsFunc(e.Args, exceeds)
	}
	l.tooLarge = l.tooLarge || exceeds(e)
	return !l.tooLarge
}

// both is x && y, where nil is true.
func both(x, y *model.Expr) *model.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return apply(model.OpAnd, x, y)
}

// apply builds a node, and works out one that has only numbers under it: Python would do so by its own rules.
// There being no literal for truth, it is stated as the first variable being equal to itself.
func apply(op model.Op, args ...*model.Expr) *model.Expr {
	e := &model.Expr{Op: op, Args: args}
	alone := op == model.OpAllDifferent && len(args) == 1
	if !alone && slices.ContainsFunc(args, func(arg *model.Expr) bool { return arg.Op != model.OpNumber }) {
		return e
	}
	result, first := 1, model.Cell(0)
	if !alone {
		result, _ = e.Eval(nil)
	}
	switch {
	case !op.Boolean():
		return model.Number(result)
	case result == 1:
		return apply(model.OpEq, first, first)
	}
	return apply(model.OpNe, first, first)
}
