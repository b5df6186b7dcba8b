package audit

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/solve"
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
	case a.explainStated(e):
	case a.explainRefutation(e, constraint):
	case space.Unbounded() && a.explainEntailment(e, constraint):
	case inLanguage || space.Unbounded():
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

// stated returns the answers behind each line of the network that is a nogood or part of a bound, by its text.
// Those of a bound include the one that refutes a tighter bound.
func (a *constraintAudit) stated() map[string][]*versionspace.Question {
	if a.checked.stated != nil {
		return a.checked.stated
	}
	space, grounds := a.space, map[string][]*versionspace.Question{}
	a.checked.stated = grounds
	for _, nogood := range space.Nogoods() {
		grounds[space.Problem().Format(nogood.Constraint)] = nogood.Noes
	}
	for _, b := range space.Limits.Stated() {
		in := space.Limits.Of(b.Measure)
		answers := slices.Clone(in.Statement.Answers)
		if in.Witness != nil {
			answers = append(answers, in.Witness)
		}
		for _, c := range b.Constraints() {
			grounds[space.Problem().Format(c)] = answers
		}
	}
	return grounds
}

func (a *constraintAudit) explainStated(e *Explanation) bool {
	answers := a.stated()[e.Claim]
	switch {
	case answers == nil:
		return false
	case answers[0].Values == nil:
		e.Summary = "It is part of a rule that had a yes."
	default:
		e.Summary = "It accounts for these noes, and no yes refutes it."
	}
	e.Finding, e.Answers = FindingLearned, a.evidence(answers)
	return true
}

// mostTrimmed is how many premises an explanation tries to do without, at a search each.
const mostTrimmed = 100

// explainEntailment looks for constraints of the network that leave no way to break another.
func (a *constraintAudit) explainEntailment(e *Explanation, constraint model.Constraint) bool {
	space := a.space
	options := solve.Options{Assume: a.checked.network, BreakOneOf: []model.Constraint{constraint}}
	solver := solve.New(space.Problem(), nil)
	used, outcome, _ := solver.Refute(context.Background(), options)
	if outcome != solve.None {
		return false
	}
	// The first proof found often uses more than it needs.
	for i := min(len(used.Constraints), mostTrimmed) - 1; i >= 0; i-- {
		options.Assume, options.Budget = slices.Delete(slices.Clone(used.Constraints), i, i+1), solve.Quick
		if _, outcome, _ := solver.Find(context.Background(), options); outcome == solve.None {
			used.Constraints = options.Assume
		}
	}
	stated := a.stated()
	var answers []*versionspace.Question
	for _, premise := range used.Constraints {
		text := space.Problem().Format(premise)
		if e.By, answers = append(e.By, text), append(answers, stated[text]...); stated[text] == nil {
			if c, inLanguage := space.Bias.Find(premise); inLanguage {
				answers = append(answers, space.Grounds(c)...)
			}
		}
	}
	e.Finding, e.Summary, e.Answers = FindingImplied, "Other constraints imply it, so every solution satisfies it.", a.evidence(answers)
	return true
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
	questions = versionspace.InOrder(questions)
	answers := make([]Evidence, len(questions))
	for i, q := range questions {
		answers[i].Testimony = a.space.Testimony(q)
	}
	return answers
}
