package solve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

const (
	unset = -1
	// firstConflicts is the length of the first round. Each later one is half as long again.
	firstConflicts = 100
	// leastConflicts is what a target gets in a round, however many share it.
	leastConflicts = 30
	// loyalRounds is how many rounds keep to the preferred order of values before others get a turn.
	loyalRounds = 2
	// After provingRounds with no solution, the search is taken to be for a proof.
	provingRounds = 7
	// A formula starts afresh once it has doubled, and grown by this much too.
	sparedSize = 400_000
)

// An attempt is one call's use of a solver.
type attempt struct {
	*Solver
	options     Options
	fixed, hint []int // A position for each variable, or unset.
	random      *rand.Rand
	// impossible says that there is no solution, for a reason that needs no search.
	impossible bool

	assumed []cdcl.Lit // All that holds in this call only, but the targets.
	// targets are the constraints that may yet be broken, if one must be.
	targets []model.Constraint
	round   int
	order   Order
	// core is the assumptions that the engine used to refute targets. If counting refuted one, there is no such record.
	core     []cdcl.Lit
	untraced bool
	ranked   int // How many variables the engine was last steered on.
}

func (s *Solver) begin(ctx context.Context, o Options) (*attempt, error) {
	if err := cmp.Or(ctx.Err(), s.tooLarge); err != nil {
		return nil, err
	}
	allowance := workPerItem * Budget(len(s.problem.Variables)+len(s.parts)+len(o.Assume))
	s.meter = meter{ctx: ctx, limit: cmp.Or(o.Budget, Ample) + allowance}
	a := &attempt{Solver: s, options: o, random: rand.New(rand.NewPCG(o.Seed, 1)), targets: o.BreakOneOf, order: o.Prefer}
	if s.groupsDue {
		s.regroup()
		s.groupsDue = false
	}
	var valid bool
	a.hint, _ = s.positions(o.Hint)
	a.fixed, valid = s.positions(o.Fixed)
	a.impossible = !valid || s.refuted
	return a, nil
}

// find returns a position for each variable, if the outcome is Found.
func (a *attempt) find() (values []int, outcome Outcome, err error) {
	if a.impossible {
		a.untraced = true
		return nil, None, nil
	}
	if a.options.SATFirst {
		values, outcome, err = a.byGophersat(a.left() / 2)
	}
	if outcome == Unknown && err == nil && a.prepare() {
		values, outcome = a.takeTurns()
	}
	if err = cmp.Or(err, a.ctx.Err()); err == nil && outcome == Found {
		err = a.verify(values)
	}
	if err != nil {
		return nil, Unknown, err
	}
	return values, outcome, nil
}

// prepare brings the formula up to date with the call. It reports false if the context ended first.
func (a *attempt) prepare() bool {
	if f := a.formula; f == nil || f.outgrown > 0 && f.sat.Size() > f.outgrown {
		a.formula = newFormula(a.compiler)
	}
	f, o := a.formula, a.options
	f.call++
	for _, c := range a.parts[f.held:] {
		if f.hold(c); a.ctx.Err() != nil {
			return false
		}
	}
	if f.grouped < len(a.differing) {
		f.setGroups(a.groups)
		f.grouped = len(a.differing)
	}
	a.assumed = nil
	for _, b := range o.Fixed {
		a.assumed = append(a.assumed, a.fixedLit(b))
	}
	for _, c := range o.Assume {
		if a.assumed = append(a.assumed, f.guard(demand{Constraint: c})); a.ctx.Err() != nil {
			return false
		}
	}
	if len(o.Choices) > 0 {
		a.assumed = append(a.assumed, f.choose(false, o.Choices...))
	}
	if o.ceiling != nil {
		a.assumed = append(a.assumed, f.within(*o.ceiling))
	}
	f.outgrown = cmp.Or(f.outgrown, 2*f.sat.Size()+sparedSize)
	return true
}

func (a *attempt) fixedLit(b model.Binding) cdcl.Lit {
	return a.sat.Is(a.node(b.Var).Var, a.fixed[b.Var])
}

// takeTurns gives the engine ever longer rounds. Between them, counting or a walk gets about as much work as it had.
func (a *attempt) takeTurns() (values []int, outcome Outcome) {
	wide := a.wide || slices.ContainsFunc(a.targets, isWide) || slices.ContainsFunc(a.options.Assume, isWide)
	counts := (wide || len(a.options.Assume) > 0) && len(a.options.Choices) == 0 && a.options.ceiling == nil
	countingWork := Quick/2 + Budget(workPerItem*places(a.constraints)/4)
	for conflicts, searched := firstConflicts, Budget(0); outcome == Unknown && !a.halted; conflicts += conflicts / 2 {
		start := a.spent
		values, outcome = a.search(conflicts)
		a.round, searched = a.round+1, searched+a.spent-start
		switch {
		case outcome != Unknown || a.halted:
		case counts && searched >= countingWork:
			values, outcome = a.byCounting(searched)
			searched, countingWork = 0, 2*searched
		case wide || a.round < loyalRounds:
		case a.round%2 == 1:
			a.walk(a.spent - start)
		default: // A preference must not stand in the way of a solution.
			a.order = (a.order + 1) % orders
			for _, n := range a.used {
				a.sat.SetPhase(n.Var, unset)
			}
		}
	}
	return values, outcome
}

// search is one round of the engine: for each target in turn, and in every other round for any at once.
func (a *attempt) search(conflicts int) ([]int, Outcome) {
	if len(a.targets) <= 1 || a.round%2 == 1 {
		return a.solve(conflicts, a.targets...)
	}
	share := max(conflicts/len(a.targets), leastConflicts)
	return a.eachTarget(func(target model.Constraint) ([]int, Outcome) { return a.solve(share, target) })
}

// eachTarget runs a method for each target, and drops those that it refutes.
func (a *attempt) eachTarget(method func(target model.Constraint) ([]int, Outcome)) ([]int, Outcome) {
	var undecided []model.Constraint
	for _, target := range a.targets {
		values, outcome := []int(nil), Unknown
		if !a.halted {
			values, outcome = method(target)
		}
		if outcome == Found {
			return values, Found
		}
		if outcome == Unknown {
			undecided = append(undecided, target)
		}
	}
	if len(undecided) == 0 {
		return nil, None
	}
	a.targets = undecided
	return nil, Unknown
}

// solve calls the engine for a solution that breaks one of the targets, if there are any.
func (a *attempt) solve(conflicts int, targets ...model.Constraint) ([]int, Outcome) {
	call := cdcl.Call{Assume: a.assumed, Pick: a.pick, Conflicts: conflicts, Spend: a.spend}
	if a.round >= loyalRounds && a.round%2 == 0 && a.interchangeable() {
		call.Assume = []cdcl.Lit{a.orderValues()}
	}
	if len(targets) > 0 {
		call.Assume = append([]cdcl.Lit{a.choose(true, targets)}, call.Assume...)
	}
	for len(a.deferred) > 0 && (len(targets) > 0 || a.round >= provingRounds) && a.ctx.Err() == nil {
		a.deferred[0]()
		a.deferred = a.deferred[1:]
	}
	call.Steer = func() []cdcl.Lit {
		var urgent []*node
		if len(targets) > 0 {
			urgent = a.nodesOf(targets[0].Scope)
		}
		if a.round == 0 || a.ranked < len(a.used) {
			a.steer(urgent)
		}
		return a.nearest(urgent)
	}
	switch status, core := a.sat.Solve(call); status {
	case cdcl.Satisfiable:
		return a.values(), Found
	case cdcl.Unsatisfiable:
		a.core = append(a.core, core...)
		return nil, None
	}
	return nil, Unknown
}

// verify checks a solution against the constraints themselves, whichever method found it.
func (a *attempt) verify(values []int) error {
	solution := a.assignment(values)
	breaks := func(c model.Constraint) bool { return c.Rejects(solution) }
	if i := slices.IndexFunc(a.constraints, breaks); i >= 0 {
		return fmt.Errorf("the solver's solution breaks %s", a.problem.Format(a.constraints[i]))
	}
	if len(a.targets) > 0 && !slices.ContainsFunc(a.targets, breaks) {
		return errors.New("the solver's solution breaks none of the constraints that it had to")
	}
	lost := func(choice []model.Constraint) bool {
		return !slices.ContainsFunc(choice, func(c model.Constraint) bool { return !breaks(c) })
	}
	if !solution.Contains(a.options.Fixed) || slices.ContainsFunc(a.options.Assume, breaks) || slices.ContainsFunc(a.options.Choices, lost) {
		return errors.New("the solver's solution breaks an assumption")
	}
	return nil
}
