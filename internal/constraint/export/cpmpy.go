package export

import (
	"strconv"

	"elicit/model"
)

// Python's keywords, then the names that the script itself uses. CPMpy keeps the prefixes for its own variables.
var cpmpyLexicon = lexicon{between: ", ", prefixes: []string{"IV", "BV"}, reserved: `
	False None True and as assert async await break class continue def del elif else except finally for from global if
	import in is lambda nonlocal not or pass raise return try while with yield
	cp model cell abs print SystemExit`}

var cpmpyNotation = notation{
	operators: map[model.Op]string{model.OpDiv: "//", model.OpNot: "~", model.OpAnd: "&", model.OpOr: "|"},
	calls: map[model.Op]string{
		model.OpAbs: "abs(%s)", model.OpMin: "cp.min([%s])", model.OpMax: "cp.max([%s])",
		model.OpCount: "cp.sum([%s])", model.OpSum: "cp.sum([%s])", model.OpAllDifferent: "cp.AllDifferent(%s)",
	},
	tally:      "cp.Count([%s], %s)",
	tightLogic: true,
}

func writeCPMpy(d *document) error {
	n := newNames(d.problem, cpmpyLexicon)
	constraints, cost, err := d.lower(d.grouped(), unreliable)
	if err != nil {
		return err
	}
	// Python would take a problem's name for the file's encoding, if it said "coding:" in the first two lines.
	d.line("import cpmpy as cp\n\n# %s\nmodel = cp.Model()\n", d.title())
	for code, name := range d.problem.ValueNames() {
		d.line("%s = %d%s", n.value(code), code, renamed("#", n.value(code), name))
	}
	for _, v := range n.declarations {
		d.declareInCPMpy(v)
	}
	d.line("")
	for _, c := range constraints {
		d.line("model += %s", cpmpyNotation.spell(c, n))
	}
	for _, v := range d.unconstrained() {
		d.line("model += %s >= %d  # CPMpy gives no value to a variable that nothing mentions.", n.variable(v), d.problem.Variables[v].Domain.Min())
	}
	if cost != nil {
		d.line("model.minimize(%s)", cpmpyNotation.spell(cost, n))
	}
	d.line("\nif __name__ == \"__main__\":\n    if not model.solve():\n        raise SystemExit(\"no solution\")")
	for _, v := range n.declarations {
		d.line("    print(%s, %s.value())", strconv.Quote(v.name+" ="), v.id)
	}
	if cost != nil {
		d.line(`    print("cost =", int(model.objective_value()))`)
	}
	return nil
}

func (d *document) declareInCPMpy(v declaration) {
	shape := ""
	if len(v.shape) == 1 {
		shape = "shape=(" + strconv.Itoa(v.shape[0]) + ",), " // A bare 1 would make a scalar.
	} else if v.shape != nil {
		shape = "shape=(" + numbers(v.shape, ", ") + "), "
	}
	d.line("%s = cp.intvar(%d, %d, %sname=%[1]q)%[5]s", v.id, v.domain.Min(), v.domain.Max(), shape, renamed("#", v.id, v.name))
	switch {
	case v.domain.Contiguous():
	case v.shape == nil:
		d.line("model += cp.InDomain(%s, [%s])", v.id, numbers(v.domain.Values(), ", "))
	default:
		d.line("model += [cp.InDomain(cell, [%s]) for cell in %s.flat]", numbers(v.domain.Values(), ", "), v.id)
	}
}
