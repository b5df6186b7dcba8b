package rules

import (
	"fmt"
	"slices"
	"strings"
)

// Wordings of the commonest relations: for a group of variables, and between two.
var (
	groupWords = map[string]string{"a != b": "be different", "a == b": "be the same"}
	pairWords  = map[string]string{
		"a != b": "differ from", "a == b": "equal", "a < b": "be less than", "a > b": "be greater than",
		"a <= b": "be at most", "a >= b": "be at least",
	}
)

// question words a pattern, as in "For any one day, must roster be different for each shift?".
func (p pattern) question() string {
	var within []string
	sides := [2][]string{}
	for d, x := range p.axes() {
		first, second := "any "+x.Name, "any "+x.Name
		switch l := p.links[d]; l.kind {
		case sameIndex:
			within, first, second = append(within, "any one "+x.Name), "that "+x.Name, "that "+x.Name
		case sameBlock:
			within = append(within, fmt.Sprintf("any one block of %d by %s (the first is %s to %s)", l.a, x.Name, x.Labels[0], x.Labels[l.a-1]))
			first, second = first+" in the block", second+" in the block"
		case offsetIndex:
			within, first, second = append(within, "any one "+x.Name), "that "+x.Name, shifted(x.Name, l.a)
		case fixedIndex:
			first, second = x.Labels[l.a], p.families[1].Axes[d].Labels[l.b]
		case anyIndex:
		}
		sides[0], sides[1] = append(sides[0], first), append(sides[1], second)
	}
	demand := p.demand(p.families[0].Spell(sides[0]), p.families[1].Spell(sides[1]))
	if within == nil {
		return "Must " + demand + "?"
	}
	return "For " + strings.Join(within, " and ") + ", must " + demand + "?"
}

func (p pattern) demand(first, second string) string {
	relation, arity := p.relation.String(), p.relation.Arity()
	if p.group() > 0 && p.families[0].Words == nil && !slices.ContainsFunc(p.links[:], func(l link) bool { return l.kind == fixedIndex }) {
		first = p.families[0].Name
	}
	switch {
	case arity == 1:
		return p.relation.Text(func(int) string { return first }) + " hold"
	case first == p.families[0].Name && groupWords[relation] != "" && p.freeAxes() != "":
		return first + " " + groupWords[relation] + " for each " + p.freeAxes()
	case p.group() > 0 && groupWords[relation] != "":
		return "all the values of " + first + " " + groupWords[relation]
	case p.group() > 0:
		letters := strings.Join([]string{"a", "b", "c", "d"}[:arity], ", ")
		return fmt.Sprintf("%s hold for any %d values %s of %s", relation, arity, letters, first)
	case pairWords[relation] != "":
		return first + " " + pairWords[relation] + " " + second
	}
	return fmt.Sprintf("%s hold, where a is %s and b is %s", relation, first, second)
}

// freeAxes names the axes along which a group spreads. It is empty unless the user named them all.
func (p pattern) freeAxes() string {
	var names []string
	for d, x := range p.axes() {
		if p.links[d].kind == sameIndex {
			continue
		}
		if !x.Named {
			return ""
		}
		names = append(names, x.Name)
	}
	return strings.Join(names, " and ")
}

func shifted(axis string, offset int) string {
	switch {
	case offset == 1:
		return "the next " + axis
	case offset == -1:
		return "the previous " + axis
	case offset > 0:
		return fmt.Sprintf("the %s %d later", axis, offset)
	}
	return fmt.Sprintf("the %s %d earlier", axis, -offset)
}
