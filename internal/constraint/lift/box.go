package lift

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/model"
)

// A box is a set of values for each parameter of a template. Each combination that makes sense is in the network.
type box struct {
	*template
	sets  [][]int // Ascending.
	items []*item
	open  []int // The parameters to write by their exceptions, however many.
}

// boxes covers the template's tuples. Each box grows from one of them, by its last parameter first.
func (t *template) boxes() (boxes []*box) {
	slices.SortFunc(t.tuples, slices.Compare)
	// lines gives, for each parameter, its values among the tuples that agree in all the others.
	lines := make([]map[string][]int, len(t.params))
	without := func(tuple []int, k int) string { return tupleKey(tuple[:k]) + tupleKey(tuple[k+1:]) }
	for k := range lines {
		lines[k] = map[string][]int{}
		for _, tuple := range t.tuples {
			key := without(tuple, k)
			lines[k][key] = append(lines[k][key], tuple[k])
		}
	}
	covered := map[*item]bool{}
	for _, seed := range t.tuples {
		if it := t.items[tupleKey(seed)]; covered[it] || it.implied {
			continue
		}
		b := &box{template: t}
		for _, value := range seed {
			b.sets = append(b.sets, []int{value})
		}
		corner := slices.Clone(seed) // With the greatest values so far, which leave most room below them.
		for k := range slices.Backward(seed) {
			b.sets[k] = slices.DeleteFunc(slices.Clone(lines[k][without(corner, k)]), func(value int) bool { return !b.admits(k, value) })
			corner[k] = slices.Max(b.sets[k])
		}
		b.untie(seed)
		b.each(b.sets, nil, func(tuple []int) bool {
			it := t.items[tupleKey(tuple)]
			covered[it], b.items = true, append(b.items, it)
			return true
		})
		boxes = append(boxes, b)
	}
	return boxes
}

// untie shrinks the box to its seed along the named axes on which it ties some rows to their neighbours, or to their order.
// Those would be other people where the list has changed.
func (b *box) untie(seed []int) {
	for k, p := range b.params {
		ordered := slices.ContainsFunc(b.order, func(pair [2]int) bool { return pair[0] == k || pair[1] == k })
		if p.axis == nil || !p.axis.named() || p.reach == 0 && !ordered || 2*p.reach < p.size && b.selection(k).others() == nil {
			continue
		}
		for other, q := range b.params {
			if q.axis == p.axis {
				b.sets[other] = seed[other : other+1]
			}
		}
	}
}

// each visits the combinations that are in order and within the arrays, until told to stop.
func (b *box) each(sets [][]int, tuple []int, visit func([]int) bool) bool {
	k := len(tuple)
	if k == len(sets) {
		return visit(tuple)
	}
	follows := k > 0 && slices.Contains(b.order, [2]int{k - 1, k})
	for _, value := range sets[k] {
		if value+b.params[k].reach < b.params[k].size && (!follows || value > tuple[k-1]) && !b.each(sets, append(tuple, value), visit) {
			return false
		}
	}
	return true
}

// slice visits the combinations in which parameter k has one value.
func (b *box) slice(k, value int, visit func([]int) bool) bool {
	set := b.sets[k]
	defer func() { b.sets[k] = set }()
	b.sets[k] = []int{value}
	return b.each(b.sets, make([]int, 0, len(b.sets)), visit)
}

func (b *box) admits(k, value int) (some bool) {
	return b.slice(k, value, func(tuple []int) bool {
		some = true
		return b.template.items[tupleKey(tuple)] != nil
	}) && some
}

func (b *box) selection(k int) selection {
	return selection{b.params[k].size, b.sets[k], func(value int) bool { return b.slice(k, value, func([]int) bool { return false }) }}
}

var number = regexp.MustCompile(`\d+`)

// form is the same for boxes that differ only in their numbers and their sets.
func (b *box) form() string {
	return number.ReplaceAllString(b.key, "")
}

// A writer writes a box as a rule.
type writer struct {
	*box
	namer          namer
	names          []string // By parameter; empty for one that has a single value.
	roots          []string // By parameter, where it starts blocks whose side is the square root of the size.
	binders, where []string
	pins           []string
}

// write returns the rule, and what it requires of a problem.
func (b *box) write(p *model.Problem) (text string, pinned []string) {
	n := len(b.params)
	w := writer{box: b, namer: namer{p, slices.Clone(b.names)}, names: make([]string, n), roots: make([]string, n), pins: slices.Clone(b.pinned)}
	for k := range n {
		w.bind(k)
	}
	for _, pair := range b.order {
		if w.names[pair[0]] != "" || w.names[pair[1]] != "" {
			w.where = append(w.where, w.number(pair[0])+" < "+w.number(pair[1]))
		}
	}
	if w.binders != nil {
		text = "for " + strings.Join(w.binders, ", ")
		if w.where != nil {
			text += " where " + strings.Join(w.where, " && ")
		}
		text += ": "
	}
	var body strings.Builder
	for _, part := range b.parts {
		body.WriteString(w.part(part))
	}
	return text + body.String(), w.pins
}

// bind writes the loop of parameter k, unless it has one value only.
func (w *writer) bind(k int) {
	x, chosen, open := w.params[k].axis, w.selection(k), slices.Contains(w.open, k)
	if x == nil {
		array := w.params[k].array
		domain := w.namer.problem.Variables[array.First].Domain
		w.loop(k, "vw", "values("+model.Spell(array.Name)+")"+chosen.filter(most, func(i int) string {
			if value := domain.Literal(domain.At(i)); value.Name != "" {
				return word(value.Name)
			}
			return strconv.Itoa(domain.At(i))
		}))
		return
	}
	side := w.params[k].reach + 1
	switch filter, ok := x.byWeekday(chosen); {
	case ok && w.params[k].alone && w.travels(k):
		w.loop(k, x.letters, x.name+filter)
		// A limit on each week would pass over the part-weeks at the ends of a month.
		if weekly := filter != "" && w.params[k].window && side > 2; weekly && x.WholeWeeks() && w.sets[k][0] == 0 {
			w.pins = append(w.pins, "whole_weeks("+x.name+")")
		} else {
			w.pin(x, !weekly)
		}
	case side > 1 && side*side == x.size && len(w.sets[k]) == side && !slices.ContainsFunc(w.sets[k], func(i int) bool { return i%side != 0 }):
		w.loop(k, x.letters, x.name)
		w.roots[k] = "sqrt(size(" + x.name + "))"
		w.where = append(w.where, w.names[k]+" % "+w.roots[k]+" == 0")
	case len(w.sets[k]) > 1 || x.size == 1 || open:
		needed := most
		if open {
			needed = anyShare
		} else if len(w.items[0].constraint.Scope) == 1 && x.named() { // A ban is seldom meant for a newcomer.
			needed = nearlyAll
		}
		filter, portable := x.filter(chosen, needed)
		w.loop(k, x.letters, x.name+filter)
		w.pin(x, portable && w.travels(k))
	}
}

// travels reports whether the cells of parameter k would lie as they do on a longer axis. Those that are half of it apart
// may be as far apart as it allows, unless they are a run of days or a week apart. "Any two days" may mean those of one week.
func (w *writer) travels(k int) bool {
	p, offsets := w.params[k], map[int]bool{}
	for _, l := range w.links {
		if l.param == k {
			offsets[l.offset] = true
		}
	}
	near := 2*p.reach < p.size || p.axis.weekdays != nil && (p.window || len(offsets) > p.reach || p.reach == 7)
	return near && (p.alone || !p.axis.timed)
}

func (w *writer) loop(k int, letters, over string) {
	w.names[k] = w.namer.name(letters)
	w.binders = append(w.binders, w.names[k]+" in "+over)
}

func (w *writer) pin(x *axis, portable bool) {
	if !portable {
		w.pins = append(w.pins, x.sameSize())
	}
}

// number writes a parameter for use in arithmetic.
func (w *writer) number(k int) string {
	if w.names[k] != "" {
		return w.names[k]
	}
	w.pin(w.params[k].axis, w.sets[k][0] == 0)
	return strconv.Itoa(w.sets[k][0])
}

func (w *writer) part(p part) string {
	switch {
	case p.kind == indexPart:
		return w.index(p.hole)
	case p.kind == widthPart && w.roots[w.links[p.hole].param] != "":
		return w.roots[w.links[p.hole].param] + " - 1"
	case p.kind == valuePart && w.varied == valuePart:
		return w.names[len(w.names)-1]
	case p.kind == boundPart && w.varied == boundPart:
		return w.number(w.order[0][1]) + " - " + w.number(w.order[0][0])
	}
	return p.text
}

func (w *writer) index(k int) string {
	x, l := w.holes[k].axis, w.links[k]
	if w.names[l.param] != "" {
		return model.Shifted(w.names[l.param], l.offset)
	}
	fixed := map[int]bool{}
	for n, other := range w.links {
		if w.holes[n].axis == x && w.names[other.param] == "" {
			fixed[w.sets[other.param][0]+other.offset] = true
		}
	}
	// The last row may be the last by chance, unless the rule ties it to the first. On an axis of two, both may as well be the whole.
	i, ends := w.sets[l.param][0]+l.offset, x.timed || fixed[0] && fixed[x.size-1]
	text, portable := x.label(i)
	switch end := x.numbered && !x.dated && x.size > 2 && (ends || x.Labels == nil); {
	case w.holes[k].width > 1:
		text, portable = strconv.Itoa(i), false
	case end && i == 0:
		text, portable = "0", true
	case end && i == x.size-1:
		text, portable = "last", ends
	}
	w.pin(x, portable)
	return text
}
