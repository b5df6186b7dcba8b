package bias

import (
	"math"
	"slices"

	"elicit/internal/fault"
	"elicit/model"
)

const (
	// MaxScopes bounds the sets of variables that can carry a candidate.
	MaxScopes = 10_000_000
	// MaxTables bounds the distinct tuples of domains among those sets.
	MaxTables = 250_000
	// MaxBoundary bounds the tuples of all but one of a scope's variables: a proof on a scope
	// walks a surface of about that size.
	MaxBoundary = 1 << 24
)

// Check refuses a problem whose bias would pass a limit. It allocates next to nothing.
func Check(p *model.Problem) error {
	sizes := make([]float64, len(p.Variables))
	domains := map[*model.Domain]bool{}
	for i, v := range p.Variables {
		sizes[i] = float64(v.Domain.Len())
		domains[v.Domain] = true
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)

	scopes, subsets, boundary := 0.0, 1.0, 1.0
	for arity := 1; arity <= min(MaxArity, len(sizes)); arity++ {
		subsets *= float64(len(sizes)-arity+1) / float64(arity)
		if arity > 1 {
			boundary *= sizes[arity-2]
		}
		if !hasArity(p, arity) {
			continue
		}
		if scopes += subsets; scopes > MaxScopes {
			return fault.Inputf("relations of %d among %d variables give %.0f scopes, and the limit is %d", arity, len(sizes), scopes, MaxScopes).
				WithHint("use fewer variables, or relations of fewer variables")
		}
		if min(subsets, math.Pow(float64(len(domains)), float64(arity))) > MaxTables {
			return fault.Inputf("relations of %d variables over %d different domains give more than %d combinations of domains", arity, len(domains), MaxTables).
				WithHint("give like variables the same domain, and state their bounds under known")
		}
		if boundary > MaxBoundary {
			return fault.Inputf("domains of %.0f values are too large for relations of %d variables", sizes[0], arity).
				WithHint("shrink the domains to %.0f values, or drop those relations", math.Floor(math.Pow(MaxBoundary, 1/float64(arity-1))+0.5))
		}
	}
	return nil
}
