package closing

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// maxFavoured bounds the values of which a solution with the most is sought.
const maxFavoured = 32

var directions = []solve.Order{solve.Low, solve.High}

// extremes seeks the lowest and the highest solution; the least and most of each weight; the most of each value;
// and then the lowest and the highest with each value forced, where long clauses bite. A probe's Call is its place in that list.
func (d *Design) extremes(literals []model.Binding) part {
	goals := slices.Concat([]solve.Options{{Prefer: solve.Low}, {Prefer: solve.High}}, d.heaviest(), d.mostOfEach(literals))
	for _, literal := range literals {
		if !inGrid(d.problem.Variables[literal.Var]) {
			for _, direction := range directions {
				goals = append(goals, solve.Options{Fixed: model.Assignment{literal}, Prefer: direction})
			}
		}
	}
	reached := map[int]model.Assignment{}
	for _, q := range d.Space.Questions() {
		if q.Asked.Step == events.ExtremeProbe && q.Verdict == events.Yes {
			reached[q.Asked.Call] = q.Values
		}
	}
	call := 0
	return func(ctx context.Context) (Probe, bool, error) {
		for tries := 0; call < len(goals) && tries < triesPerCall; {
			goal := goals[call]
			call++
			if goal.Fixed != nil && reached[1+slices.Index(directions, goal.Prefer)].Contains(goal.Fixed) {
				continue
			}
			if old := reached[call]; old != nil {
				// Once a nogood has fallen there may be solutions further out.
				if d.Space.Revision().Lapsed == 0 || goal.Prefer == solve.Random || !d.CompleteOnly {
					continue
				}
				goal.Fixed = d.outermost(old, goal)
			}
			tries++
			if a, err := d.solution(ctx, goal); a != nil || err != nil {
				reached[call] = a
				return Probe{Values: a, Step: events.ExtremeProbe, Call: call}, true, err
			}
		}
		return Probe{}, call < len(goals), nil
	}
}

// outermost returns the values of a solution that a goal fixes, or that are as far as they go in its direction.
func (d *Design) outermost(a model.Assignment, goal solve.Options) model.Assignment {
	return slices.DeleteFunc(slices.Clone(a), func(b model.Binding) bool {
		end := d.problem.Variables[b.Var].Domain.Min()
		if goal.Prefer == solve.High {
			end = d.problem.Variables[b.Var].Domain.Max()
		}
		return b.Value != end && !slices.Contains(goal.Fixed, b)
	})
}

// heaviest aims at each weight's greatest total, and its least.
func (d *Design) heaviest() (goals []solve.Options) {
	for _, weight := range d.problem.Weights {
		for _, sign := range []int{1, -1} {
			goals = append(goals, solve.Options{Hint: d.hint(func(v model.Var, domain *model.Domain) model.Value {
				best := domain.Min()
				for i := range min(domain.Len(), maxFavoured) {
					if sign*weight.Of(v, domain.At(i)) > sign*weight.Of(v, best) {
						best = domain.At(i)
					}
				}
				return best
			})})
		}
	}
	return goals
}

// mostOfEach aims at the greatest count of each value that several variables can take.
func (d *Design) mostOfEach(literals []model.Binding) (goals []solve.Options) {
	takers := map[model.Value]int{}
	for _, literal := range literals {
		if takers[literal.Value]++; takers[literal.Value] == 2 && len(goals) < maxFavoured {
			goals = append(goals, solve.Options{Hint: d.hint(func(model.Var, *model.Domain) model.Value { return literal.Value })})
		}
	}
	return goals
}
