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
)

// None is the parent of a term that has none, and says that neither attribute of a term is bent.
const None = -1

// A block is a run of weights: the products of two attributes' vectors. One attribute alone is paired with a constant.
type block struct {
	events.Term
	start int
	// bases are those of the attributes, the lower first, so that a term can change its direction and keep its weights.
	attributes [2]int
	bases      [2]basis
}

func (s *Space) alone(t events.Term, own basis) block {
	constant := basis{1, slices.Repeat([][]entry{{{0, 1}}}, len(s.Attributes[t.Child].Values))}
	return block{Term: t, attributes: [2]int{t.Child, t.Child}, bases: [2]basis{own, constant}}
}

func (b block) size() int { return b.bases[0].size * b.bases[1].size }

// appendTo appends the block's features, given its attributes' vectors.
func (b block) appendTo(features, first, second []entry) []entry {
	for _, e := range first {
		for _, f := range second {
			features = append(features, entry{b.start + e.column*b.bases[1].size + f.column, e.value * f.value})
		}
	}
	return features
}

// at returns the block's features for an outcome of the space's attributes.
func (b block) at(features []entry, o model.Outcome) []entry {
	return b.appendTo(features, b.bases[0].rows[o[b.attributes[0]]], b.bases[1].rows[o[b.attributes[1]]])
}

// A Design says what each weight of a model stands for: choosing none, each label, each attribute, and then each term.
type Design struct {
	*Space
	Terms  []events.Term
	Size   int
	blocks []block
}

// Design lays out the weights of a model with these terms. It refuses terms that the attributes cannot have, and too many weights.
func (s *Space) Design(terms []events.Term) (*Design, error) {
	d := &Design{Space: s, Terms: terms, Size: 1 + len(s.data.Labels)}
	for attribute, f := range s.factors {
		d.add(s.alone(events.Term{Child: attribute, Parent: None, Bent: None}, f.own))
	}
	for i, term := range terms {
		b, ok := s.block(term)
		if !ok || slices.Contains(terms[:i], term) {
			return nil, fmt.Errorf("the table's attributes cannot have the term %+v", term)
		}
		d.add(b)
	}
	if d.Size > MaxWeights {
		return nil, fault.Inputf("the attributes need %d weights, and a model has at most %d", d.Size, MaxWeights).
			WithHint("group the values of the attributes that have the most, or leave those out with --ignore")
	}
	net := d.Unruled()
	for attribute, table := range net.Tables {
		const mostCells = 1 << 14
		if contexts, ok := net.Attributes.Contexts(append(table.Parents, attribute)); !ok || contexts > mostCells {
			return nil, errors.New("an attribute has too many parents")
		}
	}
	if _, cycle := net.Acyclic(); cycle != nil {
		return nil, errors.New(cycle.Msg)
	}
	return d, nil
}

func (d *Design) add(b block) {
	b.start = d.Size
	d.blocks, d.Size = append(d.blocks, b), d.Size+b.size()
}

func (s *Space) block(t events.Term) (b block, ok bool) {
	switch {
	case t.Child < 0 || t.Parent < None || max(t.Child, t.Parent) >= len(s.factors) || t.Child == t.Parent:
		return b, false
	case t.Parent == None:
		b = s.alone(t, s.factors[t.Child].bend)
		return b, b.size() > 0 && t.Bent == t.Child
	}
	b = block{Term: t, attributes: [2]int{min(t.Child, t.Parent), max(t.Child, t.Parent)}}
	for side, attribute := range b.attributes {
		if b.bases[side] = s.factors[attribute].contrast; attribute == t.Bent {
			b.bases[side] = s.factors[attribute].bend
		}
	}
	return b, b.size() > 0 && slices.Contains([]int{None, t.Child, t.Parent}, t.Bent)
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

// Personal lists the weights in which people may differ: that of choosing none, the attributes' own, the smallest first, and the curves.
func (d *Design) Personal() []int {
	personal := []int{0}
	own := slices.Clone(d.blocks[:len(d.factors)])
	slices.SortStableFunc(own, func(a, b block) int { return cmp.Compare(a.size(), b.size()) })
	for _, b := range append(own, d.blocks[len(d.factors):]...) {
		if len(personal)+b.size() <= MaxPersonal && b.Parent == None {
			for i := range b.size() {
				personal = append(personal, b.start+i)
			}
		}
	}
	return personal
}

// featurer returns a function that appends the features of a table's stored outcomes. The table has the attributes of the space's own.
func (d *Design) featurer(data *swaps.Data) func(features []entry, at int32) []entry {
	places, vectors := d.places, make([][2][][]entry, len(d.blocks))
	if data != d.data {
		places = data.Places(d.Attributes)
	}
	for i, b := range d.blocks {
		for side, attribute := range b.attributes {
			for _, place := range places[attribute] {
				vectors[i][side] = append(vectors[i][side], b.bases[side].at(place))
			}
		}
	}
	return func(features []entry, at int32) []entry {
		outcome, none := data.Outcome(at), true
		for attribute, value := range outcome {
			none = none && int(value) == len(data.Attributes[attribute].Values)
		}
		if none {
			return append(features, entry{0, 1})
		}
		if len(data.Labels) > 0 {
			if label := slices.Index(d.data.Labels, data.Labels[data.Label(at)]); label >= 0 {
				features = append(features, entry{1 + label, labelSize})
			}
		}
		for i, b := range d.blocks {
			features = b.appendTo(features, vectors[i][0][outcome[b.attributes[0]]], vectors[i][1][outcome[b.attributes[1]]])
		}
		return features
	}
}

// labelSize makes the prior expect little of an option's place in its task.
const labelSize = 0.2
