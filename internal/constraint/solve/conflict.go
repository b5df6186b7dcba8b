package solve

import (
	"cmp"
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

const (
	// placingWork bounds the search for the few places where wide rules conflict. Where it is not enough, most of them do.
	placingWork = Ample / 2
	// fewPlaces are always named one by one.
	fewPlaces = 3
	// A longConflict has more constraints and values than anyone reads one by one.
	longConflict = 24
)

// MinimalConflict narrows down a network that has no solution with the fixed values, to as few constraints and values as it can.
// A wide rule that is needed in most places stays whole. The budget is for each of its searches, and a quarter of it
// for finding other conflicts than the first. If that is enough, the result is the smallest.
func MinimalConflict(ctx context.Context, problem *model.Problem, constraints []model.Constraint, o Options) (Conflict, error) {
	x := explainer{ctx: ctx, compiler: newCompiler(problem), options: Options{Seed: o.Seed, Budget: o.Budget}, left: Unlimited}
	whole := Conflict{Constraints: constraints, Fixed: o.Fixed}
	best := x.shrink(whole)
	// Any other conflict does without some part of this one (Reiter 1987).
	type branch struct{ rest, found Conflict }
	x.left = cmp.Or(o.Budget, Ample) / 4
	for open := []branch{{whole, best}}; len(open) > 0; open = open[1:] {
		for _, part := range open[0].found.parts() {
			if x.options.Budget = x.left; x.left <= 0 || x.err != nil {
				break
			}
			if rest := open[0].rest.without(part); x.conflicts(rest) {
				found := x.shrink(rest)
				if open = append(open, branch{rest, found}); found.Minimal && found.size() < best.size() {
					best = found
				}
			}
		}
	}
	rules, needed := byRelation(constraints), byRelation(best.Constraints)
	for i, part := range needed {
		rule := rules[slices.IndexFunc(rules, func(r Conflict) bool { return r.Constraints[0].Relation == part.Constraints[0].Relation })]
		if isWide(part.Constraints[0]) && 2*part.size() > rule.size() && part.size() > fewPlaces {
			needed[i] = rule
		}
	}
	best.Constraints = join(needed).Constraints
	return best, x.err
}

func (c Conflict) size() int { return len(c.Constraints) + len(c.Fixed) }

func (c Conflict) singles() (parts []Conflict) {
	for one := range slices.Chunk(c.Constraints, 1) {
		parts = append(parts, Conflict{Constraints: one})
	}
	for one := range slices.Chunk(c.Fixed, 1) {
		parts = append(parts, Conflict{Fixed: one})
	}
	return parts
}

// parts lists what another conflict may do without. Of a long one, only whole rules are worth trying.
func (c Conflict) parts() []Conflict {
	if c.size() > longConflict {
		return byRelation(c.Constraints)
	}
	return c.singles()
}

func (c Conflict) without(part Conflict) Conflict {
	c.Constraints = slices.DeleteFunc(slices.Clone(c.Constraints), func(k model.Constraint) bool {
		return slices.ContainsFunc(part.Constraints, func(other model.Constraint) bool {
			return other.Relation == k.Relation && slices.Equal(other.Scope, k.Scope)
		})
	})
	c.Fixed = slices.DeleteFunc(slices.Clone(c.Fixed), func(b model.Binding) bool { return slices.Contains(part.Fixed, b) })
	return c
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

// shrink starts from what a proof uses of a long list. It does without as many whole rules as it can, taking the constraints that share
// a relation for one, then without fixed values, and then without single constraints.
func (x *explainer) shrink(c Conflict) Conflict {
	if c.size() > longConflict {
		s, o := x.solver(nil), x.options
		o.Assume, o.Fixed = c.Constraints, c.Fixed
		if core, outcome, _ := s.Refute(x.ctx, o); outcome == None { // An error comes again.
			c = core
		}
		x.left -= s.spent
	}
	x.exact = true
	rules := x.narrow([]Conflict{{Fixed: c.Fixed}}, byRelation(c.Constraints), true)
	values := x.narrow(rules, Conflict{Fixed: c.Fixed}.singles(), len(c.Fixed) > 0)
	singles := join(rules).singles()
	if slices.ContainsFunc(join(rules).Constraints, isWide) {
		x.left = min(x.left, placingWork)
	}
	whole := x.left > 0 && len(singles) > longConflict && x.neededThroughout(rules, values)
	if !whole {
		singles = x.narrow(values, singles, false)
	}
	c = join(append(singles, values...))
	c.Minimal = x.exact && (whole || x.left > 0)
	return c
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
	x.err, x.exact = cmp.Or(x.err, err), x.exact && outcome != Unknown
	x.left -= s.spent + Budget(workPerItem*(10+places(c.Constraints))/4)
	return outcome == None
}
