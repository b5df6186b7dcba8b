package coverage

import (
	"math"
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
	// samples is how many different samples like constraints share.
	samples = 32
	// MaxWidth is the most variables of a constraint that has listed breaches, unless it is a clause.
	MaxWidth = 4
)

// Breaches lists the ways to break each learned constraint that are worth a question. It always lists the same.
type Breaches struct {
	problem        *model.Problem
	known, learned box.Network
	narrowest      int // The fewest variables of a learned constraint.
	// alike holds the ways to break a constraint that nothing else bears on, on the variables of the first of its like.
	alike map[likeness][]model.Assignment
}

// A likeness is all that such ways depend on. Where they are a sample, like constraints take turns at a few.
type likeness struct {
	relation *model.Relation
	domains  [MaxWidth]*model.Domain
	ranks    [MaxWidth]int
	sample   uint64
}

// NewBreaches returns the breaches of some constraints, beside the problem's known ones.
func NewBreaches(problem *model.Problem, learned []model.Constraint) *Breaches {
	b := &Breaches{problem, box.NewNetwork(problem.Known), box.NewNetwork(learned), math.MaxInt, map[likeness][]model.Assignment{}}
	for _, c := range learned {
		b.narrowest = min(b.narrowest, len(c.Scope))
	}
	return b
}

// Of returns assignments of a constraint's variables that break it, and neither a known constraint nor one on fewer variables.
// Where they are few it returns them all. Otherwise it returns enough to use every value, or else a sample.
func (b *Breaches) Of(c model.Constraint) []model.Assignment {
	if len(c.Scope) > MaxWidth && !IsClause(c.Relation) {
		return nil
	}
	kept, _ := b.known.Neighbours(c)
	if len(c.Scope) > b.narrowest {
		neighbours, _ := b.learned.Neighbours(c)
		kept = append(kept, slices.DeleteFunc(neighbours, func(other model.Constraint) bool { return len(other.Scope) == len(c.Scope) })...)
	}
	kept = slices.DeleteFunc(kept, func(other model.Constraint) bool { return len(other.Scope) > MaxWidth && !IsClause(other.Relation) })
	vars := slices.Sorted(slices.Values(c.Scope))
	like := likeness{relation: c.Relation, sample: uint64(vars[0]+vars[len(vars)-1]) % samples}
	if len(kept) > 0 || len(vars) > MaxWidth {
		return b.list(c, kept, vars, like.sample)
	}
	for slot, v := range c.Scope {
		like.domains[slot], like.ranks[slot] = b.problem.Variables[v].Domain, slices.Index(vars, v)
	}
	if b.alike[like] == nil {
		b.alike[like] = b.list(c, nil, vars, like.sample)
	}
	ways := slices.Collect(slices.Chunk(slices.Concat(b.alike[like]...), len(vars)))
	for _, way := range ways {
		for i, v := range vars {
			way[i].Var = v
		}
	}
	return ways
}

func (b *Breaches) list(c model.Constraint, kept []model.Constraint, vars []model.Var, seed uint64) []model.Assignment {
	rng := rand.New(rand.NewPCG(seed, 0))
	tuples := 1
	for _, v := range c.Scope {
		if tuples *= b.problem.Variables[v].Domain.Len(); tuples > maxTuples {
			return b.draw(box.Breaking(c, kept...), rng)
		}
	}
	var ways []model.Assignment
	a := make(model.Assignment, len(c.Scope))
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
