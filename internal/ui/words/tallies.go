package words

import (
	"cmp"
	"slices"
	"time"

	"elicit/internal/axes"
	"elicit/internal/lists"
	"elicit/model"
)

// readTally turns a count or a total on the roster into a claim.
func (r *roster) readTally(c model.Constraint) (claim, bool) {
	t, ok := frame(r.term).tally(r.Problem, c)
	if !ok {
		return claim{}, false
	}
	if terms := t.counted(); terms != nil {
		if found, ok := r.count(terms, t.limit); ok || t.limit != (limit{unlimited.least, len(terms) - 1}) {
			return found, ok
		}
		slices.SortStableFunc(terms, term.compare) // Not all of them may hold.
		return r.forbidding(terms)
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
	return lists.Keys(terms, func(t term) int { return t.who }), lists.Keys(terms, func(t term) int { return t.at })
}

// count words a limit on how many of some terms hold.
func (r *roster) count(terms []term, l limit) (claim, bool) {
	cells := 0
	for _, t := range terms {
		cells += t.values.len()
	}
	daily := united(slices.Clone(terms))
	if daily == nil || slices.ContainsFunc(daily, func(t term) bool { return r.duty(t) != r.duty(daily[0]) }) ||
		cells != len(daily)*daily[0].values.len() || len(lists.Group(terms, func(t term) int { return t.values.len() })) > 1 && r.dutyAxes != nil {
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
		p.after = pick(d.none, " off", " at work")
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
	all, n := lists.Span(0, len(r.days.labels)-1), len(days)
	switch {
	case n == len(all):
	case n == 1:
		p.after += " a " + r.days.noun
	case days[n-1]-days[0] < n && l == limit{unlimited.least, n - 1} && p.noun == r.days.noun:
		p.after += " in a row"
	case days[n-1]-days[0] < n:
		p.after += " in any " + Count(n, r.days.noun)
	default:
		p.after += " in all on " + r.days.list(days, all)
		return r.at(p, term{who: who}, len(all), l)
	}
	return r.at(p, term{who: who, at: days[0]}, n, l)
}

// cover places a limit on one day's people.
func (r *roster) cover(p phrase, people, days []int, l limit) (claim, bool) {
	if all := lists.Span(0, len(r.people.labels)-1); len(people) < len(all) {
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
		whole := slices.DeleteFunc(lists.Span(max(first-1, 0), min(first+1, len(r.days.labels)-1)), func(day int) bool { return !weekend(day) })
		if _, own := places(a.terms); a.amount != 1 || !slices.Equal(own, whole) {
			return claim{}, false
		}
	}
	p, all := r.counting(d), lists.Span(0, len(r.days.labels)-1)
	if p.noun, p.after = "weekend", ""; !r.anyWork(d) {
		p.after = " with " + r.oneDay(d)
	}
	if weekends := slices.DeleteFunc(slices.Clone(all), func(day int) bool { return !weekend(day) }); len(days) < len(weekends) {
		p.after += " among " + r.days.list(days, weekends)
	}
	return r.at(p, term{who: people[0]}, len(all), t.limit), true
}
