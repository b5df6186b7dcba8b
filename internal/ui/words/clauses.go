package words

import (
	"slices"

	"elicit/internal/lists"
	"elicit/model"
)

// take splits off the clauses that have and need so many options.
func take(clauses []clause, has, needs int) (taken, rest []clause) {
	return lists.Split(clauses, func(c clause) bool { return len(c.has) == has && len(c.needs) == needs })
}

// fixed words what is always there and what never is, and returns the other clauses.
func (c *configurator) fixed(clauses []clause) []clause {
	always, clauses := take(clauses, 0, 1)
	if always != nil {
		c.say(always, "Always: %s", List(lists.Map(always, func(a clause) string { return c.name(a.needs[0]) })))
	}
	never, clauses := take(clauses, 1, 0)
	for i := 0; i < len(never); i++ { // What needs one of them is never there either.
		var dependent []clause
		dependent, clauses = lists.Split(clauses, func(d clause) bool { return len(d.has) == 1 && slices.Equal(d.needs, never[i].has) })
		never = append(never, dependent...)
	}
	if never != nil {
		options := lists.Group(never, func(n clause) term { return n.has[0] })
		c.say(never, "Never: %s", Either(lists.Map(options, func(same []clause) string { return c.name(same[0].has[0]) })))
	}
	return clauses
}

// together words the options that each need all the others, and returns the other clauses.
func (c *configurator) together(clauses []clause) []clause {
	simple, rest := take(clauses, 1, 1)
	needs, reach := map[term][]term{}, map[term][]term{}
	for _, s := range simple {
		needs[s.has[0]] = append(needs[s.has[0]], s.needs[0])
	}
	for option := range needs {
		found := []term{option}
		for i := 0; i < len(found); i++ {
			found = append(found, slices.DeleteFunc(slices.Clone(needs[found[i]]), func(t term) bool { return slices.Contains(found, t) })...)
		}
		reach[option] = slices.SortedFunc(slices.Values(found), term.compare)
	}
	mutual, simple := lists.Split(simple, func(s clause) bool { return slices.Contains(reach[s.needs[0]], s.has[0]) })
	for _, same := range lists.Group(mutual, func(s clause) string { return keyOf(reach[s.has[0]]) }) {
		options := slices.SortedFunc(slices.Values(lists.Map(same, func(s clause) term { return s.has[0] })), term.compare)
		c.say(same, "All or none of %s", List(c.names(slices.Compact(options))))
	}
	return append(simple, rest...)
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
			return len(c.has) == 1 && c.has[0] == option && len(c.needs) == 1 && slices.Equal(c.needs, choice.has)
		})
	})
}

// cliques returns the sets of three options or more of which every two are a pair.
func cliques(pairs []clause) [][]term {
	var options []term
	numbers := map[term]model.Var{}
	edges := lists.Map(pairs, func(pair clause) [2]model.Var {
		return [2]model.Var(lists.Map(pair.has, func(t term) model.Var {
			if _, seen := numbers[t]; !seen {
				numbers[t], options = model.Var(len(options)), append(options, t)
			}
			return numbers[t]
		}))
	})
	return lists.Map(model.CliqueCover(edges), func(clique []model.Var) []term {
		members := lists.Map(clique, func(n model.Var) term { return options[n] })
		slices.SortFunc(members, term.compare)
		return members
	})
}

// needs words the clauses that need one option or none, and joins those that share a side.
func (c *configurator) needs(clauses []clause) {
	const fewestShared = 3
	simple, rest := take(clauses, 1, 1)
	var lone []clause
	for _, same := range lists.Group(simple, func(s clause) term { return s.needs[0] }) {
		if len(same) < fewestShared {
			lone = append(lone, same...)
		} else {
			c.say(same, "Each of %s needs %s", List(lists.Map(same, func(s clause) string { return c.name(s.has[0]) })), c.name(same[0].needs[0]))
		}
	}
	sides := func(s clause) (subject []term, verb string, object term) {
		if last := len(s.has) - 1; s.needs == nil {
			return s.has[:last], "exclude", s.has[last]
		}
		return s.has, "need", s.needs[0]
	}
	for _, same := range lists.Group(append(lone, rest...), func(s clause) string { subject, verb, _ := sides(s); return verb + keyOf(subject) }) {
		subject, verb, _ := sides(same[0])
		objects := lists.Map(same, func(s clause) string { _, _, object := sides(s); return c.name(object) })
		if len(same) >= fewestShared {
			c.say(same, "%s each of %s", c.subject(subject, verb), List(objects))
			continue
		}
		for i, object := range objects {
			c.say(same[i:i+1], "%s %s", c.subject(subject, verb), object)
		}
	}
}
