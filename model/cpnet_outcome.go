package model

import (
	"slices"
	"strings"

	"elicit/internal/fault"
)

// Unset is the value of an attribute that a partial outcome leaves open.
const Unset = -1

// Partial resolves named values. The attributes that they do not mention are Unset.
func (as Attributes) Partial(values Values) (Outcome, *fault.Input) {
	outcome := slices.Repeat(Outcome{Unset}, len(as))
	for i, named := range values {
		attribute := i
		if i >= len(as) || as[i].Name != named.Variable {
			var err *fault.Input
			if attribute, err = as.Find(named.Variable); err != nil {
				return nil, err
			}
		}
		if outcome[attribute] != Unset {
			return nil, fault.Inputf("%q is given two values", named.Variable).WithHint("keep one of them")
		}
		value, err := as[attribute].Find(named.Value.String())
		if err != nil {
			return nil, err
		}
		outcome[attribute] = value
	}
	return outcome, nil
}

// Outcome resolves named values, which must cover every attribute.
func (as Attributes) Outcome(values Values) (Outcome, *fault.Input) {
	outcome, err := as.Partial(values)
	if err != nil {
		return nil, err
	}
	if i := slices.Index(outcome, Unset); i >= 0 {
		return nil, fault.Inputf("the outcome has no value for %q", as[i].Name).
			WithHint("an outcome gives a value to every attribute")
	}
	return outcome, nil
}

// Find is Index, with an error for the user.
func (as Attributes) Find(name string) (int, *fault.Input) {
	if i := as.Index(name); i >= 0 {
		return i, nil
	}
	return 0, OneOf(fault.Inputf("there is no attribute %q", name), name, as.Names())
}

// Find returns the position of a value.
func (a Attribute) Find(value string) (int, *fault.Input) {
	if i := slices.Index(a.Values, value); i >= 0 {
		return i, nil
	}
	return 0, OneOf(fault.Inputf("%q is not a value of %q", value, a.Name), value, a.Values)
}

// OneOf adds to an error about an unknown word the nearest spelling, or else the first few choices.
func OneOf(err *fault.Input, word string, choices []string) *fault.Input {
	const most = 12
	var shown []string
	for _, choice := range choices[:min(len(choices), most)] {
		shown = append(shown, Printable(choice))
	}
	if len(choices) > most {
		shown = append(shown, "…")
	}
	return err.WithHint("choose from %s", strings.Join(shown, ", ")).Suggesting(word, choices)
}

// Acyclic is Sorted, for commands that cannot use a net with a cycle.
func (n *CPNet) Acyclic() ([]int, *fault.Input) {
	order, cycle := n.Sorted()
	if cycle == nil {
		return order, nil
	}
	var names []string
	for _, attribute := range append(cycle, cycle[0]) {
		names = append(names, Printable(n.Attributes[attribute].Name))
	}
	return nil, fault.Inputf("the net has a cycle: %s", strings.Join(names, " -> ")).
		WithHint("learn it again without --allow-cycles")
}
