package sat

import (
	"context"
	"errors"
	"fmt"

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
	p, err := solvers.take(ctx)
	if err != nil {
		return Result{}, err
	}
	result, err := p.exchange(ctx, request{Vars: f.vars, Lits: f.lits, Conflicts: conflicts})
	// A search that ran out of budget still holds its process's memory.
	solvers.release(p, err == nil && result.Status != cdcl.Undecided)

	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case err != nil:
		return Result{}, fmt.Errorf("the SAT solver's process failed: %w%s", err, p.lastWords())
	case result.Status == cdcl.Satisfiable && !f.satisfiedBy(result.Model):
		return Result{}, errors.New("the SAT solver returned a model that breaks a clause")
	}
	return result, nil
}
