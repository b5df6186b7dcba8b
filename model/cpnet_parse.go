package model

import (
	"slices"
	"strings"

	"elicit/internal/fault"
)

// A statement is one rule as GenCPnet's XML states it.
type statement struct {
	Variable    string   `xml:"PREFERENCE-VARIABLE"`
	Conditions  []string `xml:"CONDITION"`
	Preferences []string `xml:"PREFERENCE"`
	// Also has the links that do not fit in one chain with the others.
	Also []string `xml:"ALSO"`
	line int
}

// ParseCPNet is ReadCPNet for a file's content.
func ParseCPNet(file string, data []byte) (*CPNet, error) {
	var attributes Attributes
	var statements []statement
	var strengths []*strengthsElement
	err := eachElement(file, data, "PREFERENCE-SPECIFICATION", func(e element) (err error) {
		switch e.name {
		case "PREFERENCE-VARIABLE":
			strengths = append(strengths, nil)
			attributes, err = declareAttribute(attributes, &strengths[len(strengths)-1], e)
			return err
		case "PREFERENCE-STATEMENT":
			statements = append(statements, statement{line: e.line})
			return e.decode(&statements[len(statements)-1])
		}
		return OneOf(fault.Inputf("<%s> does not belong in a CP-net", e.name), e.name,
			[]string{"PREFERENCE-VARIABLE", "PREFERENCE-STATEMENT"})
	})
	if err != nil {
		return nil, err
	}
	if len(attributes) == 0 {
		return nil, fault.Inputf("the net has no attributes").At(file, 0).WithHint("declare each in a <PREFERENCE-VARIABLE>")
	}
	net := NewCPNet(attributes)
	for _, s := range statements {
		if err := net.addStatement(s); err != nil {
			return nil, err.At(file, s.line)
		}
	}
	weighed := slices.ContainsFunc(strengths, func(e *strengthsElement) bool { return e != nil })
	for attribute := 0; weighed && attribute < len(attributes); attribute++ {
		s, err := attributes.parseStrengths(attribute, strengths[attribute])
		if err != nil {
			return nil, err.At(file, 0)
		}
		net.Strengths = append(net.Strengths, s)
	}
	return net, nil
}

func declareAttribute(attributes Attributes, strengths **strengthsElement, e element) (Attributes, error) {
	var node struct {
		Name      string            `xml:"VARIABLE-NAME"`
		Values    []string          `xml:"DOMAIN-VALUE"`
		Strengths *strengthsElement `xml:"STRENGTHS"`
	}
	if err := e.decode(&node); err != nil {
		return nil, err
	}
	*strengths = node.Strengths
	attribute := Attribute{Name: strings.TrimSpace(node.Name)}
	for _, value := range node.Values {
		attribute.Values = append(attribute.Values, strings.TrimSpace(value))
	}
	if err := attributes.admit(attribute); err != nil {
		return nil, err
	}
	return append(attributes, attribute), nil
}

// Validate checks that the attributes are within the limits, and that names and values are distinct.
func (as Attributes) Validate() error {
	for i, a := range as {
		if err := as[:i].admit(a); err != nil {
			return err
		}
	}
	return nil
}

func (as Attributes) admit(a Attribute) *fault.Input {
	switch {
	case len(as) >= MaxAttributes:
		return fault.Inputf("there are over %d attributes", MaxAttributes).WithHint("leave some out")
	case a.Name == "":
		return fault.Inputf("an attribute has no name").WithHint("give it one")
	case as.Index(a.Name) >= 0:
		return fault.Inputf("there are two attributes named %q", a.Name).WithHint("rename one of them")
	case len(a.Values) == 0 || slices.Contains(a.Values, ""):
		return fault.Inputf("%q lacks a value", a.Name).WithHint("an attribute has one value or more, and none is empty")
	case len(a.Values) > MaxAttributeValues:
		return fault.Inputf("%q has over %d values", a.Name, MaxAttributeValues).WithHint("merge some of them")
	case len(slices.Compact(slices.Sorted(slices.Values(a.Values)))) < len(a.Values):
		return fault.Inputf("%q has the same value twice", a.Name).WithHint("remove one of the two")
	}
	return nil
}

func (n *CPNet) addStatement(s statement) *fault.Input {
	attribute, err := n.Attributes.Find(strings.TrimSpace(s.Variable))
	if err != nil {
		return err
	}
	a, table := n.Attributes[attribute], &n.Tables[attribute]
	parents, context, err := n.Attributes.parseConditions(s.Conditions)
	switch {
	case err != nil:
		return err
	case slices.Contains(parents, attribute):
		return fault.Inputf("%q is a condition of its own preference", a.Name).WithHint("remove that <CONDITION>")
	case len(table.Rules) > 0 && !slices.Equal(parents, table.Parents):
		return fault.Inputf("the statements about %q have different parents", a.Name).
			WithHint("give each of them a <CONDITION> on every parent")
	case table.Rules[context] != nil:
		return fault.Inputf("%q already has a rule in this context", a.Name).WithHint("keep one of the two statements")
	}
	table.Parents = parents
	preference, err := a.parsePreference(append(s.Preferences, s.Also...))
	table.Set(context, preference)
	return err
}

func (as Attributes) parseConditions(conditions []string) ([]int, Context, *fault.Input) {
	outcome := make(Outcome, len(as))
	var parents []int
	for _, text := range conditions {
		parent, value, err := splitPair(text, "=", "ATTRIBUTE=VALUE", as.Find, func(parent int, value string) (int, *fault.Input) {
			return as[parent].Find(value)
		})
		if err != nil {
			return nil, 0, err
		}
		if slices.Contains(parents, parent) {
			return nil, 0, fault.Inputf("the statement has two conditions on %q", as[parent].Name).WithHint("keep one of them")
		}
		parents, outcome[parent] = append(parents, parent), value
	}
	slices.Sort(parents)
	if _, ok := as.Contexts(parents); !ok {
		return nil, 0, fault.Inputf("the parents' values have over 2^53 combinations").WithHint("use fewer parents")
	}
	return parents, as.Context(parents, outcome), nil
}

// parsePreference joins links, which may come in any sequence, into a partial order.
func (a Attribute) parsePreference(links []string) (Preference, *fault.Input) {
	var pairs [][2]int
	for _, text := range links {
		better, worse, err := splitPair(text, ":", "BETTER:WORSE", a.Find, func(_ int, value string) (int, *fault.Input) {
			return a.Find(value)
		})
		if err != nil {
			return Preference{}, err
		}
		pairs = append(pairs, [2]int{better, worse})
	}
	p, ok := preferenceOf(pairs)
	if !ok {
		return Preference{}, fault.Inputf("the preferences over %q are missing, or run in a circle", a.Name).
			WithHint("rank its values link by link, as in a:b then b:c")
	}
	return p, nil
}

// splitPair resolves the two sides of a separator. Names may hold the separator, so it tries each.
func splitPair(
	text, separator, form string,
	findLeft func(string) (int, *fault.Input), findRight func(left int, text string) (int, *fault.Input),
) (left, right int, err *fault.Input) {
	const mostSeparators = 64
	found, parts := 0, strings.SplitN(text, separator, mostSeparators)
	for i := 1; i < len(parts); i++ {
		var l, r int
		if l, err = findLeft(strings.TrimSpace(strings.Join(parts[:i], separator))); err != nil {
			continue
		}
		if r, err = findRight(l, strings.TrimSpace(strings.Join(parts[i:], separator))); err == nil {
			left, right, found = l, r, found+1
		}
	}
	switch {
	case found == 1:
		return left, right, nil
	case found > 1:
		return 0, 0, fault.Inputf("%q can be read in two ways", text).WithHint("take %q out of the names", separator)
	case err == nil:
		err = fault.Inputf("%q has no %q", text, separator).WithHint("write it as %s", form)
	}
	return 0, 0, err
}
