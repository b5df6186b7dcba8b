package cdcl

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const inputs = 9

// A twin is a solver, with the meaning of each of its literals and clauses as a function of the inputs' bits.
type twin struct {
	*Solver
	random  *rand.Rand
	lits    []Lit
	meaning map[Lit]func(bits int) bool
	clauses [][]Lit
	sums    []*Sum
}

func (w *twin) holds(l Lit, bits int) bool { return w.meaning[l.variable()](bits) == (l > 0) }

func (w *twin) some(count int) (lits []Lit) {
	for range count {
		lits = append(lits, w.lits[w.random.IntN(len(w.lits))]*Lit(1-2*w.random.IntN(2)))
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
	gate := w.AtLeast(sum, threshold)
	var table [1 << inputs]bool
	for bits := range table {
		total := 0
		for _, t := range sum.terms {
			if w.holds(t.Lit, bits) {
				total += t.Weight
			}
		}
		table[bits] = total >= threshold
	}
	w.lits, w.meaning[gate] = append(w.lits, gate), func(bits int) bool { return table[bits] }
}

// first returns the lowest bits that satisfy the clauses and the assumptions, or -1.
func (w *twin) first(assumed []Lit) int {
	for bits := range 1 << inputs {
		holds := func(l Lit) bool { return w.holds(l, bits) }
		if !slices.ContainsFunc(assumed, func(l Lit) bool { return !holds(l) }) &&
			!slices.ContainsFunc(w.clauses, func(c []Lit) bool { return !slices.ContainsFunc(c, holds) }) {
			return bits
		}
	}
	return -1
}

func unlimited(int) bool { return true }

func TestSessionsAgreeWithBruteForce(t *testing.T) {
	verdicts := map[Status]int{}
	for seed := range uint64(150) {
		w := &twin{Solver: New(), random: rand.New(rand.NewPCG(seed, 0)), meaning: map[Lit]func(int) bool{}}
		var low []Lit
		for i := range inputs {
			l := w.NewLit()
			w.lits, low, w.meaning[l] = append(w.lits, l), append([]Lit{-l}, low...), func(bits int) bool { return bits>>i&1 == 1 }
		}
		for step := range 16 {
			w.addGate()
			w.clauses = append(w.clauses, w.some(2+w.random.IntN(3)))
			w.Add(w.clauses[step]...)
			if step%5 == 4 {
				w.restate(w.sums[w.random.IntN(len(w.sums))])
			}
			call := Call{Assume: w.some(w.random.IntN(5)), Prefer: low, Strict: step%2 == 0, Spend: unlimited}
			status, core := w.Solve(call)
			verdicts[status]++
			want := w.first(call.Assume)
			if status == Unsatisfiable {
				if want >= 0 || w.first(core) >= 0 || slices.ContainsFunc(core, func(l Lit) bool { return !slices.Contains(call.Assume, l) }) {
					t.Fatalf("seed %d, step %d: %v is no core of %v", seed, step, core, call.Assume)
				}
				continue
			}
			found := slices.Clone(call.Assume)
			for _, l := range low {
				if !w.Holds(l) {
					l = -l
				}
				found = append(found, l)
			}
			if got := w.first(found); got < 0 || call.Strict && got != want {
				t.Fatalf("seed %d, step %d: got %b, and the lowest solution is %b", seed, step, got, want)
			}
		}
	}
	if min(verdicts[Satisfiable], verdicts[Unsatisfiable]) < 500 {
		t.Errorf("the cases are lopsided: %v", verdicts)
	}
}

// Without a counter the proof would list the ways of choosing 20 of 40.
func TestBusySumsGetACounter(t *testing.T) {
	s := New()
	var parts, wholes []Term
	var lits []Lit
	for range 40 {
		part, whole := s.NewLit(), s.NewLit()
		s.Add(-part, whole)
		parts, wholes, lits = append(parts, Term{part, 1}), append(wholes, Term{whole, 1}), append(lits, part, whole)
	}
	call := Call{Assume: []Lit{s.AtLeast(s.NewSum(parts), 20), -s.AtLeast(s.NewSum(wholes), 20)}, Prefer: lits}
	call.Spend = func(int) bool { return s.conflicts < 10_000 }
	if status, _ := s.Solve(call); status != Unsatisfiable {
		t.Errorf("got status %d", status)
	}
}

func TestForgettingLosesNoProof(t *testing.T) {
	const holes = 7
	s := New()
	s.capacity = 50
	var lits []Lit
	for pigeon := range holes + 1 {
		for hole := range holes {
			lits = append(lits, s.NewLit())
			for other := range pigeon {
				s.Add(-lits[other*holes+hole], -lits[len(lits)-1])
			}
		}
		s.Add(lits[pigeon*holes:]...)
	}
	if status, _ := s.Solve(Call{Prefer: lits, Spend: func(int) bool { return false }}); status != Undecided {
		t.Errorf("with no budget: got status %d", status)
	}
	if status, _ := s.Solve(Call{Prefer: lits, Spend: unlimited}); status != Unsatisfiable || s.capacity == 50 {
		t.Errorf("got status %d, with room for %d clauses", status, s.capacity)
	}
}
