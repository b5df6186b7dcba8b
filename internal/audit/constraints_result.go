package audit

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/lists"
	"elicit/model"
)

// A ConstraintResult is a constraint network, and what is not yet known or does not fit.
type ConstraintResult struct {
	Problem *model.Problem
	// Network is the known constraints, then the learned ones that no others on their scope imply.
	// Unless the session has converged it has only those that are certain, and the others are Provisional.
	Network, Provisional []model.Constraint
	// Presumed are the provisional constraints that a converged network has all the same, since no complete question could prove them.
	Presumed []coverage.Presumption
	// Conjectures are the rules of a conjectured session, which make up its network.
	Conjectures []Conjecture
	// Open counts the candidates that are still to be asked about.
	Open int
	// Unknown lists the candidates about which the oracle could not tell.
	Unknown []model.Constraint

	// Probes counts the closing check's questions that were answered, and ProbesPassed those answered as the network predicts.
	Probes, ProbesPassed int
	// Proved says that it has converged within a stated language, where the answers force every constraint.
	Proved bool
	// Coverage is what the answers have shown of a network that has converged.
	Coverage *coverage.Report
	// Search is what the audit found on repeating the search for a solution of the final network. It is empty if there was none.
	Search events.SearchOutcome

	// Surprises are the rejected assignments that the language cannot explain.
	Surprises []Surprise
	// Conflict is a small set of answers that fit no network of the language.
	Conflict []events.Testimony

	// These are set once the session has converged.
	implied []events.Implied
	kept    []measures.Bound
}

// Implied returns constraints that follow from the network, and whose absence could pass for exceptions to its rules.
func (r *ConstraintResult) Implied() []model.Constraint {
	implied := r.impliedOfLikeKind()
	for _, b := range r.kept {
		implied = append(implied, b.Constraints()...)
	}
	return implied
}

// keptBounds gives each row with no stated bound the commonest of its class that it is proved to keep,
// where most of the class then has one.
func keptBounds(limits *versionspace.Limits) (kept []measures.Bound) {
	for _, class := range limits.Classes {
		stated, unstated := lists.Split(class, func(m *measures.Measure) bool { return limits.Of(m).Stated < m.Top })
		contracts := lists.Group(lists.Map(stated, func(m *measures.Measure) int { return limits.Of(m).Stated }), func(level int) int { return level })
		slices.SortStableFunc(contracts, func(a, b []int) int { return len(b) - len(a) })
		var found []measures.Bound
		for _, m := range unstated {
			if i := slices.IndexFunc(contracts, func(levels []int) bool { return limits.Of(m).Proved <= levels[0] }); i >= 0 {
				found = append(found, measures.Bound{Measure: m, Level: contracts[i][0]})
			}
		}
		if 2*(len(stated)+len(found)) > len(class) {
			kept = append(kept, found...)
		}
	}
	return kept
}

// impliedOfLikeKind returns the implied constraints that could pass for exceptions to the network's rules.
func (r *ConstraintResult) impliedOfLikeKind() (implied []model.Constraint) {
	used := map[*model.Relation]bool{}
	for _, c := range r.Network {
		used[c.Relation] = true
	}
	for _, event := range r.implied {
		for _, text := range event.Constraints {
			if c, err := r.Problem.ParseConstraint(text); err == nil && used[c.Relation] {
				implied = append(implied, c)
			}
		}
	}
	return implied
}

// A Surprise is a no that points to a rule outside the language, or to a mistake.
type Surprise struct {
	Question events.QuestionID `json:"question"`
	Values   model.Values      `json:"values"`
	// Suggestions would explain it, and agree with every yes.
	Suggestions []Suggestion `json:"suggestions,omitempty"`
}

func (a *constraintAudit) report(result *Result) error {
	if a.conjectured() {
		result.Constraints = a.conjecturedResult()
		return nil
	}
	if err := a.check(); err != nil {
		return err
	}
	space := a.space
	r := &ConstraintResult{
		Problem: space.Problem(), Network: a.checked.network, Open: space.OpenCount() + space.Limits.OpenCount(),
		Search: a.checked.search, Conflict: space.Testimonies(a.checked.conflict),
	}
	for _, c := range space.Undecided() {
		r.Unknown = append(r.Unknown, space.Bias.Constraint(c))
	}
	for _, b := range space.Limits.Undecided() {
		r.Unknown = append(r.Unknown, b.Constraints()...)
	}
	probes, standingIn := space.Probes()
	for _, q := range append(probes, standingIn...) {
		if q.Verdict != "" {
			r.Probes++
			if (q.Verdict == events.No) == (q.Asked.Step == events.ExceptionProbe) {
				r.ProbesPassed++
			}
		}
	}
	for _, no := range space.Unexplained() {
		r.Surprises = append(r.Surprises, Surprise{Question: no.ID(), Values: no.Asked.Values, Suggestions: suggest(space, no.Values)})
	}
	r.Proved = result.Status == events.Converged && a.checker.Forced()
	a.qualify(r, result.Status)
	if result.Status == events.Converged {
		r.implied, r.kept = space.Implications(), keptBounds(space.Limits)
	}
	result.Constraints = r
	return nil
}
