package model

import (
	"slices"

	"elicit/internal/fault"
)

// A checker checks the types of a tree over slots, and notes what each slot must hold.
type checker struct {
	source   func() string // For messages.
	relation *Relation
}

// newRelation checks a tree, whose slots are numbered in order of first appearance. It may give a number or a truth value.
func newRelation(e *Expr, source func() string) (*Relation, error) {
	r := &Relation{expr: e}
	if err := (&checker{source, r}).check(e); err != nil {
		return nil, err
	}
	r.shortcut, r.layout = newShortcut(e), newLayout(e)
	r.text = r.Text(slotName)
	return r, nil
}

// newCondition is newRelation for what a constraint needs: a truth value that depends on some variable.
func newCondition(e *Expr, source func() string) (*Relation, error) {
	r, err := newRelation(e, source)
	switch {
	case err != nil:
		return nil, err
	case !e.Op.Boolean():
		return nil, fault.Inputf("%q is a value, not a condition", source()).WithHint("compare it with something, as in a == 1")
	case r.Arity() == 0:
		return nil, fault.Inputf("%q mentions no variable", source()).WithHint("a variable's name goes bare or in backquotes, never in quotes")
	}
	return r, nil
}

// takes reports whether an operator that is no leaf may have n arguments.
func (op Op) takes(n int) bool {
	switch {
	case op == OpNeg || op == OpAbs || op == OpNot:
		return n == 1
	case op == OpMin || op == OpMax:
		return n >= 2
	case op.Aggregate():
		return n >= 1
	}
	return n == 2
}

func (c *checker) check(e *Expr) error {
	switch {
	case e.Op == OpSlot:
		for c.relation.Arity() <= e.Slot {
			c.relation.needs = append(c.relation.needs, need{})
		}
		return nil
	case e.Op == OpNumber:
		return checkInteger(e.Value)
	case e.Op == OpName:
		return nil
	case !e.Op.takes(len(e.Args)):
		return fault.Inputf("%s has the wrong number of arguments in %q", e.Op, c.source()).
			WithHint("abs takes one; min and max take two or more; count, sum and alldifferent take one or more")
	}
	for _, arg := range e.Args {
		if err := c.check(arg); err != nil {
			return err
		}
	}
	return c.checkArguments(e)
}

func (c *checker) checkArguments(e *Expr) error {
	check := c.checkInteger
	switch {
	case e.Op == OpEq || e.Op == OpNe:
		return c.checkEquality(e)
	case e.Op == OpNot || e.Op == OpAnd || e.Op == OpOr || e.Op == OpCount:
		check = c.checkCondition
	case e.Op == OpAllDifferent && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != OpSlot }):
		for _, arg := range e.Args[1:] {
			c.relation.alike = append(c.relation.alike, [2]int{e.Args[0].Slot, arg.Slot})
		}
		return nil
	}
	for _, arg := range e.Args {
		if err := check(e.Op, arg); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) checkEquality(e *Expr) error {
	x, y := e.Args[0], e.Args[1]
	if y.Op == OpSlot {
		x, y = y, x
	}
	switch {
	case x.Op.Boolean() && y.Op.Boolean():
	case x.Op == OpSlot && y.Op == OpSlot:
		c.relation.alike = append(c.relation.alike, [2]int{y.Slot, x.Slot})
	case x.Op == OpSlot && y.Op == OpName:
		n := &c.relation.needs[x.Slot]
		n.names = append(n.names, y)
	default:
		if err := c.checkInteger(e.Op, x); err != nil {
			return err
		}
		return c.checkInteger(e.Op, y)
	}
	return nil
}

func (c *checker) checkInteger(op Op, arg *Expr) error {
	switch {
	case arg.Op == OpSlot:
		c.relation.needs[arg.Slot].integer = true
	case arg.Op == OpName:
		return fault.Inputf("the named value %q is used as a number in %q", arg.Name, c.source()).
			WithHint("a named value can only be compared with a variable, by == or !=")
	case arg.Op.Boolean():
		return fault.Inputf("%s is applied to a condition in %q", op, c.source()).
			WithHint("join conditions with && or ||, as in a < b && b < c, or count them, as in count(a == 1, b == 1)")
	}
	return nil
}

func (c *checker) checkCondition(op Op, arg *Expr) error {
	if arg.Op.Boolean() {
		return nil
	}
	return fault.Inputf("%s is applied to a value in %q", op, c.source()).
		WithHint("it takes whole comparisons, as in !(a == b) or a == 1 || b == 1")
}
