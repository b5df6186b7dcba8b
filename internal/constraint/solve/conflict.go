package solve

import (
	"context"
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/model"
)

// A Conflict is constraints and fixed values that no solution satisfies together.
type Conflict struct {
	Constraints []model.Constraint
	Fixed       model.Assignment
	// Minimal says that no rule or value can be spared. It is false if a budget ran out before that was shown.
	Minimal bool
}

// Refute is Find for a caller who expects no solution, and wants to know why. The conflict has the assumed
// constraints and the fixed values that the proof used.
func (s *Solver) Refute(ctx context.Context, o Options) (Conflict, Outcome, error) {
	a, err := s.begin(ctx, o)
	if err != nil {
		return Conflict{}, Unknown, err
	}
	if _, outcome, err := a.find(); outcome != None {
		return Conflict{}, outcome, err
	}
	c := Conflict{Constraints: slices.Clone(o.Assume), Fixed: slices.Clone(o.Fixed)}
	if a.untraced {
		return c, None, nil
	}
	used := map[cdcl.Lit]bool{}
	for _, l := range a.core {
		used[l] = true
	}
	c.Constraints = slices.DeleteFunc(c.Constraints, func(k model.Constraint) bool { return !used[a.guard(demand{Constraint: k})] })
	c.Fixed = slices.DeleteFunc(c.Fixed, func(b model.Binding) bool { return !used[a.fixedLit(b)] })
	return c, None, nil
}

// placingWork bounds the search for the few places where wide rules conflict. Where it is not enough, most of them do.
const placingWork = Ample / 2

// MinimalConflict narrows down a network that has no solution with the fixed values. It does without as many whole rules as it can,
// taking the constraints that share a relation for one, then without fixed values, and then without single constraints.
// A wide rule that is needed in most places stays whole. The budget is for each of its searches.
func MinimalConflict(ctx context.Context, problem *model.Problem, constraints []model.Constraint, o Options) (Conflict, error) {
	x := explainer{ctx: ctx, compiler: newCompiler(problem), options: Options{Seed: o.Seed, Budget: o.Budget}, left: Unlimited, exact: true}
	rules := x.narrow([]Conflict{{Fixed: o.Fixed}}, byRelation(constraints), true)
	var values, singles []Conflict
	for b := range slices.Chunk(o.Fixed, 1) {
		values = append(values, Conflict{Fixed: b})
	}
	values = x.narrow(rules, values, len(values) > 0)
	for c := range slices.Chunk(join(rules).Constraints, 1) {
		singles = append(singles, Conflict{Constraints: c})
	}
	if slices.ContainsFunc(join(rules).Constraints, isWide) {
		x.left = placingWork
	}
	if x.neededThroughout(rules, values) {
		x.left = 0
	}
	needed := byRelation(join(x.narrow(values, singles, false)).Constraints)
	for i, part := range needed {
		whole := rules[slices.IndexFunc(rules, func(r Conflict) bool { return r.Constraints[0].Relation == part.Constraints[0].Relation })]
		if isWide(part.Constraints[0]) && 2*len(part.Constraints) > len(whole.Constraints) {
			needed[i] = whole
		}
	}
	conflict := join(append(needed, values...))
	conflict.Minimal = x.exact
	return conflict, x.err
}

func byRelation(constraints []model.Constraint) (rules []Conflict) {
	places := map[*model.Relation]int{}
	for _, c := range constraints {
		if _, seen := places[c.Relation]; !seen {
			places[c.Relation], rules = len(rules), append(rules, Conflict{})
		}
		rule := &rules[places[c.Relation]]
		rule.Constraints = append(rule.Constraints, c)
	}
	return rules
}

func join(parts []Conflict) (whole Conflict) {
	for _, part := range parts {
		whole.Constraints, whole.Fixed = append(whole.Constraints, part.Constraints...), append(whole.Fixed, part.Fixed...)
	}
	return whole
}

// An explainer narrows conflicts by QuickXplain (Junker 2004). It narrows no further once it has an error, or no work left.
type explainer struct {
	*compiler
	ctx     context.Context
	options Options
	left    Budget
	exact   bool // Every search was decided.
	err     error
}

// narrow returns the parts that the kept ones need for a conflict. If kept has grown, it may be one already.
func (x *explainer) narrow(kept, parts []Conflict, grown bool) []Conflict {
	if x.err != nil || x.left <= 0 {
		return parts
	}
	if grown && x.conflicts(join(kept)) {
		return nil
	}
	if len(parts) <= 1 {
		return parts
	}
	front, back := parts[:len(parts)/2], parts[len(parts)/2:]
	back = x.narrow(slices.Concat(kept, front), back, true)
	front = x.narrow(slices.Concat(kept, back), front, len(back) > 0)
	return slices.Concat(front, back)
}

// neededThroughout reports whether the rules are all wide, and no quarter of any can be spared, as in a shortage.
func (x *explainer) neededThroughout(rules, values []Conflict) bool {
	for i, rule := range rules {
		if !isWide(rule.Constraints[0]) {
			return false
		}
		for quarter, n := 0, len(rule.Constraints); quarter < 4; quarter++ {
			from, to := quarter*n/4, (quarter+1)*n/4
			rest := Conflict{Constraints: slices.Concat(rule.Constraints[:from], rule.Constraints[to:])}
			if from < to && (x.err != nil || x.conflicts(join(slices.Concat(rules[:i], []Conflict{rest}, rules[i+1:], values)))) {
				return false
			}
		}
	}
	return true
}

func (x *explainer) conflicts(c Conflict) bool {
	s := x.solver(c.Constraints)
	x.options.Fixed = c.Fixed
	_, outcome, err := s.Find(x.ctx, x.options)
	x.err, x.exact = err, x.exact && outcome != Unknown
	x.left -= s.spent + Budget(workPerItem*places(c.Constraints))
	return outcome == None
}
