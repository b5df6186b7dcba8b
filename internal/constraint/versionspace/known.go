package versionspace

import (
	"slices"

	"elicit/internal/constraint/bias"
	"elicit/model"
)

// knownConstraints indexes the constraints that the problem takes as true.
type knownConstraints struct {
	candidates []bias.Candidate
	outside    []model.Constraint // Those that are not in the language.
	byVar      map[model.Var][]knownConstraint
	// banned holds the values that learned bounds rule out, and the nogoods. Proofs about relations take them as known.
	banned map[model.Var][]model.Constraint
}

type knownConstraint struct {
	model.Constraint
	outside bool
}

func indexKnown(b *bias.Bias) knownConstraints {
	known := knownConstraints{byVar: map[model.Var][]knownConstraint{}}
	for _, constraint := range b.Problem.Known {
		c, inside := b.Find(constraint)
		if inside {
			known.candidates = append(known.candidates, c)
		} else {
			known.outside = append(known.outside, constraint)
		}
		first := constraint.Scope[0]
		known.byVar[first] = append(known.byVar[first], knownConstraint{constraint, !inside})
	}
	return known
}

func (k *knownConstraints) ban(constraints []model.Constraint) {
	for _, c := range constraints {
		k.banned[c.Scope[0]] = append(k.banned[c.Scope[0]], c)
	}
}

// KnownOutside lists the known constraints and the learned bans that are not candidates, and so are in no Held mask.
func (s *Space) KnownOutside() []model.Constraint {
	outside := slices.Clone(s.known.outside)
	for v := range model.Var(len(s.Problem().Variables)) {
		outside = append(outside, s.known.banned[v]...)
	}
	return outside
}

// BreaksKnown reports whether an assignment breaks a known constraint.
func (s *Space) BreaksKnown(a model.Assignment) bool {
	_, broken := s.BrokenKnown(a)
	return broken
}

// BrokenKnown returns a known constraint that an assignment breaks.
func (s *Space) BrokenKnown(a model.Assignment) (model.Constraint, bool) {
	if len(s.known.byVar) > 0 {
		for _, b := range a {
			for _, known := range s.known.byVar[b.Var] {
				if known.Rejects(a) {
					return known.Constraint, true
				}
			}
		}
	}
	return model.Constraint{}, false
}

// outsideWithin lists the known constraints outside the language whose variables are all among vars.
func (k *knownConstraints) outsideWithin(vars []model.Var) []model.Constraint {
	var found []model.Constraint
	for _, v := range vars {
		for _, c := range k.banned[v] {
			if model.Within(c.Scope, vars) {
				found = append(found, c)
			}
		}
		for _, known := range k.byVar[v] {
			if known.outside && model.Within(known.Scope, vars) {
				found = append(found, known.Constraint)
			}
		}
	}
	return found
}

func (s *Space) holdKnown() {
	s.known.banned = map[model.Var][]model.Constraint{}
	for _, n := range s.nogoods {
		s.takeAsKnown(n)
	}
	for _, c := range s.known.candidates {
		s.hold(c, &Proof{Known: true})
	}
	for _, c := range s.known.outside {
		if scope, ok := s.Bias.Scope(slices.Sorted(slices.Values(c.Scope))...); ok {
			s.agenda.addScope(scope)
		}
	}
}
