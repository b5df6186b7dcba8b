package solve

import (
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/internal/constraint/solve/sat"
	"elicit/model"
)

// conflictWork is the least work that gophersat is taken to do for a conflict.
const conflictWork = 4_000

// byGophersat writes a fresh formula, with no gates, and hands it to the solver that the paper's algorithms use.
func (a *attempt) byGophersat(work Budget) ([]int, Outcome, error) {
	var f sat.Formula
	e := newEncoding(a.compiler, &f, a.preferredValues())
	required, targets := demands(slices.Concat(a.parts, split(a.problem, a.options.Assume)), false), demands(a.targets, true)
	limit := int(min(work/literalWork, largestFormula))
	if e.measure(slices.Concat(required, targets), func(model.Constraint) bool { return true }, limit) > limit {
		return nil, Unknown, nil
	}
	for x := range e.ladders {
		if a.sets[x].size == 1 && e.ladder(model.Var(x)).is != nil {
			e.Add(e.ladders[x].is[a.sets[x].lo])
		}
	}
	for _, d := range required {
		e.forbid(d)
	}
	e.addGroups(a.groups)
	var broken []cdcl.Lit
	for _, d := range targets {
		broken = append(broken, e.NewLit(a.rule(d.Constraint, false).rejects(e.first)))
		e.forbid(d, -broken[len(broken)-1])
	}
	if broken != nil {
		e.Add(broken...)
	}
	perConflict := conflictWork + f.Size()/50
	result, err := sat.Solve(a.ctx, &f, int64(work)/int64(perConflict))
	a.spend(f.Size()*literalWork + int(result.Conflicts)*perConflict)
	switch result.Status {
	case cdcl.Satisfiable:
		return e.decode(e.first, result.Model.True), Found, nil
	case cdcl.Unsatisfiable:
		return nil, None, nil
	}
	return nil, Unknown, err
}
