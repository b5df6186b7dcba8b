package versionspace

import (
	"context"
	"errors"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// exhaustionBudget is a few seconds of search.
const exhaustionBudget = 5 * solve.Ample

// OpenCandidates lists the candidates still to be settled.
func (s *Space) OpenCandidates() (open []bias.Candidate) {
	for scope := range bias.Scope(s.Bias.Scopes()) {
		for i := range s.Open(scope).Members() {
			open = append(open, bias.Candidate{Scope: scope, Index: i})
		}
	}
	return open
}

// Unsettled searches for a complete assignment whose answer is not settled, and would not be by a no to
// any of the assumed ones. It must respect the network, break an open candidate, and spare a suspect of each no.
func (s *Space) Unsettled(ctx context.Context, assumed []model.Assignment) (model.Assignment, solve.Outcome, error) {
	open := s.Bias.Constraints(s.OpenCandidates())
	if len(open) == 0 {
		return nil, solve.None, nil
	}
	var choices [][]model.Constraint
	for _, clause := range s.pending {
		choices = append(choices, s.Bias.Constraints(bias.Candidates(slices.Values(clause.Suspects))))
	}
	for _, a := range assumed {
		if suspects := bias.Candidates(s.Bias.Violations(a, s.live)); len(suspects) > 0 {
			choices = append(choices, s.Bias.Constraints(suspects))
		}
	}
	network := slices.Concat(s.Problem().Known, s.clauses(), s.Bias.Constraints(s.learned))
	a, outcome, err := solve.Find(ctx, s.Problem(), network, solve.Options{Choices: choices, BreakOneOf: open, Budget: exhaustionBudget})
	if errors.Is(err, solve.ErrTooLarge) {
		return nil, solve.Unknown, nil
	}
	return a, outcome, err
}

// exhaust holds open candidates on the ground that every complete assignment that breaks one is settled.
// Each then rests on all the noes together, so they lapse when anything is derived again.
func (s *Space) exhaust(e events.Exhausted, fresh bool) error {
	if !fresh {
		s.lapsed = &e
		return errors.New("the search must be repeated")
	}
	s.lapsed = nil
	candidates, err := s.candidates(e.Constraints)
	if err != nil {
		return err
	}
	proof := Proof{By: slices.Clone(s.learned), ByKnown: s.Problem().Known, exhaustive: true}
	for _, clause := range s.pending {
		proof.Answers = append(proof.Answers, clause.Question)
	}
	for _, c := range candidates {
		switch {
		case !s.open.Has(c):
		case !s.Unbounded() && len(s.nogoods) > 0 && len(s.pending) == 0: // The nogoods imply it, and say it better.
			s.implied.Add(c.Scope, bias.Bit(c.Index))
			s.prove(c, &Proof{By: proof.By, ByKnown: s.clauses()})
		default:
			s.learned = append(s.learned, c)
			s.hold(c, new(proof))
		}
	}
	return nil
}

// renewLapsed reads a convergence that leaves candidates open as the claim that the last search still holds.
// Format 1 logs say it that way.
func (s *Space) renewLapsed(end events.Ended) error {
	if end.Status != events.Converged || s.lapsed == nil || s.openCount == 0 {
		return nil
	}
	s.epoch, s.rewound = s.epoch+1, false
	return s.Apply(*s.lapsed)
}
