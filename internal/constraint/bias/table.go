package bias

import (
	"slices"

	"elicit/internal/constraint/box"
	"elicit/model"
)

// A Table holds the candidates of all the scopes that have the same domains.
type Table struct {
	ID      int
	Domains []*model.Domain
	Forms   []Form // By Candidate.Index.
	All     Mask
	// StrongestFirst orders the candidates by how many tuples they forbid. One that implies another comes before it.
	StrongestFirst []int

	// The grid has every tuple if the table is Exact. Otherwise it has a sample, with a tuple on either side
	// of each candidate and one that tells any two apart.
	Grid

	exact   bool
	problem *model.Problem
	vars    []model.Var // One scope that has this table.
	indexOf map[Form]int
}

// Exact reports whether every cell is listed.
func (t *Table) Exact() bool { return t.exact }

// ViolatedAt returns those of some candidates that a tuple of positions breaks.
func (t *Table) ViolatedAt(positions []int, among Mask) Mask {
	if !t.exact {
		return t.evaluate(positions, among)
	}
	return t.Cells[t.cellsAlongFirst(positions)[positions[0]]].Violated.And(among)
}

// cellsAlongFirst returns the cells of the tuples that differ from one only in their first position.
// It is nil unless the table is exact.
func (t *Table) cellsAlongFirst(positions []int) []uint16 {
	if !t.exact {
		return nil
	}
	at := 0
	for i := 1; i < len(positions); i++ {
		at += positions[i] * t.Strides[i]
	}
	return t.CellAt[at:]
}

// Weaker returns the candidates that hold in every listed cell where candidate i does, itself among them.
func (t *Table) Weaker(i int) Mask {
	weaker := t.All
	for _, cell := range t.Cells {
		if !cell.Violated.Has(i) {
			weaker = weaker.Without(cell.Violated)
		}
	}
	return weaker
}

func (t *Table) evaluate(positions []int, among Mask) Mask {
	var values [MaxArity]model.Value
	for i, at := range positions {
		values[i] = t.Domains[i].At(at)
	}
	var violated Mask
	for i := range among.Members() {
		if !t.Forms[i].holds(values[:len(positions)]) {
			violated = violated.Or(Bit(i))
		}
	}
	return violated
}

// find returns the index of the candidate that means the same as a form, or -1.
func (t *Table) find(form Form) int {
	index, seen := t.indexOf[form]
	if !seen {
		index = -1
		if t.suits(form) {
			index = slices.IndexFunc(t.Forms, func(other Form) bool {
				_, differ := t.separate(form, other)
				return !differ
			})
		}
		t.indexOf[form] = index
	}
	return index
}

func (t *Table) suits(form Form) bool {
	var domains [MaxArity]*model.Domain
	for slot := range t.Domains {
		domains[slot] = t.Domains[form.Positions[slot]]
	}
	return form.Relation.Suits(domains[:len(t.Domains)])
}

// separate searches for a tuple that satisfies just one of two forms.
func (t *Table) separate(f, g Form) (Tuple, bool) {
	if tuple, found := t.search([]Form{f}, []Form{g}); found {
		return tuple, true
	}
	return t.search([]Form{g}, []Form{f})
}

// search looks for a tuple, as positions, that satisfies some forms and breaks others.
func (t *Table) search(satisfied, broken []Form) (tuple Tuple, found bool) {
	formula := box.Formula{Vars: t.vars}
	for _, f := range satisfied {
		formula.Satisfy(f.on(t.vars))
	}
	for _, f := range broken {
		formula.Break(f.on(t.vars))
	}
	a, found := formula.Solve(t.problem, nil)
	for i, b := range a {
		tuple[i], _ = t.Domains[i].Index(b.Value)
	}
	return tuple, found
}
