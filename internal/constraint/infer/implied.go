package infer

import (
	"context"
	"slices"

	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// withoutImplied states the contracts that neither those before them, a slice at a time, nor the given constraints imply.
func (t *table) withoutImplied(ctx context.Context, contracts []contract, given []model.Constraint) (rules []rule) {
	var prover measures.Prover
	solver := solve.New(t.problem, given)
	kept := map[*measures.Slice][]measures.Bound{}
	bans := map[model.Var][]measures.Bound{} // Those on a row or a column hold for its cells too.
	implied := func(r row) bool {
		premises := kept[r.Slice]
		if len(r.Slice.Vars) == 1 {
			premises = bans[r.Slice.Vars[0]]
		}
		if proved := ctx.Err() != nil || prover.Break(r.Bound, premises, nil).Proved; proved || len(given) == 0 {
			return proved
		}
		_, outcome, _ := solver.Find(ctx, solve.Options{BreakOneOf: []model.Constraint{r.Constraint()}, Budget: solve.Quick / 10}) // An error proves nothing.
		return outcome == solve.None
	}
	for _, c := range contracts {
		// A common bound is kept for every row if any needs it, so that it reads as one rule.
		if !c.common {
			c.rows = slices.DeleteFunc(c.rows, implied)
		}
		if len(c.rows) == 0 || c.common && !slices.ContainsFunc(c.rows, func(r row) bool { return !implied(r) }) {
			continue
		}
		r := rule{surprise: c.surprise(), firm: c.firm}
		for _, b := range c.rows {
			r.constraints, kept[b.Slice] = append(r.constraints, b.Constraints()...), append(kept[b.Slice], b.Bound)
			for i := 0; b.Kind.Bans() && i < len(b.Slice.Vars); i++ {
				bans[b.Slice.Vars[i]] = append(bans[b.Slice.Vars[i]], b.Bound)
			}
		}
		rules = append(rules, r)
	}
	return rules
}
