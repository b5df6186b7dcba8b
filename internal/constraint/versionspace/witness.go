package versionspace

import (
	"math/rand/v2"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/box"
	"elicit/model"
)

// maxSkips is how many skipped questions on a scope it takes to give the scope up.
const maxSkips = 3

// Witness returns an assignment of a candidate's own scope that breaks it and is worth asking.
// It spares implied candidates where it can. If there is none, Settle has a conclusion about the candidate.
func (s *Space) Witness(c bias.Candidate, rng *rand.Rand) (model.Assignment, bool) {
	vars := s.Bias.Vars(c.Scope)
	if len(s.skipped.on(vars)) >= maxSkips {
		return nil, false
	}
	given := s.heldWithin(c.Scope)
	given.clauses = s.clausesWithin(c.Scope)
	find := func(given premises) (model.Assignment, bool) {
		if s.entails(given, c) {
			return nil, false
		}
		f := s.formula(given, c)
		f.Except = s.spent(vars)
		return f.Solve(s.Problem(), rng)
	}
	if implied := s.membersWithin(c.Scope, s.implied); len(implied) > 0 {
		wider := given
		wider.candidates = slices.Concat(implied, given.candidates)
		if a, found := find(wider); found || s.open.Has(c) && s.entails(premises{candidates: wider.candidates, known: given.known}, c) {
			return a, found
		}
	}
	return find(given)
}

// Harmless returns a value of one variable that no live or known constraint forbids, and that is worth asking.
func (s *Space) Harmless(v model.Var, rng *rand.Rand) (model.Assignment, bool) {
	vars := []model.Var{v}
	f := box.Formula{Vars: vars, Except: s.spent(vars)}
	for _, q := range s.questions { // A value that a yes has is banned by nothing.
		part := q.Values.On(vars)
		if q.Verdict == events.Yes && len(part) > 0 && s.Unbounded() && !slices.ContainsFunc(f.Except, part.Contains) {
			return part, true
		}
	}
	f.Satisfy(s.known.outsideWithin(vars)...)
	if scope, ok := s.Bias.Scope(v); ok {
		f.Satisfy(s.Bias.Constraints(s.membersWithin(scope, s.live))...)
	}
	return f.Solve(s.Problem(), rng)
}

// spent lists the assignments within some variables that no candidate rules out, and that it is no use asking again.
func (s *Space) spent(vars []model.Var) []model.Assignment {
	spent := slices.Clone(s.skipped.on(vars))
	for _, q := range s.unexplained {
		if model.Within(q.Values.Vars(), vars) {
			spent = append(spent, q.Values)
		}
	}
	return spent
}
