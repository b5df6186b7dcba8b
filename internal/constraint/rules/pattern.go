package rules

import (
	"iter"
	"slices"

	"elicit/internal/axes"
	"elicit/model"
)

// A link is how the indices of a constraint's variables stand to each other along one axis.
type link struct {
	kind linkKind
	// a is the block size, the offset, or the first variable's index; b is the second's.
	a, b int
}

type linkKind int

const (
	anyIndex linkKind = iota
	sameIndex
	sameBlock
	offsetIndex
	fixedIndex
)

// rarity says how much less often people's rules use a kind of link, in nats.
var rarity = [...]float64{anyIndex: 0, sameIndex: 0, sameBlock: 0.7, offsetIndex: 1.2, fixedIndex: 1.5}

const (
	// maxAxes bounds the families that patterns are sought in: their number is exponential in it.
	maxAxes = 4
	// maxOffset is the farthest that a pattern reaches along an axis.
	maxOffset = 3
)

// A pattern is a relation on all the tuples of variables whose indices are linked in some way.
// Tuples of three or four variables come from one family, and are linked only by sameIndex.
//
// It is a key of the search, which refutes most patterns at their first instances, and never leaves this package:
// the question that comes of one states a model.Rule.
type pattern struct {
	relation *model.Relation
	families [2]*axes.Family // Of the first slot, and of the others.
	links    [maxAxes]link
}

func (p pattern) rarity() (sum float64) {
	// Rules name outer axes before inner ones: a day's shifts, seldom one place in every shift.
	outerFree := false
	for _, l := range p.links {
		if sum += rarity[l.kind]; outerFree && (l.kind == fixedIndex || l.kind == offsetIndex) {
			sum += rarity[fixedIndex]
		}
		outerFree = outerFree || l.kind == anyIndex
	}
	return sum
}

// patternsOf lists the patterns that a constraint is an instance of.
func patternsOf(c model.Constraint, places []axes.Place) []pattern {
	first, last := places[c.Scope[0]], places[c.Scope[len(c.Scope)-1]]
	if first.Family == nil || last.Family == nil || len(first.Index) != len(last.Index) || len(first.Index) > maxAxes ||
		len(c.Scope) > 2 && slices.ContainsFunc(c.Scope, func(v model.Var) bool { return places[v].Family != first.Family }) {
		return nil
	}
	patterns := []pattern{{relation: c.Relation, families: [2]*axes.Family{first.Family, last.Family}}}
	for d, x := range first.Family.Axes {
		indices := make([]int, len(c.Scope))
		for slot, v := range c.Scope {
			indices[slot] = places[v].Index[d]
		}
		var longer []pattern
		for _, l := range linksOf(indices, len(x.Labels)) {
			for _, p := range patterns {
				p.links[d] = l
				longer = append(longer, p)
			}
		}
		patterns = longer
	}
	return patterns
}

// linksOf lists the links that hold between some indices on an axis of a size.
func linksOf(indices []int, size int) []link {
	links := []link{{kind: anyIndex}}
	i, j := indices[0], indices[len(indices)-1]
	if len(indices) > 1 && slices.Min(indices) == slices.Max(indices) {
		links = append(links, link{kind: sameIndex})
	}
	if len(indices) > 2 || size == 1 {
		return links
	}
	for block := 2; block < size && len(indices) == 2; block++ {
		if (size%block == 0 || block == 7) && i/block == j/block { // A last week may be short.
			links = append(links, link{kind: sameBlock, a: block})
		}
	}
	if offset := j - i; offset != 0 && max(offset, -offset) <= min(maxOffset, size-2) {
		links = append(links, link{kind: offsetIndex, a: offset})
	}
	return append(links, link{fixedIndex, i, j})
}

// partners returns the range of indices that a link allows beside a first one.
func (l link) partners(i, size int) (from, to int) {
	switch l.kind {
	case anyIndex:
		return 0, size
	case sameIndex:
		from, to = i, i+1
	case sameBlock:
		from, to = i-i%l.a, i-i%l.a+l.a
	case offsetIndex:
		from, to = i+l.a, i+l.a+1
	case fixedIndex:
		if i == l.a {
			from, to = l.b, l.b+1
		}
	}
	return max(from, 0), min(to, size)
}

// instances yields the pattern's constraints, which share one scope slice.
func (p pattern) instances(places []axes.Place) iter.Seq[model.Constraint] {
	return func(yield func(model.Constraint) bool) {
		scope := make([]model.Var, p.relation.Arity())
		var partners []model.Var
		var fill func(slot int) bool
		fill = func(slot int) bool {
			if slot == len(scope) {
				return yield(model.Constraint{Relation: p.relation, Scope: scope})
			}
			for _, v := range partners {
				if scope[slot] = v; !slices.Contains(scope[:slot], v) && !fill(slot+1) {
					return false
				}
			}
			return true
		}
		for _, v := range p.families[0].At {
			if v < 0 {
				continue
			}
			scope[0], partners = v, p.appendPartners(partners[:0], places[v].Index, 0, 0)
			if len(partners) > 0 && !fill(1) {
				return
			}
		}
	}
}

// appendPartners appends the variables that the links from axis d on allow beside a first one.
func (p pattern) appendPartners(found []model.Var, index []int, d, offset int) []model.Var {
	others := p.families[1]
	if d == len(index) {
		if v := others.At[offset]; v >= 0 {
			found = append(found, v)
		}
		return found
	}
	size := len(others.Axes[d].Labels)
	from, to := p.links[d].partners(index[d], size)
	for j := from; j < to; j++ {
		found = p.appendPartners(found, index, d+1, offset*size+j)
	}
	return found
}

// group is the most variables of which the pattern links every two, where it links them symmetrically; else 0.
func (p pattern) group() int {
	if p.families[0] != p.families[1] {
		return 0
	}
	size := 1
	for d, x := range p.families[0].Axes {
		switch l := p.links[d]; {
		case l.kind == offsetIndex || l.kind == fixedIndex && l.a != l.b:
			return 0
		case l.kind == anyIndex:
			size *= len(x.Labels)
		case l.kind == sameBlock:
			size *= l.a
		}
	}
	return size
}
