package audit

import (
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/audit/verify"
	"elicit/internal/constraint/lift"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// A constraintAudit has two halves. The version space says what the log amounts to, as it does for the
// learner. The checker, which shares none of its reasoning, must bear out all of that before it is shown.
type constraintAudit struct {
	ledger *events.Ledger
	space  *versionspace.Space
	// checker is nil after an answer fell, until it is next needed.
	checker *verify.Checker
	lapsed  int
	// unread lists the questions whose answers have changed since the checker last looked.
	unread []events.QuestionID
	// claimed is the log's word on whether the network has a solution.
	claimed events.SearchOutcome
	// checked is nil where events have come since the network was last verified.
	checked *checkedNetwork

	samples []sample
	// conjectures is nil unless the last event inferred them, or ended the session with them.
	conjectures []Conjecture
}

type checkedNetwork struct {
	network  []model.Constraint
	search   events.SearchOutcome
	conflict []*versionspace.Question
	// stated is filled in when it is first needed, since a report explains every line.
	stated map[string][]*versionspace.Question
}

func newConstraintAudit(ledger *events.Ledger) (*constraintAudit, error) {
	if ledger.Start.Problem == nil {
		return nil, errors.New("the session has no problem")
	}
	space, err := versionspace.New(ledger)
	return &constraintAudit{ledger: ledger, space: space}, err
}

func (a *constraintAudit) add(event events.Event) error {
	if a.checked = nil; !a.conjectured() {
		a.conjectures = nil
	}
	if err := a.verify(event); err != nil {
		return err
	}
	epoch := a.space.Epoch()
	if err := a.space.Apply(event); err != nil {
		return err
	}
	if epoch != a.space.Epoch() {
		a.claimed = ""
		if !a.space.Rewound() {
			a.checker = nil
		}
	}
	switch e := event.(type) {
	case events.Learned, events.Exhausted, events.Bounded, events.Forbidden, events.Superseded:
		a.claimed = ""
	case events.Searched:
		if !slices.Contains([]events.SearchOutcome{events.Satisfiable, events.Unsatisfiable, events.OutOfBudget}, e.Outcome) {
			return fmt.Errorf("a search cannot end as %q", e.Outcome)
		}
		a.claimed = e.Outcome
	case events.Sampled:
		return a.addSample(e)
	case events.Inferred:
		return a.recount(e)
	case events.Ended:
		return a.checkEnding(e.Status)
	}
	return nil
}

// verify passes an event to the checker.
func (a *constraintAudit) verify(event events.Event) error {
	switch e := event.(type) {
	case events.Asked:
		if e.Rules != nil && !lift.Same(a.space.Problem(), e.Rules, e.Constraints) {
			return fmt.Errorf("the rules of %s do not state its constraints", e.ID)
		}
	case events.Answered:
		a.unread = append(a.unread, e.Question)
	case events.Withdrawn:
		a.unread = append(a.unread, e.Question)
	case events.Reinstated:
		a.unread = append(a.unread, e.Question)
	case events.Learned, events.Implied, events.Exhausted, events.Bounded, events.Forbidden:
		if err := a.catchUp(); err != nil {
			return err
		}
		if err := a.checker.Conclude(e); err != nil {
			return fmt.Errorf("unsupported conclusion: %w", err)
		}
	}
	return nil
}

// catchUp gives the checker the latest answers. If one fell, another checker goes through the conclusions
// that the version space says still stand.
func (a *constraintAudit) catchUp() error {
	current := a.checker != nil && !slices.ContainsFunc(a.unread, func(id events.QuestionID) bool { return !a.checker.Read(id) })
	if a.unread = a.unread[:0]; current {
		return nil
	}
	a.checker = verify.New(a.ledger, a.space.Bias, a.space.Limits.Catalogue)
	for _, e := range a.space.Conclusions() {
		if err := a.checker.Conclude(e); err != nil {
			return fmt.Errorf("an earlier conclusion no longer stands: %w", err)
		}
	}
	return nil
}

// check verifies the network, the conflict and the search that a result would show.
func (a *constraintAudit) check() (err error) {
	if a.checked != nil {
		return nil
	}
	if a.lapsed != a.space.Revision().Lapsed { // The checker still takes those nogoods as established.
		a.checker, a.lapsed = nil, a.space.Revision().Lapsed
	}
	if err := a.catchUp(); err != nil {
		return err
	}
	c := &checkedNetwork{network: a.space.Network(), conflict: a.space.Conflict()}
	if err := a.checker.Network(c.network); err != nil {
		return err
	}
	for _, q := range append(a.space.Unexplained(), c.conflict[:min(1, len(c.conflict))]...) {
		if !a.checker.Conflicts(q.ID()) {
			return fmt.Errorf("the answer to %s is shown as a conflict, and is none", q.ID())
		}
	}
	if end := a.ledger.End; a.claimed != "" || end != nil && end.Status == events.Converged {
		if c.search, err = a.checker.Search(c.network, a.claimed); err != nil {
			return err
		}
	}
	a.checked = c
	return nil
}

func (a *constraintAudit) checkEnding(status events.Status) error {
	switch status {
	case events.Stopped:
		return nil
	case events.Converged:
		if err := a.checkConvergence(); err != nil {
			return fmt.Errorf("it claims convergence, but %w", err)
		}
		return nil
	case events.Conjectured:
		return a.checkConjectured()
	case events.Collapsed:
		return a.checkCollapse()
	}
	return fmt.Errorf("a session cannot end as %q", status)
}

func (a *constraintAudit) checkConvergence() error {
	if err := a.check(); err != nil {
		return err
	}
	switch c := a.checked; {
	case c.conflict != nil:
		return fmt.Errorf("the network contradicts the answer to %s", c.conflict[0].ID())
	case c.search == events.Unsatisfiable:
		return errors.New("the network has no solution")
	}
	return a.checker.Converged()
}

func (a *constraintAudit) checkCollapse() error {
	if err := a.check(); err != nil {
		return err
	}
	if a.checked.conflict == nil && a.checked.search != events.Unsatisfiable {
		return errors.New("it claims a collapse, but the answers fit the language")
	}
	return nil
}
