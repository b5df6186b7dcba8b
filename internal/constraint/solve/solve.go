// Package solve finds solutions of constraint networks.
//
// One engine, cdcl, searches a formula in which each constraint is a table, gates or interval arithmetic. It runs in ever longer
// rounds. Between them a local search suggests values, or a relaxation counts. Budgets count work, so the same calls always
// have the same results. Every solution is checked against the constraints before it is returned.
package solve

import (
	"context"
	"errors"
	"slices"

	"elicit/internal/fault"
	"elicit/model"
)

// Outcome is how a search ended.
type Outcome int

// The outcomes.
const (
	Unknown Outcome = iota // The budget ran out.
	Found
	None // It is proved that there is none.
)

func (o Outcome) String() string { return [...]string{"unknown", "found", "none"}[o] }

// Order is which of a variable's values are tried first.
type Order int

// The orders.
const (
	Random Order = iota
	Low
	High
	orders = iota
)

// Options shape one search. The zero value asks for a random solution within an Ample budget.
type Options struct {
	// Fixed values are kept.
	Fixed model.Assignment
	// Assume lists constraints that hold in this search only. Passing the same ones again is cheap.
	Assume []model.Constraint
	// Choices are lists of constraints, one of each of which must hold.
	Choices [][]model.Constraint
	// BreakOneOf, unless empty, lists constraints of which the solution must break at least one.
	// The earlier ones are tried first.
	BreakOneOf []model.Constraint

	// Hint gives values to try first, and Prefer orders the others. Neither is a promise.
	Hint   model.Assignment
	Prefer Order
	Seed   uint64
	// Nearest keeps so much of the hint that no solution has all that and more, unless that proves hard.
	Nearest bool

	Budget Budget
	// SATFirst gives gophersat the first turn, and half the budget. It does not go with Choices.
	SATFirst bool

	ceiling *ceiling // Only a Minimization sets one.
}

const (
	// MaxValues bounds the domains' sizes, summed over the variables.
	MaxValues = 1 << 31
	// workPerItem is added to a budget for each variable and constraint.
	workPerItem = 200
)

// ErrTooLarge is wrapped by the error for a problem with more than MaxValues values.
var ErrTooLarge = errors.New("too large to solve")

// A Solver is a network compiled for many searches. One goroutine uses it at a time.
type Solver struct {
	*compiler
	*formula
	meter
	constraints []model.Constraint
	parts       []model.Constraint // The same, with each alldifferent on variables in pairs.
	wide        bool               // One of those is.
	tooLarge    error

	differing [][2]model.Var
	groups    [][]model.Var // Of variables with one domain that all differ.
	groupsDue bool
	refuted   bool // A group has too few values to go round.
}

// New returns a solver for the given constraints, and no others: the problem's known ones are not added.
func New(problem *model.Problem, constraints []model.Constraint) *Solver {
	return newCompiler(problem).solver(constraints)
}

func (c *compiler) solver(constraints []model.Constraint) *Solver {
	s := &Solver{compiler: c, tooLarge: checkSize(c.problem)}
	s.Add(constraints...)
	return s
}

// Add adds constraints to the network.
func (s *Solver) Add(constraints ...model.Constraint) {
	added := len(s.parts)
	for _, c := range conjuncts(s.problem, constraints...) {
		if s.constraints = append(s.constraints, c); len(c.Scope) > 2 && c.AllDiffer() {
			s.parts = append(s.parts, pairwise(s.problem, c)...)
		} else {
			s.parts = append(s.parts, c)
		}
	}
	for _, c := range s.parts[added:] {
		if s.wide = s.wide || isWide(c); len(c.Scope) == 2 && s.shape(demand{Constraint: c}).differs {
			s.differing, s.groupsDue = append(s.differing, [2]model.Var(c.Scope)), true
		}
	}
}

// Find returns a solution of a network that is searched only once.
func Find(ctx context.Context, problem *model.Problem, constraints []model.Constraint, o Options) (model.Assignment, Outcome, error) {
	return New(problem, constraints).Find(ctx, o)
}

// Find returns a solution, if the outcome is Found.
func (s *Solver) Find(ctx context.Context, o Options) (model.Assignment, Outcome, error) {
	a, err := s.begin(ctx, o)
	if err != nil {
		return nil, Unknown, err
	}
	values, outcome, err := a.find()
	return s.assignment(values), outcome, err
}

func checkSize(problem *model.Problem) error {
	var values int64
	for _, v := range problem.Variables {
		values += int64(v.Domain.Len())
	}
	if values <= MaxValues {
		return nil
	}
	err := fault.Inputf("the domains hold %d values in all, and the solver takes %d", values, int64(MaxValues))
	err.Err = ErrTooLarge
	return err.WithHint("narrow the largest domains")
}

// positions turns an assignment into a position for each variable, or unset.
// It reports false if a value is not in its domain.
func (s *Solver) positions(a model.Assignment) ([]int, bool) {
	values, valid := slices.Repeat([]int{unset}, len(s.problem.Variables)), true
	for _, b := range a {
		if i, ok := s.problem.Variables[b.Var].Domain.Index(b.Value); ok {
			values[b.Var] = i
		} else {
			valid = false
		}
	}
	return values, valid
}

func (s *Solver) assignment(values []int) model.Assignment {
	a := slices.Grow(model.Assignment(nil), len(values))
	for x, i := range values {
		if i != unset {
			a = append(a, model.Binding{Var: model.Var(x), Value: s.problem.Variables[x].Domain.At(i)})
		}
	}
	return a
}
