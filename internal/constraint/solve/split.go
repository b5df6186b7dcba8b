package solve

import (
	"slices"

	"elicit/model"
)

// The most arguments of an alldifferent that is also stated pair by pair. Pairs of bare variables share their tables.
const pairedVariables, pairedTerms = 500, 40

// isWide reports whether a constraint has too many variables for its tuples to be listed or searched.
func isWide(c model.Constraint) bool { return len(c.Scope) > sharedArity }

// conjuncts takes conjunctions apart, since propagation sees more in the parts.
func conjuncts(problem *model.Problem, constraints []model.Constraint) (parts []model.Constraint) {
	for _, c := range constraints {
		switch {
		case len(c.Scope) > 2 && c.Relation.Expr().Op == model.OpAnd:
			parts = append(parts, constrainAll(problem, c, c.Expr().Operands(model.OpAnd))...)
		case isWide(c):
			parts = append(parts, c)
		default:
			parts = append(parts, pairsOf(problem, c)...)
		}
	}
	return parts
}

// split is conjuncts for the methods that need even a wide alldifferent in pairs.
func split(problem *model.Problem, constraints []model.Constraint) (parts []model.Constraint) {
	for _, c := range conjuncts(problem, constraints) {
		parts = append(parts, pairsOf(problem, c)...)
	}
	return parts
}

func pairsOf(problem *model.Problem, c model.Constraint) (pairs []model.Constraint) {
	e := c.Relation.Expr()
	if e.Op != model.OpAllDifferent || len(e.Args) < 2 {
		return []model.Constraint{c}
	}
	bare := len(e.Args) == len(c.Scope) && !slices.ContainsFunc(e.Args, func(arg *model.Expr) bool { return arg.Op != model.OpSlot })
	args := c.Expr().Args
	if bare && len(args) <= pairedVariables {
		differ := problem.MustConstrain(model.Apply(model.OpNe, args[:2]...)).Relation
		for j, y := range c.Scope {
			for _, x := range c.Scope[:j] {
				pairs = append(pairs, model.Constraint{Relation: differ, Scope: []model.Var{x, y}})
			}
		}
		return pairs
	}
	var conditions []*model.Expr
	for j := 0; j < len(args) && len(args) <= pairedTerms; j++ {
		for _, earlier := range args[:j] {
			conditions = append(conditions, model.Apply(model.OpNe, earlier, args[j]))
		}
	}
	return constrainAll(problem, c, conditions)
}

// constrainAll restates a constraint as the given parts. It stays whole if there are none, or one has no variable.
func constrainAll(problem *model.Problem, whole model.Constraint, conditions []*model.Expr) (parts []model.Constraint) {
	for _, condition := range conditions {
		part, err := problem.Constrain(condition)
		if err != nil {
			return []model.Constraint{whole}
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return []model.Constraint{whole}
	}
	return parts
}
