package sat

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"elicit/internal/constraint/solve/cdcl"
)

// A Result is the solver's verdict, and the conflicts that it took.
type Result struct {
	Status    cdcl.Status
	Model     Model
	Conflicts int64
}

// Solve decides a formula within a number of conflicts. The same formula and budget give the same result,
// and a model is checked before it is returned. It is safe for concurrent use.
func Solve(ctx context.Context, f *Formula, conflicts int64) (Result, error) {
	select {
	case busy <- struct{}{}:
		defer func() { <-busy }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	p, err := take()
	if err != nil {
		return Result{}, fmt.Errorf("start the SAT solver's process: %w", err)
	}
	result, err := p.exchange(ctx, request{Vars: f.vars, Lits: f.lits, Conflicts: conflicts})
	if err == nil && result.Status != cdcl.Undecided { // A search that ran out of budget still holds its process's memory.
		p.release()
	} else {
		p.stop()
	}
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case err != nil:
		said, _, _ := strings.Cut(p.stderr.String(), "\n")
		return Result{}, fmt.Errorf("the SAT solver's process failed: %w; it said %q", err, said)
	case result.Status == cdcl.Satisfiable && !f.satisfiedBy(result.Model):
		return Result{}, errors.New("the SAT solver returned a model that breaks a clause")
	}
	return result, nil
}
