package sat

import (
	"context"
	"encoding/gob"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"elicit/internal/constraint/solve/cdcl"
)

// pigeons has no model, and no short proof of that.
func pigeons(holes int) *Formula {
	f := new(Formula)
	in := make([][]Lit, holes+1)
	for p := range in {
		for h := range holes {
			in[p] = append(in[p], f.NewLit(false))
			for _, other := range in[:p] {
				f.Add(-in[p][h], -other[h])
			}
		}
		f.Add(in[p]...)
	}
	return f
}

func randomFormula(random *rand.Rand) *Formula {
	f := new(Formula)
	lits := make([]Lit, 1+random.IntN(8))
	for i := range lits {
		lits[i] = f.NewLit(random.IntN(2) == 0)
	}
	for range random.IntN(4 * len(lits)) {
		var clause []Lit
		for range min(1+random.IntN(6), 3) {
			clause = append(clause, lits[random.IntN(len(lits))]*Lit(1-2*random.IntN(2)))
		}
		f.Add(clause...)
	}
	return f
}

func bruteForce(f *Formula) cdcl.Status {
	m := make(Model, f.vars)
	for bits := range 1 << f.vars {
		for i := range m {
			m[i] = bits>>i&1 == 1
		}
		if f.satisfiedBy(m) {
			return cdcl.Satisfiable
		}
	}
	return cdcl.Unsatisfiable
}

func TestConcurrentSolvesAgreeWithBruteForce(t *testing.T) {
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 100 {
				f := randomFormula(random)
				got, err := Solve(t.Context(), f, math.MaxInt64)
				if want := bruteForce(f); err != nil || got.Status != want {
					t.Errorf("%v: got %v, %v; want %v", f.lits, got.Status, err, want)
				}
			}
		})
	}
	group.Wait()
}

func TestLongClauseKeepsItsMeaning(t *testing.T) {
	const length = 20_000
	for spared, want := range map[int]cdcl.Status{0: cdcl.Satisfiable, length - 1: cdcl.Satisfiable, -1: cdcl.Unsatisfiable} {
		f := new(Formula)
		clause := make([]Lit, length)
		for i := range clause {
			if clause[i] = f.NewLit(false); i != spared {
				f.Add(-clause[i])
			}
		}
		f.Add(clause...)
		if got, err := Solve(t.Context(), f, math.MaxInt64); err != nil || got.Status != want {
			t.Errorf("with literal %d free: got %v, %v; want %v", spared, got.Status, err, want)
		}
	}
}

func TestFreeLiteralsTakeTheirFirstValue(t *testing.T) {
	f := new(Formula)
	on, off := f.NewLit(true), f.NewLit(false)
	f.Add(on, off)
	got, err := Solve(t.Context(), f, 10)
	if err != nil || !got.Model.True(on) || got.Model.True(off) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBudgetCountsConflicts(t *testing.T) {
	got, err := Solve(t.Context(), pigeons(14), 50)
	if err != nil || got.Status != cdcl.Undecided || got.Conflicts != 50 {
		t.Errorf("got %+v, %v; want undecided after 50 conflicts", got, err)
	}
}

func TestCancellingStopsASolveAndSparesTheNext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Solve(ctx, pigeons(20), math.MaxInt64); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	if got, err := Solve(t.Context(), pigeons(3), math.MaxInt64); err != nil || got.Status != cdcl.Unsatisfiable {
		t.Errorf("afterwards: got %v, %v", got.Status, err)
	}
}

func TestADeadChildIsAnError(t *testing.T) {
	child, err := take()
	if err != nil {
		t.Fatal(err)
	}
	for len(idle) > 0 {
		<-idle // Each still expires.
	}
	child.kill()
	child.release()
	if _, err := Solve(t.Context(), pigeons(20), math.MaxInt64); err == nil || !strings.Contains(err.Error(), "process failed") {
		t.Errorf("got %v", err)
	}
}

// When a parent dies, however it dies, the system closes its end of the pipe.
func TestChildEndsInMidSearchWhenItsInputCloses(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	child := exec.CommandContext(ctx, os.Args[0], childFlag)
	in, err := child.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	f := pigeons(20)
	endless := request{Vars: f.vars, Lits: f.lits, Conflicts: math.MaxInt64}
	if err := errors.Join(child.Start(), gob.NewEncoder(in).Encode(endless), in.Close(), child.Wait()); err != nil {
		t.Error(err)
	}
}
