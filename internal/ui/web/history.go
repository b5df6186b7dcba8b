package web

import (
	"net/http"
	"slices"
	"strconv"

	"elicit/events"
	"elicit/internal/ui/html"
)

const (
	recentAnswers  = 5
	answersPerPage = 50
)

// A history is some of a session's answers, latest first.
type history struct {
	Answers []html.Said
	Total   int
	// Earlier counts the answers before these.
	Earlier int
	// Live says that the page's stream shows a retraction.
	Live bool
}

// recall returns up to n of the first answers, or of all of them if first is out of range.
func (l *liveSession) recall(first, n int) (history, error) {
	l.mu.Lock()
	if first < 1 || first > len(l.history) {
		first = len(l.history)
	}
	h, problem := history{Total: len(l.history), Earlier: max(0, first-n)}, l.problem
	answers := l.history[h.Earlier:first]
	entries := make([]events.Entry, len(answers))
	for i, answer := range answers {
		entries[i] = *l.ledger.Entry(answer.Question)
	}
	l.mu.Unlock()

	for i, answer := range slices.Backward(answers) {
		said, err := html.Say(problem, entries[i].Question, answer.Answered)
		if err != nil {
			return h, err
		}
		said.Time, said.Withdrawn = answer.time, entries[i].Withdrawn
		h.Answers = append(h.Answers, said)
	}
	return h, nil
}

func (v *request) answers() error {
	first, _ := strconv.Atoi(v.r.FormValue("first")) // Without a number, the latest.
	h, err := v.recall(first, answersPerPage)
	if err != nil {
		return err
	}
	return respond(v.w, http.StatusOK, "answers", map[string]any{"Session": v.session, "History": h, "Name": v.name})
}
