package solve

import "elicit/model"

// pairedTerms is the most arguments of an alldifferent that is also stated pair by pair,
// unless they are bare variables, whose pairs share their tables.
const pairedTerms = 40

// isWide reports whether a constraint has too many variables for its tuples to be listed or searched.
func isWide(c model.Constraint) bool { return len(c.Scope) > sharedArity }

// conjuncts takes conjunctions apart, since propagation sees more in the parts.
func conjuncts(problem *model.Problem, constraints []model.Constraint) (parts []model.Constraint) {
	for _, c := range constraints {
		switch {
		case len(c.Scope) > 2 && c.Relation.Expr().Op == model.OpAnd:
			parts = append(parts, operands(problem, c)...)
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

func pairsOf(problem *model.Problem, c model.Constraint) []model.Constraint {
	if len(c.Relation.Expr().Args) > pairedTerms && !c.AllDiffer() {
		return []model.Constraint{c}
	}
	return problem.Pairwise([]model.Constraint{c})
}

// operands restates a conjunction as its parts. It stays whole if one has no variable.
func operands(problem *model.Problem, whole model.Constraint) (parts []model.Constraint) {
	for _, condition := range whole.Expr().Operands(model.OpAnd) {
		part, err := problem.Constrain(condition)
		if err != nil {
			return []model.Constraint{whole}
		}
		parts = append(parts, part)
	}
	return parts
}
