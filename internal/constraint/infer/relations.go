package infer

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/box"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	// mostSlips bounds the breaches of a relation, since each takes a set of all the candidates to count.
	mostSlips = 5
	// mostSurvivors is how many relations are weighed. With more, the solutions are too few to say anything.
	mostSurvivors = 1 << 20
	// mostOptions is the most values of a variable that are each looked at.
	mostOptions = 64
	// weighing bounds the evaluations that estimate their chances.
	weighing = 1 << 25
)

// A tally is the evidence for a relation, or for one at each of several places along an axis.
type tally struct {
	places, trials, breaches int
	// expected is how many breaches chance would give.
	expected float64
}

func (t tally) plus(u tally) tally {
	return tally{t.places + u.places, t.trials + u.trials, t.breaches + u.breaches, t.expected + u.expected}
}

func (t tally) surprise() float64 {
	if t.trials == 0 || cliff*float64(t.breaches) > t.expected {
		return 0
	}
	return surprise(t.trials, t.breaches, t.expected/float64(t.trials))
}

// relations conjectures the relations of the language and, where none is stated, the values that exclude each other. It drops
// those that luck alone should leave of so many candidates.
func (t *table) relations(ctx context.Context, language *bias.Bias, catalogue *measures.Catalogue, given []model.Constraint) (rules []rule) {
	survivors, tried := t.unrefuted(ctx, language)
	if !t.stated {
		excluded, options := t.exclusions(ctx, catalogue)
		survivors, tried = append(excluded, survivors...), tried+options
	}
	given = t.problem.Pairwise(given)
	network, prover, around := box.NewNetwork(given), solve.NewProver(t.problem), map[model.Var][]model.Constraint{}
	tallies, patterns := t.weigh(ctx, survivors), map[pattern]tally{}
	for i, c := range survivors {
		for p := range t.slides(c) {
			patterns[p] = patterns[p].plus(tallies[i])
		}
	}
	for _, c := range given {
		for _, v := range c.Scope {
			around[v] = append(around[v], c)
		}
	}
	for i, c := range survivors {
		evidence := tallies[i].surprise()
		for p := range t.slides(c) {
			if patterns[p].places == p.places {
				evidence = max(evidence, patterns[p].surprise())
			}
		}
		firm := evidence > threshold(tried)
		if !firm && evidence <= math.Log(float64(tried)) || ctx.Err() != nil {
			continue
		}
		premises, stated := network.Neighbours(c)
		if stated {
			continue
		}
		for _, wider := range around[c.Scope[0]] {
			if len(wider.Scope) > len(c.Scope) && model.Within(c.Scope, wider.Scope) {
				premises = append(premises, wider)
			}
		}
		if outcome, _ := prover.Break(ctx, c, premises, solve.Quick); outcome != solve.None {
			rules = append(rules, rule{constraints: []model.Constraint{c}, surprise: evidence, firm: firm})
			if last := slices.Max(c.Scope); firm {
				network[last] = append(network[last], c)
			}
		}
	}
	return rules
}

// unrefuted lists the candidates that few solutions break: the narrowest first, and on a scope the strongest.
func (t *table) unrefuted(ctx context.Context, language *bias.Bias) (survivors []model.Constraint, tried int) {
	// within[n] holds the candidates that at most n solutions break.
	within := make([]*bias.Set, 1+min(t.slips, mostSlips))
	for n := range within {
		within[n] = language.Everything()
	}
	last := len(within) - 1
	for _, solution := range t.solutions {
		if ctx.Err() != nil {
			return nil, 0
		}
		for term := range language.Violations(solution, within[last]) {
			for n := last; n > 0; n-- {
				within[n].Remove(term.Scope, term.Mask.Without(within[n-1].At(term.Scope)))
			}
			within[0].Remove(term.Scope, term.Mask)
		}
	}
	for scope := range bias.Scope(language.Scopes()) {
		tried += len(language.Table(scope).Forms)
		for _, i := range language.Table(scope).StrongestFirst {
			if within[last].At(scope).Has(i) {
				survivors = append(survivors, language.Constraint(bias.Candidate{Scope: scope, Index: i}))
			}
		}
		if len(survivors) > mostSurvivors {
			return nil, 0
		}
	}
	return survivors, tried
}

// exclusions lists the values, and then the pairs of values, that few solutions have, among the variables that are options.
func (t *table) exclusions(ctx context.Context, catalogue *measures.Catalogue) (survivors []model.Constraint, tried int) {
	type option struct {
		model.Binding
		in bitset.BitSet // The solutions that have it.
	}
	var options []*option
	for v, variable := range t.problem.Variables {
		if variable.Domain.Len() > mostOptions || tabled(catalogue, model.Var(v)) || variable.Array != nil && len(t.problem.Language) > 0 {
			continue
		}
		for at := range variable.Domain.Len() {
			o := &option{Binding: model.Binding{Var: model.Var(v), Value: variable.Domain.At(at)}}
			for i, solution := range t.solutions {
				if solution.Contains(model.Assignment{o.Binding}) {
					o.in.Set(uint(i))
				}
			}
			if tried++; int(o.in.Count()) <= t.slips {
				survivors = append(survivors, t.problem.MustConstrain(t.problem.IsNot(o.Var, o.Value)))
			}
			options = append(options, o)
		}
	}
	for i, x := range options {
		for _, y := range options[i+1:] {
			if tried++; x.Var == y.Var || ctx.Err() != nil {
				continue
			}
			// Most pairs are too rare to be missed.
			chance := float64(x.in.Count()*y.in.Count()) / float64(len(t.solutions)*len(t.solutions))
			if breaches := int(x.in.IntersectionCardinality(&y.in)); breaches <= t.slips && surprise(len(t.solutions), breaches, chance) > 1 {
				survivors = append(survivors, t.problem.MustConstrain(model.Apply(model.OpOr, t.problem.IsNot(x.Var, x.Value), t.problem.IsNot(y.Var, y.Value))))
			}
		}
	}
	return survivors, tried
}

// weigh tallies each constraint. By chance, a lone variable takes any value of its domain,
// and several take their own values independently.
func (t *table) weigh(ctx context.Context, constraints []model.Constraint) []tally {
	draws := t.drawn(min(weighing/max(1, len(constraints)), 2000), func(v model.Var) any { return v })
	tallies := make([]tally, len(constraints))
	for i := 0; i < len(constraints) && ctx.Err() == nil; i++ {
		c, counted, byChance := constraints[i], &tallies[i], 0
		for _, solution := range t.solutions {
			if len(solution) == len(t.problem.Variables) || len(solution.On(c.Scope)) == len(c.Scope) {
				counted.trials++
			}
			if c.Rejects(solution) {
				counted.breaches++
			}
		}
		for _, draw := range draws {
			if domain := t.problem.Variables[c.Scope[0]].Domain; len(c.Scope) == 1 {
				draw = model.Assignment{{Var: c.Scope[0], Value: domain.At(t.rng.IntN(domain.Len()))}}
			}
			if c.Rejects(draw) {
				byChance++
			}
		}
		counted.places, counted.expected = 1, float64(counted.trials*byChance)/float64(len(draws)+1)
	}
	return tallies
}

// A pattern is a relation that slides along an axis of an array, named by its variables at the first of its places.
type pattern struct {
	relation     *model.Relation
	axis, places int
	first        [bias.MaxArity]model.Var
}

// slides yields the patterns that a constraint is part of.
func (t *table) slides(c model.Constraint) iter.Seq[pattern] {
	return func(yield func(pattern) bool) {
		cell := func(v model.Var) *model.Variable { return &t.problem.Variables[v] }
		array := cell(c.Scope[0]).Array
		if array == nil || slices.ContainsFunc(c.Scope, func(v model.Var) bool { return cell(v).Array != array }) {
			return
		}
		stride := array.Len()
		for d, size := range array.Shape {
			along := func(x, y model.Var) int { return cmp.Compare(cell(x).Index[d], cell(y).Index[d]) }
			from, to := cell(slices.MinFunc(c.Scope, along)).Index[d], cell(slices.MaxFunc(c.Scope, along)).Index[d]
			p := pattern{relation: c.Relation, axis: d, places: size - to + from}
			stride /= size
			for i, v := range c.Scope {
				p.first[i] = v - model.Var(from*stride)
			}
			if !yield(p) {
				return
			}
		}
	}
}
