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

// A scene is the changing parts of one visitor's page.
type scene struct {
	turn
	panels
}

// scene runs under the room's lock.
func (v *visit) scene(s *seat) scene {
	t := turn{Name: v.name, End: v.ledger.End, CanUndo: v.spoke[v.name], FromTable: v.problem == nil, problem: v.problem}
	if s != nil && s.asking != nil && t.End == nil {
		entry := v.ledger.Entry(s.asking.question.ID)
		t.asking, t.Again = s.asking, entry != nil && entry.Repeats != 0
	}
	return scene{t, v.panels}
}

func (t turn) draw() (template.HTML, error) {
	card := struct {
		turn
		Question *html.Question
	}{turn: t}
	if t.asking != nil && t.problem != nil {
		question, err := html.Ask(t.problem, t.asking.question)
		if err != nil {
			return "", err
		}
		card.Question = &question
	}
	return draw("turn", card)
}

// changes returns the parts that differ from an earlier scene's, by the id of their element.
func (s scene) changes(before *scene) (parts map[string]template.HTML, err error) {
	parts = s.parts()
	if before != nil {
		for id, part := range before.parts() {
			if parts[id] == part {
				delete(parts, id)
			}
		}
	}
	if before == nil || s.turn != before.turn {
		parts["turn"], err = s.draw()
	}
	return parts, err
}

func (v *visit) page() error {
	s, release, err := v.sit()
	if err != nil {
		return err
	}
	defer release()
	var now scene
	err = v.awaitFor(v.r.Context(), firstLook, func() bool {
		now = v.scene(s)
		return now.panels != panels{} && (s == nil || now.asking != nil || now.End != nil)
	})
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	parts, err := now.changes(nil)
	if err != nil {
		return err
	}
	return respond(v.w, http.StatusOK, "session", map[string]any{"Session": v.session, "Name": v.name, "Parts": parts})
}

// stream sends the parts of the page as they change, as server-sent events. It keeps the visitor's seat.
func (v *visit) stream() error {
	s, release, err := v.sit()
	if err != nil {
		return err
	}
	defer release()
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	for before := (*scene)(nil); ; {
		var now scene
		err := v.awaitFor(v.r.Context(), keepAlive, func() bool {
			now = v.scene(s)
			return before == nil || now != *before
		})
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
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
func (v *visit) send(parts map[string]template.HTML) bool {
	control := http.NewResponseController(v.w)
	_ = control.SetWriteDeadline(time.Now().Add(2 * keepAlive)) // Not every writer has deadlines.
	encoder := json.NewEncoder(v.w)
	encoder.SetEscapeHTML(false)
	fmt.Fprint(v.w, "data: ")
	err := encoder.Encode(parts)
	fmt.Fprint(v.w, "\n")
	return err == nil && control.Flush() == nil
}
