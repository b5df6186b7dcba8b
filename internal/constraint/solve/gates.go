package solve

import (
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
)

const (
	// roomPerPlace bounds a constraint's gates, for each of its variables. Past that, interval arithmetic does better.
	roomPerPlace = 2500
	// fewValues is the most values of a variable that gates calculate with, where intervals could.
	fewValues = 8
	// largestFormula bounds a formula's memory, at about a gigabyte.
	largestFormula = 12_000_000
)

// gates are the part of a formula that a circuit has restated as clauses and sums.
type gates struct {
	circuit *circuit.Circuit
	lits    map[circuit.Lit]cdcl.Lit // By node.
	sums    map[*circuit.Sum]*cdcl.Sum
	cost    *cost
	// deferred adds the gates of wide sums of numbers. Intervals find their solutions sooner, but a proof may need to see that two sums are one.
	deferred []func()
}

// isLogical reports whether an expression only combines and counts tests.
func isLogical(e *model.Expr) bool {
	return circuit.IsTest(e) || e.Op != model.OpSlot && !slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return !isLogical(arg) })
}

// isNumeric reports whether an expression calculates with variables of many values. Gates narrow those only a value at a time.
func (c *compiler) isNumeric(e *model.Expr, scope []model.Var) bool {
	return len(scope) <= thoroughArity && e.Op != model.OpCount && e.Op != model.OpAllDifferent && slices.ContainsFunc(e.Args, func(arg *model.Expr) bool {
		return arg.Op == model.OpSlot && !e.Op.Boolean() && c.domain(scope[arg.Slot]).Len() > fewValues || c.isNumeric(arg, scope)
	})
}

// postClause adds a disjunction of tests on small variables, which is a clause as it stands. It reports false for any other demand.
func (f *formula) postClause(d demand, g *guard) bool {
	clause, args := []cdcl.Lit{g.Not()}, make([]model.Value, len(d.Scope))
	for _, e := range d.Relation.Expr().Operands(model.OpOr) {
		if d.broken || !circuit.IsTest(e) || f.domain(d.Scope[e.Args[0].Slot]).Len() > cdcl.Small {
			return false
		}
		slot := e.Args[0].Slot
		l, domain := cdcl.Lit{Var: f.node(d.Scope[slot]).Var}, f.domain(d.Scope[slot])
		for i := range domain.Len() {
			args[slot] = domain.At(i)
			holds, _ := e.Eval(args)
			l.Values |= uint64(holds) << i
		}
		clause = append(clause, l)
	}
	f.sat.Add(clause...)
	return true
}

// allow gives the circuit room for an expression of so many nodes.
func (f *formula) allow(size int) {
	f.circuit.Allow(min(roomPerPlace*size, largestFormula-f.sat.Size()))
}

// postGates adds a demand as gates, unless interval arithmetic suits it better, or they would be too many.
func (f *formula) postGates(d demand, g *guard) bool {
	if !isWide(d.Constraint) && !isLogical(d.Relation.Expr()) {
		return false
	}
	f.allow(len(d.Scope) + d.Relation.Expr().Size()/100)
	l, fits := f.circuit.Condition(d.Constraint)
	if d.broken {
		l = -l
	}
	if fits {
		f.require(l, g.Not())
	}
	return fits
}

// require makes a circuit's literal true, unless the excuse is.
func (f *formula) require(l circuit.Lit, excuse cdcl.Lit) {
	if conjuncts := f.circuit.Conjuncts(l); conjuncts != nil {
		for _, conjunct := range conjuncts {
			f.require(conjunct, excuse)
		}
	} else if failures := f.circuit.Conjuncts(-l); failures != nil {
		f.sat.Add(append(f.negations(failures), excuse)...)
	} else {
		f.sat.Add(f.lit(l), excuse)
	}
}

func (f *formula) negations(lits []circuit.Lit) []cdcl.Lit {
	negations := make([]cdcl.Lit, len(lits), len(lits)+1)
	for i, l := range lits {
		negations[i] = f.lit(-l)
	}
	return negations
}

// lit returns the literal that is true exactly when a circuit's is.
func (f *formula) lit(l circuit.Lit) cdcl.Lit {
	if l < 0 {
		return f.lit(-l).Not()
	}
	own, known := f.lits[l]
	if !known {
		own = f.define(l)
		f.lits[l] = own
	}
	return own
}

func (f *formula) define(l circuit.Lit) cdcl.Lit {
	n := f.circuit.At(l)
	if n.Sum == nil {
		var inside []cdcl.Lit
		for ends := range slices.Chunk(append(slices.Clip(n.Cuts), f.domain(n.Var).Len()), 2) {
			inside = f.sat.Within(inside, f.node(n.Var).Var, ends[0], ends[len(ends)-1]-1)
		}
		return f.anyOf(inside)
	}
	if conjuncts := f.circuit.Conjuncts(l); conjuncts != nil {
		return f.anyOf(f.negations(conjuncts)).Not()
	}
	if failures := f.circuit.Conjuncts(-l); failures != nil {
		return f.anyOf(f.negations(failures))
	}
	if f.sums[n.Sum] == nil {
		terms := make([]cdcl.Term, len(n.Sum.Terms))
		for i, t := range n.Sum.Terms {
			terms[i] = cdcl.Term{Lit: f.lit(t.Lit), Weight: t.Weight}
		}
		f.sums[n.Sum] = f.sat.NewSum(terms)
	}
	return f.sat.AtLeast(f.sums[n.Sum], n.Threshold)
}

// anyOf returns a literal that is true exactly when one of the given ones is.
func (f *formula) anyOf(lits []cdcl.Lit) cdcl.Lit {
	if joined := lits[0]; !slices.ContainsFunc(lits, func(l cdcl.Lit) bool { return l.Var != joined.Var }) {
		for _, l := range lits {
			joined.Values |= l.Values
		}
		return joined
	}
	gate := f.sat.NewLit()
	for _, l := range lits {
		f.sat.Add(gate, l.Not())
	}
	f.sat.Add(append(lits, gate.Not())...)
	return gate
}
