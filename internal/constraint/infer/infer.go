// Package infer conjectures rules from solutions alone. Its candidates are those of the active learners.
//
// Solutions refute candidates and prove none, so what is left is weighed against chance: a rule is firm if
// tables drawn at random, with the same frequencies of values, would hardly ever keep to it as these do.
package infer

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// slipEvery is how many solutions it takes for one of them to be allowed to break a rule.
const slipEvery = 12

// A rule is a conjecture about the session's problem.
type rule struct {
	constraints []model.Constraint
	// model is its line, if it was inferred for every size.
	model    string
	surprise float64
	// firm says that the surprise is too much for luck, given how many candidates were tried.
	firm bool
}

// A table is solutions of a problem.
type table struct {
	problem   *model.Problem
	solutions []model.Assignment
	// stated says that the problem has a language, to which the rules must keep.
	stated bool
	// slips is how many of them may break a rule.
	slips int
	rng   *rand.Rand
}

// Rules returns what a session's examples suggest, with the samples of other sizes.
func Rules(ctx context.Context, space *versionspace.Space, samples []events.Sampled, seed uint64) (inferred events.Inferred, err error) {
	t := &table{problem: space.Problem(), stated: !space.Unbounded(), rng: rand.New(rand.NewPCG(seed, 0))}
	examples := slices.DeleteFunc(slices.Clone(space.Questions()), func(q *versionspace.Question) bool { return q.Verdict != events.Yes })
	for _, q := range examples {
		t.solutions = append(t.solutions, q.Values)
	}
	// A repeat is no new evidence.
	slices.SortFunc(t.solutions, func(a, b model.Assignment) int {
		return slices.CompareFunc(a, b, func(x, y model.Binding) int { return cmp.Or(cmp.Compare(x.Var, y.Var), cmp.Compare(x.Value, y.Value)) })
	})
	t.solutions = slices.CompactFunc(t.solutions, slices.Equal)
	t.slips = len(t.solutions) / slipEvery
	rules, err := t.rules(ctx, space, samples)

	for _, r := range rules {
		var breaches []events.QuestionID
		for _, q := range examples {
			if rejects(r.constraints, q.Values) {
				breaches = append(breaches, q.ID())
			}
		}
		if 2*len(breaches) > len(examples) { // What breaks it is repeated too often to be a slip.
			continue
		}
		c := events.Conjecture{Model: r.model, Surprise: math.Round(10*r.surprise) / 10, Habit: !r.firm}
		for i := 0; r.model == "" && i < len(r.constraints); i++ {
			c.Constraints = append(c.Constraints, t.problem.Format(r.constraints[i]))
		}
		inferred.Rules, inferred.Breaches = append(inferred.Rules, c), append(inferred.Breaches, breaches...)
	}
	inferred.Breaches = slices.Compact(slices.Sorted(slices.Values(inferred.Breaches)))
	return inferred, cmp.Or(err, ctx.Err())
}

// rules gathers the three families, each without what those before it imply: rules over axes, relations and bounds.
func (t *table) rules(ctx context.Context, space *versionspace.Space, samples []events.Sampled) ([]rule, error) {
	others, err := otherSizes(samples)
	if err != nil {
		return nil, err
	}
	general, err := t.overAxes(ctx, others)
	roster := slices.ContainsFunc(t.problem.Spec().Variables, func(v model.VariableSpec) bool { return v.Blank != "" })
	if err != nil || others != nil && !t.stated && !roster { // What only one size shows would tie a puzzle's model to that size.
		return general, err
	}
	given := slices.Concat(t.problem.Known, constraintsOf(general))
	own := t.relations(ctx, space.Bias, space.Limits.Catalogue, given)
	own = append(own, t.bounds(ctx, space.Limits.Catalogue, given)...)
	// A rule that is never pressed against cannot be told from a habit, and leaving it out would let
	// illegal solutions in. So the habits stay, unless nothing tells the table from a random one.
	if general == nil && !slices.ContainsFunc(own, func(r rule) bool { return r.firm }) {
		return nil, nil
	}
	return append(general, t.withoutRefuted(own, others)...), nil
}

func constraintsOf(rules []rule) (constraints []model.Constraint) {
	for _, r := range rules {
		constraints = append(constraints, r.constraints...)
	}
	return constraints
}

func rejects(constraints []model.Constraint, a model.Assignment) bool {
	return slices.ContainsFunc(constraints, func(c model.Constraint) bool { return c.Rejects(a) })
}
