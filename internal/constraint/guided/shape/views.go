package shape

import (
	"cmp"
	"slices"

	"elicit/model"
)

const (
	maxViews   = 112
	maxClasses = 1024
	// maxReach is the greatest distance along an axis that a view tells from the next.
	maxReach = 32
	// maxPlaces is the longest axis on which a view can tell every pair of places apart.
	maxPlaces = 7
	maxBlocks = 6
)

// A View sorts scopes into classes, by where their variables lie relative to each other. In the right
// view, the scopes of a class are constrained alike: "same row", "same 3 by 3 block", "next day".
type View struct {
	// Prior is how plausible the view is, relative to the others.
	Prior   float64
	Classes int

	lenses []lens
}

// Class returns the class of a scope, whose variables are in order.
func (v *View) Class(vars []model.Var) int {
	class := v.pairClass(vars[0], vars[min(1, len(vars)-1)])
	for i := 2; i < len(vars); i++ {
		class = (class*v.Classes + v.pairClass(vars[i-1], vars[i])) % maxClasses
	}
	return class
}

// ClassesOf is the number of classes among the scopes of one size.
func (v *View) ClassesOf(arity int) int {
	classes := v.Classes
	for range arity - 2 {
		classes = min(classes*v.Classes, maxClasses)
	}
	return classes
}

func (v *View) pairClass(x, y model.Var) int {
	class := int32(0)
	for i := range v.lenses {
		l := &v.lenses[i]
		class = class*l.codes + l.code(x, y)
	}
	return int(class)
}

// A lens is one way to compare two variables along one axis.
type lens struct {
	kind  lensKind
	place []int32
	block []int32 // Of each variable, for byBlock.
	reach int32   // For byOffset.
	codes int32
	prior float64
}

type lensKind int

const (
	byEquality lensKind = iota // The same place, or not.
	byBlock                    // The same place, the same block, or neither.
	byOffset                   // The signed distance, up to a reach.
	byPlaces                   // The two places themselves.
)

func (l *lens) code(x, y model.Var) int32 {
	from, to := l.place[x], l.place[y]
	switch {
	case l.kind == byOffset:
		return min(max(to-from, -l.reach), l.reach) + l.reach
	case l.kind == byPlaces:
		return from*l.reach + to
	case from == to:
		return 0
	case l.kind == byBlock && l.block[x] != l.block[y]:
		return 2
	}
	return 1
}

func lensesOf(a axis) []lens {
	length := int32(a.length)
	lenses := []lens{{kind: byEquality, codes: 2, prior: 1}}
	if length > 2 {
		lenses = append(lenses, lens{kind: byOffset, reach: 2, codes: 5, prior: 0.4})
	}
	if reach := min(length-1, maxReach); reach > 2 {
		lenses = append(lenses, lens{kind: byOffset, reach: reach, codes: 2*reach + 1, prior: 0.2})
	}
	if length <= maxPlaces {
		lenses = append(lenses, lens{kind: byPlaces, reach: length, codes: length * length, prior: 0.3})
	}
	var sizes []int32
	for size := int32(2); 2*size <= length && len(sizes) < maxBlocks; size++ {
		if length%size == 0 {
			sizes = append(sizes, size)
		}
	}
	for _, size := range sizes {
		block := make([]int32, len(a.place))
		for v, place := range a.place {
			block[v] = place / size
		}
		lenses = append(lenses, lens{kind: byBlock, block: block, codes: 3, prior: 0.7 / float64(len(sizes))})
	}
	for i := range lenses {
		lenses[i].place = a.place
	}
	return lenses
}

// views combines at most one lens for each axis of a layout, and keeps the most plausible combinations.
// The first layout is the one that the names give, and is the likeliest.
func views(layouts [][]axis) []View {
	const noArrangement, otherLayout = 2, 0.25
	all := []View{{Prior: noArrangement, Classes: 1}}
	for i, axes := range layouts {
		combined := []View{{Prior: 1, Classes: 1}}
		if i > 0 {
			combined[0].Prior = otherLayout
		}
		for _, a := range axes {
			lenses := lensesOf(a)
			for _, v := range combined {
				for _, l := range lenses {
					if classes := v.Classes * int(l.codes); classes <= maxClasses {
						combined = append(combined, View{v.Prior * l.prior, classes, append(slices.Clip(v.lenses), l)})
					}
				}
			}
		}
		all = append(all, combined[1:]...)
	}
	slices.SortStableFunc(all, func(a, b View) int { return cmp.Compare(b.Prior, a.Prior) })
	return all[:min(len(all), maxViews)]
}
