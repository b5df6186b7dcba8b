package export

import (
	"fmt"
	"slices"
	"strings"

	"elicit/internal/constraint/lift"
	"elicit/model"
)

// The keywords, then the annotations that the standard library declares, which share the variables' namespace,
// then the name of our enum.
var miniZincLexicon = lexicon{between: ", ", prefixes: []string{"mzn_", "X_INTRODUCED"}, reserved: `
	ann annotation any array bool case constraint default diff div else elseif endif enum false float function if in
	include infinity int intersect let list maximize minimize mod not of op opt output par predicate record satisfy set
	solve string subset superset symdiff test then true tuple type union var variant_record where xor
	activity_max activity_min activity_size_max activity_size_min add_to_output afc_max afc_min afc_size_max
	afc_size_min annotated_expression anti_first_fail array_check_form bounds bounds_propagation cache_result complete
	computed_domain ctx_mix ctx_neg ctx_pos ctx_root debug_mode dom_w_deg domain domain_change_constraint domain_propagation
	empty_annotation first_fail impact indomain indomain_interval indomain_max indomain_median indomain_middle
	indomain_min indomain_random indomain_reverse_split indomain_split indomain_split_random input_order is_defined_var
	is_reverse_map largest max_regret maybe_partial most_constrained no_cse no_output occurrence outdomain_max
	outdomain_median outdomain_min outdomain_random output_only output_var promise_commutative promise_ctx_antitone
	promise_ctx_monotone promise_total random restart_none smallest value_propagation var_is_introduced
	Value`}

var miniZincNotation = notation{
	operators: map[model.Op]string{
		model.OpDiv: "div", model.OpMod: "mod", model.OpEq: "=", model.OpNot: "not ", model.OpAnd: `/\`, model.OpOr: `\/`,
	},
	calls: map[model.Op]string{
		model.OpAbs: "abs(%s)", model.OpMin: "min([%s])", model.OpMax: "max([%s])",
		model.OpCount: "count([%s])", model.OpSum: "sum([%s])", model.OpAllDifferent: "alldifferent([%s])",
	},
}

func writeMiniZinc(d *document) error {
	n := newNames(d.problem, miniZincLexicon)
	constraints, flat := d.withLoops(n)
	conditions, cost, err := d.lower(flat, towardsZero)
	if err != nil {
		return err
	}
	for _, e := range conditions {
		constraints = append(constraints, miniZincNotation.spell(e, n))
	}
	goal := "satisfy"
	if cost != nil {
		goal = "minimize " + miniZincNotation.spell(cost, n)
	}
	d.line("%% %s", d.title())
	if slices.ContainsFunc(append(constraints, goal), func(c string) bool { return strings.Contains(c, "alldifferent(") }) {
		d.line(`include "alldifferent.mzn";`)
	}
	if len(n.values) > 0 {
		d.line("\nenum Value = {")
		for code, name := range d.problem.ValueNames() {
			d.line("  %s,%s", n.value(code), renamed("%", n.value(code), name))
		}
		d.line("};")
	}
	d.line("")
	for _, v := range n.declarations {
		array := ""
		if v.shape != nil {
			array = "array[" + joined(v.shape, ", ", func(size int) string { return fmt.Sprintf("0..%d", size-1) }) + "] of "
		}
		d.line("%svar %s: %s;%s", array, miniZincDomain(v.domain, n), v.id, renamed("%", v.id, v.name))
	}
	d.line("")
	for _, c := range constraints {
		d.line("constraint %s;", c)
	}
	d.line("\nsolve %s;", goal)
	return nil
}

// mostLooped is the most constraints among which rules are sought. That takes ten times as long as to write them out.
const mostLooped = 20_000

// withLoops spells the network's rules with forall, and returns what has no loop or may divide by zero.
func (d *document) withLoops(n *names) (looped []string, flat []model.Constraint) {
	network := d.grouped()
	if d.problem.Arrays == nil || len(network) > mostLooped {
		return nil, network
	}
	for _, line := range lift.Network(d.problem, network) {
		if text, ok := forall(d.problem, line.Rule, n); ok {
			looped = append(looped, text)
		} else {
			flat = append(flat, line.Constraints...)
		}
	}
	return looped, flat
}

func miniZincDomain(d *model.Domain, n *names) string {
	switch {
	case d.Named():
		return "{" + joined(d.Values(), ", ", n.value) + "}"
	case d.Contiguous():
		return d.String()
	}
	return "{" + numbers(d.Values(), ", ") + "}"
}
