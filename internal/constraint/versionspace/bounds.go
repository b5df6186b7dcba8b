package versionspace

import (
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/measures"
	"elicit/model"
)

// A BoundProof is why every solution keeps a bound.
type BoundProof struct {
	Bound measures.Bound
	// Answers are the noes, or the rule, from which it was learned. There are none if By is enough.
	Answers []*Question
	// By names the bounds and the constraints that it uses.
	By []string
}

// Unbounded reports whether every kind of rule is looked for, and not only the problem's language.
func (s *Space) Unbounded() bool {
	return len(s.ledger.Start.Problem.Language) == 0 || s.ledger.Start.Settings.Widen
}

// compile returns the problem of a session, without its name, on which nothing that is learned may depend.
// Where every kind of rule is looked for, its language gains the relations that its shape suggests, if they fit the limits.
func (s *Space) compile() (*model.Problem, error) {
	start := s.ledger.Start
	spec := *start.Problem
	spec.Name = ""
	stated, err := spec.Compile()
	if err != nil || !s.Unbounded() {
		return stated, err
	}
	spec.Language = slices.Concat(spec.Language, measures.Relations(stated, s.widened))
	if wider, err := spec.Compile(); err == nil && bias.Check(wider) == nil {
		return wider, nil
	}
	return stated, nil
}

// adoptCatalogue lists the measures afresh, and reads every answer in their terms.
func (s *Space) adoptCatalogue() (err error) {
	catalogue := measures.None(s.Problem())
	if s.Unbounded() {
		if catalogue, err = measures.Of(s.Problem(), s.widened); err != nil {
			return err
		}
	}
	s.Limits = newLimits(catalogue)
	for _, q := range s.questions {
		if err := s.interpret(q); err != nil {
			return err
		}
	}
	s.rebuild()
	return nil
}

func (l *Limits) parse(texts []string) ([]measures.Bound, error) {
	bounds := make([]measures.Bound, len(texts))
	for i, text := range texts {
		var ok bool
		if bounds[i], ok = l.Parse(text); !ok {
			return nil, fmt.Errorf("%s is no bound on a measure of the problem", text)
		}
	}
	return bounds, nil
}

// bound records a conclusion about a bound. After an answer fell, it is kept if all that it rests on still stands.
func (s *Space) bound(e events.Bounded, fresh bool) error {
	l := s.Limits
	bounds, err := l.parse([]string{e.Bound})
	if err != nil {
		return err
	}
	proof := &BoundProof{Bound: bounds[0], By: e.By}
	if len(e.Because) > 0 && l.Refuted(proof.Bound) {
		return fmt.Errorf("an answer refutes %s", e.Bound)
	}
	for _, id := range e.Because {
		q := s.Question(id)
		if q == nil || !s.supports(q, proof.Bound, fresh) {
			return fmt.Errorf("%s does not rest on the answer to %s", e.Bound, id)
		}
		proof.Answers = append(proof.Answers, q)
	}
	if !fresh && slices.ContainsFunc(e.By, func(premise string) bool { return !s.established(premise) }) {
		return fmt.Errorf("a premise of %s has fallen", e.Bound)
	}
	l.prove(proof)
	if len(proof.Answers) > 0 && s.Bias.Scopes() > 0 {
		s.known.ban(slices.DeleteFunc(proof.Bound.Constraints(), func(c model.Constraint) bool { return len(c.Scope) > bias.MaxArity }))
		for _, t := range s.undecided { // They may have had no witness left for this very reason.
			s.agenda.addScope(t.Scope)
		}
	}
	return nil
}

// supports reports whether an answer still says of a bound what it did when it was cited.
func (s *Space) supports(q *Question, b measures.Bound, fresh bool) bool {
	if q.Values == nil {
		return slices.Contains(q.Granted(), b) && !slices.ContainsFunc(q.Granted(), s.Limits.Refuted)
	}
	clause := s.Limits.clause(q)
	if clause == nil || len(clause.Suspects) == 0 {
		return false
	}
	names := make([]string, len(clause.Suspects))
	for i, suspect := range clause.Suspects {
		names[i] = suspect.String()
	}
	if fresh {
		s.suspected[q] = names
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(s.suspected[q], name) })
}

// established reports whether a bound or a constraint is proved or known.
func (s *Space) established(premise string) bool {
	if b, isBound := s.Limits.Parse(premise); isBound {
		return s.Limits.Of(b.Measure).Proved <= b.Level
	}
	_, err := s.cited([]string{premise})
	return err == nil
}

func (l *Limits) prove(p *BoundProof) {
	b := p.Bound
	in := l.Of(b.Measure)
	if b.Level < in.Proved || b.Level == in.Proved && len(p.Answers) == 0 {
		in.Proved, in.Proof = b.Level, p
	}
	switch {
	case len(p.Answers) > 0:
		if l.learned = append(l.learned, p); b.Level < in.Stated {
			in.Stated, in.Statement = b.Level, p
		}
	case b.Level == in.Stated:
		in.Stated, in.Statement = b.Top, nil
	}
}

// setAside files a no that no relation can explain: as a clause about bounds or, if it has lost none, as a surprise.
func (s *Space) setAside(no *Question) {
	s.unexplained = append(s.unexplained, no)
	suspects := s.Limits.suspects(no)
	if len(suspects) > 0 {
		s.Limits.clauses = append(s.Limits.clauses, &LimitClause{no, suspects})
	}
	if len(suspects) == 0 {
		if s.surprises = append(s.surprises, no); s.Accepted(no.Values) != nil {
			s.contradicted = append(s.contradicted, no)
		}
	}
}

// Given lists what holds apart from the bounds: the known constraints, the nogoods, and all that is held or implied.
func (s *Space) Given() []model.Constraint {
	given := append(s.clauses(), s.known.outside...)
	for scope := range bias.Scope(s.Bias.Scopes()) {
		for i := range s.Held(scope).Or(s.Implied(scope)).Members() {
			given = append(given, s.Bias.Constraint(bias.Candidate{Scope: scope, Index: i}))
		}
	}
	return given
}

// MayWiden reports whether there are measures or relations that are not yet looked for.
func (s *Space) MayWiden() bool {
	if s.widened || !s.Unbounded() {
		return false
	}
	all, err := measures.Of(s.Problem(), true)
	return err == nil && (len(all.Measures) > len(s.Limits.Measures) || s.Bias.Scopes() == 0 && measures.Relations(s.Problem(), true) != nil)
}
