package words

import (
	"cmp"
	"slices"
	"strings"

	"elicit/internal/axes"
	"elicit/internal/lists"
	"elicit/model"
)

// mostPeople bounds the values that are taken for people, each of whom gets a claim of their own.
const mostPeople = 500

// shiftNouns are the names and first labels by which an axis of duties is recognised.
var shiftNouns = []string{"shift", "duty", "duties", "post", "role", "early", "late", "night", "morning", "evening"}

// A roster is an array that runs over time, read as who does what on which day. Either of who and what may be
// an axis, or the cells' values: a nurse's row holds shifts, and a shift's column holds nurses.
type roster struct {
	*model.Problem
	places []axes.Place
	family *axes.Family
	domain *model.Domain

	dayAxis   int
	whoAxis   int   // Negative where the values are people, or there is only one row.
	dutyAxes  []int // Empty where the values are duties.
	vacancy   int   // Where the values are people, the index of one that is nobody, or else one past them all.
	people    dimension
	days      dimension
	duties    []string
	off       set    // The duty that is none, if there is one.
	shiftNoun string // Empty where the rows are not people, and have things rather than work them.
}

func rostersOf(p *model.Problem) (rosters []*roster) {
	places := axes.Locate(p)
	for _, members := range lists.Group(places, func(place axes.Place) *axes.Family { return place.Family }) {
		if f := members[0].Family; f != nil && !slices.Contains(f.At, -1) {
			if r := (&roster{Problem: p, places: places, family: f, domain: p.Variables[f.At[0]].Domain}); r.recognise() {
				rosters = append(rosters, r)
			}
		}
	}
	return rosters
}

func (r *roster) dimension(axis int) dimension {
	x, array := r.family.Axes[axis], r.Variables[r.family.At[0]].Array
	d := dimension{noun: cmp.Or(x.Name, "row"), labels: x.Labels, weekdays: x.Weekdays()}
	if array != nil {
		d.labels = axisOf(array, axis).labels
	}
	switch {
	case d.weekdays != nil && (array == nil || !axes.Mentions(d.noun, "week", "month")):
		d.noun = "day"
	case array == nil:
		d.noun = ""
	case axes.Mentions(d.noun, "name", "staff"):
		d.noun = "person"
	default:
		d.noun = singular(strings.ToLower(d.noun))
	}
	return d
}

// recognise tells the axes apart by their names and labels, and reports whether the array is a roster.
func (r *roster) recognise() bool {
	all := lists.Map(lists.Span(0, len(r.family.Axes)-1), r.dimension)
	if r.dayAxis = slices.IndexFunc(all, func(d dimension) bool { return d.weekdays != nil }); r.dayAxis < 0 {
		r.dayAxis = slices.IndexFunc(all, func(d dimension) bool { return axes.OfTime(d.noun) })
	}
	if _, hasBlank := r.Blank(r.family.At[0]); r.dayAxis < 0 && hasBlank && len(all) == 2 { // As in a sheet, in whatever language.
		r.dayAxis = 1
	}
	if r.dayAxis < 0 || r.domain.Len() > mostPeople {
		return false
	}
	r.days, r.whoAxis, r.vacancy = all[r.dayAxis], -1, r.domain.Len()
	r.days.ordered = true
	others := without(lists.Span(0, len(all)-1), []int{r.dayAxis})
	off, hasOff := axes.Off(r.Problem, r.family.At[0])
	values := lists.Map(r.domain.Values(), func(v model.Value) string { return r.domain.Literal(v).String() })
	who := slices.IndexFunc(others, func(d int) bool { return axes.OfPeople(all[d].noun) })
	shift := slices.IndexFunc(others, func(d int) bool { return axes.Mentions(all[d].noun+" "+all[d].labels[0], shiftNouns...) })
	onCall := len(others) == 0 && (axes.OfPeople(r.family.Name) || axes.Mentions(r.family.Name, "oncall", "call"))
	switch {
	case who >= 0 && len(others) > 1 && hasOff && len(values) == 2:
		r.whoAxis, r.people = others[who], all[others[who]]
		r.dutiesAlong(all, slices.Delete(others, who, who+1))
	case who < 0 && !slices.Contains(values, "off") && (shift >= 0 || onCall):
		if r.people.labels = values; hasOff { // An empty post is nobody's.
			r.vacancy, _ = r.domain.Index(off)
			r.people.labels = slices.Delete(values, r.vacancy, r.vacancy+1)
		}
		if axes.OfPeople(r.family.Name) {
			r.people.noun = singular(r.family.Name)
		}
		if !r.domain.Named() {
			r.people.labels = lists.Map(r.people.labels, func(n string) string { return cmp.Or(r.people.noun, "number") + " " + n })
		}
		r.dutiesAlong(all, others)
	case len(others) <= 1 && (r.domain.Named() || hasOff):
		r.duties, r.people.labels = values, []string{"The " + cmp.Or(r.family.Name, "plan")}
		if len(others) == 1 {
			r.whoAxis, r.people = others[0], all[others[0]]
		}
		if i, _ := r.domain.Index(off); hasOff {
			r.off = 1 << i
		}
		if who >= 0 || len(others) == 1 && axes.Mentions(r.family.Name, "roster", "rota") {
			r.shiftNoun = "shift"
		}
	}
	return len(r.people.labels) > 0 && len(r.duties) > 0 && len(r.duties) <= widestSet
}

// dutiesAlong makes a duty of each combination of places on some axes.
func (r *roster) dutiesAlong(all []dimension, dutyAxes []int) {
	r.dutyAxes, r.duties, r.shiftNoun = dutyAxes, []string{""}, "shift"
	for _, axis := range dutyAxes {
		var longer []string
		for _, duty := range r.duties[:min(len(r.duties), widestSet+1)] {
			longer = append(longer, lists.Map(all[axis].labels, func(label string) string { return strings.TrimSpace(duty + " " + label) })...)
		}
		r.duties = longer
	}
}

// term implements frame.
func (r *roster) term(v model.Var, op model.Op, value model.Value) (term, bool) {
	place := r.places[v]
	if place.Family != r.family || op != model.OpEq {
		return term{}, false
	}
	t := term{at: place.Index[r.dayAxis]}
	index, _ := r.domain.Index(value)
	if r.whoAxis >= 0 {
		t.who = place.Index[r.whoAxis]
	}
	if r.dutyAxes == nil {
		t.values, t.domain = 1<<index, fullSet(len(r.duties))
		return t, true
	}
	duty := 0
	for _, axis := range r.dutyAxes {
		duty = duty*len(r.family.Axes[axis].Labels) + place.Index[axis]
	}
	if t.values = 1 << duty; r.whoAxis < 0 {
		if t.who = index; index > r.vacancy {
			t.who--
		}
		return t, index != r.vacancy
	}
	if off, _ := axes.Off(r.Problem, v); value == off {
		t.none = true
	}
	return t, true
}

// A duty is what a term says of a day: that one of some duties is done, or that none of them is.
type duty struct {
	values set
	none   bool
}

func (r *roster) duty(t term) duty {
	if t.values&r.off != 0 {
		return duty{t.negated().values, true}
	}
	return duty{t.values, t.none}
}

// anyWork reports whether a duty is about working at all.
func (r *roster) anyWork(d duty) bool { return d.values|r.off == fullSet(len(r.duties)) }

// names lists duties. Where they have parts, such as the posts of a shift, a whole one goes by its own name.
func (r *roster) names(values set) string {
	var names []string
	if len(r.dutyAxes) > 1 {
		outer := r.dimension(r.dutyAxes[0]).labels
		parts := len(r.duties) / len(outer)
		for i, label := range outer {
			if whole := fullSet(parts) << (i * parts); values&whole == whole {
				names, values = append(names, label), values&^whole
			}
		}
	}
	return Either(append(names, lists.Map(values.members(), func(i int) string { return r.duties[i] })...))
}

// shift names a duty as in "night shift", unless its label says so already.
func (r *roster) shift(d duty) string {
	name := r.names(d.values)
	return name + pick(endsWith(strings.ToLower(name), r.shiftNoun, "duty"), "", " "+r.shiftNoun)
}

// A verb is in the forms that follow "each", "they" and "last month, nobody".
type verb struct{ one, many, past string }

var works, has = verb{"works", "work", "worked"}, verb{"has", "have", "had"}

// doing words a duty on one day. The object is empty for work of any kind.
func (r *roster) doing(d duty) (v verb, object string) {
	day := r.days.noun
	switch {
	case d.none && r.anyWork(d):
		return has, "a " + day + " off"
	case d.none:
		return has, "a " + day + " without " + r.names(d.values)
	case r.shiftNoun == "":
		return has, r.names(d.values)
	case r.anyWork(d):
		return works, ""
	}
	return works, "the " + r.shift(d)
}

// counting words a number of days with a duty: the noun that follows the number, and what follows that.
func (r *roster) counting(d duty) phrase {
	switch {
	case d.none && r.anyWork(d):
		return phrase{verb: has, noun: r.days.noun, after: " off"}
	case d.none:
		return phrase{verb: has, noun: r.days.noun, after: " without " + r.names(d.values)}
	case r.shiftNoun == "":
		return phrase{verb: has, noun: r.days.noun, after: " of " + r.names(d.values)}
	case r.anyWork(d):
		return phrase{verb: works, noun: r.days.noun}
	}
	return phrase{verb: works, noun: r.shift(d), needs: [2]set{d.values}}
}
