package draft

import (
	"fmt"
	"slices"
	"strconv"

	"elicit/internal/table"
	"elicit/model"
)

const (
	fewValues     = 12 // A scalar with no more is an option, such as a configurator has.
	maxOptions    = 60
	maxExclusions = 200
)

// language picks the relations that such variables are most often bound by.
func language(groups []group) []string {
	integers, switches, shared := 0, 0, false
	owners := map[string]int{}
	for _, g := range groups {
		switch d := g.spec.Domain; {
		case isNamed(d):
			for _, l := range d.List {
				owners[l.Name] += len(g.columns)
				shared = shared || owners[l.Name] > 1
			}
		case d.List == nil && d.Lo >= 0 && d.Hi <= 1:
			switches += len(g.columns)
		default:
			integers += len(g.columns)
		}
	}
	relations := exclusions(groups)
	switch {
	case integers > 0 && integers+switches > 1:
		relations = append([]string{"a < b", "a <= b"}, relations...)
	case switches > 1:
		relations = append([]string{"a <= b"}, relations...)
	}
	if switches > 1 {
		relations = append(relations, "a == 0 || b == 0", "a == 1 || b == 1")
	}
	if shared || integers+switches > 1 || relations == nil {
		relations = append([]string{"a == b", "a != b"}, relations...)
	}
	return relations
}

// exclusions forbids each pair of options' values, at least one of them named, that no row has together.
func exclusions(groups []group) (relations []string) {
	options := slices.DeleteFunc(slices.Clone(groups), func(g group) bool { return len(g.columns) > 1 || len(g.columns[0].levels) > fewValues })
	options = options[:min(len(options), maxOptions)]
	for i, first := range options {
		for _, second := range options[i+1:] {
			if !isNamed(first.spec.Domain) && !isNamed(second.spec.Domain) {
				continue
			}
			for _, pair := range neverTogether(first.columns[0], second.columns[0]) {
				if !first.has(pair[0]) || !second.has(pair[1]) {
					continue
				}
				relation := fmt.Sprintf("a != %s || b != %s", literal(pair[0], first.spec.Domain), literal(pair[1], second.spec.Domain))
				if len(relations) < maxExclusions && !slices.Contains(relations, relation) {
					relations = append(relations, relation)
				}
			}
		}
	}
	return relations
}

func neverTogether(x, y *column) (pairs [][2]table.Level) {
	var together [fewValues][fewValues]bool
	for row, level := range x.byRow {
		together[level][y.byRow[row]] = true
	}
	for i, first := range x.levels {
		for j, second := range y.levels {
			if !together[i][j] && first.Text != "" && second.Text != "" {
				pairs = append(pairs, [2]table.Level{first, second})
			}
		}
	}
	return pairs
}

func literal(level table.Level, d model.DomainSpec) string {
	if isNamed(d) {
		return strconv.Quote(level.Text)
	}
	return level.Text
}

func (g group) has(level table.Level) bool {
	return !isNamed(g.spec.Domain) && isNumber(level) || slices.Contains(g.spec.Domain.List, model.Literal{Name: level.Text})
}
