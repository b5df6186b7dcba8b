package export

import (
	"fmt"
	"html"
	"strings"

	"elicit/model"
)

var xcspLexicon = lexicon{between: "][", reserved: `
	neg abs add sub mul div mod sqr pow min max dist lt le ge gt ne eq set in notin not and or xor iff imp if card union
	inter diff sdiff hull djoint subset subseq supseq supset convex PI E fdiv fmod sqrt nroot exp ln log sin cos tan
	asin acos atan sinh cosh tanh others`}

var xcspNotation = notation{
	rounding: unreliable,
	calls: map[model.Op][2]string{
		model.OpNeg: {"neg(", ")"}, model.OpAbs: {"abs(", ")"}, model.OpMin: {"min(", ")"}, model.OpMax: {"max(", ")"},
		model.OpAdd: {"add(", ")"}, model.OpSub: {"sub(", ")"}, model.OpMul: {"mul(", ")"},
		model.OpDiv: {"div(", ")"}, model.OpMod: {"mod(", ")"},
		model.OpEq: {"eq(", ")"}, model.OpNe: {"ne(", ")"}, model.OpLt: {"lt(", ")"},
		model.OpLe: {"le(", ")"}, model.OpGt: {"gt(", ")"}, model.OpGe: {"ge(", ")"},
		model.OpNot: {"not(", ")"}, model.OpAnd: {"and(", ")"}, model.OpOr: {"or(", ")"},
	},
	onTruths: map[model.Op][2]string{model.OpEq: {"iff(", ")"}, model.OpNe: {"xor(", ")"}},
	comma:    ",",
	codes:    true, // Symbolic variables are outside XCSP3-core, which is what solvers read.
}

func writeXCSP3(d *document) error {
	n := newNames(d.problem, xcspLexicon)
	constraints, err := d.constraints(xcspNotation, n)
	if err != nil {
		return err
	}
	d.line(`<instance format="XCSP3" type="CSP">`)
	d.line("  <variables>")
	for _, v := range n.declarations {
		element, size := "var", ""
		if v.shape != nil {
			element, size = "array", ` size="[`+numbers(v.shape, "][")+`]"`
		}
		domain := fmt.Sprintf("%d..%d", v.domain.Min(), v.domain.Max())
		if !v.domain.Contiguous() || v.domain.Len() == 1 {
			domain = numbers(valuesOf(v.domain), " ")
		}
		d.line(`    <%s id="%s"%s%s> %s </%[1]s>`, element, v.id, size, xcspNote(v), domain)
	}
	d.line("  </variables>")
	d.line("  <constraints>")
	for _, group := range d.groups {
		d.line("    <allDifferent> %s </allDifferent>", joined(group, " ", n.variable))
	}
	for _, c := range constraints {
		d.line("    <intension> %s </intension>", c)
	}
	for _, v := range d.unconstrained() {
		d.line(`    <intension note="otherwise free"> ge(%s,%d) </intension>`, n.variable(v), d.problem.Variables[v].Domain.Min())
	}
	d.line("  </constraints>")
	d.line("</instance>")
	return nil
}

// xcspNote gives a name that had to change, and what the codes of named values stand for.
func xcspNote(v declaration) string {
	var notes []string
	if v.id != v.name {
		notes = append(notes, v.name)
	}
	if v.domain.Named() {
		notes = append(notes, joined(valuesOf(v.domain), ", ", func(code int) string { return fmt.Sprintf("%d = %s", code, v.domain.Literal(code)) }))
	}
	if notes == nil {
		return ""
	}
	return ` note="` + html.EscapeString(strings.Join(notes, ": ")) + `"`
}
