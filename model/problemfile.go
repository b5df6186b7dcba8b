package model

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"elicit/internal/text"
)

// ReadProblem reads the problem file at path.
func ReadProblem(path string) (*Problem, error) {
	data, err := text.ReadFile(path, MaxProblemBytes)
	if err != nil {
		return nil, err
	}
	return ParseProblem(path, data)
}

// ParseProblem reads a problem file, in YAML or JSON. Errors name the file as given.
func ParseProblem(file string, data []byte) (*Problem, error) {
	if err := text.CheckSize(file, len(data), MaxProblemBytes); err != nil {
		return nil, err
	}
	content, err := text.Decode(file, data)
	if err != nil {
		return nil, err
	}
	doc, err := parseDocument(file, content)
	if err != nil {
		return nil, err
	}
	r := specReader{document: doc, at: places{file: file}}
	spec := r.problem(doc.root)
	if doc.err != nil {
		return nil, doc.err
	}
	return spec.compile(&r.at)
}

// A specReader takes a spec from a YAML document, and notes the lines of its parts.
type specReader struct {
	*document
	at     places
	listed int
}

func (r *specReader) problem(node *yaml.Node) *ProblemSpec {
	fields := r.mapping(node, "a problem file", "name", "variables", "language", "known")
	spec := &ProblemSpec{Name: r.scalar(fields["name"], "the name")}
	for _, item := range r.list(fields["variables"], "variables") {
		if r.err != nil {
			break
		}
		spec.Variables = append(spec.Variables, r.variable(item))
	}
	spec.Language, r.at.language = r.expressions(fields["language"], "language")
	spec.Known, r.at.known = r.expressions(fields["known"], "known")
	return spec
}

func (r *specReader) expressions(node *yaml.Node, key string) (sources []string, lines []int) {
	for _, item := range r.list(node, key) {
		sources, lines = append(sources, r.expression(item)), append(lines, item.Line)
	}
	return sources, lines
}

func (r *specReader) variable(node *yaml.Node) VariableSpec {
	fields := r.mapping(node, "a variable", "name", "shape", "axes", "domain", "blank", "weights")
	spec := VariableSpec{Name: r.scalar(fields["name"], "a variable's name")}
	if fields["domain"] == nil {
		r.fail(node, "add one, such as domain: 1..10 or domain: [manual, automatic]", "the variable %q has no domain", text.Clip(spec.Name))
		return spec
	}
	r.at.variables, r.at.domains = append(r.at.variables, node.Line), append(r.at.domains, fields["domain"].Line)
	spec.Shape, spec.Domain = r.shape(fields["shape"]), r.domain(fields["domain"])
	for _, item := range r.list(fields["axes"], "axes") {
		spec.Axes = append(spec.Axes, r.axis(item))
	}
	spec.Blank, spec.Weights = r.scalar(fields["blank"], "blank"), r.weights(fields["weights"])
	return spec
}

func (r *specReader) weights(node *yaml.Node) (weights map[string]map[string]int) {
	const hint = "write them like this: weights: {minutes: {early: 480, night: 600}}"
	for _, weight := range r.entries(node, "a table of weights", hint) {
		amounts := map[string]int{}
		for _, e := range r.entries(weight.value, "a table of amounts", hint) {
			amounts[e.name] = r.integer(e.value, "a whole number", "count in a unit that makes every amount whole, such as cents or minutes")
		}
		if weights == nil {
			weights = map[string]map[string]int{}
		}
		weights[weight.name] = amounts
	}
	return weights
}

func (r *specReader) integer(node *yaml.Node, what, hint string) int {
	s := r.scalar(node, what)
	if !isInteger(s) {
		r.fail(node, hint, "%q is not %s", text.Clip(s), what)
	}
	n, err := parseInteger(s)
	r.check(node, err)
	return n
}

func (r *specReader) shape(node *yaml.Node) (shape []int) {
	sizes := []*yaml.Node{node}
	if node == nil || node.Kind != yaml.ScalarNode {
		sizes = r.list(node, "shape")
	}
	for _, item := range sizes {
		shape = append(shape, r.integer(item, "a size", "a shape is a list of whole numbers, such as [7, 3]"))
	}
	return shape
}

// axis reads a name, a list of labels, or both under their keys.
func (r *specReader) axis(node *yaml.Node) (axis Axis) {
	labels := node
	switch node.Kind {
	case yaml.ScalarNode:
		return Axis{Name: r.scalar(node, "an axis")}
	case yaml.MappingNode:
		fields := r.mapping(node, "an axis", "name", "labels", "left")
		axis.Name, labels = r.scalar(fields["name"], "an axis's name"), fields["labels"]
		for _, item := range r.list(fields["left"], "left") {
			axis.Left = append(axis.Left, r.scalar(item, "a label"))
		}
	}
	for _, item := range r.list(labels, "labels") {
		axis.Labels = append(axis.Labels, r.scalar(item, "a label"))
	}
	return axis
}

func (r *specReader) domain(node *yaml.Node) DomainSpec {
	if node.Kind == yaml.ScalarNode {
		d, err := parseRange(r.scalar(node, "a domain"))
		r.check(node, err)
		return d
	}
	list := []Literal{}
	items := r.list(node, "a domain")
	for _, item := range items {
		list = r.appendValues(list, item)
	}
	r.refuseDecimalCommas(items)
	return DomainSpec{List: list}
}

// appendValues reads an item of a domain's list: an integer, a range or a name.
// Whatever else YAML would make of it (yes, 3.50, 1e3, a date), it is a name, spelt as it is typed.
func (r *specReader) appendValues(list []Literal, item *yaml.Node) []Literal {
	s := r.scalar(item, "a value")
	bare := item.Style == 0
	switch {
	case s == "":
		r.fail(item, `a value needs a name, such as "none"`, "a value is blank")
	case bare && isInteger(s):
		n, err := parseInteger(s)
		r.check(item, err)
		return append(list, Literal{Number: n})
	case bare && isRange(s):
		return r.appendRange(list, item)
	case bare && looksLikeSeveral(s):
		r.fail(item, "put commas between values, or quotes around a name", "%q could be one value or several", text.Clip(s))
	}
	return append(list, Literal{Name: s})
}

func looksLikeSeveral(s string) bool {
	words := strings.Fields(s)
	return strings.ContainsAny(s, ";\t") || strings.Contains(s, "..") ||
		len(words) > 1 && !slices.ContainsFunc(words, func(w string) bool { return !isInteger(w) })
}

func (r *specReader) appendRange(list []Literal, item *yaml.Node) []Literal {
	d, err := parseRange(item.Value)
	if err == nil {
		err = d.check()
	}
	if r.listed += d.Hi - d.Lo + 1; err == nil && r.listed > MaxListedValues {
		err = tooManyListed()
	}
	r.check(item, err)
	for n := d.Lo; n <= d.Hi && r.err == nil; n++ {
		list = append(list, Literal{Number: n})
	}
	return list
}

// refuseDecimalCommas stops [1,5, 2,0] from passing for four integers: its commas are tight and spaced by turns.
func (r *specReader) refuseDecimalCommas(items []*yaml.Node) {
	if len(items) < 4 || len(items)%2 == 1 {
		return
	}
	for i, item := range items[1:] {
		before := items[i]
		tight := item.Line == before.Line && item.Column == before.Column+len(before.Value)+1
		if !isInteger(item.Value) || tight != (i%2 == 0) {
			return
		}
	}
	r.fail(items[0], "write decimals with a point, or space the commas evenly", "%s,%s could be one decimal or two integers", items[0].Value, items[1].Value)
}
