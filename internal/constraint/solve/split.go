package solve

import "elicit/model"

// narrowArity is the most variables of a constraint whose tuples can be listed or searched.
const narrowArity = 4

func isWide(c model.Constraint) bool { return len(c.Scope) > narrowArity }

// conjuncts takes conjunctions apart, since propagation sees more in the parts. One stays whole if a part has no variable.
func conjuncts(problem *model.Problem, constraints ...model.Constraint) (parts []model.Constraint) {
	for _, whole := range constraints {
		start := len(parts)
		if len(whole.Scope) <= 2 || whole.Relation.Expr().Op != model.OpAnd {
			parts = append(parts, whole)
			continue
		}
		for _, condition := range whole.Expr().Operands(model.OpAnd) {
			part, err := problem.Constrain(condition)
			if parts = append(parts, part); err != nil {
				parts = append(parts[:start], whole)
				break
			}
		}
	}
	return parts
}

// pairwise is conjuncts, with each alldifferent in pairs too.
func pairwise(problem *model.Problem, constraints ...model.Constraint) []model.Constraint {
	return problem.Pairwise(conjuncts(problem, constraints...))
}
