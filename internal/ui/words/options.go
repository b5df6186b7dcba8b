package words

import (
	"fmt"
	"slices"
	"strings"

	"elicit/internal/axes"
	"elicit/model"
)

// optionFrame makes a term of each variable, at its own number.
func optionFrame(p *model.Problem) frame {
	return func(v model.Var, op model.Op, value model.Value) (term, bool) {
		d := p.Variables[v].Domain
		if op == model.OpGt {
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
	c.needs(c.groups(c.fixed(each(merged(nogoods), c.clause))))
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
	values := Either(each(t.values.members(), func(i int) string { return d.Literal(d.At(i)).String() }))
	_, hasOff := axes.Off(c.Problem, v)
	switch isSwitch := hasOff && d.Len() == 2 && c.chosen(t); {
	case isSwitch && values == "with" && !isPlural(name):
		return map[bool]string{false: "a ", true: "an "}[strings.ContainsAny(name[:1], "aeiou")] + name
	case isSwitch && slices.Contains([]string{"1", "yes", "true", "on", "with"}, strings.ToLower(values)):
		return name
	case !d.Named() || c.Variables[v].Array != nil:
		return name + " = " + values
	case strings.HasPrefix(values, name):
		return values
	}
	return values + " " + name
}

func (c *configurator) names(terms []term) []string { return each(terms, c.name) }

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

// take splits off the clauses that have and need so many options.
func take(clauses []clause, has, needs int) (taken, rest []clause) {
	for _, c := range clauses {
		if len(c.has) == has && len(c.needs) == needs {
			taken = append(taken, c)
		} else {
			rest = append(rest, c)
		}
	}
	return taken, rest
}

// fixed words what is always there and what never is, and returns the other clauses.
func (c *configurator) fixed(clauses []clause) []clause {
	always, clauses := take(clauses, 0, 1)
	if always != nil {
		c.say(always, "Always: %s", List(each(always, func(a clause) string { return c.name(a.needs[0]) })))
	}
	never, clauses := take(clauses, 1, 0)
	if never != nil {
		c.say(never, "Never: %s", Either(each(never, func(n clause) string { return c.name(n.has[0]) })))
	}
	return clauses
}

// groups words the options of which one is needed, and those that all exclude each other. It returns the other clauses.
func (c *configurator) groups(clauses []clause) (rest []clause) {
	pairs, clauses := take(clauses, 2, 0)
	exclusions, used := map[[2]term]clause{}, map[[2]term]bool{}
	for _, pair := range pairs {
		exclusions[[2]term(pair.has)] = pair
	}
	// exclusive returns the clauses by which no two of some options go together, or nil.
	exclusive := func(options []term) (found []clause) {
		for i, later := range options {
			for _, earlier := range options[:i] {
				pair, ok := exclusions[[2]term{earlier, later}]
				if found = append(found, pair); !ok {
					return nil
				}
			}
		}
		for _, pair := range found {
			used[[2]term(pair.has)] = true
		}
		return found
	}
	for _, choice := range clauses {
		if len(choice.needs) < 2 {
			rest = append(rest, choice)
			continue
		}
		sources, how := append(exclusive(choice.needs), choice), "at least"
		if len(sources) > 1 {
			how = "exactly"
		}
		switch options := List(c.names(choice.needs)); {
		case choice.has == nil:
			c.say(sources, "%s one of %s", Capital(how), options)
		case len(sources) > 1 && !needEach(clauses, choice):
			c.say(sources, "%s one of %s, and no two of these go together", c.subject(choice.has, "need"), options)
		default:
			c.say(sources, "%s %s one of %s", c.subject(choice.has, "need"), how, options)
		}
	}
	unused := func() []clause {
		return slices.DeleteFunc(slices.Clone(pairs), func(pair clause) bool { return used[[2]term(pair.has)] })
	}
	for _, options := range cliques(unused()) {
		c.say(exclusive(options), "At most one of %s", List(c.names(options)))
	}
	return append(rest, unused()...)
}

// needEach reports whether each of a choice's options needs what offers it, so that they are never had without.
func needEach(clauses []clause, choice clause) bool {
	return !slices.ContainsFunc(choice.needs, func(option term) bool {
		return !slices.ContainsFunc(clauses, func(c clause) bool {
			return len(c.has) == 1 && c.has[0] == option && slices.Equal(c.needs, choice.has)
		})
	})
}

// cliques returns the sets of three options or more of which every two are a pair.
func cliques(pairs []clause) [][]term {
	var options []term
	numbers := map[term]model.Var{}
	edges := each(pairs, func(pair clause) [2]model.Var {
		return [2]model.Var(each(pair.has, func(t term) model.Var {
			if _, seen := numbers[t]; !seen {
				numbers[t], options = model.Var(len(options)), append(options, t)
			}
			return numbers[t]
		}))
	})
	return each(model.CliqueCover(edges), func(clique []model.Var) []term {
		members := each(clique, func(n model.Var) term { return options[n] })
		slices.SortFunc(members, term.compare)
		return members
	})
}

// needs words the clauses that need one option or none, and joins those that share a side.
func (c *configurator) needs(clauses []clause) {
	const fewestShared = 3
	simple, rest := take(clauses, 1, 1)
	var lone []clause
	for _, same := range groupBy(simple, func(s clause) term { return s.needs[0] }) {
		if len(same) < fewestShared {
			lone = append(lone, same...)
		} else {
			c.say(same, "Each of %s needs %s", List(each(same, func(s clause) string { return c.name(s.has[0]) })), c.name(same[0].needs[0]))
		}
	}
	sides := func(s clause) (subject []term, verb string, object term) {
		if last := len(s.has) - 1; s.needs == nil {
			return s.has[:last], "exclude", s.has[last]
		}
		return s.has, "need", s.needs[0]
	}
	for _, same := range groupBy(append(lone, rest...), func(s clause) string { subject, verb, _ := sides(s); return verb + keyOf(subject) }) {
		subject, verb, _ := sides(same[0])
		objects := each(same, func(s clause) string { _, _, object := sides(s); return c.name(object) })
		if len(same) >= fewestShared {
			c.say(same, "%s each of %s", c.subject(subject, verb), List(objects))
			continue
		}
		for i, object := range objects {
			c.say(same[i:i+1], "%s %s", c.subject(subject, verb), object)
		}
	}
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
