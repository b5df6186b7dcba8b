package bias

import (
	"iter"

	"elicit/model"
)

// Violations yields the members of a set that an assignment breaks, in the order of their scopes.
func (b *Bias) Violations(a model.Assignment, among *Set) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		var buffer [16]int
		positions := buffer[:0]
		for _, binding := range a {
			at, _ := b.Problem.Variables[binding.Var].Domain.Index(binding.Value)
			positions = append(positions, at)
		}
		for arity := 1; arity <= min(MaxArity, len(a)); arity++ {
			if b.vars[arity] != nil && !b.violations(a, positions, arity, among, yield) {
				return
			}
		}
	}
}

// BreaksAny reports whether an assignment breaks a member of a set.
func (b *Bias) BreaksAny(a model.Assignment, among *Set) bool {
	for range b.Violations(a, among) {
		return true
	}
	return false
}

// violations visits the scopes of one size. Those that differ only in their first variable are numbered in a row.
func (b *Bias) violations(a model.Assignment, positions []int, arity int, among *Set, yield func(Term) bool) bool {
	var tuple [MaxArity]int
	row := func(base Scope, firsts int) bool {
		return b.violationsInRow(base, a[:firsts], positions, tuple[:arity], among, yield)
	}
	if arity == 1 {
		return row(b.first[1], len(a))
	}
	for rest := range subsets(len(a), arity-1) {
		base := b.first[arity]
		for i, at := range rest[:arity-1] {
			base += Scope(choose(int(a[at].Var), i+2))
			tuple[i+1] = positions[at]
		}
		if !row(base, rest[0]) {
			return false
		}
	}
	return true
}

// violationsInRow tries each of some variables as the first of a tuple. Folding a log spends most of its time
// here, so where a set has a word a scope and the table is exact, a step is two look-ups and one AND.
func (b *Bias) violationsInRow(row Scope, firsts model.Assignment, positions, tuple []int, among *Set, yield func(Term) bool) bool {
	var table *Table
	var cells []uint16 // By the first variable's position.
	for i, binding := range firsts {
		s := row + Scope(binding.Var)
		if narrow := among.narrow; narrow != nil {
			if narrow[s] == 0 {
				continue
			}
			if t := b.Table(s); t != table {
				table, cells = t, t.cellsAlongFirst(tuple)
			}
			if cells != nil {
				if broken := table.Cells[cells[positions[i]]].Violated.w0 & narrow[s]; broken != 0 && !yield(Term{s, Mask{w0: broken}}) {
					return false
				}
				continue
			}
		}
		if members := among.At(s); !members.Empty() {
			tuple[0] = positions[i]
			if broken := b.Table(s).ViolatedAt(tuple, members); !broken.Empty() && !yield(Term{s, broken}) {
				return false
			}
		}
	}
	return true
}

// Violated returns the members of a term that an assignment breaks: none unless it covers the scope.
func (b *Bias) Violated(a model.Assignment, t Term) Mask {
	table := b.Table(t.Scope)
	var tuple [MaxArity]int
	for i, v := range b.Vars(t.Scope) {
		value, assigned := a.Value(v)
		if !assigned {
			return Mask{}
		}
		tuple[i], _ = table.Domains[i].Index(value)
	}
	return table.ViolatedAt(tuple[:len(table.Domains)], t.Mask)
}
