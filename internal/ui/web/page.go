package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"elicit/events"
	"elicit/internal/ui/html"
	"elicit/model"
)

const (
	// firstLook is how long a page waits for its question and its picture, which else follow by the stream.
	firstLook = 250 * time.Millisecond
	// keepAlive is often enough that proxies leave a quiet stream open.
	keepAlive = 20 * time.Second
)

// A turn is all that decides what one visitor is asked, or told instead.
type turn struct {
	Name    string
	End     *events.Ended
	CanUndo bool
	// Again says that the question repeats an earlier one, which might else pass for a page that is stuck.
	Again bool
	// FromTable says that nobody is asked anything.
	FromTable bool

	asking  *asking
	problem *model.Problem
}

// A snapshot is the changing parts of one visitor's page.
type snapshot struct {
	turn
	panels
}

// snapshot runs under the live session's lock.
func (v *request) snapshot(s *respondent) snapshot {
	t := turn{Name: v.name, End: v.ledger.End, CanUndo: v.spoke[v.name], FromTable: v.problem == nil, problem: v.problem}
	if s != nil && s.asking != nil && t.End == nil {
		if entry := v.ledger.Entry(s.asking.question.ID); entry == nil || !entry.Withdrawn {
			t.asking, t.Again = s.asking, entry != nil && entry.Repeats != 0 && v.ledger.Entry(entry.Repeats).AnsweredBy(v.name)
		}
	}
	return snapshot{t, v.panels}
}

// answered reports whether a question on show is only waiting to be replaced. It runs under the live session's lock.
func (v *request) answered(a *asking) bool {
	entry := v.ledger.Entry(a.question.ID)
	return entry != nil && len(entry.Answers) > 0
}

func (t turn) draw() (template.HTML, error) {
	card := struct {
		turn
		Question *html.Question
		Ending   ending
	}{turn: t, Ending: endingOf(t.End)}
	if t.FromTable && t.End != nil && t.End.Status == events.Converged {
		card.Ending.Title = "This is what the table shows."
	}
	if t.asking != nil && t.problem != nil {
		question, err := html.Ask(t.problem, t.asking.question)
		if err != nil {
			return "", err
		}
		card.Question = &question
	}
	return draw("turn", card)
}

// changes returns the parts that differ from an earlier snapshot's, by the id of their element.
func (s snapshot) changes(before *snapshot) (parts map[string]template.HTML, err error) {
	parts = s.parts()
	if before != nil {
		for id, part := range before.parts() {
			if parts[id] == part {
				delete(parts, id)
			}
		}
	}
	if before == nil || s.turn != before.turn {
		if parts["who"], err = draw("who", s.Name); err == nil {
			parts["turn"], err = s.draw()
		}
	}
	return parts, err
}

func (v *request) page() error {
	s, release, err := v.respondent()
	if err != nil {
		return err
	}
	defer release()
	var now snapshot
	err = v.awaitFor(v.r.Context(), firstLook, func() bool {
		now = v.snapshot(s)
		return now.panels != panels{} && (s == nil || now.End != nil || now.asking != nil && !v.answered(now.asking))
	})
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	parts, err := now.changes(nil)
	if err != nil {
		return err
	}
	return respond(v.w, http.StatusOK, "session", map[string]any{"Session": v.session, "FromTable": now.FromTable, "Path": v.path, "Link": v.url + v.path, "Parts": parts})
}

// stream sends the parts of the page as they change, as server-sent events. It keeps the visitor's worker running.
func (v *request) stream() error {
	s, release, err := v.respondent()
	if err != nil {
		return err
	}
	defer release()
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	for before := (*snapshot)(nil); ; {
		var now snapshot
		left := false
		err := v.awaitFor(v.r.Context(), keepAlive, func() bool {
			now, left = v.snapshot(s), s != nil && s.left
			return before == nil || now != *before || left
		})
		if errors.Is(err, errClosing) {
			fmt.Fprint(v.w, "event: closed\ndata:\n\n")
		}
		if left || err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return nil // The page reconnects, and is then told why.
		}
		parts, err := now.changes(before)
		if err != nil {
			return err
		}
		if !v.send(parts) {
			return nil
		}
		before = &now
	}
}

// send reports whether the visitor is still there.
func (v *request) send(parts map[string]template.HTML) bool {
	control := http.NewResponseController(v.w)
	_ = control.SetWriteDeadline(time.Now().Add(2 * keepAlive)) // Not every writer has deadlines.
	encoder := json.NewEncoder(v.w)
	encoder.SetEscapeHTML(false)
	fmt.Fprint(v.w, "data: ")
	err := encoder.Encode(parts)
	fmt.Fprint(v.w, "\n")
	return err == nil && control.Flush() == nil
}
