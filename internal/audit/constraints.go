package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// A ConstraintResult is a constraint network, and what is not yet known or does not fit.
type ConstraintResult struct {
	Problem *model.Problem
	// Network is the known constraints, then the learned ones that no others on their scope imply.
	Network []model.Constraint
	// Open counts the candidates that are still to be asked about.
	Open int
	// Unknown lists the candidates about which the oracle could not tell.
	Unknown []model.Constraint

	// Probes counts the closing check's questions that were answered, and ProbesPassed those answered as the network predicts.
	Probes, ProbesPassed int
	// Search is how the search for a solution of the final network went. It is empty if there was none.
	Search events.SearchOutcome

	// Surprises are the rejected assignments that the language cannot explain.
	Surprises []Surprise
	// Conflict is a small set of answers that fit no network of the language.
	Conflict []events.Testimony
}

// A Surprise is a no that points to a rule outside the language, or to a mistake.
type Surprise struct {
	Question events.QuestionID
	Values   model.Values
	// Suggestions would explain it, and agree with every yes.
	Suggestions []Suggestion
}

// A constraintAudit folds the answers into a version space, which refuses each conclusion that does not follow.
type constraintAudit struct {
	space  *versionspace.Space
	search events.SearchOutcome
}

func newConstraintAudit(ledger *events.Ledger) (*constraintAudit, error) {
	if ledger.Start.Problem == nil {
		return nil, errors.New("the session has no problem")
	}
	space, err := versionspace.New(ledger)
	return &constraintAudit{space: space}, err
}

func (a *constraintAudit) add(event events.Event) error {
	epoch := a.space.Epoch()
	if err := a.space.Apply(event); err != nil {
		return err
	}
	if epoch != a.space.Epoch() {
		a.search = ""
	}
	switch e := event.(type) {
	case events.Learned, events.Exhausted:
		a.search = ""
	case events.Searched:
		if !slices.Contains([]events.SearchOutcome{events.Satisfiable, events.Unsatisfiable, events.OutOfBudget}, e.Outcome) {
			return fmt.Errorf("a search cannot end as %q", e.Outcome)
		}
		a.search = e.Outcome
	case events.Ended:
		return a.checkEnding(e.Status)
	}
	return nil
}

func (a *constraintAudit) checkEnding(status events.Status) error {
	switch status {
	case events.Stopped:
		return nil
	case events.Converged:
		return a.checkConvergence()
	case events.Collapsed:
		return a.checkCollapse()
	}
	return fmt.Errorf("a session cannot end as %q", status)
}

// checkConvergence checks that every candidate is refuted, learned or implied, and that no answer is contradicted.
func (a *constraintAudit) checkConvergence() error {
	space := a.space
	if conflict := space.Conflict(); conflict != nil {
		return fmt.Errorf("it claims convergence, but the network contradicts the answer to %s", conflict[0].ID())
	}
	for _, q := range space.Questions() {
		if q.Against > 0 {
			return fmt.Errorf("it claims convergence, but %s has both a yes and a no", q.ID())
		}
	}
	if unsettled := append(space.Undecided(), space.OpenCandidates()...); len(unsettled) > 0 {
		return fmt.Errorf("it claims convergence, but %s is neither refuted, learned nor implied", space.Bias.Text(unsettled[0]))
	}
	switch a.search {
	case events.OutOfBudget:
		return nil
	case events.Unsatisfiable:
		return errors.New("it claims convergence on a network that it found to have no solution")
	default:
		outcome, err := a.solvable(solve.Quick)
		if outcome == solve.None && err == nil {
			return errors.New("it claims convergence, but the network has no solution")
		}
		return err
	}
}

func (a *constraintAudit) checkCollapse() error {
	if a.space.Conflict() != nil {
		return nil
	}
	if a.search != events.Unsatisfiable {
		return errors.New("it claims a collapse, but the answers fit the language")
	}
	outcome, err := a.solvable(solve.Ample)
	if outcome == solve.Found && err == nil {
		return errors.New("it claims that the network has no solution, but it has one")
	}
	return err
}

// solvable looks for a solution of a network that no answer contradicts: among the yeses, then by a search.
func (a *constraintAudit) solvable(budget solve.Budget) (solve.Outcome, error) {
	space := a.space
	if slices.ContainsFunc(space.Questions(), func(q *versionspace.Question) bool { return q.Verdict == events.Yes && space.Complete(q) }) {
		return solve.Found, nil
	}
	_, outcome, err := solve.Find(context.Background(), space.Problem(), space.Network(), solve.Options{Budget: budget})
	if errors.Is(err, solve.ErrTooLarge) {
		return solve.Unknown, nil
	}
	return outcome, err
}

func (a *constraintAudit) report(result *Result) {
	space := a.space
	r := &ConstraintResult{
		Problem: space.Problem(), Network: space.Network(), Open: space.OpenCount(),
		Search: a.search, Conflict: space.Testimonies(space.Conflict()),
	}
	for _, c := range space.Undecided() {
		r.Unknown = append(r.Unknown, space.Bias.Constraint(c))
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
	result.Constraints = r
}
