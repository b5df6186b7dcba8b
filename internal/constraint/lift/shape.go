package lift

import (
	"cmp"
	"slices"

	"elicit/model"
)

// normal orders the operands whose order does not matter by their first variable, and writes x + y + z as a sum.
func normal(p *model.Problem, c model.Constraint) model.Constraint {
	if r := c.Relation.String(); r == "a != b" || r == "a == b" {
		return model.Constraint{Relation: c.Relation, Scope: []model.Var{slices.Min(c.Scope), slices.Max(c.Scope)}}
	}
	e := c.Expr()
	sorted := ordered(e)
	if equal(sorted, e) { // Most are, which spares checking their types again.
		return c
	}
	if normalised, err := p.Constrain(sorted); err == nil {
		return normalised
	}
	return c
}

func ordered(e *model.Expr) *model.Expr {
	if len(e.Args) == 0 {
		return e
	}
	op, args := e.Op, slices.Clone(e.Args)
	chain := (op == model.OpAnd || op == model.OpOr) && !divides(e)
	if chain {
		args = e.Operands(op)
	} else if terms := e.Operands(model.OpAdd); len(terms) > 2 && !slices.ContainsFunc(terms, func(e *model.Expr) bool { return !isCell(e) }) {
		op, args = model.OpSum, terms
	}
	for i, arg := range args {
		args[i] = ordered(arg)
	}
	if chain || op.Aggregate() {
		slices.SortStableFunc(args, func(x, y *model.Expr) int { return cmp.Compare(firstVar(x), firstVar(y)) })
	}
	return model.Apply(op, args...)
}

func firstVar(e *model.Expr) int {
	for _, arg := range e.Args {
		if v := firstVar(arg); v >= 0 {
			return v
		}
	}
	if isCell(e) {
		return e.Slot
	}
	return -1
}

func isCell(e *model.Expr) bool { return e.Op == model.OpSlot }

// varsOf lists a tree's variables from left to right, with repeats.
func varsOf(e *model.Expr) (vars []model.Var) {
	if isCell(e) {
		return []model.Var{model.Var(e.Slot)}
	}
	for _, arg := range e.Args {
		vars = append(vars, varsOf(arg)...)
	}
	return vars
}

// divides reports whether a tree has a division, so that the order of && and || matters in it.
func divides(e *model.Expr) bool {
	return e.Op == model.OpDiv || e.Op == model.OpMod || slices.ContainsFunc(e.Args, divides)
}

// equal reports whether two trees are the same, and alike whether they differ only in their variables.
func equal(x, y *model.Expr) bool {
	return x.Op == y.Op && x.Value == y.Value && x.Slot == y.Slot && slices.EqualFunc(x.Args, y.Args, equal)
}

func alike(x, y *model.Expr) bool {
	return x.Op == y.Op && x.Value == y.Value && slices.EqualFunc(x.Args, y.Args, alike)
}

// A shape is a constraint's text, with its long lists folded into loops and with holes for its indices.
type shape struct {
	parts  []part
	holes  []hole
	names  []string // Of its own loops.
	pinned []string
	folded bool
}

// A part is some text, which a template may replace.
type part struct {
	kind partKind
	text string
	hole int // For indexPart and widthPart.
	// value and array are set for valuePart, and value for boundPart.
	value model.Value
	array *model.Array
}

type partKind int

const (
	textPart  partKind = iota
	indexPart          // A hole.
	widthPart          // The last step of the window that starts at a hole.
	valuePart          // What a cell is compared with.
	boundPart          // What something else is compared with.
)

// A hole is one index of a cell, or the start of a window of cells.
type hole struct {
	axis         *axis
	index, width int
}

// A shaper writes one shape.
type shaper struct {
	*lifter
	*shape
	namer namer
	root  *model.Expr
	loops []loop // By dimension, while the one argument of a folded list is written.
}

func (l *lifter) shapeOf(c model.Constraint) *shape {
	s := shaper{lifter: l, shape: &shape{}, namer: namer{problem: l.problem}, root: c.Expr()}
	s.write(s.root)
	s.names = s.namer.used
	return s.shape
}

func (s *shaper) text(text string) { s.parts = append(s.parts, part{text: text}) }

func (s *shaper) write(e *model.Expr) { e.Write(s.text, s.own) }

// own writes the nodes that a template may vary: cells, lists that fold, and comparisons with a constant.
func (s *shaper) own(e *model.Expr) bool {
	switch {
	case isCell(e):
		s.cell(model.Var(e.Slot))
	case e.Op.Comparison() && len(e.Args[1].Args) == 0 && !isCell(e.Args[1]):
		left, right := e.Args[0], e.Args[1]
		constant := part{kind: boundPart, text: model.Literal{Name: right.Name, Number: right.Value}.Quoted(), value: right.Value}
		if isCell(left) && s.problem.Variables[left.Slot].Array != nil && e.Op <= model.OpNe {
			constant.kind, constant.array = valuePart, s.problem.Variables[left.Slot].Array
		}
		s.write(left)
		s.parts = append(s.parts, part{text: " " + e.Op.String() + " "}, constant)
	default:
		return s.loops == nil && s.fold(e)
	}
	return true
}

func (s *shaper) cell(v model.Var) {
	variable := s.problem.Variables[v]
	if variable.Array == nil {
		s.text(model.Spell(variable.Name))
		return
	}
	s.text(model.Spell(variable.Array.Name))
	for d, i := range variable.Index {
		var along loop
		if s.loops != nil {
			along = s.loops[d]
		}
		s.text("[")
		if along.name != "" && along.width == 0 {
			s.text(model.Shifted(along.name, i-along.origin))
		} else {
			s.parts = append(s.parts, part{kind: indexPart, hole: len(s.holes)})
			s.holes = append(s.holes, hole{s.axes[variable.Array][d], i, max(1, along.width)})
		}
		if along.width > 0 {
			s.text(" + " + along.name)
		}
		s.text("]")
	}
}
