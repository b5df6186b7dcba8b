package web_test

import (
	"context"
	"net/http"
	"testing"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/session/learning"
	"elicit/model"
)

// A doubter is a learner that asks one question twice, and then shows the two answers as a conflict.
type doubter struct{ ledger *events.Ledger }

func doubting() coordinator.Options {
	return coordinator.Options{NewLearner: func(ledger *events.Ledger) (learning.Learner, error) { return doubter{ledger}, nil }}
}

func (doubter) Apply(events.Event) error    { return nil }
func (doubter) Progress() learning.Progress { return learning.Progress{} }

func (d doubter) Advance(_ context.Context, room int, emit learning.Emit) error {
	q := events.Question{ID: d.ledger.NextID(), Form: events.Conflict}
	switch {
	case room == 0 || len(d.ledger.Open()) > 0:
		return nil
	case q.ID > 3:
		emit(events.Ended{Status: events.Stopped})
		return nil
	case q.ID == 3:
		q.Text = "Which one is mistaken?"
		for _, entry := range d.ledger.Entries() {
			q.Between = append(q.Between, events.Testimony{Question: entry.Question, Verdict: entry.Verdict(), Source: entry.Answers[0].Source})
		}
	default:
		one := model.Literal{Number: 1}
		q.Form, q.Values = events.Assignment, model.Values{{Variable: "duty[0][0]", Value: one}, {Variable: boldName, Value: one}}
	}
	emit(events.Asked{Question: q})
	return nil
}

func TestAPersonNamesTheMistakeInAConflict(t *testing.T) {
	ada := newSiteWith(t, doubting()).startProblem(t, "ward").join("Ada")
	id := ""
	for _, verdict := range []string{"yes", "no"} {
		id, _ = ada.next(id)
		ada.post("answer", "question", id, "verdict", verdict).expect(t, http.StatusSeeOther, "")
	}
	ada.await("turn", "Is one a mistake?")
	ada.post("answer", "question", "q3", "verdict", "no").expect(t, http.StatusBadRequest, "does not answer")
	ada.post("answer", "question", "q3", "mistaken", "q3").expect(t, http.StatusBadRequest, "does not answer")
	ada.post("answer", "question", "q3", "mistaken", "q2").expect(t, http.StatusSeeOther, "")
	if ruling := ada.entry("q3").Answers[0]; ruling.Verdict != events.No || ruling.Mistaken != 2 {
		t.Errorf("the log has %+v", ruling)
	}
	ada.get("answers").expect(t, http.StatusOK, "q2 is mistaken")
}
