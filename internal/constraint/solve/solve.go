// Package solve finds solutions of constraint networks.
//
// Four methods take turns, with more work each round: backtracking with propagation, tabu search, clause learning,
// and a relaxation that counts. Budgets count work, so the same calls always have the same results. Every solution is
// checked against the constraints before it is returned.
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
	// Choices are lists of constraints, one of each of which must hold. Only clause learning heeds them,
	// so the outcome is Unknown where the formula is too large for the budget.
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
	network
	memory      *memory
	constraints []model.Constraint
	parts       []model.Constraint // The same, as the network takes them. Those beyond its rules are not yet in it.
	wide        bool               // One of those is.
	refuted     bool               // Propagation alone shows that there is no solution.
}

// New returns a solver for the given constraints, and no others: the problem's known ones are not added.
func New(problem *model.Problem, constraints []model.Constraint) *Solver {
	return newCompiler(problem).solver(constraints)
}

func (c *compiler) solver(constraints []model.Constraint) *Solver {
	s := &Solver{compiler: c}
	s.Add(constraints...)
	return s
}

// Add adds constraints to the network.
func (s *Solver) Add(constraints ...model.Constraint) {
	constraints = conjuncts(s.problem, constraints)
	parts := split(s.problem, constraints)
	s.constraints, s.parts, s.wide = append(s.constraints, constraints...), append(s.parts, parts...), s.wide || slices.ContainsFunc(parts, isWide)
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
	defer a.end()
	values, outcome, err := a.find()
	return s.assignment(values), outcome, err
}

// Each yields distinct solutions, and ignores BreakOneOf and Choices. The outcome is None once there are no more,
// Found if yield stopped it, and Unknown if the next one was not found within the budget, which each has afresh.
func (s *Solver) Each(ctx context.Context, o Options, yield func(model.Assignment) bool) (Outcome, error) {
	o.BreakOneOf, o.Choices = nil, nil
	a, err := s.begin(ctx, o)
	if err != nil {
		return Unknown, err
	}
	defer a.end()
	first, outcome, err := a.find()
	if outcome != Found {
		return outcome, err
	}
	// Backtracking alone may be slow to reach a first solution, so it is led to the one just found.
	s.meter = a.fullMeter
	if a.settle(); s.halted {
		return Unknown, ctx.Err()
	}
	walk := newSearch(&s.network, first, o.Prefer, a.random)
	for outcome = walk.descend(firstFailureLimit); outcome == Found; outcome = walk.next() {
		values := s.fixedValues()
		if err := a.verify(values); err != nil {
			return Unknown, err
		}
		if !yield(s.assignment(values)) {
			return Found, nil
		}
		s.meter = a.fullMeter
	}
	return outcome, ctx.Err()
}

// prepare brings the added constraints into the network, and propagates them for good.
func (s *Solver) prepare(ctx context.Context) error {
	if s.nodes == nil {
		if err := checkSize(s.problem); err != nil {
			return err
		}
		s.store, s.nodes = newStore(s.problem.Variables), make([]node, len(s.problem.Variables))
	}
	s.meter = meter{ctx: ctx, limit: Unlimited}
	mark, before := s.mark(), len(s.rules)
	for _, c := range s.parts[before:] {
		s.push(s.rule(c, false))
	}
	regroup := slices.ContainsFunc(s.rules[before:], func(r rule) bool { return r.differs })
	ok := !s.refuted && s.propagate() && (!regroup || s.regroup(s.problem.Variables) && s.propagate())
	if s.halted {
		s.backtrack(mark)
		for len(s.rules) > before {
			s.pop()
		}
		return ctx.Err()
	}
	if m := s.memory; m != nil && m.outgrown > 0 && m.size > m.outgrown {
		s.memory = nil
	} else if m != nil && regroup {
		m.grouped = false
	}
	if s.refuted = !ok; s.refuted {
		s.backtrack(mark)
	}
	s.trail, s.marked = nil, 0
	return nil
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

func (s *Solver) fixedValues() []int {
	values := make([]int, len(s.sets))
	for x := range s.sets {
		values[x] = s.sets[x].lo
	}
	return values
}
