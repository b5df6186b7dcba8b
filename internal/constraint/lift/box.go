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
		b.each(b.sets, nil, func(tuple []int) bool {
			it := t.items[tupleKey(tuple)]
			covered[it], b.items = true, append(b.items, it)
			return true
		})
		boxes = append(boxes, b)
	}
	return boxes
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
	pins           []*axis
}

// write returns the rule, and the axes on whose size it depends.
func (b *box) write(p *model.Problem) (text string, pinned []*axis) {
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
	if filter, ok := x.byWeekday(chosen); ok && w.params[k].alone {
		w.loop(k, x.letters, x.name+filter)
	} else if side > 1 && side*side == x.size && len(w.sets[k]) == side && !slices.ContainsFunc(w.sets[k], func(i int) bool { return i%side != 0 }) {
		w.loop(k, x.letters, x.name)
		w.roots[k] = "sqrt(size(" + x.name + "))"
		w.where = append(w.where, w.names[k]+" % "+w.roots[k]+" == 0")
	} else if len(w.sets[k]) > 1 || x.size == 1 || open {
		needed := most
		if open {
			needed = anyShare
		} else if len(w.items[0].constraint.Scope) == 1 && x.named() { // A ban is seldom meant for a newcomer.
			needed = nearlyAll
		}
		filter, portable := x.filter(chosen, needed)
		w.loop(k, x.letters, x.name+filter)
		// Cells that lie half an axis apart may be as far apart as it allows.
		w.pin(x, portable && (x.weekdays != nil || 2*w.params[k].reach < x.size))
	}
}

func (w *writer) loop(k int, letters, over string) {
	w.names[k] = w.namer.name(letters)
	w.binders = append(w.binders, w.names[k]+" in "+over)
}

func (w *writer) pin(x *axis, portable bool) {
	if !portable {
		w.pins = append(w.pins, x)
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
	h, l := w.holes[k], w.links[k]
	if w.names[l.param] != "" {
		return model.Shifted(w.names[l.param], l.offset)
	}
	i := w.sets[l.param][0] + l.offset
	text, portable := h.axis.label(i)
	// On an axis of two, both ends may as well be the whole of it.
	switch end := h.axis.numbered && !h.axis.dated && h.axis.size > 2; {
	case h.width > 1:
		text, portable = strconv.Itoa(i), false
	case end && i == 0:
		text, portable = "0", true
	case end && i == h.axis.size-1:
		text, portable = "last", true
	}
	w.pin(h.axis, portable)
	return text
}
