package model

import (
	"fmt"

	"elicit/internal/text"
)

// Cell is the leaf for a variable. In a tree made of such leaves, a slot's number is its Var.
func Cell(v Var) *Expr { return &Expr{Op: OpSlot, Slot: int(v)} }

// Cells is Cell for each variable.
func Cells(vars []Var) []*Expr {
	cells := make([]*Expr, len(vars))
	for i, v := range vars {
		cells[i] = Cell(v)
	}
	return cells
}

// Number is the leaf for an integer.
func Number(n int) *Expr { return &Expr{Op: OpNumber, Value: n} }

// Constant is the leaf for a value of v.
func (p *Problem) Constant(v Var, value Value) *Expr {
	if p.Variables[v].Domain.Named() {
		return &Expr{Op: OpName, Value: value, Name: p.values[value]}
	}
	return Number(value)
}

// Is is the condition that v has the value.
func (p *Problem) Is(v Var, value Value) *Expr { return Apply(OpEq, Cell(v), p.Constant(v, value)) }

// IsNot is the condition that v has another value.
func (p *Problem) IsNot(v Var, value Value) *Expr { return Apply(OpNe, Cell(v), p.Constant(v, value)) }

// Apply makes a node. OpAnd, OpOr and OpAdd take one argument or more, and are chained from the left.
func Apply(op Op, args ...*Expr) *Expr {
	if len(args) == 0 || op != OpAnd && op != OpOr && op != OpAdd {
		return node(op, args)
	}
	chain := args[0]
	for _, arg := range args[1:] {
		chain = node(op, []*Expr{chain, arg})
	}
	return chain
}

func node(op Op, args []*Expr) *Expr {
	if op == OpNeg && len(args) == 1 && args[0].Op == OpNumber {
		return Number(-args[0].Value)
	}
	return &Expr{Op: op, Args: args}
}

// Operands takes a chain of one operator apart, however it is parenthesised. Any other node is its own one operand.
func (e *Expr) Operands(op Op) []*Expr { return e.appendOperands(nil, op) }

func (e *Expr) appendOperands(operands []*Expr, op Op) []*Expr {
	if e.Op != op {
		return append(operands, e)
	}
	for _, arg := range e.Args {
		operands = arg.appendOperands(operands, op)
	}
	return operands
}

// Size is the number of nodes.
func (e *Expr) Size() int {
	nodes := 1
	for _, arg := range e.Args {
		nodes += arg.Size()
	}
	return nodes
}

// Substitute returns the tree with another in the place of each slot, from left to right.
func (e *Expr) Substitute(slot func(int) *Expr) *Expr {
	switch e.Op {
	case OpSlot:
		return slot(e.Slot)
	case OpNumber, OpName:
		return e
	}
	args := make([]*Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.Substitute(slot)
	}
	return node(e.Op, args)
}

// Expr returns the constraint as a tree over variables, which Constrain turns back.
func (c Constraint) Expr() *Expr {
	return c.Relation.expr.Substitute(func(slot int) *Expr { return Cell(c.Scope[slot]) })
}

// Constrain checks a tree over variables, and returns the constraint that parsing its text would give.
func (p *Problem) Constrain(e *Expr) (Constraint, error) {
	e, scope := overSlots(e)
	r, err := newCondition(e, func() string {
		return text.Clip(newLayout(e).fill(func(slot int) string { return p.spellings[scope[slot]] }))
	})
	if err != nil {
		return Constraint{}, err
	}
	return p.bind(p.relations.add("", r), scope)
}

// overSlots turns a tree over variables into one over slots, and lists the variable in each.
func overSlots(e *Expr) (*Expr, []Var) {
	var s scope
	e = e.Substitute(func(v int) *Expr { return &Expr{Op: OpSlot, Slot: s.slot(Var(v))} })
	return e, s.vars
}

// MustConstrain is Constrain for a tree that is well-typed by construction. It panics on any other.
func (p *Problem) MustConstrain(e *Expr) Constraint {
	c, err := p.Constrain(e)
	if err != nil {
		panic(fmt.Sprintf("model: %v", err))
	}
	return c
}

// A scope numbers variables in order of first appearance.
type scope struct {
	vars  []Var
	slots map[Var]int // Only once there are too many to search.
}

func (s *scope) slot(v Var) int {
	const searched = 32
	if len(s.vars) < searched {
		return place(&s.vars, v)
	}
	if s.slots == nil {
		s.slots = map[Var]int{}
		for slot, known := range s.vars {
			s.slots[known] = slot
		}
	}
	slot, ok := s.slots[v]
	if !ok {
		slot = len(s.vars)
		s.slots[v], s.vars = slot, append(s.vars, v)
	}
	return slot
}
