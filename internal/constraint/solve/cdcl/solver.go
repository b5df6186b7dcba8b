// Package cdcl decides constraints on integer variables by conflict-driven clause learning
// (Marques-Silva and Sakallah 1999; Eén and Sörensson 2003).
//
// A literal says that a variable takes one of a set of values, so a variable needs no encoding into Booleans, and its
// remaining values are one machine word (Liu, Kuehlmann and Moskewicz 2003). Clauses and weighted sums are built in. Any other
// constraint is a propagator, which gives a clause for each value that it removes (Ohrimenko, Stuckey and Codish 2009).
//
// It is made for many similar calls: it takes assumptions and keeps what it learns, follows the caller's
// preferences, and reports its work, so that a budget needs no clock.
package cdcl

// A Var is a variable, whose values are numbered from 0.
type Var int32

// A Lit says that a variable takes one of some values, which have a bit each.
type Lit struct {
	Var    Var
	Values uint64
}

// The constant literals.
var (
	False = Lit{}
	True  = False.Not()
)

// Not is the negation.
func (l Lit) Not() Lit { return Lit{l.Var, ^l.Values} }

// A reason is what forced a literal: a clause, a limit, or some of the solver's lemmas. A decision has none.
type reason struct {
	clause   *clause
	limit    *limit
	from, to int32
	decided  bool
}

// A removal is a literal that was made true, and the values which that took from its variable.
type removal struct {
	Lit
	reason
	lost, left uint64
	level      int32
	previous   int32 // The variable's removal before this one, or none.
	mark       mark
}

// none stands for the place in the trail of what holds for good.
const none = -1

type variable struct {
	extent
	watches  []watch
	weighs   []weighing
	observer *Propagator
	latest   int32 // Its latest removal.
	phase    int   // The value to try first.
	passive  bool

	resolvent
}

// A level is where a decision found the trail, the lemmas and the caller's preferences.
type level struct{ trail, lemmas, preference int }

// A Propagator enforces a constraint through Imply. It runs only when clauses and sums have nothing more to remove.
type Propagator struct {
	Run    func()
	queued bool
}

// A Solver is used by one goroutine at a time.
type Solver struct {
	live      []uint64 // The values that each variable can still take.
	variables []variable
	ranking

	trail      []removal
	propagated int
	lemmas     []Lit // The propagators' reasons.
	due        []*Propagator
	taken      int // Those of due before this one have run.
	levels     []level
	preference int // The caller's preferences before this one are all settled.
	// conflict, if the solver has failed, is false literals of which one must be true.
	conflict        []Lit
	failed, refuted bool

	learned   []*clause
	capacity  int // Of learned.
	conflicts int
	busy      []*Sum // Due for a counter.
	size      int
	work      int // Not yet reported.

	scratch
}

// New returns a solver with no constraints.
func New() *Solver {
	s := &Solver{capacity: firstCapacity}
	s.NewVar(1)
	return s
}

// NewLit returns a new Boolean, which is tried as false first.
func (s *Solver) NewLit() Lit { return Lit{s.NewVar(2), 1 << 1} }

// NewGuard returns a Boolean that is left to assumptions and propagation.
func (s *Solver) NewGuard() Lit {
	l := s.NewLit()
	s.variables[l.Var].passive = true
	return l
}

// Size measures the formula, less the learned clauses, in literals.
func (s *Solver) Size() int { return s.size }

// Live returns the values that a small variable can still take.
func (s *Solver) Live(v Var) uint64 { return s.live[v] }

// Holds reports whether a literal is true whatever values are yet taken.
func (s *Solver) Holds(l Lit) bool { return s.live[l.Var]&^l.Values == 0 }

// Fails reports whether it is false.
func (s *Solver) Fails(l Lit) bool { return s.live[l.Var]&l.Values == 0 }

func (s *Solver) open(l Lit) bool { return !s.Holds(l) && !s.Fails(l) }

// Observe has a propagator run whenever the variable loses a value.
func (s *Solver) Observe(v Var, p *Propagator) { s.variables[v].observer = p }

// Schedule has a propagator run once more.
func (s *Solver) Schedule(p *Propagator) {
	if !p.queued {
		p.queued, s.due = true, append(s.due, p)
	}
}

// Imply is a propagator's conclusion: the literal is true unless one of the others is, and they are all false.
func (s *Solver) Imply(l Lit, unless ...Lit) {
	switch {
	case s.failed || s.Holds(l):
	case s.Fails(l):
		s.fail(unless)
		s.conflict = append(s.conflict, l)
	default:
		from := len(s.lemmas)
		s.lemmas = append(s.lemmas, unless...)
		s.enforce(l, reason{from: int32(from), to: int32(len(s.lemmas))})
	}
}

func (s *Solver) fail(lits []Lit) { s.failed, s.conflict = true, append(s.conflict[:0], lits...) }

// enforce makes an open literal true.
func (s *Solver) enforce(l Lit, why reason) {
	x, live := &s.variables[l.Var], s.live[l.Var]
	s.trail = append(s.trail, removal{Lit: l, reason: why, lost: live &^ l.Values, left: live & l.Values, level: int32(len(s.levels)), previous: x.latest})
	if s.live[l.Var] &= l.Values; len(s.levels) > 0 {
		x.latest = int32(len(s.trail) - 1)
	}
	s.touch(x.whole)
}

func (s *Solver) backtrack(depth int) {
	if len(s.levels) <= depth {
		return
	}
	to := s.levels[depth]
	for at := len(s.trail) - 1; at >= to.trail; at-- {
		r := &s.trail[at]
		x := &s.variables[r.Var]
		if s.Count(x.whole) == 1 {
			s.variables[x.whole].phase, _ = s.Bounds(x.whole)
		}
		if at < s.propagated {
			x.unweigh(r)
		}
		s.live[r.Var], x.latest = r.left|r.lost, r.previous
		s.touch(x.whole)
	}
	for _, p := range s.due {
		p.queued = false
	}
	s.trail, s.lemmas, s.levels, s.due = s.trail[:to.trail], s.lemmas[:to.lemmas], s.levels[:depth], s.due[:0]
	s.propagated, s.preference, s.taken, s.failed = to.trail, to.preference, 0, false
}

// settle draws what clauses and sums make of the trail, up to the first conflict.
func (s *Solver) settle() {
	for ; !s.failed && s.propagated < len(s.trail); s.propagated++ {
		r := &s.trail[s.propagated]
		x := &s.variables[r.Var]
		s.work += 4 + (len(x.watches)+len(x.weighs))/2
		if p := s.variables[x.whole].observer; p != nil {
			s.Schedule(p)
		}
		v, lost, left := r.Var, r.lost, r.left
		s.visit(v)
		s.weigh(x.weighs, lost, left)
	}
	if len(s.levels) == 0 { // Nothing will be explained or undone.
		s.trail, s.lemmas, s.propagated, s.refuted = s.trail[:0], s.lemmas[:0], 0, s.refuted || s.failed
	}
}
