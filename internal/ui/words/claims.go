package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"elicit/internal/lists"
	"elicit/model"
)

// A phrase is what a sentence about a roster says of each of its subjects.
// With a noun it limits a number, which stands between before and the noun. Without, it says "never", or "always".
type phrase struct {
	verb                verb
	before, noun, after string
	always              bool
	// when names the days, unless it holds on all.
	when string
	// ofDays says that its subjects are days, and not people.
	ofDays bool
	// It can apply from any day between these two, and lasts for length days.
	first, last, length int
	// needs holds duties that it takes, one from each set that is not empty, to break it.
	needs [2]set
	// stretch says that it forbids runs of just the length in its limit.
	stretch bool
}

// A claim is a phrase for one subject, from one day.
type claim struct {
	phrase
	limit
	subject, day int
	sources      []model.Constraint
}

// read turns the constraints on the roster into claims, and returns the others.
func (r *roster) read(constraints []model.Constraint) (claims []claim, rest []model.Constraint) {
	claims, nogoods, constraints := r.readDifferences(constraints)
	var single []nogood // These stay apart, or one day's leave would cut a standing ban in two.
	for _, c := range constraints {
		if n, ok := frame(r.term).nogood(r.Problem, c); ok && len(n.terms) == 1 {
			single = append(single, n)
		} else if ok {
			nogoods = append(nogoods, n)
		} else if found, ok := r.readTally(c); ok {
			found.sources = []model.Constraint{c}
			claims = append(claims, found)
		} else {
			rest = append(rest, c)
		}
	}
	for _, n := range append(single, merged(nogoods)...) {
		if found, ok := r.forbidding(n.terms); ok {
			found.sources = n.sources
			claims = append(claims, found)
		} else {
			rest = append(rest, n.sources...)
		}
	}
	return claims, r.Distinct(rest)
}

// readDifferences reads cells that must differ, where their values are people: nobody does two of those duties.
func (r *roster) readDifferences(constraints []model.Constraint) (claims []claim, nogoods []nogood, rest []model.Constraint) {
	if r.whoAxis >= 0 || r.dutyAxes == nil || r.vacancy < r.domain.Len() {
		return nil, nil, constraints
	}
	groups, rest := differences(r.Problem, constraints)
	termsOf := func(vars []model.Var, who int) []term {
		return lists.Map(vars, func(v model.Var) term { t, _ := r.term(v, model.OpEq, r.domain.At(who)); return t })
	}
	for _, g := range groups {
		if slices.ContainsFunc(g.vars, func(v model.Var) bool { return r.places[v].Family != r.family }) {
			rest = append(rest, g.sources...)
			continue
		}
		for who := range r.people.labels {
			terms, sources := termsOf(g.vars, who), g.sources
			if who > 0 {
				sources = nil // One claim that cites them is enough.
			}
			days := united(slices.Clone(terms))
			if len(days) == 2 && days[0].values != days[1].values {
				nogoods = append(nogoods, nogood{days, sources})
			} else if found, ok := r.count(terms, limit{unlimited.least, 1}); ok && len(terms) > len(days) || ok && len(days) > 2 {
				found.sources = sources
				claims = append(claims, found)
			} else if len(terms) == 2 {
				nogoods = append(nogoods, nogood{days, sources})
			} else {
				rest = append(rest, sources...)
			}
		}
	}
	return claims, nogoods, rest
}

// at places a phrase that lasts some days, and could start on any day that leaves room for them.
func (r *roster) at(p phrase, t term, length int, l limit) claim {
	p.length, p.last = length, len(r.days.labels)-length
	return claim{phrase: p, limit: l, subject: t.who, day: t.at}
}

// forbidding words terms that cannot all hold.
func (r *roster) forbidding(terms []term) (claim, bool) {
	n, first, last := len(terms), terms[0], terms[len(terms)-1]
	duties := lists.Map(terms, r.duty)
	alike := len(slices.Compact(slices.Clone(duties))) == 1
	onePerson, length := first.who == last.who, last.at-first.at+1
	inARow := onePerson && length == n && len(lists.Group(terms, func(t term) int { return t.at })) == n
	switch inner := duties[min(1, n-1)]; {
	case slices.ContainsFunc(duties, func(d duty) bool { return d.values == 0 }):
		return claim{}, false
	case n == 1:
		var p phrase
		if p.always = inner.none; p.always {
			inner = r.duty(first.negated())
		}
		p.verb, p.before = r.doing(inner)
		return r.at(p, first, 1, unlimited), true
	case inARow && alike:
		p := r.counting(inner)
		p.after += " in a row"
		return r.at(p, first, n, limit{unlimited.least, n - 1}), true
	case inARow && n > 2 && duties[0] == duties[n-1] && duties[0] == r.duty(terms[1].negated()) && len(slices.Compact(slices.Clone(duties))) == 3:
		p := r.counting(inner)
		p.before, p.stretch = "stretches of ", true
		found := r.at(p, terms[1], n-1, limit{n - 2, n - 2})
		found.first = 1
		return found, true
	case onePerson && n == 2 && length > 1:
		return r.at(r.succession(duties[0], duties[1], length-1), first, length, unlimited), true
	case alike && duties[0].none:
		return r.count(lists.Map(terms, term.negated), limit{1, unlimited.most})
	case inARow:
		steps := lists.Map(duties, r.oneDay)
		return r.at(phrase{verb: has, before: strings.Join(steps, ", then ")}, first, n, unlimited), true
	}
	return r.count(terms, limit{unlimited.least, n - 1})
}

func (r *roster) oneDay(d duty) string {
	_, object := r.doing(d)
	return cmp.Or(object, "a working "+r.days.noun)
}

func (r *roster) succession(earlier, later duty, gap int) (p phrase) {
	when := "the " + r.days.noun
	if gap > 1 {
		when = Count(gap, r.days.noun)
	}
	p.verb, p.before = r.doing(later)
	p.before = strings.TrimSpace(fmt.Sprintf("%s %s after %s", p.before, when, r.oneDay(earlier)))
	for i, d := range []duty{earlier, later} {
		if !d.none {
			p.needs[i] = d.values
		}
	}
	return p
}
