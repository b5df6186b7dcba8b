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
	// roundGrowth is how much more work each round gets than the one before.
	roundGrowth = 3
	// firstTurn is clause learning's work in the first round, if it leads.
	firstTurn = Quick / 2
)

// An attempt is one call's use of a solver.
type attempt struct {
	*Solver
	options   Options
	fixed     []int // A position for each variable, or unset.
	random    *rand.Rand
	fullMeter meter

	// learningLeads says that the call is one that backtracking is poor at.
	learningLeads bool
	settled       bool // The network has the fixed values and the assumed constraints.
	// outcome is Unknown while those are consistent as far as is known.
	outcome Outcome
	search  *search
	round   int
	// targets are the constraints that may yet be broken, if one must be.
	targets []model.Constraint
	// core is the assumptions that clause learning used to refute traced of the targets.
	core   []cdcl.Lit
	traced int
	// withinCeiling is the literal for the options' ceiling, once the memory has one.
	withinCeiling cdcl.Lit
}

// begin starts a call, which lasts until end.
func (s *Solver) begin(ctx context.Context, o Options) (*attempt, error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	allowance := workPerItem * Budget(len(s.nodes)+len(s.rules)+len(o.Assume))
	s.meter = meter{ctx: ctx, limit: cmp.Or(o.Budget, Ample) + allowance}
	random := rand.New(rand.NewPCG(o.Seed, 0))
	a := &attempt{Solver: s, options: o, random: random, fullMeter: s.meter, targets: o.BreakOneOf}
	a.learningLeads = s.wide || o.Nearest || o.ceiling != nil || len(o.Assume)+len(o.Choices) > 0 || slices.ContainsFunc(a.targets, isWide)

	hint, _ := s.positions(o.Hint)
	a.search = newSearch(&s.network, hint, o.Prefer, a.random)
	var valid bool
	if a.fixed, valid = s.positions(o.Fixed); !valid || s.refuted {
		a.outcome = None
	}
	return a, nil
}

// settle brings what holds in this call into the network. Clause learning has no need of that.
func (a *attempt) settle() Outcome {
	if a.settled || a.outcome == None {
		return a.outcome
	}
	a.settled = true
	for _, c := range split(a.problem, a.options.Assume) {
		a.push(a.rule(c, false))
	}
	if c := a.options.ceiling; c != nil {
		a.push(a.rule(c.constraint(), false))
	}
	ok := true
	for x, i := range a.fixed {
		ok = ok && (i == unset || a.sets[x].has(i) && a.fix(model.Var(x), i))
	}
	if (!ok || !a.propagate()) && !a.halted {
		a.outcome = None
	}
	return a.outcome
}

func (a *attempt) end() {
	a.backtrack(0)
	for len(a.rules) > len(a.parts) {
		a.pop()
	}
}

// find gives the methods their turns.
func (a *attempt) find() (values []int, outcome Outcome, err error) {
	outcome = a.outcome
	if !a.learningLeads || a.options.SATFirst {
		outcome = a.settle()
	}
	if outcome == Unknown && a.options.SATFirst && !a.halted {
		values, outcome, err = a.byGophersat(a.left() / 2)
	}
	for scale := 1; outcome == Unknown && err == nil && !a.halted && scale < int(Unlimited/firstTurn/roundGrowth); scale *= roundGrowth {
		for _, turn := range a.turns(scale) {
			if outcome == Unknown && !a.halted {
				values, outcome = turn()
			}
		}
		a.round++
	}
	return a.vetted(values, outcome, err)
}

// turns lists one round. The method that leads sets the pace for the others.
func (a *attempt) turns(scale int) []func() ([]int, Outcome) {
	failureLimit, work := firstFailureLimit*roundGrowth*scale, firstTurn*Budget(scale)
	if !a.learningLeads {
		start := a.spent
		return []func() ([]int, Outcome){
			func() ([]int, Outcome) { return a.byBacktracking(failureLimit) },
			func() ([]int, Outcome) { work = a.spent - start; return a.byRepair(work) },
			func() ([]int, Outcome) { return a.byLearning(2 * work) },
		}
	}
	work += Budget(workPerItem * places(a.constraints) * scale)
	if a.options.Nearest {
		work *= 2 // The other methods only start from the hint.
	}
	turns := []func() ([]int, Outcome){func() ([]int, Outcome) { return a.byLearning(work) }}
	if a.options.ceiling == nil {
		turns = append(turns, func() ([]int, Outcome) { return a.byCounting(work) })
	}
	if len(a.options.Choices) > 0 {
		return turns
	}
	return append(turns,
		func() ([]int, Outcome) { return nil, a.settle() },
		func() ([]int, Outcome) { defer a.ration(work / 4)(); return a.byBacktracking(failureLimit) },
		func() ([]int, Outcome) { return a.byRepair(work / 8) },
	)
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

// pursue runs a method with a target's negation in the network, and then takes it out again. The target may be nil.
func (a *attempt) pursue(target *model.Constraint, method func() ([]int, Outcome)) ([]int, Outcome) {
	if target == nil {
		return method()
	}
	defer a.pop()
	defer a.backtrack(a.mark())
	a.push(a.rule(*target, true))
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

// eachTarget runs a method for each target, and drops those that it refutes. With no targets it runs it once, for nil.
func (a *attempt) eachTarget(method func(target *model.Constraint) ([]int, Outcome)) ([]int, Outcome) {
	if len(a.targets) == 0 {
		return method(nil)
	}
	var undecided []model.Constraint
	for _, target := range a.targets {
		values, outcome := []int(nil), Unknown
		if !a.halted {
			values, outcome = method(&target)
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

func (a *attempt) byBacktracking(failureLimit int) ([]int, Outcome) {
	return a.eachTarget(func(target *model.Constraint) ([]int, Outcome) {
		return a.pursue(target, func() ([]int, Outcome) {
			defer a.backtrack(a.mark())
			if outcome := a.search.run(failureLimit); outcome != Found {
				return nil, outcome
			}
			return a.fixedValues(), Found
		})
	})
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
	if values, outcome := a.pursue(&a.targets[a.random.IntN(len(a.targets))], method); outcome == Found {
		return values, Found
	}
	return nil, Unknown
}

// verify checks a solution against the constraints themselves, whichever method found it.
func (a *attempt) verify(values []int) error {
	for _, r := range a.rules {
		if r.rejects(values) {
			broken := model.Constraint{Relation: r.relation, Scope: r.scope}
			return fmt.Errorf("the solver's solution breaks %s", a.problem.Format(broken))
		}
	}
	solution := a.assignment(values)
	breaks := func(c model.Constraint) bool { return c.Rejects(solution) }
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
