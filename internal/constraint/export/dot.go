package export

import (
	"strings"

	"elicit/model"
)

// Graphviz reads escapes and HTML entities in labels.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func dotString(s string) string { return `"` + dotEscapes.Replace(s) + `"` }

// writeDOT draws a constraint on two variables as an edge, and any other, or a group, as a box joined to its variables.
func writeDOT(d *document) error {
	d.line("// %s\ngraph network {", d.title())
	for v := range d.problem.Variables {
		d.line("  v%d [label=%s];", v, dotString(d.problem.Label(model.Var(v))))
	}
	boxes := 0
	for _, c := range d.grouped() {
		label := d.problem.FormatLabelled(c)
		if len(c.Scope) == 2 {
			d.line("  v%d -- v%d [label=%s];", c.Scope[0], c.Scope[1], dotString(label))
			continue
		} else if c.AllDiffer() {
			label = "all different"
		}
		d.line("  c%d [shape=box, label=%s];", boxes, dotString(label))
		for _, v := range c.Scope {
			d.line("  c%d -- v%d;", boxes, v)
		}
		boxes++
	}
	d.line("}")
	return nil
}
