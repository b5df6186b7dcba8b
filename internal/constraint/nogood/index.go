package nogood

import (
	"math/rand/v2"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/internal/constraint/coverage"
	"elicit/model"
)

// An index holds assignments, and finds them by their values. Its sets are of places in all.
type index struct {
	all []model.Assignment
	// columns has an entry for each value that a variable has had, and rows the numbers of each assignment's columns.
	columns [][]*column
	rows    []*bitset.BitSet
	width   uint
}

type column struct {
	value  model.Value
	number uint
	with   bitset.BitSet
	count  int
}

func newIndex(problem *model.Problem) *index {
	return &index{columns: make([][]*column, len(problem.Variables))}
}

// column returns an empty one for a value that no assignment has.
func (x *index) column(b model.Binding) *column {
	for _, c := range x.columns[b.Var] {
		if c.value == b.Value {
			return c
		}
	}
	return &column{value: b.Value, number: x.width}
}

func (x *index) add(a model.Assignment) {
	row := bitset.New(x.width)
	for _, b := range a {
		c := x.column(b)
		if c.count++; c.count == 1 {
			x.columns[b.Var], x.width = append(x.columns[b.Var], c), x.width+1
		}
		c.with.Set(uint(len(x.all)))
		row.Set(c.number)
	}
	x.all, x.rows = append(x.all, a), append(x.rows, row)
}

// with returns the assignments that have a value. The caller must not change them.
func (x *index) with(b model.Binding) *bitset.BitSet { return &x.column(b).with }

func (x *index) count(b model.Binding) int { return x.column(b).count }

// containing returns the assignments that contain some values.
func (x *index) containing(part model.Assignment) *bitset.BitSet {
	common := bitset.New(uint(len(x.all))).SetAll()
	for _, b := range part {
		common.InPlaceIntersection(x.with(b))
	}
	return common
}

func (x *index) contains(part model.Assignment) bool { return x.containing(part).Any() }

// together reports whether some assignment has both values.
func (x *index) together(a, b model.Binding) bool {
	return x.with(a).IntersectionCardinality(x.with(b)) > 0
}

// matching returns the assignments whose value, for each of some variables, passes a test of the variable's place among them.
func (x *index) matching(vars []model.Var, passes func(i int, value model.Value) bool) *bitset.BitSet {
	common := x.containing(nil)
	for i, v := range vars {
		passing := bitset.New(0)
		for _, c := range x.columns[v] {
			if passes(i, c.value) {
				passing.InPlaceUnion(&c.with)
			}
		}
		common.InPlaceIntersection(passing)
	}
	return common
}

// within returns the assignments that lie in a box.
func (x *index) within(b box) *bitset.BitSet {
	vars := make([]model.Var, len(b))
	for i, t := range b {
		vars[i] = t.v
	}
	return x.matching(vars, func(i int, value model.Value) bool { at, _ := b[i].domain.Index(value); return b[i].has(at) })
}

// breaking returns the assignments that a nogood rejects, given one that it does.
func (x *index) breaking(c model.Constraint, example model.Assignment) *bitset.BitSet {
	if !coverage.IsClause(c.Relation) {
		broken := bitset.New(0)
		for i, a := range x.all {
			broken.SetTo(uint(i), c.Rejects(a))
		}
		return broken
	}
	way := example.On(c.Scope)
	return x.matching(way.Vars(), func(i int, value model.Value) bool {
		defer func(own model.Value) { way[i].Value = own }(way[i].Value)
		way[i].Value = value
		return c.Rejects(way)
	})
}

// nearest returns the assignment that contains a part of another, and the most of the rest; or nil.
func (x *index) nearest(a, part model.Assignment) (best model.Assignment) {
	row, most := bitset.New(x.width+1), -1
	for _, b := range a {
		row.Set(x.column(b).number)
	}
	for i := range x.containing(part).EachSet() {
		if shared := int(x.rows[i].IntersectionCardinality(row)); shared > most {
			best, most = x.all[i], shared
		}
	}
	return best
}

// byRarity sorts values by how many assignments have them, the rarest first.
func (x *index) byRarity(values model.Assignment) []model.Binding {
	return slices.SortedStableFunc(slices.Values(values), func(a, b model.Binding) int { return x.count(a) - x.count(b) })
}

// around returns a random assignment that has as many of some values as come together, the rarest first.
func (x *index) around(values model.Assignment, rng *rand.Rand) model.Assignment {
	return x.among(x.containing(nil), values, rng)
}

// among is around for some of the assignments.
func (x *index) among(some *bitset.BitSet, values model.Assignment, rng *rand.Rand) model.Assignment {
	common := some.Clone()
	for _, b := range x.byRarity(values) {
		if common.IntersectionCardinality(x.with(b)) > 0 {
			common.InPlaceIntersection(x.with(b))
		}
	}
	return x.all[common.Select(rng.UintN(common.Count()))]
}

// minimal drops values, the commonest first, for as long as no assignment contains the rest.
func (x *index) minimal(values model.Assignment) model.Assignment {
	for _, b := range slices.Backward(x.byRarity(values)) {
		if rest := without(values, model.Assignment{b}); !x.contains(rest) {
			values = rest
		}
	}
	return values
}

// without returns the values of a that other does not have.
func without(a, other model.Assignment) (rest model.Assignment) {
	for _, b := range a {
		if value, assigned := other.Value(b.Var); !assigned || value != b.Value {
			rest = append(rest, b)
		}
	}
	return rest
}

// joined makes an assignment of some lists of values. Where they disagree, the earlier counts.
func joined(lists ...[]model.Binding) model.Assignment {
	a := slices.Concat(lists...)
	slices.SortStableFunc(a, func(x, y model.Binding) int { return int(x.Var - y.Var) })
	return slices.CompactFunc(a, func(x, y model.Binding) bool { return x.Var == y.Var })
}
