package audit

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

func (a *constraintAudit) explain(claim string) (*Explanation, error) {
	if err := a.check(); err != nil {
		return nil, err
	}
	space := a.space
	constraint, err := space.Problem().ParseClaim(claim)
	if err != nil {
		return nil, err
	}
	e := &Explanation{Claim: space.Problem().Format(constraint)}
	c, inLanguage := space.Bias.Find(constraint)
	var proof *versionspace.Proof
	if inLanguage {
		proof = space.Argument(c)
	}
	isClaim := func(known model.Constraint) bool { return space.Problem().Format(known) == e.Claim }
	switch {
	case proof != nil && proof.Known || slices.ContainsFunc(space.Problem().Known, isClaim):
		e.Finding, e.Summary = FindingKnown, "The problem lists it as known, so it was never asked."
	case a.explainConjecture(e):
	case proof != nil:
		a.explainProof(e, c, proof)
	case a.explainRefutation(e, constraint):
	case inLanguage:
		e.Finding, e.Summary = FindingOpen, "The answers so far neither force it nor refute it."
	default:
		e.Finding, e.Summary = FindingOutside, "It is not a candidate of the language, so it could not be learned. No yes breaks it."
	}
	return e, nil
}

func (a *constraintAudit) explainProof(e *Explanation, c bias.Candidate, proof *versionspace.Proof) {
	e.By = a.space.Texts(proof.By)
	for _, known := range proof.ByKnown {
		e.By = append(e.By, a.space.Problem().Format(known))
	}
	e.Answers = a.evidence(a.space.Grounds(c))
	switch {
	case len(proof.Answers) == 0:
		e.Finding, e.Summary = FindingImplied, "Other constraints imply it, so every solution satisfies it."
	case proof.ByRule():
		e.Finding, e.Summary = FindingLearned, "It is part of a rule that had a yes."
	default:
		e.Finding, e.Summary = FindingLearned, "Every network of the language that agrees with these answers enforces it."
	}
}

// explainRefutation looks for the smallest yes that breaks a constraint.
func (a *constraintAudit) explainRefutation(e *Explanation, constraint model.Constraint) bool {
	var smallest *versionspace.Question
	for _, q := range a.space.Questions() {
		if q.Verdict == events.Yes && constraint.Rejects(q.Values) && (smallest == nil || len(q.Values) < len(smallest.Values)) {
			smallest = q
		}
	}
	if smallest != nil {
		e.Finding, e.Summary = FindingRefuted, "The oracle accepted an assignment that breaks it."
		e.Answers = a.evidence([]*versionspace.Question{smallest})
	}
	return smallest != nil
}

func (a *constraintAudit) evidence(questions []*versionspace.Question) []Evidence {
	answers := make([]Evidence, len(questions))
	for i, q := range questions {
		answers[i].Testimony = a.space.Testimony(q)
	}
	return answers
}
