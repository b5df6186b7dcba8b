package versionspace

import (
	"cmp"
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

// Core lists the fewest held candidates that say, scope by scope, all that was learned. They are in
// the order of their variables, so the same knowledge gives the same list however it was reached.
func (s *Space) Core() []bias.Candidate {
	scopes := make([]bias.Scope, len(s.learned))
	for i, c := range s.learned {
		scopes[i] = c.Scope
	}
	slices.SortFunc(scopes, func(a, b bias.Scope) int {
		x, y := s.Bias.Vars(a), s.Bias.Vars(b)
		if len(x) != len(y) {
			return len(x) - len(y)
		}
		return slices.Compare(x, y)
	})
	var core []bias.Candidate
	for _, scope := range slices.Compact(scopes) {
		core = append(core, s.coreOn(scope)...)
	}
	return core
}

// coreOn drops, weakest first, the candidates held on a scope that the others there imply.
func (s *Space) coreOn(scope bias.Scope) []bias.Candidate {
	given := s.heldWithin(scope)
	var kept []bias.Candidate
	for _, i := range slices.Backward(s.Bias.Table(scope).StrongestFirst) {
		c := bias.Candidate{Scope: scope, Index: i}
		if !s.held.Has(c) || s.proofs[c].Known {
			continue
		}
		at := slices.Index(given.candidates, c)
		if given.candidates = slices.Delete(given.candidates, at, at+1); !s.entails(given, c) {
			given.candidates = append(given.candidates, c)
			kept = append(kept, c)
		}
	}
	slices.SortFunc(kept, func(a, b bias.Candidate) int { return a.Index - b.Index })
	return kept
}

// Network is the known constraints, the core of the learned relations, the nogoods and the stated bounds.
func (s *Space) Network() []model.Constraint {
	network := s.WithoutBounds()
	for _, b := range s.Limits.Stated() {
		network = append(network, b.Constraints()...)
	}
	return network
}

// WithoutBounds is the rest of the network.
func (s *Space) WithoutBounds() []model.Constraint {
	network := slices.Clone(s.Problem().Known)
	for _, c := range s.Core() {
		network = append(network, s.Bias.Constraint(c))
	}
	return append(network, slices.SortedStableFunc(slices.Values(s.clauses()), byVariables)...)
}

func byVariables(a, b model.Constraint) int {
	return cmp.Or(len(a.Scope)-len(b.Scope), slices.Compare(a.Scope, b.Scope))
}
