package words

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/lists"
	"elicit/model"
)

// A speaker words any expression, node by node.
type speaker struct{ *model.Problem }

var (
	comparisons = map[model.Op]string{
		model.OpEq: "", model.OpNe: "", model.OpLt: "less than ", model.OpLe: "at most ", model.OpGt: "more than ", model.OpGe: "at least ",
	}
	opposites = map[model.Op]model.Op{
		model.OpEq: model.OpNe, model.OpNe: model.OpEq, model.OpLt: model.OpGe, model.OpGe: model.OpLt, model.OpLe: model.OpGt, model.OpGt: model.OpLe,
	}
	signs = map[model.Op]string{model.OpAdd: " + ", model.OpSub: " − ", model.OpMul: " × ", model.OpDiv: " ÷ ", model.OpMod: " ÷ "}
)

func (s speaker) sentence(c model.Constraint) string {
	text := s.demand(c.Expr())
	if first, _, _ := strings.Cut(text, " "); first == "the" || first == "if" || first == "it" {
		return Capital(text)
	}
	return text
}

// demand words a whole rule.
func (s speaker) demand(e *model.Expr) string {
	choices := e.Operands(model.OpOr)
	if last := len(choices) - 1; last > 0 {
		conditions := lists.Map(choices[:last], func(choice *model.Expr) string { return s.nested(negation(choice)) })
		return fmt.Sprintf("if %s, then %s", List(conditions), s.condition(choices[last], true))
	}
	return s.condition(e, true)
}

func negation(e *model.Expr) *model.Expr {
	if opposite, ok := opposites[e.Op]; ok {
		return model.Apply(opposite, e.Args...)
	}
	switch e.Op {
	case model.OpNot:
		return e.Args[0]
	case model.OpAnd:
		return model.Apply(model.OpOr, lists.Map(e.Args, negation)...)
	}
	return model.Apply(model.OpNot, e)
}

// nested is a condition within another.
func (s speaker) nested(e *model.Expr) string {
	if _, simple := comparisons[e.Op]; simple && !e.Args[0].Op.Boolean() {
		return s.condition(e, false)
	}
	return "(" + s.condition(e, false) + ")"
}

// condition words a truth value as something that is so, or that must be.
func (s speaker) condition(e *model.Expr, must bool) string {
	switch e.Op {
	case model.OpAnd:
		return List(lists.Map(e.Operands(e.Op), s.nested))
	case model.OpOr:
		return "either " + Either(lists.Map(e.Operands(e.Op), s.nested))
	case model.OpNot:
		return pick(must, "it must not be that ", "it is not so that ") + s.nested(e.Args[0])
	case model.OpAllDifferent:
		return s.several(e.Args) + pick(must, " must all differ", " all differ")
	}
	left, right := e.Args[0], e.Args[1]
	verb := pick(must, "must be ", "is ") + comparisons[e.Op]
	switch constant := right.Op == model.OpName || right.Op == model.OpNumber; {
	case left.Op.Boolean():
		return s.nested(left) + pick(e.Op == model.OpEq, " exactly when ", " exactly when not ") + s.nested(right)
	case e.Op == model.OpNe && constant:
		verb = pick(must, "must not be ", "is not ")
	case e.Op == model.OpNe:
		verb = pick(must, "must differ from ", "differs from ")
	case e.Op == model.OpEq && !constant:
		verb = pick(must, "must equal ", "equals ")
	}
	return s.value(left) + " " + verb + s.value(right)
}

func (s speaker) several(args []*model.Expr) string {
	if slices.ContainsFunc(args, func(arg *model.Expr) bool { return arg.Op != model.OpSlot || arg.Name != "" }) {
		return List(lists.Map(args, s.value))
	}
	return variables(s.Problem, lists.Map(args, func(arg *model.Expr) model.Var { return model.Var(arg.Slot) }))
}

func (s speaker) value(e *model.Expr) string {
	switch e.Op {
	case model.OpSlot:
		return cmp.Or(e.Name, Variable(s.Problem, model.Var(e.Slot)))
	case model.OpNumber:
		return strconv.Itoa(e.Value)
	case model.OpName:
		return e.Name
	case model.OpNeg:
		return "minus " + s.operand(e, 0)
	case model.OpAbs:
		if gap := e.Args[0]; gap.Op == model.OpSub {
			return "the gap between " + s.operand(gap, 0) + " and " + s.operand(gap, 1)
		}
		return "the size of " + s.operand(e, 0)
	case model.OpMin:
		return "the least of " + s.several(e.Args)
	case model.OpMax:
		return "the greatest of " + s.several(e.Args)
	case model.OpSum:
		return "the total of " + s.several(e.Args)
	case model.OpCount:
		return s.count(e.Args)
	}
	if addends := e.Operands(model.OpAdd); len(addends) > 2 && !slices.ContainsFunc(addends, func(a *model.Expr) bool { return a.Args != nil }) {
		return "the total of " + s.several(addends)
	}
	text := s.operand(e, 0) + signs[e.Op] + s.operand(e, 1)
	return map[model.Op]string{model.OpDiv: "the whole part of ", model.OpMod: "the remainder of "}[e.Op] + text
}

// operand is an argument of arithmetic, in brackets where it could be read as reaching further.
func (s speaker) operand(e *model.Expr, i int) string {
	text := s.value(e.Args[i])
	if e.Encloses(i) || e.Args[i].Args != nil && (e.Op == model.OpAbs || strings.HasPrefix(text, "the ")) {
		return "(" + text + ")"
	}
	return text
}

func (s speaker) count(conditions []*model.Expr) string {
	first := conditions[0]
	if slices.ContainsFunc(conditions, func(c *model.Expr) bool {
		return c.Op != first.Op || !c.Op.Comparison() || c.Args[0].Op != model.OpSlot || c.Args[1].Args != nil || c.Args[1].Op == model.OpSlot || c.Args[1].Value != first.Args[1].Value
	}) {
		return "the number that hold of (" + strings.Join(lists.Map(conditions, s.nested), "; ") + ")"
	}
	cells := lists.Map(conditions, func(c *model.Expr) *model.Expr { return c.Args[0] })
	not := pick(first.Op == model.OpNe, "not ", "")
	return fmt.Sprintf("the number of %s that are %s%s%s", strings.TrimPrefix(s.several(cells), "the "), not, comparisons[first.Op], s.value(first.Args[1]))
}
