package sat

import (
	"encoding/gob"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/crillab/gophersat/solver"

	"elicit/internal/constraint/solve/cdcl"
)

// childFlag, as a program's only argument, makes it a solver process.
const childFlag = "--elicit-sat-solver"

type request struct {
	Vars      int
	Lits      []Lit
	Conflicts int64
}

// Taking over before main spares every program and test that links this package any set-up.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childFlag {
		// Ctrl-C, timeout(1) and service managers signal the whole process group. That is the parent's to handle.
		signal.Ignore(os.Interrupt, syscall.SIGTERM)
		serve(os.Stdin, os.Stdout)
		os.Exit(0)
	}
}

// serve answers requests until its input ends, even in the middle of a search.
// The parent holds the other end, so the child never outlives it.
func serve(in io.Reader, out io.Writer) {
	requests := make(chan request)
	go func() {
		results := gob.NewEncoder(out)
		for r := range requests {
			if results.Encode(decide(r)) != nil {
				return
			}
		}
	}()
	defer close(requests)
	for decoder := gob.NewDecoder(in); ; {
		var r request
		if decoder.Decode(&r) != nil {
			return
		}
		requests <- r
	}
}

// decide runs gophersat, through the only entry points of it that are known to be right.
func decide(r request) Result {
	var cnf [][]int
	for clause := range (&Formula{lits: r.Lits}).clauses() {
		ints := make([]int, len(clause))
		for i, l := range clause {
			ints[i] = int(l)
		}
		cnf = append(cnf, ints)
	}
	s := solver.New(solver.ParseSliceNb(cnf, r.Vars))

	// The proof has a line for each learned clause. Counting them is a budget that needs no clock.
	s.Certified, s.CertChan = true, make(chan string)
	done := make(chan solver.Status)
	go func() { done <- s.Solve() }()
	for conflicts := int64(0); ; conflicts++ {
		select {
		case <-s.CertChan:
			if conflicts >= r.Conflicts {
				return Result{Status: cdcl.Undecided, Conflicts: conflicts}
			}
		case status := <-done:
			if status == solver.Sat {
				return Result{Status: cdcl.Satisfiable, Model: s.Model(), Conflicts: conflicts}
			}
			return Result{Status: cdcl.Unsatisfiable, Conflicts: conflicts}
		}
	}
}
