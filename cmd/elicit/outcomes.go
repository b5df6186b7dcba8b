package main

import (
	"encoding/csv"
	"fmt"
	"strings"

	"elicit/internal/fault"
	"elicit/internal/preference/dominance"
	"elicit/model"
)

// defaultBudget is a few seconds of search.
const defaultBudget = 50_000_000

// admit gives a net with strengths the numbers that are named and that it lacks.
func admit(net *model.CPNet, values model.Values) {
	for _, named := range values {
		if attribute := net.Attributes.Index(named.Variable); attribute >= 0 {
			net.Admit(attribute, named.Value.String())
		}
	}
}

// parseTerms reads lists of NAME=VALUE, separated by commas. A term that holds a comma goes in double quotes.
func parseTerms(lists ...string) (model.Values, error) {
	var values model.Values
	for _, list := range lists {
		reader := csv.NewReader(strings.NewReader(list))
		reader.TrimLeadingSpace, reader.LazyQuotes = true, true
		terms, err := reader.Read()
		if err != nil {
			terms = []string{list}
		}
		for _, term := range terms {
			name, value, found := strings.Cut(term, "=")
			if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !found || value == "" {
				return nil, fault.Inputf("%q gives no value", term).WithHint("write NAME=VALUE, with commas between several")
			}
			values = append(values, model.NamedValue{Variable: name, Value: model.Literal{Name: value}})
		}
	}
	return values, nil
}

// formatOutcome writes what parseTerms reads.
func formatOutcome(net *dominance.Net, o model.Outcome) string {
	terms := make([]string, len(o))
	for i, attribute := range net.Attributes {
		terms[i] = attribute.Name + "=" + attribute.Values[o[i]]
		if strings.ContainsAny(terms[i], `,"`) {
			terms[i] = `"` + strings.ReplaceAll(terms[i], `"`, `""`) + `"`
		}
	}
	return strings.Join(terms, ", ")
}

// describeGaps words the rules that a net lacks, or has for only some values.
func describeGaps(net *dominance.Net, gaps []dominance.Gap) []string {
	described := make([]string, len(gaps))
	for i, gap := range gaps {
		table := net.Tables[gap.Attribute]
		described[i] = net.Attributes[gap.Attribute].Name
		if len(table.Parents) > 0 {
			described[i] += " if " + net.Attributes.Condition(table.Parents, gap.Context)
		}
		if p := table.Preference(gap.Context); len(p.Order) > 1 {
			described[i] += fmt.Sprintf(" (beyond %s)", net.Attributes[gap.Attribute].Known(p))
		}
	}
	return described
}
