package main

import (
	"context"
	"errors"
	"runtime"
	"time"

	"elicit/internal/constraint/solve"
)

// minimize reports each cheaper solution as it comes, and writes the best. The timeout is for the whole search.
func minimize(ctx context.Context, app *app, m solve.Minimization, f solveFlags) (outcome solve.Outcome, err error) {
	if m.Objective, err = m.Problem.ReadObjective(f.cost); err != nil {
		return solve.Unknown, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	write, start := solutionWriter(app, app.stdout, m.Problem, f), time.Now()
	var failed error
	m.Seed, m.Workers = f.seed, runtime.GOMAXPROCS(0)
	m.Improved = func(best solve.Best) {
		app.say("Cost %d, after %.2f s.", best.Cost, time.Since(start).Seconds())
		if f.json && failed == nil {
			if failed = write(0, best.Solution); failed != nil {
				cancel()
			}
		}
	}
	best, outcome, err := m.Run(ctx)
	if outcome != solve.Found {
		return outcome, err
	}
	if !f.json {
		failed = write(0, best.Solution)
	}
	if best.Optimal() {
		app.say("The cost is %d, which is proved to be the least.", best.Cost)
	} else {
		app.say("The cost is %d, which is not proved to be the least. No solution costs less than %d.", best.Cost, best.Least)
	}
	f.sheets.keep(best.Solution)
	return outcome, errors.Join(err, failed, f.sheets.save(app))
}
