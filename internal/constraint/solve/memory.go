package solve

import (
	"encoding/binary"
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
)

// A memory is the formula that a solver keeps between calls, with all that was learned from it. What holds
// for one call only stays in it too, behind a guard.
type memory struct {
	encoding
	sat     *cdcl.Solver
	circuit *circuit.Circuit
	lits    map[circuit.Lit]cdcl.Lit // By node.
	sums    map[*circuit.Sum]*cdcl.Sum
	choices map[string]cdcl.Lit

	cost *circuit.Linear // The objective of its ceilings, which all have the same.

	held     int      // How many of the solver's constraints it has.
	grouped  bool     // It has the solver's present groups.
	ordered  cdcl.Lit // The guard of orderValues.
	size     int
	outgrown int // The size at which most of it must be for calls that are past.
}

// phaseless fits a solver that is told its preferences with each call.
type phaseless struct{ *cdcl.Solver }

func (p phaseless) NewLit(bool) cdcl.Lit { return p.Solver.NewLit() }

func newMemory(c *compiler) *memory {
	sat := cdcl.New()
	return &memory{
		encoding: newEncoding(c, phaseless{sat}, make([]int, len(c.problem.Variables))), sat: sat, circuit: circuit.New(c.problem),
		lits: map[circuit.Lit]cdcl.Lit{circuit.True: cdcl.True}, sums: map[*circuit.Sum]*cdcl.Sum{}, choices: map[string]cdcl.Lit{},
	}
}

// byBoxes reports whether a constraint is better listed, box by box, than taken apart into gates.
func byBoxes(c model.Constraint) bool { return !isWide(c) && !isLogical(c.Relation.Expr()) }

// isLogical reports whether an expression only combines and counts comparisons of a variable with a value.
func isLogical(e *model.Expr) bool {
	if e.Op.Comparison() && e.Args[0].Op == model.OpSlot && e.Args[1].Op != model.OpSlot && len(e.Args[1].Args) == 0 {
		return true
	}
	return e.Op != model.OpSlot && !slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return !isLogical(arg) })
}

// extend adds constraints for good, and guards for some demands. It adds none if they need more room than it is given.
func (m *memory) extend(held []model.Constraint, guarded []demand, room int) (used int, ok bool) {
	list := append(demands(held, false), guarded...)
	if used = m.measure(list, byBoxes, room); used > room {
		return 0, false
	}
	m.circuit.Allow(room - used)
	gates := make([]circuit.Lit, len(list))
	for i, d := range list {
		if byBoxes(d.Constraint) {
			continue
		}
		if gates[i], ok = m.circuit.Condition(d.Constraint); !ok {
			return room, false
		}
		if d.broken {
			gates[i] = -gates[i]
		}
	}
	for i, d := range list {
		var excuses []cdcl.Lit
		if i >= len(held) {
			if m.guard(d) != 0 {
				continue
			}
			excuses = append(excuses, -m.newGuard(d, false))
			m.sat.NeverDecide(excuses[0])
		}
		if gates[i] == 0 {
			m.forbid(d, excuses...)
		} else {
			m.require(gates[i], excuses)
		}
	}
	m.held += len(held)
	m.size += room - m.circuit.Room()
	return room - m.circuit.Room(), true
}

// require makes a circuit's literal true, unless one of the excuses is.
func (m *memory) require(l circuit.Lit, excuses []cdcl.Lit) {
	if conjuncts := m.circuit.Conjuncts(l); conjuncts != nil {
		for _, conjunct := range conjuncts {
			m.require(conjunct, excuses)
		}
	} else if failures := m.circuit.Conjuncts(-l); failures != nil {
		m.Add(append(m.negations(failures), excuses...)...)
	} else {
		m.Add(append(excuses, m.lit(l))...)
	}
}

func (m *memory) negations(lits []circuit.Lit) []cdcl.Lit {
	negations := make([]cdcl.Lit, len(lits))
	for i, l := range lits {
		negations[i] = -m.lit(l)
	}
	return negations
}

// lit returns the literal that is true exactly when a circuit's is.
func (m *memory) lit(l circuit.Lit) cdcl.Lit {
	if l < 0 {
		return -m.lit(-l)
	}
	if m.lits[l] == 0 {
		m.lits[l] = m.define(l)
	}
	return m.lits[l]
}

func (m *memory) define(l circuit.Lit) cdcl.Lit {
	node := m.circuit.At(l)
	if node.Sum == nil {
		ladder := m.ladder(node.Var)
		var inside []cdcl.Lit
		for ends := range slices.Chunk(append(slices.Clip(node.Cuts), len(ladder.is)), 2) {
			if len(ends) == 2 {
				inside = append(inside, -m.anyOf(ladder.outside(nil, span{ends[0], ends[1] - 1})))
			}
		}
		return m.anyOf(inside)
	}
	if conjuncts := m.circuit.Conjuncts(l); conjuncts != nil {
		return -m.anyOf(m.negations(conjuncts))
	}
	if failures := m.circuit.Conjuncts(-l); failures != nil {
		return m.anyOf(m.negations(failures))
	}
	if m.sums[node.Sum] == nil {
		m.sums[node.Sum] = m.newSum(node.Sum.Terms)
	}
	return m.sat.AtLeast(m.sums[node.Sum], node.Threshold)
}

func (m *memory) newSum(terms []circuit.Term) *cdcl.Sum {
	own := make([]cdcl.Term, len(terms))
	for i, t := range terms {
		own[i] = cdcl.Term{Lit: m.lit(t.Lit), Weight: t.Weight}
	}
	return m.sat.NewSum(own)
}

// anyOf returns a literal that is true exactly when one of the given ones is.
func (m *memory) anyOf(lits []cdcl.Lit) cdcl.Lit {
	if len(lits) == 1 {
		return lits[0]
	}
	gate := m.sat.NewLit()
	for _, l := range lits {
		m.Add(gate, -l)
	}
	m.Add(append(lits, -gate)...)
	return gate
}

// within returns the literal that keeps to a ceiling, or 0 if there is no room for it.
func (m *memory) within(c *ceiling, room int) cdcl.Lit {
	m.circuit.Allow(room)
	if m.cost == nil {
		cost, ok := m.circuit.Cost(c.objective)
		if !ok {
			return 0
		}
		m.cost = &cost
	}
	l, ok := m.circuit.AtMost(*m.cost, c.most)
	if !ok {
		return 0
	}
	if m.lits[l.Node()] == 0 {
		m.size += len(m.cost.Terms)
	}
	return m.lit(l)
}

// choose returns the guard under which one demand of each list is met. They share it, since every learned clause
// names the guards that it rests on.
func (m *memory) choose(choices ...[]demand) cdcl.Lit {
	var key []byte
	clauses := make([][]cdcl.Lit, len(choices))
	for i, options := range choices {
		for _, option := range options {
			clauses[i] = append(clauses[i], m.guard(option))
			key = binary.AppendUvarint(key, uint64(m.guard(option)))
		}
		key = append(key, 0)
	}
	guard := m.choices[string(key)]
	if guard == 0 {
		guard = m.sat.NewLit()
		m.choices[string(key)], m.size = guard, m.size+len(key)
		for _, clause := range clauses {
			m.Add(append(clause, -guard)...)
		}
	}
	return guard
}
