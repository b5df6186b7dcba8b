package solve

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"elicit/internal/constraint/solve/relax"
	"elicit/internal/fault"
	"elicit/model"
)

// A Best is the cheapest solution found so far.
type Best struct {
	Solution model.Assignment
	Cost     int
	Least    int // No solution is cheaper.
}

// Optimal reports whether it is proved that no solution is cheaper.
func (b Best) Optimal() bool { return b.Least >= b.Cost }

// A Minimization is a search for the cheapest solution. An assignment on which the objective divides by zero is none.
type Minimization struct {
	Problem     *model.Problem
	Constraints []model.Constraint
	Objective   model.Objective
	Fixed       model.Assignment
	Seed        uint64
	// Budget is for each worker; zero is no limit. With one worker, it always gives the same result.
	Budget  Budget
	Workers int
	// Improved, unless nil, is called with each cheaper solution, one call at a time.
	Improved func(Best)
}

// Run searches until the best is proved, or the budget or the context ends. The end of the context is
// an error only while there is no solution.
func (m Minimization) Run(ctx context.Context) (Best, Outcome, error) {
	guards, err := defined(m.Problem, m.Objective)
	if err != nil {
		return Best{}, Unknown, err
	}
	m.Constraints, m.Budget = slices.Concat(m.Constraints, guards), cmp.Or(m.Budget, Unlimited)
	first := New(m.Problem, m.Constraints)
	solution, outcome, err := first.Find(ctx, Options{Fixed: m.Fixed, Seed: m.Seed, Budget: m.Budget})
	if outcome != Found {
		return Best{}, outcome, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r := newRace(m, stop)
	r.offer(solution)

	var workers errgroup.Group
	for i := range max(m.Workers, 1) {
		workers.Go(func() error {
			defer stop() // Each has the same budget.
			w := &worker{race: r, solver: first, random: rand.New(rand.NewPCG(m.Seed, uint64(i))), stride: 1, reach: firstReach, proofWork: Quick}
			if i > 0 {
				w.solver = New(m.Problem, m.Constraints)
			}
			if err := w.run(ctx, i == 0, i >= m.Workers-1); ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	err = workers.Wait()
	return r.best, Found, err
}

// defined returns the constraints that keep an objective from dividing by zero.
func defined(problem *model.Problem, objective model.Objective) (constraints []model.Constraint, err error) {
	var divides func(e *model.Expr) bool
	divides = func(e *model.Expr) bool {
		return e.Op == model.OpDiv || e.Op == model.OpMod || slices.ContainsFunc(e.Args, divides)
	}
	for _, term := range objective {
		if len(term.Scope) == 0 {
			if _, ok := term.Value(nil); !ok {
				return nil, fault.Inputf("the cost %s divides by zero", problem.FormatTerm(term)).WithHint("correct that line of the cost file")
			}
		} else if divides(term.Expr) {
			e := model.Objective{term}.Expr()
			constraints = append(constraints, problem.MustConstrain(model.Apply(model.OpEq, e, e)))
		}
	}
	return constraints, nil
}

// A race is what the workers of a minimization share.
type race struct {
	Minimization
	relaxed atomic.Pointer[relax.Model]
	scopes  [][][]model.Var // Of the constraints and terms on each variable.
	stop    func()

	mu   sync.Mutex
	best Best
	// latest is the last solution that was as cheap as the best, so that searches can cross a plateau.
	latest model.Assignment
}

func newRace(m Minimization, stop func()) *race {
	r := &race{Minimization: m, stop: stop, scopes: make([][][]model.Var, len(m.Problem.Variables))}
	if r.best.Cost = math.MaxInt; len(m.Objective) > 0 {
		r.best.Least = m.Objective.Expr().Bounds(m.Problem.Box()).Lo
	}
	link := func(scope []model.Var) {
		for _, x := range scope {
			r.scopes[x] = append(r.scopes[x], scope)
		}
	}
	for _, c := range m.Constraints {
		link(c.Scope)
	}
	for _, term := range m.Objective {
		link(term.Scope)
	}
	return r
}

func (r *race) state() (best Best, latest model.Assignment) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.best, r.latest
}

func (r *race) offer(solution model.Assignment) {
	cost, _ := r.Objective.Value(solution)
	r.mu.Lock()
	defer r.mu.Unlock()
	if cost <= r.best.Cost {
		r.latest = solution
	}
	if cost < r.best.Cost {
		if r.best.Solution, r.best.Cost = solution, cost; r.Improved != nil {
			r.Improved(r.best)
		}
	}
	if r.best.Optimal() {
		r.stop()
	}
}

// raise records that no solution is cheaper than this.
func (r *race) raise(least int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.best.Least = max(r.best.Least, least); r.best.Optimal() {
		r.stop()
	}
}
