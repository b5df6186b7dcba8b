package utility

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// Limits on a model. The work of a fit grows with the cube of its weights.
const (
	MaxWeights = 1200
	// MaxPersonal bounds the weights in which people differ. They share the rest.
	MaxPersonal = 48
	// About MostPairs are made of a large table's ratings or rankings; or FewestPairs, where swaps give the rules.
	MostPairs   = 100_000
	FewestPairs = 5000
	mostCells   = 1 << 14
)

// None is the parent of a term that has none, and says that neither attribute of a term is bent.
const None = -1

// labelSize makes the prior expect little of an option's place in its task.
const labelSize = 0.2

// A block is a run of weights: the products of two bases' vectors. One attribute alone is paired with a constant.
type block struct {
	events.Term
	start int
	// bases has that of the lower attribute first, so that a term can change its direction and keep its weights.
	bases [2]*basis
}

func (b block) size() int { return b.bases[0].size * b.bases[1].size }

// appendTo appends the block's features, given its bases' vectors.
func (b block) appendTo(features, first, second sparse) sparse {
	for _, e := range first {
		for _, f := range second {
			features = append(features, entry{b.start + e.column*b.bases[1].size + f.column, e.value * f.value})
		}
	}
	return features
}

// block is the one for a term. It is empty if the attributes cannot have the term.
func (s *Space) block(t events.Term) block {
	b := block{Term: t, bases: [2]*basis{{}, {}}}
	switch {
	case t.Child < 0 || t.Parent < None || max(t.Child, t.Parent) >= len(s.factors) || t.Child == t.Parent:
	case t.Parent == None && t.Bent == t.Child:
		b.bases = [2]*basis{&s.factors[t.Child].bend, &s.factors[t.Child].constant}
	case t.Parent == None && t.Bent == None:
		b.bases = [2]*basis{&s.factors[t.Child].free, &s.factors[t.Child].constant}
	case t.Parent != None && slices.Contains([]int{None, t.Child, t.Parent}, t.Bent):
		for side, attribute := range []int{min(t.Child, t.Parent), max(t.Child, t.Parent)} {
			if b.bases[side] = &s.factors[attribute].contrast; attribute == t.Bent {
				b.bases[side] = &s.factors[attribute].bend
			}
		}
	}
	return b
}

// A Design says what each weight of a model stands for: choosing none, each label, each attribute, and then each term.
type Design struct {
	*Space
	Terms  []events.Term
	Size   int
	blocks []block
}

// Design lays out the weights of a model with these terms. It refuses terms that the attributes cannot have, and too many weights.
func (s *Space) Design(terms ...events.Term) (*Design, error) {
	d := &Design{Space: s, Terms: terms, Size: 1 + len(s.data.Labels)}
	for attribute := range s.factors {
		f := &s.factors[attribute]
		d.add(block{Term: events.Term{Child: attribute, Parent: None, Bent: None}, bases: [2]*basis{&f.own, &f.constant}})
	}
	for i, term := range terms {
		if d.add(s.block(term)) == 0 || slices.Contains(terms[:i], term) {
			return nil, fmt.Errorf("the table's attributes cannot have the term %+v", term)
		}
	}
	if d.Size > MaxWeights {
		return nil, fault.Inputf("the attributes need %d weights, and a model has at most %d", d.Size, MaxWeights).
			WithHint("group the values of the attributes that have the most, or leave those out with --ignore")
	}
	net := d.Unruled()
	for attribute, table := range net.Tables {
		if contexts, ok := net.Attributes.Contexts(append(table.Parents, attribute)); !ok || contexts > mostCells {
			return nil, errors.New("an attribute has too many parents")
		}
	}
	if _, cycle := net.Acyclic(); cycle != nil {
		return nil, errors.New(cycle.Msg)
	}
	return d, nil
}

// With returns the design with one more term, or nil if it cannot have it.
func (d *Design) With(term events.Term) *Design {
	wider, _ := d.Design(append(slices.Clone(d.Terms), term)...)
	return wider
}

func (d *Design) add(b block) (size int) {
	b.start = d.Size
	d.blocks, d.Size = append(d.blocks, b), d.Size+b.size()
	return b.size()
}

// Unruled returns the net with the terms' arcs, and no rules.
func (d *Design) Unruled() *model.CPNet {
	parents := make([]events.ParentSet, len(d.Attributes))
	for _, term := range d.Terms {
		if term.Parent != None {
			parents[term.Child] |= events.SetOf(term.Parent)
		}
	}
	return swaps.Unruled(d.Attributes, parents)
}

// personal lists the weights in which people may differ: that of choosing none, the attributes' own, the smallest first, and the curves.
func (d *Design) personal() []int {
	personal, blocks := []int{0}, slices.Clone(d.blocks)
	slices.SortStableFunc(blocks[:len(d.factors)], func(a, b block) int { return cmp.Compare(a.size(), b.size()) })
	for _, b := range blocks {
		if len(personal)+b.size() <= MaxPersonal && b.Parent == None {
			for i := range b.size() {
				personal = append(personal, b.start+i)
			}
		}
	}
	return personal
}

// Observer returns one for a table that has the attributes of the space's own.
func (d *Design) Observer(data *swaps.Data) Observer { return newObserver(d.describer(data)) }

func (d *Design) describer(data *swaps.Data) func(at int32) option {
	places := d.places
	if data != d.data {
		places = data.Places(d.Attributes)
	}
	var features sparse
	return func(at int32) option {
		outcome := data.Outcome(at)
		if slices.EqualFunc(outcome, data.Attributes, func(value uint16, a model.Attribute) bool { return int(value) == len(a.Values) }) {
			return option{features: sparse{{0, 1}}} // With no cell at all, it is "none of these".
		}
		features = features[:0]
		if label := slices.Index(d.data.Labels, data.Label(at)); label >= 0 {
			features = append(features, entry{1 + label, labelSize})
		}
		vector := func(b *basis) sparse { return b.at(places[b.attribute][outcome[b.attribute]]) }
		for _, b := range d.blocks {
			features = b.appendTo(features, vector(b.bases[0]), vector(b.bases[1]))
		}
		return option{features: slices.Clone(features)}
	}
}
