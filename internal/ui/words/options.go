package words

import (
	"fmt"
	"slices"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/lists"
	"elicit/model"
)

// optionFrame makes a term of each variable, at its own number.
func optionFrame(p *model.Problem) frame {
	return func(v model.Var, op model.Op, value model.Value) (term, bool) {
		d := p.Variables[v].Domain
		if op == model.OpGt {
			// It is named by a value that the variable can have: "over 140", where the next is 160.
			if i, _ := d.Index(value + 1); i > 0 && !d.Has(value) {
				value = d.At(i - 1)
			}
			return term{who: value, at: int(v), values: over, domain: upTo | over, threshold: true}, true
		}
		if d.Len() > widestSet {
			return term{}, false
		}
		index, _ := d.Index(value)
		return term{at: int(v), values: 1 << index, domain: fullSet(d.Len())}, true
	}
}

// A clause says that whatever has all of some options needs one of some others. Either may be empty.
type clause struct {
	has, needs []term
	sources    []model.Constraint
}

// A configurator words rules on options as a product manager would.
type configurator struct {
	*model.Problem
	rules []Rule
}

func optionRules(p *model.Problem, constraints []model.Constraint) (rules []Rule, rest []model.Constraint) {
	c := &configurator{Problem: p}
	var nogoods []nogood
	var totals []Rule
	for _, constraint := range constraints {
		if n, ok := optionFrame(p).nogood(p, constraint); ok && !slices.ContainsFunc(constraint.Scope, c.inGrid) && slices.ContainsFunc(constraint.Scope, c.isOption) {
			nogoods = append(nogoods, n)
		} else if text := c.total(constraint); text != "" {
			totals = append(totals, Rule{text, []model.Constraint{constraint}})
		} else {
			rest = append(rest, constraint)
		}
	}
	c.needs(c.together(c.groups(c.fixed(lists.Map(merged(nogoods), c.clause)))))
	return append(c.rules, totals...), rest
}

// inGrid reports whether a variable is a cell whose rules are likely to repeat along its array, unlike one of a list of switches.
func (c *configurator) inGrid(v model.Var) bool {
	variable := &c.Variables[v]
	return len(variable.Index) > 1 || len(variable.Index) == 1 && variable.Domain.Len() > 2
}

// isOption tells a choice from a quantity.
func (c *configurator) isOption(v model.Var) bool {
	return c.Variables[v].Domain.Named() || c.Variables[v].Domain.Len() <= 2
}

// chosen reports whether a term reads as having an option, and not as lacking one.
func (c *configurator) chosen(t term) bool {
	off, ok := axes.Off(c.Problem, model.Var(t.at))
	index, _ := c.Variables[t.at].Domain.Index(off)
	switch {
	case t.values == t.domain:
		return true
	case ok && !t.threshold:
		return t.values&(1<<index) == 0
	case t.domain.len() == 2: // The first of two is the plain one.
		return t.values != 1
	}
	return 2*t.values.len() <= t.domain.len() || t.negated().values.len() > 1
}

func (c *configurator) clause(n nogood) clause {
	made := clause{sources: n.sources}
	for _, t := range n.terms {
		if c.chosen(t) {
			made.has = append(made.has, t)
		} else {
			made.needs = append(made.needs, t.negated())
		}
	}
	// Where an option has no "off", lacking one value is having the other: "rim brakes need slick tyres".
	for i, t := range made.needs {
		if _, hasOff := axes.Off(c.Problem, model.Var(t.at)); !hasOff && !t.threshold && t.domain.len() == 2 && made.has == nil && len(made.needs) > 1 {
			return clause{[]term{t.negated()}, slices.Delete(made.needs, i, i+1), n.sources}
		}
	}
	return made
}

// name words an option: a switch by its name, and a choice as in "carbon frame".
func (c *configurator) name(t term) string {
	v := model.Var(t.at)
	name, d := Variable(c.Problem, v), c.Variables[v].Domain
	if t.threshold {
		return fmt.Sprint(name, map[set]string{upTo: " up to ", over: " over "}[t.values], t.who)
	}
	values := Either(lists.Map(t.values.members(), func(i int) string { return d.Literal(d.At(i)).String() }))
	_, hasOff := axes.Off(c.Problem, v)
	switch isSwitch := hasOff && d.Len() == 2 && c.chosen(t); {
	case isSwitch && values == "with" && !isPlural(name):
		return pick(strings.ContainsAny(name[:1], "aeiou"), "an ", "a ") + name
	case isSwitch && slices.Contains([]string{"1", "y", "yes", "true", "on", "with"}, strings.ToLower(values)):
		return name
	case !d.Named() || c.Variables[v].Array != nil || len(values) == 1:
		return name + " = " + values
	case strings.HasPrefix(values, name):
		return values
	}
	return values + " " + name
}

func (c *configurator) names(terms []term) []string { return lists.Map(terms, c.name) }

// subject words options that are had together, and a verb that agrees with them.
func (c *configurator) subject(terms []term, verb string) string {
	names, first := c.names(terms), c.Variables[terms[0].at]
	if !first.Domain.Named() || !isPlural(first.Name) || !strings.HasSuffix(names[0], first.Name) {
		verb += "s"
	}
	if strings.HasSuffix(names[0], first.Name) && slices.Contains([]string{"a ", "an "}, strings.TrimSuffix(names[0], first.Name)) {
		names[0] = Capital(names[0])
	}
	if len(names) > 1 {
		names[0] += " with " + List(names[1:])
	}
	return names[0] + " " + verb
}

func (c *configurator) say(clauses []clause, format string, args ...any) {
	rule := Rule{Text: fmt.Sprintf(format, args...)}
	for _, said := range clauses {
		rule.Constraints = append(rule.Constraints, said.sources...)
	}
	c.rules = append(c.rules, rule)
}

// total words a budget, or a limit on how many of some scalars are chosen. It is empty for any other constraint.
func (c *configurator) total(constraint model.Constraint) string {
	t, ok := optionFrame(c.Problem).tally(c.Problem, constraint)
	if !ok {
		return ""
	}
	if w := weightOf(c.Problem, constraint); w != nil {
		of := ""
		if whole := c.MustConstrain(model.Apply(model.OpLe, c.Total(w, w.Vars), model.Number(0))); len(whole.Scope) > len(constraint.Scope) {
			of = " of " + variables(c.Problem, constraint.Scope)
		}
		return fmt.Sprintf("The total %s%s must be %s", w.Name, of, t.limit)
	}
	terms := t.counted()
	if terms == nil || slices.ContainsFunc(terms, func(t term) bool { return c.Variables[t.at].Array != nil }) {
		return ""
	}
	return Capital(t.String()) + " of " + List(c.names(terms))
}
