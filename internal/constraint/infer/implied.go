package infer

import (
	"context"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// A kept bound is one of the result, with its conjunction.
type kept struct {
	measures.Bound
	constraint model.Constraint
}

// A pruner keeps the contracts that those before them do not imply, a slice at a time.
type pruner struct {
	solver *solve.Solver
	kept   map[*measures.Slice][]kept
	// banned lists the values that are ruled out for a whole slice, or for one cell.
	banned map[model.Var][]model.Constraint
	// proofs holds, by class, the bounds that implied one on some row. The same do on every other.
	proofs map[int][]proof
	// symmetric is false where constraints are given, which may tell the rows apart.
	symmetric bool
}

type proof struct {
	goal measures.Bound
	by   []measures.Bound
}

func (t *table) withoutImplied(ctx context.Context, contracts []contract, given []model.Constraint) (rules []rule) {
	p := pruner{solve.New(t.problem, given), map[*measures.Slice][]kept{}, map[model.Var][]model.Constraint{}, map[int][]proof{}, len(given) == 0}
	for _, c := range contracts {
		implied := func(r row) bool { return p.implied(ctx, r.Bound) }
		// A common bound is kept for every row if any needs it, so that it reads as one rule.
		if !c.common {
			c.rows = slices.DeleteFunc(c.rows, implied)
		} else if !slices.ContainsFunc(c.rows, func(r row) bool { return !implied(r) }) {
			c.rows = nil
		}
		if len(c.rows) == 0 {
			continue
		}
		r := rule{surprise: c.surprise(), firm: c.firm}
		for _, b := range c.rows {
			flat := b.Constraints()
			r.constraints, p.kept[b.Slice] = append(r.constraints, flat...), append(p.kept[b.Slice], kept{b.Bound, b.Constraint()})
			for _, ban := range flat {
				if len(ban.Scope) == 1 {
					p.banned[ban.Scope[0]] = append(p.banned[ban.Scope[0]], ban)
				}
			}
		}
		rules = append(rules, r)
	}
	return rules
}

func (p *pruner) implied(ctx context.Context, goal measures.Bound) bool {
	holds := p.kept[goal.Slice]
	for _, earlier := range p.proofs[goal.Class] {
		lacks := func(premise measures.Bound) bool {
			return !slices.ContainsFunc(holds, func(k kept) bool { return alike(k.Measure, premise.Measure) && k.Level <= premise.Level })
		}
		if alike(earlier.goal.Measure, goal.Measure) && earlier.goal.Level <= goal.Level && !slices.ContainsFunc(earlier.by, lacks) {
			return true
		}
	}
	var assumed []model.Constraint
	for _, k := range holds {
		assumed = append(assumed, k.constraint)
	}
	if len(goal.Slice.Vars) == 1 {
		assumed = p.banned[goal.Slice.Vars[0]]
	}
	used, outcome, _ := p.solver.Refute(ctx, solve.Options{Assume: assumed, BreakOneOf: []model.Constraint{goal.Constraint()}, Budget: solve.Quick / 10})
	if outcome == solve.None && len(goal.Slice.Vars) > 1 && p.symmetric {
		found := proof{goal: goal}
		for _, k := range holds {
			if slices.ContainsFunc(used.Constraints, func(c model.Constraint) bool { return c.Relation == k.constraint.Relation }) {
				found.by = append(found.by, k.Bound)
			}
		}
		p.proofs[goal.Class] = append(p.proofs[goal.Class], found)
	}
	return outcome == solve.None
}

// alike reports whether two measures are the same but for their slices.
func alike(a, b *measures.Measure) bool { return a.Class == b.Class && a.When == b.When }
