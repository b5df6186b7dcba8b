package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"time"

	"elicit/events"
	"elicit/internal/ui/view"
)

const (
	// firstLook is how long a page waits for its question and its picture, which else follow by the stream.
	firstLook = 250 * time.Millisecond
	// keepAlive is often enough that proxies leave a quiet stream open.
	keepAlive = 20 * time.Second
)

// A screen is all that decides what one visitor sees.
type screen struct {
	Name     string
	Question *view.Question
	End      *events.Ended
	CanUndo  bool
	// Again says that the question repeats an earlier one, which might else pass for a page that is stuck.
	Again bool
	// Past names the row of a file, if the question is about a past solution that does not fit.
	Past string
	// FromTable says that nobody is asked anything.
	FromTable bool

	// waiting says that the visitor's next question is on its way, and left that their worker has stopped.
	waiting, left bool
	board         *board
}

// watch returns the visitor's screen once it is wanted, or else as it is after a time.
func (v *request) watch(r *respondent, limit time.Duration, wanted func(screen) bool) (s screen, err error) {
	err = v.awaitFor(v.r.Context(), limit, func() bool {
		s = screen{Name: v.name, End: v.ledger.End, CanUndo: v.spoke[v.name], FromTable: v.problem == nil, board: v.board}
		s.waiting, s.left = r != nil && s.End == nil, r != nil && r.left
		if !s.waiting || r.question == nil {
			return wanted(s)
		}
		entry := cmp.Or(v.ledger.Entry(r.question.ID), &events.Entry{}) // The question may come before its event does.
		if !entry.Withdrawn {
			s.Question, s.waiting = r.question, len(entry.Answers) > 0
			if first := v.ledger.Entry(entry.Repeats); first != nil && first.Purpose == events.Example {
				s.Past = first.Answers[0].Source
			} else {
				s.Again = first != nil && first.AnsweredBy(v.name)
			}
		}
		return wanted(s)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = nil
	}
	return s, err
}

// parts draws the changing parts of the page, by the id of their element.
func (s screen) parts() (parts map[string]template.HTML, err error) {
	parts = maps.Clone(s.board.parts)
	if parts["who"], err = draw("who", s.Name); err == nil {
		parts["turn"], err = draw("turn", s)
	}
	return parts, err
}

// withWorker keeps the visitor's worker running while a request is served. Someone who has not joined has none.
func withWorker(serve func(*request, *respondent) error) handler {
	return inSession(func(v *request) error {
		if v.name == "" {
			return serve(v, nil)
		}
		r, release, err := v.respondents.use(v.name, func() *respondent { return &respondent{live: v.liveSession, name: v.name} })
		if err != nil {
			return err
		}
		defer release()
		return serve(v, r)
	})
}

func (v *request) page(r *respondent) error {
	now, err := v.watch(r, firstLook, func(s screen) bool { return s.board.seq > 0 && !s.waiting })
	if err != nil {
		return err
	}
	parts, err := now.parts()
	if err != nil {
		return err
	}
	return v.show("session", map[string]any{"FromTable": now.FromTable, "Path": v.path, "Link": v.url + v.path, "Parts": parts})
}

// stream sends the parts of the page as they change, as server-sent events.
func (v *request) stream(r *respondent) error {
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	var before screen
	for sent := (map[string]template.HTML{}); ; {
		now, err := v.watch(r, keepAlive, func(s screen) bool { return s != before })
		if errors.Is(err, errClosing) {
			fmt.Fprint(v.w, "event: closed\ndata:\n\n")
		}
		if over := err != nil || now.left; over {
			return nil // The page reconnects, and is then told why.
		}
		parts, err := now.parts()
		if err != nil {
			return err
		}
		maps.DeleteFunc(parts, func(id string, part template.HTML) bool { old, has := sent[id]; return has && old == part })
		maps.Copy(sent, parts)
		if !v.send(parts) {
			return nil
		}
		before = now
	}
}

// send reports whether the visitor is still there.
func (v *request) send(parts map[string]template.HTML) bool {
	control := http.NewResponseController(v.w)
	_ = control.SetWriteDeadline(time.Now().Add(2 * keepAlive)) // Not every writer has deadlines.
	data, _ := json.Marshal(parts)                              // Strings always can be.
	_, err := fmt.Fprintf(v.w, "data: %s\n\n", data)
	return err == nil && control.Flush() == nil
}
