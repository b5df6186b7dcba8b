package coverage

import (
	"slices"

	"elicit/model"
)

// CommonExamples is how many examples must have a value for its surroundings to be taken as known.
const CommonExamples = 8

// A Presumption is a constraint that complete questions suggest and do not bear out.
type Presumption struct {
	model.Constraint
	// Breach is values that break it. One valid example that has them would settle that it is false.
	Breach model.Assignment
}

// Presumed lists the learned constraints that complete answers do not bear out. A clause is borne out by a no that breaks it alone,
// if for each of its variables a yes differs there and nowhere else in its scope, and no value of that no is rare in the examples.
// A rare value is known in few surroundings, and one that no yes has may just need others.
func Presumed(problem *model.Problem, network, learned []model.Constraint, answers Answers) (presumed []Presumption) {
	if answers.exhaust(problem) {
		return nil
	}
	alone, given := answers.alone(problem, network), map[model.Binding]int{}
	for _, example := range answers.Examples {
		for _, b := range example {
			given[b]++
		}
	}
	rare := func(b model.Binding) bool {
		return given[b] < CommonExamples && problem.Variables[b.Var].Domain.Len() <= allLevels
	}
	breaches := NewBreaches(problem, nil)
	for _, c := range learned {
		ways := alone[problem.Format(c)]
		if len(c.Scope) > 1 && slices.ContainsFunc(ways, func(way model.Assignment) bool {
			return !slices.ContainsFunc(way, rare) && minimal(c, way, answers.Yeses)
		}) {
			continue
		}
		if ways == nil {
			ways = breaches.Of(c)
		}
		if len(ways) > 0 {
			presumed = append(presumed, Presumption{c, ways[0]})
		}
	}
	return presumed
}

// exhaust reports whether every complete assignment has an answer, which leaves nothing to presume.
func (answers Answers) exhaust(problem *model.Problem) bool {
	partial := func(a model.Assignment) bool { return len(a) < len(problem.Variables) }
	answered := setOf(slices.DeleteFunc(slices.Concat(answers.Yeses, answers.Noes), partial))
	assignments := 1
	for _, v := range problem.Variables {
		if assignments *= v.Domain.Len(); assignments > len(answered) {
			return false
		}
	}
	return true
}

// minimal reports whether, for each value of a way to break a constraint, some yes would break it with that value put in.
func minimal(c model.Constraint, way model.Assignment, yeses []model.Assignment) bool {
	near := make(model.Assignment, len(way))
	for i := range way {
		if !slices.ContainsFunc(yeses, func(yes model.Assignment) bool {
			for j, b := range way {
				if near[j] = b; j != i {
					near[j] = yes[b.Var]
				}
			}
			return c.Rejects(near)
		}) {
			return false
		}
	}
	return true
}
