package solve

import (
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

const (
	// freeSize is the formula that any budget allows for each place in a constraint, since it is written only once.
	freeSize = 64
	// A memory starts afresh once it has doubled, and grown by this much too.
	sparedSize = 200_000
	// leastShare is the work that a target gets in a turn, however many share it.
	leastShare = 50_000
)

// byLearning searches the solver's lasting formula: in one round for each target in turn, and in the next for any at once.
func (a *attempt) byLearning(work Budget) ([]int, Outcome) {
	if !a.remember(work) {
		return nil, Unknown
	}
	values, assumed := a.preferredValues(), a.assumptions()
	call := cdcl.Call{Prefer: a.preferences(values), Strict: a.options.Nearest && a.round == 0}
	search := func(share Budget, targets ...model.Constraint) ([]int, Outcome) {
		end := a.spent + share
		call.Assume, call.Spend = assumed, func(work int) bool { return a.spend(work) && a.spent < end }
		if len(targets) > 0 {
			call.Assume = append([]cdcl.Lit{a.memory.choose(demands(targets, true))}, assumed...)
		}
		switch status, core := a.memory.sat.Solve(call); status {
		case cdcl.Satisfiable:
			return a.memory.decode(values, a.memory.sat.Holds), Found
		case cdcl.Unsatisfiable:
			a.core, a.traced = append(a.core, core...), a.traced+max(len(targets), 1)
			return nil, None
		}
		return nil, Unknown
	}
	if len(a.targets) == 0 || a.round%2 == 1 {
		return search(work, a.targets...)
	}
	share := max(work/Budget(len(a.targets)), min(work, leastShare))
	return a.eachTarget(func(target *model.Constraint) ([]int, Outcome) { return search(share, *target) })
}

// remember brings the memory up to date with the call, unless that is too much for a turn.
func (a *attempt) remember(work Budget) bool {
	if a.memory == nil {
		a.memory = newMemory(a.compiler)
	}
	m, free := a.memory, 0
	guarded := slices.Concat(demands(a.options.Assume, false), demands(a.targets, true), demands(slices.Concat(a.options.Choices...), false))
	guarded = slices.DeleteFunc(guarded, func(d demand) bool { return m.guard(d) != 0 })
	for _, d := range append(demands(a.constraints[m.held:], false), guarded...) {
		free += freeSize * len(d.Scope)
	}
	used, ok := m.extend(a.constraints[m.held:], guarded, min(int(min(work, a.left())/literalWork)+free, largestFormula))
	a.spend(max(used-free, 0) * literalWork)
	if ok && a.options.ceiling != nil {
		a.withinCeiling = m.within(a.options.ceiling, largestFormula/10)
		ok = a.withinCeiling != 0
	}
	if ok && !m.grouped {
		m.addGroups(a.groups)
		m.grouped = true
	}
	if ok && m.outgrown == 0 {
		m.outgrown = 2*m.size + sparedSize
	}
	return ok
}

// assumptions are the literals for all that holds in this call only, but the targets.
func (a *attempt) assumptions() (lits []cdcl.Lit) {
	for _, b := range a.options.Fixed {
		lits = append(lits, a.fixedLit(b))
	}
	for _, c := range a.options.Assume {
		lits = append(lits, a.memory.guard(demand{Constraint: c}))
	}
	if choices := make([][]demand, len(a.options.Choices)); len(choices) > 0 {
		for i, options := range a.options.Choices {
			choices[i] = demands(options, false)
		}
		lits = append(lits, a.memory.choose(choices...))
	}
	if a.withinCeiling != 0 {
		lits = append(lits, a.withinCeiling)
	}
	if !a.learningLeads && a.interchangeable() {
		lits = append(lits, a.memory.orderValues())
	}
	return lits
}

func (a *attempt) fixedLit(b model.Binding) cdcl.Lit {
	if l := a.memory.ladders[b.Var]; l != nil && l.is != nil {
		return l.is[a.fixed[b.Var]]
	}
	return cdcl.True
}

// preferences asks for the given values: the hinted ones before the others, and a target's first among each.
// A variable that cannot have its value gets one close to it.
func (a *attempt) preferences(values []int) []cdcl.Lit {
	var ranked [4][]cdcl.Lit
	var fallback []cdcl.Lit
	urgent := make([]bool, len(values))
	for _, target := range a.targets[:min(len(a.targets), 1)] {
		for _, x := range target.Scope {
			urgent[x] = true
		}
	}
	for _, x := range a.random.Perm(len(values)) {
		l, rank := a.memory.ladders[x], 0
		if l == nil || l.is == nil {
			continue
		}
		if a.search.hint[x] != values[x] {
			rank += 2
		}
		if !urgent[x] {
			rank++
		}
		ranked[rank] = append(ranked[rank], l.is[values[x]])
		for i, upTo := range l.upTo {
			if i < values[x] {
				upTo = -upTo
			}
			fallback = append(fallback, upTo)
		}
	}
	return slices.Concat(ranked[0], ranked[1], ranked[2], ranked[3], fallback)
}

func (a *attempt) preferredValues() []int {
	values := slices.Clone(a.fixed)
	for x, i := range values {
		if i == unset {
			values[x] = a.search.value(model.Var(x))
		}
	}
	return values
}
