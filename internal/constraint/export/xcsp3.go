package export

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"

	"elicit/model"
)

var xcspLexicon = lexicon{between: "][", reserved: `
	neg abs add sub mul div mod sqr pow min max dist lt le ge gt ne eq set in notin not and or xor iff imp if card union
	inter diff sdiff hull djoint subset subseq supseq supset convex PI E fdiv fmod sqrt nroot exp ln log sin cos tan
	asin acos atan sinh cosh tanh others`}

// xcspFunctions names the operators. Within an expression, a count is a sum of truths, and an all-different its pairs.
var xcspFunctions = map[model.Op]string{
	model.OpNeg: "neg", model.OpAbs: "abs", model.OpMin: "min", model.OpMax: "max",
	model.OpAdd: "add", model.OpSub: "sub", model.OpMul: "mul", model.OpDiv: "div", model.OpMod: "mod",
	model.OpEq: "eq", model.OpNe: "ne", model.OpLt: "lt", model.OpLe: "le", model.OpGt: "gt", model.OpGe: "ge",
	model.OpNot: "not", model.OpAnd: "and", model.OpOr: "or",
	model.OpCount: "add", model.OpSum: "add", model.OpAllDifferent: "and",
}

func writeXCSP3(d *document) error {
	n := newNames(d.problem, xcspLexicon)
	constraints, cost, err := d.lower(d.grouped(), unreliable)
	if err != nil {
		return err
	}
	kind := "CSP"
	if cost != nil {
		kind = "COP"
	}
	d.line(`<instance format="XCSP3" type="%s">`, kind)
	d.line("  <variables>")
	for _, v := range n.declarations {
		element, size := "var", ""
		if v.shape != nil {
			element, size = "array", ` size="[`+numbers(v.shape, "][")+`]"`
		}
		domain := fmt.Sprintf("%d..%d", v.domain.Min(), v.domain.Max())
		if !v.domain.Contiguous() || v.domain.Len() == 1 {
			domain = numbers(v.domain.Values(), " ")
		}
		d.line(`    <%s id="%s"%s%s> %s </%[1]s>`, element, v.id, size, xcspNote(v), domain)
	}
	d.line("  </variables>")
	d.line("  <constraints>")
	for _, c := range constraints {
		d.line("    %s", d.xcspConstraint(c, n))
	}
	for _, v := range d.unconstrained() {
		d.line(`    <intension note="otherwise free"> ge(%s,%d) </intension>`, n.variable(v), d.problem.Variables[v].Domain.Min())
	}
	d.line("  </constraints>")
	if cost != nil {
		d.line("  <objectives>\n    %s\n  </objectives>", xcspObjective(cost, n))
	}
	d.line("</instance>")
	return nil
}

// xcspConstraint writes a global constraint where there is one for the whole tree.
func (d *document) xcspConstraint(e *model.Expr, n *names) string {
	if e.Op == model.OpAllDifferent && !slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return arg.Op == model.OpNumber }) {
		return "<allDifferent> " + xcspList(e.Args, n) + " </allDifferent>"
	}
	if e.Op.Comparison() && !e.Args[0].Op.Boolean() {
		operator := xcspFunctions[e.Op]
		if cells, value := tally(e.Args[0]); cells != nil && d.plainCount(cells, value, e.Args[1]) {
			return fmt.Sprintf("<count> <list> %s </list> <values> %d </values> <condition> (%s,%d) </condition> </count>",
				xcspList(cells, n), value.Value, operator, e.Args[1].Value)
		}
		var sum linear
		sum.add(e.Args[0], 1)
		sum.add(e.Args[1], -1)
		if sum.aggregate && len(sum.terms) > 1 {
			return fmt.Sprintf("<sum> %s <condition> (%s,%d) </condition> </sum>", sum.xcsp(n), operator, -sum.constant)
		}
	}
	return "<intension> " + xcspExpr(e, n) + " </intension>"
}

// plainCount reports whether a count is of distinct variables that can all have the value, against a number that it can reach.
// On any other <count>, ACE stops or goes wrong.
func (d *document) plainCount(cells []*model.Expr, value, limit *model.Expr) bool {
	able := map[int]bool{}
	for _, cell := range cells {
		if d.problem.Variables[cell.Slot].Domain.Has(value.Value) {
			able[cell.Slot] = true
		}
	}
	return len(able) == len(cells) && limit.Op == model.OpNumber && limit.Value >= 0 && limit.Value <= len(cells)
}

func xcspObjective(cost *model.Expr, n *names) string {
	var sum linear
	if sum.add(cost, 1); sum.constant != 0 { // A sum has no place for a constant, so it weighs a condition that always holds.
		sum.add(model.Apply(model.OpEq, model.Cell(0), model.Cell(0)), sum.constant)
	}
	return `<minimize type="sum"> ` + sum.xcsp(n) + " </minimize>"
}

func xcspList(list []*model.Expr, n *names) string {
	return joined(list, " ", func(e *model.Expr) string { return xcspExpr(e, n) })
}

// xcspExpr writes named values as their codes, since symbolic variables are outside XCSP3-core, which is what solvers read.
func xcspExpr(e *model.Expr, n *names) string {
	function, args := xcspFunctions[e.Op], e.Args
	switch {
	case e.Op == model.OpSlot:
		return n.variable(model.Var(e.Slot))
	case len(args) == 0:
		return strconv.Itoa(e.Value)
	case e.Op.Comparison() && args[0].Op.Boolean():
		function = map[model.Op]string{model.OpEq: "iff", model.OpNe: "xor"}[e.Op]
	case e.Op == model.OpAllDifferent:
		args = nil
		for i, x := range e.Args {
			for _, y := range e.Args[i+1:] {
				args = append(args, apply(model.OpNe, x, y))
			}
		}
	}
	if e.Op.Aggregate() && len(args) == 1 {
		return xcspExpr(args[0], n)
	}
	return function + "(" + joined(args, ",", func(e *model.Expr) string { return xcspExpr(e, n) }) + ")"
}

// A linear is a weighted sum of expressions, in which a condition counts as 0 or 1.
type linear struct {
	terms     []*model.Expr
	weights   []int
	constant  int
	aggregate bool // It was written with a count or a sum.
}

func (s *linear) add(e *model.Expr, weight int) {
	switch {
	case e.Op == model.OpNumber:
		s.constant += weight * e.Value
	case e.Op == model.OpAdd || e.Op == model.OpSum || e.Op == model.OpCount:
		s.aggregate = s.aggregate || e.Op.Aggregate()
		for _, arg := range e.Args {
			s.add(arg, weight)
		}
	case e.Op == model.OpMul && e.Args[0].Op == model.OpNumber && e.Args[0].Value != 0:
		s.add(e.Args[1], weight*e.Args[0].Value)
	default:
		s.terms, s.weights = append(s.terms, e), append(s.weights, weight)
	}
}

func (s *linear) xcsp(n *names) string {
	return fmt.Sprintf("<list> %s </list> <coeffs> %s </coeffs>", xcspList(s.terms, n), numbers(s.weights, " "))
}

// xcspNote gives a name that had to change, and what the codes of named values stand for.
func xcspNote(v declaration) string {
	var notes []string
	if v.id != v.name {
		notes = append(notes, v.name)
	}
	if v.domain.Named() {
		notes = append(notes, joined(v.domain.Values(), ", ", func(code int) string { return fmt.Sprintf("%d = %s", code, v.domain.Literal(code)) }))
	}
	if notes == nil {
		return ""
	}
	return ` note="` + html.EscapeString(strings.Join(notes, ": ")) + `"`
}
