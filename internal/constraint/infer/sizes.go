package infer

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/induce"
	"elicit/internal/constraint/lift"
	"elicit/model"
)

func otherSizes(samples []events.Sampled) (others []induce.Sample, err error) {
	for _, e := range samples {
		s := induce.Sample{Solutions: make([]model.Assignment, len(e.Solutions))}
		if s.Problem, err = e.Problem.Compile(); err != nil {
			return nil, err
		}
		for i, row := range e.Solutions {
			if s.Solutions[i], err = s.Problem.Assignment(row.Values); err != nil {
				return nil, err
			}
		}
		others = append(others, s)
	}
	return others, nil
}

// overAxes returns the rules that the grammar of terms finds in all the sizes together.
func (t *table) overAxes(ctx context.Context, others []induce.Sample) (rules []rule, err error) {
	if t.stated {
		return nil, nil
	}
	findings, err := induce.Rules(ctx, append([]induce.Sample{{Problem: t.problem, Solutions: t.solutions}}, others...))
	for _, f := range findings {
		constraints, err := t.problem.ParseConstraints("an inferred rule", []byte(f.Rule))
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule{constraints: constraints, model: f.Rule, surprise: f.Surprise, firm: true})
	}
	return rules, err
}

// withoutRefuted drops the rules that would be carried to another size as they are, and that its solutions break.
func (t *table) withoutRefuted(rules []rule, others []induce.Sample) []rule {
	if others == nil {
		return rules
	}
	refuted := map[string]bool{}
	for _, line := range lift.Network(t.problem, constraintsOf(rules)) {
		breaks := func(other induce.Sample) bool {
			carried, _ := other.Problem.ParseConstraints("", []byte(lift.Model{line}.String())) // With an error, nothing is carried.
			broken := slices.DeleteFunc(slices.Clone(other.Solutions), func(a model.Assignment) bool { return !rejects(carried, a) })
			return len(broken) > len(other.Solutions)/slipEvery
		}
		if slices.ContainsFunc(others, breaks) {
			for _, c := range line.Constraints {
				refuted[t.problem.Format(c)] = true
			}
		}
	}
	return slices.DeleteFunc(rules, func(r rule) bool {
		return slices.ContainsFunc(r.constraints, func(c model.Constraint) bool { return refuted[t.problem.Format(c)] })
	})
}
