package audit

import (
	"cmp"
	"context"
	"io"
	"time"

	"elicit/events"
	"elicit/internal/constraint/lift"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

// A Result is a session as it stands after the events that were audited.
type Result struct {
	Session  string
	Subject  events.Subject
	Settings events.Settings

	// Finished says that the last event is an ending. Without one the status is Stopped.
	Finished bool
	Status   events.Status
	Cause    events.Cause
	Reason   string

	// Questions counts every question of any kind that an oracle was asked.
	Questions int
	// Events and Head are the length of the log and its last hash, and Time is when that was written.
	Events uint64
	Head   events.Hash
	Time   time.Time

	// Rulings are the decisions on what people disagreed about.
	Rulings []Ruling

	// One of these is set, by the subject.
	Constraints *ConstraintResult
	Preferences *PreferenceResult
}

// A Ruling is a decision on a disagreement, with the questions whose answers it has withdrawn.
type Ruling struct {
	events.Ruling
	Withdrawn []events.QuestionID `json:"withdrawn"`
}

// Result returns the network so far. It shares nothing that later events change.
func (a *Audit) Result() (*Result, error) {
	if err := a.usable(); err != nil {
		return nil, err
	}
	start := a.ledger.Start
	r := &Result{
		Session: start.Session, Subject: start.Subject, Settings: start.Settings, Status: events.Stopped,
		Questions: a.ledger.Questions(), Events: a.last.Seq, Head: a.last.Hash, Time: a.last.Time,
	}
	for _, entry := range a.ledger.Entries() {
		if ruling, ruled := entry.Ruling(); ruled {
			r.Rulings = append(r.Rulings, Ruling{ruling, a.ledger.OverruledBy(entry.ID)})
		}
	}
	if end := a.ledger.End; end != nil {
		r.Finished, r.Status, r.Cause, r.Reason = true, end.Status, end.Cause, end.Reason
	}
	if err := a.subject.report(r); err != nil {
		return nil, &FailedError{Seq: a.last.Seq, Kind: a.last.Event.Kind(), Err: err}
	}
	return r, nil
}

// WriteNetwork writes a constraint file, or a CP-net as text or XML, under a stamp. The same log gives the same bytes.
func (r *Result) WriteNetwork(w io.Writer, xml bool) error {
	stamp := model.Stamp{Kind: model.CPNetFile, Status: string(r.Status), XML: xml}
	if r.Constraints != nil {
		stamp = model.Stamp{Kind: model.NetworkFile, Status: stamp.Status, Problem: r.Constraints.Problem}
	}
	switch err := stamp.Write(w); {
	case err != nil:
		return err
	case r.Preferences == nil:
		return r.Constraints.write(w)
	case xml:
		return r.Preferences.Net.WriteXML(w)
	}
	return r.Preferences.Net.WriteText(w, r.Preferences.Text())
}

// WriteModel writes a constraint network as rules over axes, under a stamp that leaves the problem's size open.
func (r *Result) WriteModel(w io.Writer) error {
	c, stamp := r.Constraints, model.Stamp{Kind: model.ModelFile, Status: string(r.Status)}
	if c.Problem.Arrays == nil { // Nothing is said of the scalars that a larger problem has besides.
		stamp.Problem = c.Problem
	}
	if err := stamp.Write(w); err != nil {
		return err
	}
	if c.Conjectures != nil {
		return c.writeConjectures(w, true)
	}
	prover := solve.NewProver(c.Problem)
	implies := func(premises []model.Constraint, goal model.Constraint) bool {
		outcome, err := prover.Break(context.Background(), goal, premises, solve.Quick)
		return err == nil && outcome == solve.None
	}
	_, err := io.WriteString(w, lift.Result(c.Problem, c.Network, implies, c.impliedOfLikeKind()...).String())
	return cmp.Or(err, c.writePresumed(w, "#   "))
}
