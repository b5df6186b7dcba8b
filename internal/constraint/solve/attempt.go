package solve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/solve/sat"
	"elicit/model"
)

// roundGrowth is how much more patient each round is than the one before.
const roundGrowth = 3

// An attempt is one call's use of a solver.
type attempt struct {
	*Solver
	options   Options
	random    *rand.Rand
	fullMeter meter

	// outcome is Unknown while the fixed values are consistent as far as is known.
	outcome Outcome
	search  *search
	round   int
	// targets are the constraints that may yet be broken, if one must be.
	targets []model.Constraint
	// choices are lists of constraints, one of each of which must hold. Only gophersat heeds them.
	choices [][]model.Constraint
}

// begin fixes the fixed values, until end.
func (s *Solver) begin(ctx context.Context, o Options) (*attempt, error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	allowance := workPerItem * Budget(len(s.nodes)+len(s.rules))
	s.meter = meter{ctx: ctx, limit: cmp.Or(o.Budget, Ample) + allowance}
	random := rand.New(rand.NewPCG(o.Seed, 0))
	a := &attempt{Solver: s, options: o, random: random, fullMeter: s.meter, targets: o.BreakOneOf}

	hint, _ := s.positions(o.Hint)
	a.search = newSearch(&s.network, hint, o.Prefer, a.random)
	if !a.fixAll() && !s.halted {
		a.outcome = None
	}
	return a, nil
}

func (a *attempt) fixAll() bool {
	fixed, ok := a.positions(a.options.Fixed)
	if !ok || a.refuted {
		return false
	}
	for x, i := range fixed {
		if i != unset && (!a.sets[x].has(i) || !a.fix(model.Var(x), i)) {
			return false
		}
	}
	return a.propagate()
}

func (a *attempt) end() { a.backtrack(0) }

// find gives the methods their turns. Backtracking sets the pace: the others get as much work as it took.
func (a *attempt) find() (values []int, outcome Outcome, err error) {
	outcome = a.outcome
	if outcome == Unknown && a.options.SATFirst && !a.halted {
		values, outcome, err = a.bySAT(a.left() / 2)
	}
	for patience := firstPatience * roundGrowth; outcome == Unknown && err == nil && !a.halted; patience *= roundGrowth {
		before := a.spent
		values, outcome = a.byBacktracking(patience)
		work := a.spent - before
		if outcome == Unknown && !a.halted {
			values, outcome = a.byRepair(work)
		}
		if outcome == Unknown && !a.halted {
			values, outcome, err = a.bySAT(min(2*work, a.left()))
		}
		a.round++
	}
	return a.vetted(values, outcome, err)
}

// vetted passes on a method's result, unless it was interrupted or is wrong.
func (a *attempt) vetted(values []int, outcome Outcome, err error) ([]int, Outcome, error) {
	if err = cmp.Or(err, a.ctx.Err()); err == nil && outcome == Found {
		err = a.verify(values)
	}
	if err != nil {
		return nil, Unknown, err
	}
	return values, outcome, nil
}

// pursue runs a method with a target's negation in the network, and then takes it out again.
func (a *attempt) pursue(target model.Constraint, method func() ([]int, Outcome)) ([]int, Outcome) {
	defer a.pop()
	defer a.backtrack(a.mark())
	a.push(a.rule(target, true))
	a.search.urgent, a.search.restarts = target.Scope, a.round
	switch {
	case a.propagate():
		return method()
	case a.halted:
		return nil, Unknown
	default:
		return nil, None
	}
}

func (a *attempt) byBacktracking(patience int) ([]int, Outcome) {
	method := func() ([]int, Outcome) {
		defer a.backtrack(a.mark())
		if outcome := a.search.run(patience); outcome != Found {
			return nil, outcome
		}
		return a.fixedValues(), Found
	}
	if len(a.targets) == 0 {
		return method()
	}
	var undecided []model.Constraint
	for _, target := range a.targets {
		switch values, outcome := a.pursue(target, method); {
		case outcome == Found:
			return values, Found
		case a.halted:
			return nil, Unknown
		case outcome == Unknown:
			undecided = append(undecided, target)
		}
	}
	if len(undecided) == 0 {
		return nil, None
	}
	a.targets = undecided
	return nil, Unknown
}

func (a *attempt) byRepair(work Budget) ([]int, Outcome) {
	method := func() ([]int, Outcome) {
		if r := newRepair(&a.network, a.search.furthest, a.random); r.run(work) {
			return r.value, Found
		}
		return nil, Unknown
	}
	if len(a.targets) == 0 {
		return method()
	}
	if values, outcome := a.pursue(a.targets[a.random.IntN(len(a.targets))], method); outcome == Found {
		return values, Found
	}
	return nil, Unknown
}

func (a *attempt) bySAT(work Budget) ([]int, Outcome, error) {
	var choices [][]rule
	if len(a.targets) > 0 {
		choices = append(choices, a.rulesOf(a.targets, true))
	}
	for _, choice := range a.choices {
		choices = append(choices, a.rulesOf(choice, false))
	}
	first := make([]int, len(a.sets))
	for x := range first {
		first[x] = a.search.value(model.Var(x))
	}
	e := encode(&a.network, choices, first, int(min(work/literalWork, largestFormula)))
	if e == nil {
		return nil, Unknown, nil
	}
	// Solutions in one canonical form would disappoint a caller who leads with gophersat for variety.
	if !a.options.SATFirst && a.interchangeable(choices) {
		e.orderValues()
	}
	perConflict := conflictWork + e.Size()/50
	result, err := sat.Solve(a.ctx, &e.Formula, int64(work)/int64(perConflict))
	a.spend(e.Size()*literalWork + int(result.Conflicts)*perConflict)
	switch result.Status {
	case sat.Satisfiable:
		return e.decode(result.Model), Found, nil
	case sat.Unsatisfiable:
		return nil, None, nil
	default:
		return nil, Unknown, err
	}
}

// verify checks a solution against the constraints themselves, whichever method found it.
func (a *attempt) verify(values []int) error {
	for _, r := range a.rules {
		if r.rejects(values) {
			broken := model.Constraint{Relation: r.relation, Scope: r.scope}
			return fmt.Errorf("the solver's solution breaks %s", a.problem.Format(broken))
		}
	}
	breaks := func(target model.Constraint) bool { return a.rule(target, false).rejects(values) }
	if len(a.targets) > 0 && !slices.ContainsFunc(a.targets, breaks) {
		return errors.New("the solver's solution breaks none of the constraints that it had to")
	}
	for _, choice := range a.choices {
		if !slices.ContainsFunc(choice, func(c model.Constraint) bool { return !breaks(c) }) {
			return errors.New("the solver's solution breaks all the constraints of a choice")
		}
	}
	return nil
}
