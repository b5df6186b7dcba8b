package model

import (
	"errors"
	"slices"

	"elicit/internal/fault"
	"elicit/internal/text"
)

// What a condition comes to when it depends on no variable.
var (
	always = Apply(OpEq, Number(0), Number(0))
	never  = Apply(OpNe, Number(0), Number(0))
)

func truth(holds bool) *Expr {
	if holds {
		return always
	}
	return never
}

func (e *Expr) constant() bool {
	return e.Op == OpNumber || e.Op == OpName || e == always || e == never
}

// A grounder unfolds a rule into trees over variables, and works out the parts that have none.
type grounder struct {
	problem *Problem
	rule    *Rule
	values  []*Expr // Of the binders in force, by level.
	budget  *int
	taken   map[*Binder][]Value // Filled in unless it is nil.
}

// A beyondError makes a loop skip its turn.
type beyondError struct{ loop *Loop }

func (beyondError) Error() string { return "an index is beyond its array" }

func (g *grounder) spend(steps int) error {
	if *g.budget -= steps; *g.budget < 0 {
		return fault.Inputf("the rules unfold into more than the limit of %d steps", MaxGroundingSteps).
			WithHint("run fewer names at once: x[d + 1] needs one, where x[e] with e == d + 1 needs two")
	}
	return nil
}

// each visits the body once for each turn of the loop.
func (g *grounder) each(l *Loop, body *Formula, visit func(*Expr) error) error {
	turns := 1
	for _, b := range l.Binders {
		if b.From == nil {
			turns = min(turns*len(b.Members), MaxGroundingSteps+1)
		}
	}
	if turns > *g.budget { // Refused before the work is done.
		return g.spend(turns)
	}
	return g.bind(l.Binders, func() error {
		e, err := g.turn(l.Where, body)
		if beyond, ok := errors.AsType[beyondError](err); ok && beyond.loop == l {
			return nil
		}
		if err != nil || e == nil {
			return err
		}
		for i := 0; g.taken != nil && i < len(l.Binders); i++ {
			g.taken[l.Binders[i]] = append(g.taken[l.Binders[i]], g.values[l.Binders[i].level].Value)
		}
		return visit(e)
	})
}

// turn returns nil if the condition leaves this turn out.
func (g *grounder) turn(where, body *Formula) (*Expr, error) {
	if where != nil {
		holds, err := g.expr(where)
		if err != nil || holds == never {
			return nil, err
		}
		if holds != always {
			return nil, fault.Inputf("where needs a condition on the loop's own names, in %q", g.source()).
				WithHint("put a condition on variables after the colon, as in x[i] != 1 || y[i] == 1")
		}
	}
	return g.expr(body)
}

func (g *grounder) bind(binders []*Binder, turn func() error) error {
	if len(binders) == 0 {
		return turn()
	}
	b := binders[0]
	from, turns, err := g.extent(b)
	if err == nil {
		err = g.spend(turns)
	}
	for i := 0; i < turns && err == nil; i++ {
		value := Number(from + i)
		if b.From == nil {
			value.Value = b.Members[i]
		}
		if b.Domain != nil && b.Domain.Named() {
			value.Op, value.Name = OpName, g.problem.values[value.Value]
		}
		g.values = append(g.values[:b.level], value)
		err = g.bind(binders[1:], turn)
	}
	return err
}

func (g *grounder) extent(b *Binder) (from, turns int, err error) {
	if b.From == nil {
		return 0, len(b.Members), nil
	}
	if from, err = g.number(b.From); err != nil {
		return 0, 0, err
	}
	to, err := g.number(b.To)
	return from, max(0, to-from+1), err
}

func (g *grounder) source() string { return text.Clip(g.rule.text) }

func (g *grounder) number(f *Formula) (int, error) {
	e, err := g.expr(f)
	if err != nil {
		return 0, err
	}
	if e.Op != OpNumber {
		return 0, fault.Inputf("an index or the end of a range is not a number, in %q", g.source()).
			WithHint("it may use numbers, sizes and the loops' names, but no variable")
	}
	return e.Value, nil
}

func (g *grounder) expr(f *Formula) (*Expr, error) {
	if err := g.spend(1); err != nil {
		return nil, err
	}
	switch {
	case f.Leaf != nil:
		return f.Leaf, nil
	case f.Binder != nil:
		return g.values[f.Binder.level], nil
	case f.Array != nil:
		return g.cell(f)
	}
	args, err := g.arguments(f)
	switch {
	case err != nil:
		return nil, err
	case f.Weight != nil:
		return g.total(f.Weight, args)
	}
	return g.apply(f.Op, args)
}

func (g *grounder) cell(f *Formula) (*Expr, error) {
	index := make([]int, len(f.Args))
	for d, arg := range f.Args {
		var err error
		switch index[d], err = g.number(arg); {
		case err != nil:
			return nil, err
		case index[d] >= 0 && index[d] < f.Array.Shape[d]:
		case arg.Anchor != nil:
			return nil, beyondError{arg.Anchor}
		default:
			return nil, cannotCarry("%s has no index %d", g.problem.AxisName(f.Array, d), index[d]).
				WithHint("its indices run from 0 to %d", f.Array.Shape[d]-1)
		}
	}
	return Cell(f.Array.At(index...)), nil
}

func (g *grounder) arguments(f *Formula) (args []*Expr, err error) {
	if f.Over != nil {
		err = g.each(f.Over, f.Args[0], func(e *Expr) error {
			args = append(args, e)
			return nil
		})
		return args, err
	}
	args = make([]*Expr, len(f.Args))
	for i, arg := range f.Args {
		if args[i], err = g.expr(arg); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func (g *grounder) total(w *Weight, args []*Expr) (*Expr, error) {
	vars := make([]Var, len(args))
	for i, arg := range args {
		if vars[i] = Var(arg.Slot); arg.Op != OpSlot {
			return nil, fault.Inputf("%s is applied to something other than a variable, in %q", w.Name, g.source()).
				WithHint("a weight is that of a variable's value, as in %s(%s)", Spell(w.Name), g.problem.spellings[w.Vars[0]])
		}
	}
	total := g.problem.Total(w, vars)
	return total, g.spend(total.Size())
}

// apply is Apply for arguments that may be constants, or fewer than an expression could be written with.
func (g *grounder) apply(op Op, args []*Expr) (*Expr, error) {
	switch extreme := op == OpMin || op == OpMax; {
	case op == OpAnd || op == OpOr:
		return g.connect(op, args)
	case op == OpAllDifferent && len(args) < 2:
		return always, nil
	case extreme && len(args) == 0:
		return nil, cannotCarry("%s has nothing to choose from, in %q", op, g.source()).WithHint("narrow the rule with where")
	case extreme && len(args) == 1:
		return args[0], nil
	case len(args) == 0:
		return Number(0), nil
	}
	e := node(op, args)
	if e.constant() || slices.ContainsFunc(args, func(arg *Expr) bool { return !arg.constant() }) {
		return e, nil
	}
	if (op == OpEq || op == OpNe) && args[0].Op == OpName && args[1].Op == OpName {
		return truth((args[0].Value == args[1].Value) == (op == OpEq)), nil
	}
	return g.fold(e)
}

// fold works out a node whose arguments are constants.
func (g *grounder) fold(e *Expr) (*Expr, error) {
	if err := (&checker{source: g.source}).checkArguments(e); err != nil {
		return nil, err
	}
	value, ok := e.Eval(nil)
	switch {
	case !ok:
		return nil, cannotCarry("%q divides by zero", g.source()).WithHint("narrow the rule with only or except")
	case e.Op.Boolean():
		return truth(value == 1), nil
	case e.peak(nil) > MaxValue:
		return nil, tooLarge("in " + g.source())
	}
	return Number(value), nil
}

// connect chains conditions by && or ||.
func (g *grounder) connect(op Op, args []*Expr) (*Expr, error) {
	if err := (&checker{source: g.source}).checkArguments(node(op, args)); err != nil {
		return nil, err
	}
	decisive, neutral := truth(op == OpOr), truth(op == OpAnd)
	args = slices.DeleteFunc(args, func(arg *Expr) bool { return arg == neutral })
	switch {
	case slices.Contains(args, decisive):
		return decisive, nil
	case len(args) == 0:
		return neutral, nil
	case len(args) <= longestChain:
		return Apply(op, args...), nil
	case op == OpOr:
		return Apply(OpGe, Apply(OpCount, args...), Number(1)), nil
	}
	return Apply(OpEq, Apply(OpCount, args...), Number(len(args))), nil
}
