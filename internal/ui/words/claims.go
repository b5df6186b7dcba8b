package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"elicit/internal/axes"
	"elicit/model"
)

// A phrase is what a sentence about a roster says of each of its subjects.
// With a noun it limits a number, which stands between before and the noun. Without, it says "never", or "always".
type phrase struct {
	verb                verb
	before, noun, after string
	always              bool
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
	if r.whoAxis >= 0 || r.dutyAxes == nil {
		return nil, nil, constraints
	}
	groups, rest := differences(r.Problem, constraints)
	termsOf := func(vars []model.Var, who int) []term {
		return each(vars, func(v model.Var) term { t, _ := r.term(v, model.OpEq, r.domain.At(who)); return t })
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
	duties := each(terms, r.duty)
	alike := len(slices.Compact(slices.Clone(duties))) == 1
	onePerson, length := first.who == last.who, last.at-first.at+1
	inARow := onePerson && length == n && len(groupBy(terms, func(t term) int { return t.at })) == n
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
		return r.count(each(terms, term.negated), limit{1, unlimited.most})
	case inARow:
		steps := each(duties, r.oneDay)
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

func (r *roster) readTally(c model.Constraint) (claim, bool) {
	t, ok := frame(r.term).tally(r.Problem, c)
	if !ok {
		return claim{}, false
	}
	if terms := t.counted(); terms != nil {
		return r.count(terms, t.limit)
	}
	var terms []term
	for _, a := range t.addends {
		terms = append(terms, a.terms...)
	}
	if w := weightOf(r.Problem, c); w != nil && r.dutyAxes == nil {
		return r.total(w.Name, terms, t.limit)
	}
	return r.weekends(t, terms)
}

// places returns the people and the days of some terms, each in order.
func places(terms []term) (people, days []int) {
	people, days = each(terms, func(t term) int { return t.who }), each(terms, func(t term) int { return t.at })
	slices.Sort(people)
	slices.Sort(days)
	return slices.Compact(people), slices.Compact(days)
}

// count words a limit on how many of some terms hold.
func (r *roster) count(terms []term, l limit) (claim, bool) {
	cells := 0
	for _, t := range terms {
		cells += t.values.len()
	}
	daily := united(slices.Clone(terms))
	if daily == nil || slices.ContainsFunc(daily, func(t term) bool { return r.duty(t) != r.duty(daily[0]) }) ||
		cells != len(daily)*daily[0].values.len() || len(groupBy(terms, func(t term) int { return t.values.len() })) > 1 && r.dutyAxes != nil {
		return claim{}, false
	}
	d := r.duty(daily[0])
	p, several := r.counting(d), r.dutyAxes != nil && len(terms) > len(daily)
	if several && (d.none || len(terms) != cells) {
		return claim{}, false
	} else if several && r.anyWork(d) {
		p.noun = r.shiftNoun
	}
	people, days := places(daily)
	if len(people) == 1 {
		return r.over(p, people[0], days, l), true
	}
	p = phrase{verb: has, noun: cmp.Or(r.people.noun, "person"), after: " on " + r.oneDay(d)}
	if r.anyWork(d) {
		p.after = map[bool]string{false: " at work", true: " off"}[d.none]
	}
	found, ok := r.cover(p, people, days, l)
	return found, ok && !several
}

// total words a limit on a weight.
func (r *roster) total(weight string, terms []term, l limit) (claim, bool) {
	p := phrase{verb: has, before: "a total " + weight + " of ", noun: " "}
	if isPlural(weight) {
		p = phrase{verb: has, noun: weight}
	}
	people, days := places(terms)
	if len(people) > 1 {
		return r.cover(p, people, days, l)
	}
	if r.shiftNoun != "" && axes.Mentions(weight, "minute", "hour") {
		p.verb = works
	}
	return r.over(p, people[0], days, l), true
}

// over places a limit on one person's days: all of them, a window, or any others.
func (r *roster) over(p phrase, who int, days []int, l limit) claim {
	all, n := span(0, len(r.days.labels)-1), len(days)
	switch {
	case n == len(all):
	case n == 1:
		p.after += " a " + r.days.noun
	case days[n-1]-days[0] < n && l == limit{unlimited.least, n - 1} && p.noun == r.days.noun:
		p.after += " in a row"
	case days[n-1]-days[0] < n:
		p.after += " in any " + Count(n, r.days.noun)
	default:
		p.after += " on " + r.days.list(days, all)
		return r.at(p, term{who: who}, len(all), l)
	}
	return r.at(p, term{who: who, at: days[0]}, n, l)
}

// cover places a limit on one day's people.
func (r *roster) cover(p phrase, people, days []int, l limit) (claim, bool) {
	if all := span(0, len(r.people.labels)-1); len(people) < len(all) {
		p.after += " among " + r.people.list(people, all)
	}
	p.ofDays = true
	return claim{phrase: p, limit: l, subject: days[0]}, len(days) == 1
}

// weekends words a tally that adds one for each weekend with a duty.
func (r *roster) weekends(t tally, terms []term) (claim, bool) {
	weekend := func(day int) bool {
		return r.days.weekdays[day] == time.Saturday || r.days.weekdays[day] == time.Sunday
	}
	people, days := places(terms)
	d := r.duty(terms[0])
	if r.days.weekdays == nil || len(people) > 1 || len(days) != len(terms) || d.none ||
		slices.ContainsFunc(terms, func(t term) bool { return r.duty(t) != d }) {
		return claim{}, false
	}
	for _, a := range t.addends {
		first := a.terms[0].at
		whole := slices.DeleteFunc(span(max(first-1, 0), min(first+1, len(r.days.labels)-1)), func(day int) bool { return !weekend(day) })
		if _, own := places(a.terms); a.amount != 1 || !slices.Equal(own, whole) {
			return claim{}, false
		}
	}
	p, all := r.counting(d), span(0, len(r.days.labels)-1)
	if p.noun, p.after = "weekend", ""; !r.anyWork(d) {
		p.after = " with " + r.oneDay(d)
	}
	if weekends := slices.DeleteFunc(slices.Clone(all), func(day int) bool { return !weekend(day) }); len(days) < len(weekends) {
		p.after += " among " + r.days.list(days, weekends)
	}
	return r.at(p, term{who: people[0]}, len(all), t.limit), true
}
