package coverage

import (
	"math/rand/v2"
	"slices"

	"elicit/internal/constraint/box"
	"elicit/model"
)

const (
	// fewWays is the most ways to break a constraint that are all listed.
	fewWays = 64
	// maxTuples is the most tuples of a scope that are gone through. Beyond it, drawnWays are drawn.
	maxTuples = 1 << 14
	drawnWays = 8
	// maxWidth is the most variables of a constraint that has listed breaches, unless it is a clause.
	maxWidth = 4
)

// Breaches lists the ways to break each learned constraint that are worth a question. It always lists the same.
type Breaches struct {
	problem        *model.Problem
	known, learned box.Network
}

// NewBreaches returns the breaches of some constraints, beside the problem's known ones.
func NewBreaches(problem *model.Problem, learned []model.Constraint) *Breaches {
	return &Breaches{problem: problem, known: box.NewNetwork(problem.Known), learned: box.NewNetwork(learned)}
}

// Of returns assignments of a constraint's variables that break it, and neither a known constraint nor one on fewer variables.
// Where they are few it returns them all. Otherwise it returns enough to use every value, or else a sample.
func (b *Breaches) Of(c model.Constraint) []model.Assignment {
	if len(c.Scope) > maxWidth && !IsClause(c.Relation) {
		return nil
	}
	kept, _ := b.known.Neighbours(c)
	neighbours, _ := b.learned.Neighbours(c)
	for _, other := range neighbours {
		if len(other.Scope) < len(c.Scope) {
			kept = append(kept, other)
		}
	}
	kept = slices.DeleteFunc(kept, func(other model.Constraint) bool { return len(other.Scope) > maxWidth && !IsClause(other.Relation) })
	rng := rand.New(rand.NewPCG(uint64(slices.Min(c.Scope)), uint64(slices.Max(c.Scope))))
	tuples := 1
	for _, v := range c.Scope {
		if tuples *= b.problem.Variables[v].Domain.Len(); tuples > maxTuples {
			return b.draw(box.Breaking(c, kept...), rng)
		}
	}
	var ways []model.Assignment
	a := make(model.Assignment, len(c.Scope))
	vars := slices.Sorted(slices.Values(c.Scope))
	for tuple := range tuples {
		for i, v := range vars {
			domain := b.problem.Variables[v].Domain
			a[i], tuple = model.Binding{Var: v, Value: domain.At(tuple % domain.Len())}, tuple/domain.Len()
		}
		if c.Rejects(a) && !slices.ContainsFunc(kept, func(other model.Constraint) bool { return other.Rejects(a) }) {
			ways = append(ways, slices.Clone(a))
		}
	}
	if len(ways) <= fewWays {
		return ways
	}
	rng.Shuffle(len(ways), func(i, j int) { ways[i], ways[j] = ways[j], ways[i] })
	used := map[model.Binding]bool{}
	return slices.DeleteFunc(ways, func(way model.Assignment) bool {
		before := len(used)
		for _, value := range way {
			used[value] = true
		}
		return len(used) == before
	})
}

func (b *Breaches) draw(f *box.Formula, rng *rand.Rand) []model.Assignment {
	for range drawnWays {
		way, found := f.Solve(b.problem, rng)
		if !found {
			break
		}
		f.Except = append(f.Except, way)
	}
	return f.Except
}

// IsClause reports whether a relation is a choice among comparisons of one variable with a constant.
func IsClause(r *model.Relation) bool {
	return !slices.ContainsFunc(r.Expr().Operands(model.OpOr), func(e *model.Expr) bool {
		return !e.Op.Comparison() || e.Args[0].Op != model.OpSlot || e.Args[1].Op != model.OpNumber && e.Args[1].Op != model.OpName
	})
}
