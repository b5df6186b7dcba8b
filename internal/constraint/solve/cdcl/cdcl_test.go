package cdcl

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// The twin's inputs, which have 576 assignments.
var sizes = []int{2, 3, 4, 2, 3, 4}

const assignments = 576

// A twin is a solver, with the value of each of its variables as a function of the inputs' assignment.
type twin struct {
	*Solver
	random  *rand.Rand
	vars    []Var
	meaning map[Var]*[assignments]int
	clauses [][]Lit
	sums    []*Sum
}

func (w *twin) define(v Var, value func(assignment int) int) {
	w.vars, w.meaning[v] = append(w.vars, v), new([assignments]int)
	for a := range assignments {
		w.meaning[v][a] = value(a)
	}
}

func (w *twin) holds(l Lit, assignment int) bool {
	return l.Values>>w.meaning[l.Var][assignment]&1 == 1
}

func (w *twin) some(count int) (lits []Lit) {
	for range count {
		l := Lit{w.vars[w.random.IntN(len(w.vars))], w.random.Uint64N(8)<<2 | 1<<w.random.IntN(2)}
		lits = append(lits, l)
	}
	return lits
}

func (w *twin) addGate() {
	if len(w.sums) == 0 || w.random.IntN(2) == 0 {
		var terms []Term
		for _, l := range w.some(2 + w.random.IntN(6)) {
			terms = append(terms, Term{l, 1 + w.random.IntN(4)})
		}
		w.sums = append(w.sums, w.NewSum(terms))
	}
	sum := w.sums[w.random.IntN(len(w.sums))]
	threshold := 1 + w.random.IntN(sum.prefix[len(sum.terms)])
	w.define(w.AtLeast(sum, threshold).Var, func(assignment int) int {
		total := 0
		for _, t := range sum.terms {
			if w.holds(t.Lit, assignment) {
				total += t.Weight
			}
		}
		return min(total/threshold, 1)
	})
}

// first returns the lowest assignment that satisfies the clauses and the assumptions, or -1.
func (w *twin) first(assumed []Lit) int {
	for a := range assignments {
		holds := func(l Lit) bool { return w.holds(l, a) }
		if !slices.ContainsFunc(assumed, func(l Lit) bool { return !holds(l) }) &&
			!slices.ContainsFunc(w.clauses, func(c []Lit) bool { return !slices.ContainsFunc(c, holds) }) {
			return a
		}
	}
	return -1
}

// call ranks the variables of some literals, and has no limits.
func call(s *Solver, lits []Lit) Call {
	s.Unrank()
	for _, l := range lits {
		s.Rank(l.Var, 1e-3)
	}
	return Call{Pick: bits.TrailingZeros64, Conflicts: math.MaxInt32, Spend: func(int) bool { return true }}
}

func TestSessionsAgreeWithBruteForce(t *testing.T) {
	verdicts := map[Status]int{}
	for seed := range uint64(150) {
		w := &twin{Solver: New(), random: rand.New(rand.NewPCG(seed, 0)), meaning: map[Var]*[assignments]int{}}
		var low []Lit
		stride := assignments
		for _, size := range sizes {
			v := w.NewVar(size)
			stride /= size
			w.define(v, func(assignment int) int { return assignment / stride % size })
			for value := range size {
				low = append(low, w.Is(v, value))
			}
		}
		for step := range 16 {
			w.addGate()
			w.clauses = append(w.clauses, w.some(2+w.random.IntN(3)))
			w.Add(w.clauses[step]...)
			if step%5 == 4 {
				w.restate(w.sums[w.random.IntN(len(w.sums))])
			}
			c := call(w.Solver, low)
			if c.Assume = w.some(w.random.IntN(5)); step%2 == 0 {
				c.Steer = func() []Lit { return low }
			}
			status, core := w.Solve(c)
			verdicts[status]++
			want := w.first(c.Assume)
			if status == Unsatisfiable {
				if want >= 0 || w.first(core) >= 0 || slices.ContainsFunc(core, func(l Lit) bool { return !slices.Contains(c.Assume, l) }) {
					t.Fatalf("seed %d, step %d: %v is no core of %v", seed, step, core, c.Assume)
				}
				continue
			}
			found := slices.Clone(c.Assume)
			for _, v := range w.vars[:len(sizes)] {
				found = append(found, w.Is(v, w.Phase(v)))
			}
			if got := w.first(found); got < 0 || c.Steer != nil && got != want {
				t.Fatalf("seed %d, step %d: got %d, and the lowest solution is %d", seed, step, got, want)
			}
		}
	}
	if min(verdicts[Satisfiable], verdicts[Unsatisfiable]) < 500 {
		t.Errorf("the cases are lopsided: %v", verdicts)
	}
}

func TestALargeVariableKeepsOutOfSpans(t *testing.T) {
	for seed := range uint64(200) {
		random, s := rand.New(rand.NewPCG(seed, 1)), New()
		size := []int{64, 130, 4000, 300_000}[seed%4]
		v, least, cuts := s.NewVar(size), 0, []int{random.IntN(size), random.IntN(size)}
		for least < size {
			c := call(s, []Lit{{Var: v}})
			s.SetPhase(v, -1)
			if status, _ := s.Solve(c); status != Satisfiable || s.Phase(v) != least {
				t.Fatalf("seed %d: got status %d and %d, want %d", seed, status, s.Phase(v), least)
			}
			last := min(least+cuts[random.IntN(2)]/3+size/50, size-1)
			for _, l := range s.Within(nil, v, least, last) {
				s.Add(l.Not())
			}
			least = last + 1
		}
		if status, _ := s.Solve(call(s, nil)); status != Unsatisfiable {
			t.Errorf("seed %d: with no value left, got status %d", seed, status)
		}
	}
}

// Without a counter the proof would list the ways of choosing 20 of 40.
func TestBusySumsGetACounter(t *testing.T) {
	s := New()
	var parts, wholes []Term
	var lits []Lit
	for range 40 {
		part, whole := s.NewLit(), s.NewLit()
		s.Add(part.Not(), whole)
		parts, wholes, lits = append(parts, Term{part, 1}), append(wholes, Term{whole, 1}), append(lits, part, whole)
	}
	c := call(s, lits)
	c.Assume, c.Conflicts = []Lit{s.AtLeast(s.NewSum(parts), 20), s.AtLeast(s.NewSum(wholes), 20).Not()}, 10_000
	if status, _ := s.Solve(c); status != Unsatisfiable {
		t.Errorf("got status %d", status)
	}
}

func TestForgettingLosesNoProof(t *testing.T) {
	const holes = 7
	s := New()
	s.capacity = 50
	var pigeons []Lit
	for range holes + 1 {
		pigeon := s.NewVar(holes)
		for _, other := range pigeons {
			for hole := range holes {
				s.Add(s.Is(pigeon, hole).Not(), s.Is(other.Var, hole).Not())
			}
		}
		pigeons = append(pigeons, Lit{Var: pigeon})
	}
	c := call(s, pigeons)
	c.Spend = func(int) bool { return false }
	if status, _ := s.Solve(c); status != Undecided {
		t.Errorf("with no budget: got status %d", status)
	}
	if status, _ := s.Solve(call(s, pigeons)); status != Unsatisfiable || s.capacity == 50 {
		t.Errorf("got status %d, with room for %d clauses", status, s.capacity)
	}
}
