package model

import "strings"

// Describe words a network for people, a line for each rule.
func (p *Problem) Describe(constraints []Constraint) []string {
	groups, rest := p.Cliques(constraints)
	var lines []string
	for _, group := range groups {
		labels := make([]string, len(group))
		for i, v := range group {
			labels[i] = p.Label(v)
		}
		lines = append(lines, "all different: "+strings.Join(labels, ", "))
	}
	for _, c := range rest {
		lines = append(lines, p.FormatLabelled(c))
	}
	return lines
}
