package versionspace

import (
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/model"
)

// A Proof is why a candidate is held or implied.
type Proof struct {
	// Known says that the problem takes it as true.
	Known bool
	// Answers are the noes, or the rule, from which it was learned. There are none if other constraints are enough.
	Answers []*Question
	// By and ByKnown are the constraints that imply it, with the answers if there are any.
	// Some may be needless: see Argument.
	By      []bias.Candidate
	ByKnown []model.Constraint

	// clauses are the noes as they stood, where the premises have not been cut down to those that are needed.
	clauses    []*Clause
	exhaustive bool // It rests on a search of the complete assignments.
	order      int
}

// ByRule reports whether the proof is a rule's yes.
func (p *Proof) ByRule() bool { return len(p.Answers) == 1 && p.Answers[0].Asked.Form == events.Rule }

// Proof returns why a candidate is held or implied, or nil. Premises were all proved earlier.
func (s *Space) Proof(c bias.Candidate) *Proof { return s.proofs[c] }

// Argument is Proof without the premises that it can spare. It may take a search.
func (s *Space) Argument(c bias.Candidate) *Proof {
	proof := s.proofs[c]
	if proof == nil || proof.clauses == nil {
		return proof
	}
	tight := *proof
	if used, entailed := s.argue(premises{proof.ByKnown, proof.By, proof.clauses}, c); entailed {
		tight.By, tight.ByKnown = used.candidates, used.known
	}
	return &tight
}

// Conclusions lists the recorded conclusions that stand, in order, each citing the answers that it now rests on.
func (s *Space) Conclusions() (standing []events.Event) {
	for _, n := range s.nogoods {
		standing = append(standing, n.event)
	}
	for _, fact := range s.history {
		if e, ok := fact.(events.Learned); ok {
			if c, err := s.candidate(e.Constraint); err == nil {
				e.Because = idsOf(s.proofs[c].Answers)
			}
			fact = e
		}
		if e, ok := fact.(events.Event); ok {
			standing = append(standing, e)
		}
	}
	return standing
}

// Implications lists those of the conclusions that rest on other constraints alone.
func (s *Space) Implications() (standing []events.Implied) {
	for _, fact := range s.history {
		if e, ok := fact.(events.Implied); ok {
			standing = append(standing, e)
		}
	}
	return standing
}

func idsOf(questions []*Question) (ids []events.QuestionID) {
	for _, q := range questions {
		ids = append(ids, q.ID())
	}
	return ids
}

// conclude records a conclusion. A fresh one is taken at its word, and left to the audit, so that a log
// opens whatever becomes of the solvers. After an answer fell, one is kept if it follows from whatever stands.
func (s *Space) conclude(event events.Event, fresh bool) error {
	switch e := event.(type) {
	case events.Learned:
		return s.learn(e, fresh)
	case events.Implied:
		return s.imply(e)
	case events.Exhausted:
		return s.exhaust(e, fresh)
	case events.Bounded:
		return s.bound(e, fresh)
	}
	return nil
}

func (s *Space) learn(e events.Learned, fresh bool) error {
	c, err := s.candidate(e.Constraint)
	switch {
	case err != nil:
		return err
	case !s.live.Has(c):
		return fmt.Errorf("a yes refutes %s", e.Constraint)
	case s.held.Has(c):
		return fmt.Errorf("%s is already held", e.Constraint)
	}
	proof := s.proofByRule(c, e.Because)
	if proof == nil {
		if proof = s.proofByNoes(c, e.Because, fresh); proof == nil {
			return fmt.Errorf("%s no longer follows", e.Constraint)
		}
	}
	s.learned = append(s.learned, c)
	s.hold(c, proof)
	return nil
}

func (s *Space) proofByNoes(c bias.Candidate, because []events.QuestionID, fresh bool) *Proof {
	clauses := slices.DeleteFunc(s.clausesWithin(c.Scope), func(clause *Clause) bool {
		return fresh && !slices.Contains(because, clause.Question.ID())
	})
	if i := slices.IndexFunc(clauses, func(clause *Clause) bool { return clause.only(c) }); i >= 0 {
		return &Proof{Answers: []*Question{clauses[i].Question}}
	}
	given, entailed := s.heldWithin(c.Scope), true
	if given.clauses = clauses; !fresh {
		given, entailed = s.argue(given, c)
	}
	if !entailed {
		return nil
	}
	proof := &Proof{By: given.candidates, ByKnown: given.known}
	for _, clause := range given.clauses {
		proof.Answers = append(proof.Answers, clause.Question)
		if fresh {
			proof.clauses = append(proof.clauses, new(*clause)) // A yes may narrow the clause itself.
		}
	}
	return proof
}

func (s *Space) proofByRule(c bias.Candidate, because []events.QuestionID) *Proof {
	if len(because) != 1 {
		return nil
	}
	rule := s.Question(because[0])
	if rule == nil || !s.granted(rule)[c] {
		return nil
	}
	return &Proof{Answers: []*Question{rule}}
}

func (s *Space) imply(e events.Implied) error {
	given, err := s.cited(e.By)
	if err != nil {
		return err
	}
	goals, err := s.candidates(e.Constraints)
	if err != nil {
		return err
	}
	for _, c := range goals {
		proof := &Proof{By: given.candidates, ByKnown: given.known}
		switch {
		case s.proofs[c] != nil:
		case s.live.Has(c) && s.heldOnScope(given, c.Scope):
			s.hold(c, proof)
		default:
			s.implied.Add(c.Scope, bias.Bit(c.Index))
			s.prove(c, proof)
		}
	}
	return nil
}

// cited reads the premises of an implication.
func (s *Space) cited(texts []string) (premises, error) {
	var given premises
	for _, text := range texts {
		constraint, err := s.Problem().ParseConstraint(text)
		if err != nil {
			return given, err
		}
		if c, ok := s.Bias.Find(constraint); ok && s.proofs[c] != nil {
			given.candidates = append(given.candidates, c)
			continue
		}
		same := func(k model.Constraint) bool { return s.Problem().Format(k) == text }
		if !slices.ContainsFunc(s.known.outsideWithin(constraint.Scope), same) {
			return given, errors.New("the premise " + text + " is neither known, learned nor implied")
		}
		given.known = append(given.known, constraint)
	}
	return given, nil
}

// heldOnScope reports whether the oracle enforces all the premises on a scope's variables alone.
func (s *Space) heldOnScope(given premises, scope bias.Scope) bool {
	vars := s.Bias.Vars(scope)
	return !slices.ContainsFunc(given.candidates, func(c bias.Candidate) bool { return !s.held.Has(c) || !model.Within(s.Bias.Vars(c.Scope), vars) }) &&
		!slices.ContainsFunc(given.known, func(c model.Constraint) bool { return !model.Within(c.Scope, vars) })
}

// hold records that the oracle enforces a candidate, which explains each no that suspected it.
func (s *Space) hold(c bias.Candidate, proof *Proof) {
	s.held.Add(c.Scope, bias.Bit(c.Index))
	s.implied.Remove(c.Scope, bias.Bit(c.Index))
	s.pending = slices.DeleteFunc(s.pending, func(clause *Clause) bool { return clause.On(c.Scope).Has(c.Index) })
	s.prove(c, proof)
	if vars := s.Bias.Vars(c.Scope); len(vars) == 1 {
		s.schedulePairs(vars[0])
	}
}

func (s *Space) prove(c bias.Candidate, proof *Proof) {
	proof.order = len(s.trail)
	s.proofs[c] = proof
	s.close(termOf(c))
	s.agenda.addScope(c.Scope)
}
