package draft

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
		line("name: %s", scalar(spec.Name))
	}
	line("\n# What a solution decides. The domains come from the file: add any allowed value that it lacks.")
	line("variables:")
	for _, v := range spec.Variables {
		line("  - name: %s", scalar(v.Name))
		if v.Shape != nil {
			line("    shape: %s", model.Numbers(v.Shape...))
		}
		if slices.ContainsFunc(v.Axes, func(axis model.Axis) bool { return axis.Labels != nil }) {
			line("    axes:  # Questions use these names and labels. Constraints count indices from 0.")
			for _, axis := range v.Axes {
				line("      - {%s}", axisFields(axis))
			}
		}
		line("    domain: %s", domain(v.Domain))
		if v.Blank != "" {
			line("    blank: %s  # What an empty cell means.", scalar(v.Blank))
		}
		if v.Weights != nil {
			line("    weights: %s", mapping(v.Weights, func(weights map[string]int) string { return mapping(weights, strconv.Itoa) }))
		}
	}
	line("\n# Rules that you are sure of need no questions. List them over the variables' names:")
	line("known: []")
	return out.Bytes()
}

func axisFields(axis model.Axis) string {
	var fields []string
	if axis.Name != "" {
		fields = append(fields, "name: "+scalar(axis.Name))
	}
	if axis.Labels != nil {
		fields = append(fields, "labels: "+list(axis.Labels))
	}
	return strings.Join(fields, ", ")
}

func domain(d model.DomainSpec) string {
	if !isNamed(d) {
		return d.String()
	}
	names := make([]string, len(d.List))
	for i, l := range d.List {
		names[i] = l.Name
	}
	return list(names)
}

func mapping[T any](m map[string]T, spell func(T) string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(m)) {
		pairs = append(pairs, scalar(key)+": "+spell(m[key]))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func list(items []string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = scalar(item)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

var plainWords = regexp.MustCompile(`^(\pL[\pL\pM\d_-]*( [\pL\pM\d_-]+)*|\d{4}-\d\d-\d\d)$`)

func scalar(s string) string {
	if plainWords.MatchString(s) {
		return s
	}
	return strconv.Quote(s)
}
