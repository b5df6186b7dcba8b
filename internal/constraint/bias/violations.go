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

// violations visits the scopes of one size. Those that differ only in their first variable are
// numbered in a row, which makes the inner loop one look-up and one AND for each.
func (b *Bias) violations(a model.Assignment, positions []int, arity int, among *Set, yield func(Term) bool) bool {
	var tuple [MaxArity]int
	row := func(base Scope, firsts int) bool {
		for i, binding := range a[:firsts] {
			s := base + Scope(binding.Var)
			members := among.At(s)
			if members.Empty() {
				continue
			}
			tuple[0] = positions[i]
			if broken := b.Table(s).ViolatedAt(tuple[:arity], members); !broken.Empty() && !yield(Term{s, broken}) {
				return false
			}
		}
		return true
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
