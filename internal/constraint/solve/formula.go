package solve

import (
	"encoding/binary"
	"math"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/internal/constraint/solve/circuit"
	"elicit/model"
)

// A formula is a network as the engine takes it. It lasts between calls, with all that was learned from it.
// What holds for one call only stays in it too, behind a guard.
type formula struct {
	*compiler
	gates
	sat   *cdcl.Solver
	nodes []*node // By variable, or nil for one that nothing has needed.
	used  []*node

	call    int // The number of the present call.
	forGood *guard
	guards  map[guardKey]*guard
	choices map[string]cdcl.Lit
	ordered cdcl.Lit // The guard of orderValues.

	held     int // How many of the solver's constraints it has.
	grouped  int // How many pairs differed when it got its groups.
	outgrown int // The size at which most of it must be for calls that are past.

	reason []cdcl.Lit // Scratch, as are the next two.
	spans  []span
	key    []byte
}

// A node is one of the problem's variables, with the constraints on it that the engine does not hold itself.
type node struct {
	cdcl.Var
	variable model.Var
	arcs     []arc
	slack    int // The largest among its arcs.
	rules    []*rule
	groups   []*cdcl.Propagator
}

// A guard switches a demand on.
type guard struct {
	cdcl.Lit
	call  int // The latest that had a use for it.
	wake  cdcl.Propagator
	arcs  []arc
	rules []*rule
}

type guardKey struct {
	relation *model.Relation
	broken   bool
	scope    string
}

func newFormula(c *compiler) *formula {
	f := &formula{
		compiler: c, sat: cdcl.New(), nodes: make([]*node, len(c.problem.Variables)),
		gates:   gates{circuit: circuit.New(c.problem), lits: map[circuit.Lit]cdcl.Lit{circuit.True: cdcl.True}, sums: map[*circuit.Sum]*cdcl.Sum{}},
		forGood: &guard{Lit: cdcl.True, call: math.MaxInt}, guards: map[guardKey]*guard{}, choices: map[string]cdcl.Lit{},
	}
	f.forGood.wake.Run = func() { // What holds for good needs only a first look.
		f.wake(f.forGood)
		f.forGood.arcs, f.forGood.rules = nil, nil
	}
	return f
}

func (f *formula) node(x model.Var) *node {
	if f.nodes[x] == nil {
		n := &node{Var: f.sat.NewVar(f.domain(x).Len()), variable: x}
		f.nodes[x], f.used = n, append(f.used, n)
		f.sat.Observe(n.Var, &cdcl.Propagator{Run: func() { f.notify(n) }})
	}
	return f.nodes[x]
}

func (f *formula) nodesOf(scope []model.Var) []*node {
	nodes := make([]*node, len(scope))
	for i, x := range scope {
		nodes[i] = f.node(x)
	}
	return nodes
}

// notify passes a variable's change on to its constraints.
func (f *formula) notify(n *node) {
	count := f.sat.Count(n.Var)
	f.sat.Work(2 + len(n.rules)/4)
	for _, g := range n.groups {
		f.sat.Schedule(g)
	}
	for _, r := range n.rules {
		if (count == 1 || !r.lax) && !f.idle(r.guard) {
			f.sat.Schedule(&r.Propagator)
		}
	}
	if count <= n.slack {
		f.reviseAll(n.arcs, count)
	}
}

// reviseAll revises those of the arcs that can remove anything when their start has so many values.
func (f *formula) reviseAll(arcs []arc, count int) {
	f.sat.Work(len(arcs))
	for i := range arcs {
		if count <= arcs[i].slack {
			f.revise(&arcs[i])
		}
	}
}

func (f *formula) idle(g *guard) bool { return g.call < f.call || f.sat.Fails(g.Lit) }

// imply draws a literal from the reason, under a guard. An open guard fails if the literal does.
func (f *formula) imply(g *guard, l cdcl.Lit) {
	if f.sat.Holds(g.Lit) {
		f.sat.Imply(l, append(f.reason, g.Not())...)
	} else if f.sat.Fails(l) {
		f.sat.Imply(g.Not(), append(f.reason, l)...)
	}
}

// post adds a demand in the first form that suits it: tables, a clause, gates, its parts, or interval arithmetic.
func (f *formula) post(d demand, g *guard) {
	if len(d.Scope) == 2 && f.shape(d).tables != nil {
		f.postTables(d, g)
		return
	}
	if isWide(d.Constraint) && f.isNumeric(d.Relation.Expr(), d.Scope) {
		f.deferred = append(f.deferred, func() { f.postGates(d, g) })
	} else if f.postClause(d, g) || f.postGates(d, g) {
		return
	}
	if parts := pairwise(f.problem, d.Constraint); len(parts) > 1 && !d.broken {
		for _, part := range parts {
			f.post(demand{Constraint: part}, g)
		}
		return
	}
	r := &rule{shape: f.shape(d), scope: f.nodesOf(d.Scope), guard: g}
	r.Run = func() { f.narrow(r) }
	for _, n := range r.scope {
		n.rules = append(n.rules, r)
	}
	g.rules = append(g.rules, r)
}

func (f *formula) postTables(d demand, g *guard) {
	tables := f.shape(d).tables
	for slot, x := range d.Scope {
		n := f.node(x)
		a := arc{&tables[slot], n, f.node(d.Scope[1-slot]), g}
		n.arcs, n.slack, g.arcs = append(n.arcs, a), max(n.slack, a.slack), append(g.arcs, a)
	}
}

// newGuard returns a guard that has its arcs and rules looked at when it is switched on.
func (f *formula) newGuard() *guard {
	g := &guard{Lit: f.sat.NewGuard()}
	g.wake.Run = func() { f.wake(g) }
	f.sat.Observe(g.Var, &g.wake)
	return g
}

func (f *formula) wake(g *guard) {
	for i, a := range g.arcs {
		f.reviseAll(g.arcs[i:i+1], f.sat.Count(a.from.Var))
	}
	for _, r := range g.rules {
		f.sat.Schedule(&r.Propagator)
	}
}

// hold adds a constraint for good.
func (f *formula) hold(c model.Constraint) {
	f.held++
	f.post(demand{Constraint: c}, f.forGood)
	f.sat.Schedule(&f.forGood.wake)
}

// guard returns the literal that switches a demand on in the present call.
func (f *formula) guard(d demand) cdcl.Lit {
	f.key = f.key[:0]
	for _, x := range d.Scope {
		f.key = binary.AppendUvarint(f.key, uint64(x))
	}
	g := f.guards[guardKey{d.Relation, d.broken, string(f.key)}]
	if g == nil {
		g = f.newGuard()
		f.guards[guardKey{d.Relation, d.broken, string(f.key)}] = g
		f.post(d, g)
	}
	return f.use(g)
}

func (f *formula) use(g *guard) cdcl.Lit {
	if g.call < f.call {
		g.call = f.call
		f.sat.Schedule(&g.wake)
	}
	return g.Lit
}

// choose returns the guard under which one constraint of each list holds, or is broken. They share it, since every
// learned clause names the guards that it rests on.
func (f *formula) choose(broken bool, choices ...[]model.Constraint) cdcl.Lit {
	var key []byte
	clauses := make([][]cdcl.Lit, len(choices))
	for i, options := range choices {
		for _, option := range options {
			l := f.guard(demand{option, broken})
			clauses[i], key = append(clauses[i], l), binary.AppendUvarint(key, uint64(l.Var))
		}
		key = append(key, 0)
	}
	if len(clauses) == 1 && len(clauses[0]) == 1 {
		return clauses[0][0]
	}
	l, known := f.choices[string(key)]
	if !known {
		l = f.sat.NewGuard()
		f.choices[string(key)] = l
		for _, clause := range clauses {
			f.sat.Add(append(clause, l.Not())...)
		}
	}
	return l
}
