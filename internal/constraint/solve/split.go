package solve

import "elicit/model"

// pairedArguments bounds an alldifferent that is stated pair by pair.
const pairedArguments = 500

// isWide reports whether a constraint has too many variables for its tuples to be listed or searched.
func isWide(c model.Constraint) bool { return len(c.Scope) > sharedArity }

// split takes conjunctions and alldifferent apart, since propagation sees more in the parts.
func split(problem *model.Problem, constraints []model.Constraint) (parts []model.Constraint) {
	for _, c := range constraints {
		parts = append(parts, partsOf(problem, c)...)
	}
	return parts
}

func partsOf(problem *model.Problem, c model.Constraint) (parts []model.Constraint) {
	var conjuncts []*model.Expr
	switch e := c.Relation.Expr(); {
	case len(c.Scope) <= 2:
	case e.Op == model.OpAnd:
		conjuncts = c.Expr().Operands(model.OpAnd)
	case e.Op == model.OpAllDifferent && len(e.Args) <= pairedArguments:
		args := c.Expr().Args
		for j := range args {
			for i := range j {
				conjuncts = append(conjuncts, model.Apply(model.OpNe, args[i], args[j]))
			}
		}
	}
	for _, conjunct := range conjuncts {
		part, err := problem.Constrain(conjunct)
		if err != nil { // It has no variable.
			return []model.Constraint{c}
		}
		parts = append(parts, partsOf(problem, part)...)
	}
	if parts == nil {
		return []model.Constraint{c}
	}
	return parts
}
