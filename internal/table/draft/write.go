package draft

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"elicit/model"
)

// write lays a problem out with comments for the person who will edit it.
func write(spec *model.ProblemSpec, file string, d *Draft) []byte {
	var out bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	line("# Drafted from %q: %s.", file, d.Reading)
	line("# Look it over, then give that file to `elicit learn constraints` with --examples.")
	for _, note := range slices.Concat(d.Notes, d.Reading.Notes) {
		line("# %s", note)
	}
	if spec.Name != "" {
		line("name: %s", flow(spec.Name))
	}
	line("\n# What a solution decides. The domains come from the file: add any allowed value that it lacks.")
	line("variables:")
	for _, v := range spec.Variables {
		line("  - name: %s", flow(v.Name))
		if v.Shape != nil {
			line("    shape: %s", flow(v.Shape))
		}
		if slices.ContainsFunc(v.Axes, func(axis model.Axis) bool { return axis.Labels != nil }) {
			line("    axes:  # Questions use these names and labels. Constraints count indices from 0.")
			for _, axis := range v.Axes {
				line("      - %s", flow(axis))
			}
		}
		line("    domain: %s", flow(v.Domain))
		if v.Blank != "" {
			line("    blank: %s  # What an empty cell means.", flow(v.Blank))
		}
		if v.Weights != nil {
			line("    weights: %s", flow(v.Weights))
		}
	}
	line("\n# Rules that you are sure of need no questions. List them over the variables' names:")
	line("known: []")
	return out.Bytes()
}

// flow writes a part of a problem on one line, with quotes only where they are needed.
func flow(part any) string {
	var node yaml.Node
	data, _ := json.Marshal(part) // A problem's parts have a form in JSON, and JSON is YAML.
	_ = yaml.Unmarshal(data, &node)
	unquote(&node)
	data, _ = yaml.Marshal(&node)
	return strings.TrimSpace(string(data))
}

var plainWords = regexp.MustCompile(`^(\pL[\pL\pM\d_-]*( [\pL\pM\d_-]+)*|\d{4}-\d\d-\d\d|-?\d+\.\.-?\d+)$`)

// unquote also bares off and dates, which a problem reads as text.
func unquote(node *yaml.Node) {
	if plainWords.MatchString(node.Value) {
		node.Style, node.Tag = 0, ""
	}
	for _, child := range node.Content {
		unquote(child)
	}
}
