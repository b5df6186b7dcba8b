package acquire

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/lift"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/session/learning"
	"elicit/model"
)

// A turn is one call of Advance. It is the strategy's Asker.
type turn struct {
	*Learner
	ctx  context.Context
	emit learning.Emit
	room int
	// concluded says that the space has changed, so the stages must be gone through again.
	concluded bool
}

// record emits an event that changes what is known.
func (t *turn) record(e events.Event) {
	t.emit(e)
	t.concluded = true
}

// deduce is the first stage to build on the answers.
func (t *turn) deduce() (bool, error) {
	t.unseen = nil
	t.conclude()
	return false, nil
}

// conclude records every conclusion that is due.
func (t *turn) conclude() {
	for t.ctx.Err() == nil {
		e := t.space.Conclusion()
		if e == nil {
			return
		}
		t.record(e)
	}
}

// put asks a question, if there is room.
func (t *turn) put(asked events.Asked) *versionspace.Question {
	if t.Room() == 0 {
		return nil
	}
	t.room--
	asked.ID = t.ledger.NextID()
	asked.Rules = lift.Texts(t.space.Problem(), asked.Constraints)
	t.pace.send(asked.ID, t.options.Now())
	t.emit(asked)
	return t.space.Question(asked.ID)
}

// putAssignment asks about an assignment, even a settled one, unless it is in flight or was skipped.
func (t *turn) putAssignment(a model.Assignment, purpose events.Purpose, step strategy.Step) *versionspace.Question {
	if t.Room() == 0 || t.space.Skipped(a) || t.inFlight(func(q *versionspace.Question) bool { return slices.Equal(q.Values, a) }) {
		return nil
	}
	question := events.Question{Form: events.Assignment, Values: t.space.Problem().Values(a)}
	return t.put(events.Asked{Question: question, Purpose: purpose, Step: step.Name, Call: step.Call})
}

func (t *turn) inFlight(matches func(*versionspace.Question) bool) bool {
	return slices.ContainsFunc(t.space.InFlight(), matches)
}

// suits reports whether the oracle, as the settings describe it, takes questions of this sort.
func (t *turn) suits(q events.Question) bool {
	settings := t.settings()
	switch q.Form {
	case events.Conflict:
		return settings.Person
	case events.Rule:
		return settings.Rules && !settings.CompleteOnly && (q.Limit == nil || settings.Person)
	default:
		return !settings.CompleteOnly || len(q.Values) == len(t.space.Problem().Variables)
	}
}

// dropUnsuitable closes the questions left open for another sort of oracle, before the settings changed.
func (t *turn) dropUnsuitable() (bool, error) {
	if i := slices.IndexFunc(t.ledger.Open(), func(id events.QuestionID) bool { return !t.suits(t.ledger.Entry(id).Question) }); i >= 0 {
		t.record(events.Dropped{Question: t.ledger.Open()[i]})
	}
	return false, nil
}

func (t *turn) waiting() bool { return len(t.ledger.Open()) > 0 }

// Room implements strategy.Asker.
func (t *turn) Room() int {
	if t.ctx.Err() != nil {
		return 0
	}
	return t.room
}

// Ask implements strategy.Asker.
func (t *turn) Ask(a model.Assignment, step strategy.Step) *versionspace.Question {
	if t.Room() == 0 || t.space.Settled(a) != "" {
		return nil
	}
	return t.putAssignment(a, "", step)
}

// Witness implements strategy.Asker.
func (t *turn) Witness(c bias.Candidate) (model.Assignment, bool) {
	if !t.space.Open(c.Scope).Has(c.Index) {
		return nil, false
	}
	a, found := t.space.Witness(c, t.rng)
	if !found {
		if e := t.space.Settle(c); t.ctx.Err() == nil { // A search that was cut short settles nothing.
			t.Conclude(e)
		}
	}
	return a, found
}

// Imply implements strategy.Asker.
func (t *turn) Imply(goal bias.Candidate, by ...bias.Candidate) bool {
	e := t.space.Implication(goal, by)
	if e != nil {
		t.Conclude(e)
	}
	return e != nil
}

// Conclude implements strategy.Asker.
func (t *turn) Conclude(e events.Event) {
	t.record(e)
	t.conclude()
}

// Note implements strategy.Asker.
func (t *turn) Note(e events.Event) { t.emit(e) }
