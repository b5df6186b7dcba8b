// Package bias numbers a problem's candidate constraints: every relation of the language on every
// ordered tuple of variables that suits it, less those that mean the same as another on their scope.
package bias

import (
	"iter"
	"slices"

	"elicit/model"
)

// MaxArity is the most variables that a candidate has.
const MaxArity = 4

// A Scope numbers a set of variables. Scopes are ordered by size, then by their last variable.
// Every set has a number if the language has a relation of its size.
type Scope int32

// A Candidate is one constraint of the bias: a scope, and an index into that scope's table.
type Candidate struct {
	Scope Scope
	Index int
}

// A Term is some candidates of one scope.
type Term struct {
	Scope Scope
	Mask  Mask
}

// A Bias is the set of a problem's candidates. One goroutine uses it at a time.
type Bias struct {
	Problem *model.Problem

	first   [MaxArity + 2]Scope       // The first scope of each size.
	vars    [MaxArity + 1][]model.Var // The scopes of each size, end to end.
	tables  []*Table
	tableOf []int32
	wide    bool
}

// New builds the bias. It refuses a problem past the limits before it allocates.
func New(p *model.Problem) (*Bias, error) {
	if err := Check(p); err != nil {
		return nil, err
	}
	b := &Bias{Problem: p}
	everything := make([]model.Var, len(p.Variables))
	for v := range everything {
		everything[v] = model.Var(v)
	}
	for arity := 1; arity <= MaxArity; arity++ {
		b.first[arity+1] = b.first[arity]
		if hasArity(p, arity) {
			count := choose(len(everything), arity)
			b.first[arity+1] += Scope(count)
			b.vars[arity] = make([]model.Var, 0, count*arity)
			for at := range subsets(len(everything), arity) {
				for _, i := range at[:arity] {
					b.vars[arity] = append(b.vars[arity], everything[i])
				}
			}
		}
	}
	return b, b.tabulate()
}

// Scopes is the number of scopes.
func (b *Bias) Scopes() int { return int(b.first[MaxArity+1]) }

// Span returns the first scope of a size and the one after its last. They are equal if the
// language has no relation of that size.
func (b *Bias) Span(arity int) (first, end Scope) { return b.first[arity], b.first[arity+1] }

// Vars returns a scope's variables in order. The caller must not change them.
func (b *Bias) Vars(s Scope) []model.Var {
	arity := 1
	for s >= b.first[arity+1] {
		arity++
	}
	at := int(s-b.first[arity]) * arity
	return b.vars[arity][at : at+arity : at+arity]
}

// Scope numbers distinct variables, given in order. It reports false if no relation has their size.
func (b *Bias) Scope(vars ...model.Var) (Scope, bool) {
	arity := len(vars)
	if arity == 0 || arity > MaxArity || b.vars[arity] == nil {
		return 0, false
	}
	s := b.first[arity]
	for i, v := range vars {
		s += Scope(choose(int(v), i+1))
	}
	return s, true
}

// Pair numbers two distinct variables in either order. The language must have a binary relation.
func (b *Bias) Pair(x, y model.Var) Scope {
	low, high := Scope(min(x, y)), Scope(max(x, y))
	return b.first[2] + high*(high-1)/2 + low
}

// Table returns the candidates of a scope. Scopes with the same domains share one table.
func (b *Bias) Table(s Scope) *Table { return b.tables[b.tableOf[s]] }

// Tables lists the distinct tables, each at its ID.
func (b *Bias) Tables() []*Table { return b.tables }

// NewSet returns an empty set of candidates.
func (b *Bias) NewSet() *Set {
	if b.wide {
		return &Set{wide: make([]Mask, b.Scopes())}
	}
	return &Set{narrow: make([]uint64, b.Scopes())}
}

// Everything returns a new set of all the candidates.
func (b *Bias) Everything() *Set {
	all := b.NewSet()
	for s := range Scope(b.Scopes()) {
		all.Put(s, b.Table(s).All)
	}
	return all
}

// Constraint spells a candidate out.
func (b *Bias) Constraint(c Candidate) model.Constraint {
	return b.Table(c.Scope).Forms[c.Index].on(b.Vars(c.Scope))
}

// Constraints spells candidates out.
func (b *Bias) Constraints(candidates []Candidate) []model.Constraint {
	constraints := make([]model.Constraint, len(candidates))
	for i, c := range candidates {
		constraints[i] = b.Constraint(c)
	}
	return constraints
}

// Candidates lists the members of some terms.
func Candidates(terms iter.Seq[Term]) (members []Candidate) {
	for t := range terms {
		for i := range t.Mask.Members() {
			members = append(members, Candidate{Scope: t.Scope, Index: i})
		}
	}
	return members
}

// Text writes a candidate as a line of a constraint file.
func (b *Bias) Text(c Candidate) string { return b.Problem.Format(b.Constraint(c)) }

// Find returns the candidate that means the same as the constraint, if there is one.
func (b *Bias) Find(c model.Constraint) (Candidate, bool) {
	if len(c.Scope) > MaxArity {
		return Candidate{}, false
	}
	var buffer [MaxArity]model.Var
	vars := append(buffer[:0], c.Scope...)
	slices.Sort(vars)
	s, ok := b.Scope(vars...)
	if !ok {
		return Candidate{}, false
	}
	form := Form{Relation: c.Relation}
	for slot, v := range c.Scope {
		form.Positions[slot] = uint8(slices.Index(vars, v))
	}
	index := b.Table(s).find(form)
	return Candidate{Scope: s, Index: index}, index >= 0
}

// Within yields the scopes that lie inside some variables, given in order; smaller scopes first.
func (b *Bias) Within(vars []model.Var) iter.Seq[Scope] {
	return func(yield func(Scope) bool) {
		for arity := 1; arity <= min(MaxArity, len(vars)); arity++ {
			if b.vars[arity] == nil {
				continue
			}
			for at := range subsets(len(vars), arity) {
				s := b.first[arity]
				for i := range arity {
					s += Scope(choose(int(vars[at[i]]), i+1))
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

// subsets yields the positions of each k-subset of n things, in the order of the scopes' numbers.
func subsets(n, k int) iter.Seq[[MaxArity]int] {
	return func(yield func([MaxArity]int) bool) {
		at := [MaxArity]int{0, 1, 2, 3}
		for at[k-1] < n && yield(at) {
			i := 0
			for ; i < k-1 && at[i]+1 == at[i+1]; i++ {
				at[i] = i
			}
			at[i]++
		}
	}
}

func choose(n, k int) int {
	switch k {
	case 1:
		return n
	case 2:
		return n * (n - 1) / 2
	case 3:
		return n * (n - 1) * (n - 2) / 6
	default:
		return n * (n - 1) * (n - 2) * (n - 3) / 24
	}
}

func hasArity(p *model.Problem, arity int) bool {
	return arity <= len(p.Variables) &&
		slices.ContainsFunc(p.Language, func(r *model.Relation) bool { return r.Arity() == arity })
}
