package web

import (
	"bytes"
	"errors"
	"html/template"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
	"elicit/internal/ui/words"
)

// A refusal is an error in words for the page.
type refusal struct {
	Status        int
	Message, Hint string
}

func (r *refusal) Error() string { return r.Message }

// controls names the form's control for each flag that a message from the shared readers may mention.
var controls = map[string]string{
	"score": "Rating", "order": "Rating labels", "ignore": "Leave out", "keep": "Keep", "choice": "Choice", "task": "Task", "person": "Person", "rank": "Rank",
	"layout": "Layout", "period": "Days in a roster", "start": "First day", "dates": "Dates", "skip": "Leave out",
}

var (
	flagName = regexp.MustCompile(`--([a-z][a-z-]*)( "[^"]*"| \d[\d-]*)?`)
	// A way out that needs a terminal, with the words that lead up to it.
	terminalOnly = regexp.MustCompile(`(^|; |, or |, and )[^;,]*(--[a-z]|` + "`elicit" + `)[^;]*`)
)

// plain rewords a refusal for someone who has no command line.
func (r refusal) plain() refusal { return refusal{r.Status, onPage(r.Message), onPage(r.Hint)} }

// onPage names controls in place of flags, and leaves out what only a command can do.
func onPage(message string) string {
	message = flagName.ReplaceAllStringFunc(message, func(flag string) string {
		switch parts := flagName.FindStringSubmatch(flag); {
		case controls[parts[1]] == "":
			return flag
		case parts[2] == "":
			return "“" + controls[parts[1]] + "”"
		default:
			return parts[2][1:] + " under “" + controls[parts[1]] + "”"
		}
	})
	return sentence(strings.TrimPrefix(terminalOnly.ReplaceAllString(message, ""), "; "))
}

// sentence gives a message its full stop, and a capital unless it starts with a name such as q1 or ward.csv.
func sentence(s string) string {
	if first, _, _ := strings.Cut(s, " "); !strings.ContainsAny(first, ".:_0123456789") {
		s = words.Capital(s)
	}
	if s != "" && !strings.ContainsAny(s[len(s)-1:], ".?") {
		s += "."
	}
	return s
}

// A handler leaves the reply to its caller if it returns an error.
type handler func(http.ResponseWriter, *http.Request) error

func (s *Server) handle(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := h(w, r); err != nil && r.Context().Err() == nil {
			refused := s.explain(err)
			if err := respond(w, refused.Status, "refusal", refused.plain()); err != nil {
				s.logger.Error("the page could not be drawn", "error", err)
			}
		}
	})
}

// explain words an error. It logs those that are not the visitor's doing, without the address, which holds a token.
func (s *Server) explain(err error) *refusal {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused
	}
	if input, ok := errors.AsType[*fault.Input](err); ok {
		return &refusal{http.StatusBadRequest, err.Error(), input.Hint}
	}
	if _, ok := errors.AsType[*journal.ExistsError](err); ok {
		return &refusal{http.StatusConflict, err.Error(), "Choose another name, or leave it blank."}
	}
	if _, ok := errors.AsType[*events.UnknownQuestionError](err); ok || errors.Is(err, coordinator.ErrNothingToUndo) {
		return &refusal{Status: http.StatusConflict, Message: err.Error()}
	}
	s.logger.Error("a request to the page failed", "error", err)
	return &refusal{http.StatusInternalServerError, "Something went wrong on the server.", "Try again: every recorded answer is kept. The server's log says what it was."}
}

// respond draws a whole page before it sends any of it.
func respond(w http.ResponseWriter, status int, name string, data any) error {
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, name, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // The visitor has left.
	return nil
}

// showPart replies with a part of a page. Bad input is shown within it, beside the controls that can mend it.
func (s *Server) showPart(w http.ResponseWriter, name string, data any, err error) error {
	if err == nil {
		return respond(w, http.StatusOK, name, map[string]any{"It": data})
	}
	refused := s.explain(err)
	return respond(w, refused.Status, name, map[string]any{"It": data, "Refusal": refused.plain()})
}

// attach makes the whole file before it sends any, so that a fault cannot pass for a short file.
func attach(w http.ResponseWriter, name string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = content.WriteTo(w) // The visitor has left.
	return nil
}

// redirect sends the browser on after a form, so that a reload does not post it again.
func redirect(w http.ResponseWriter, r *http.Request, path string) error {
	http.Redirect(w, r, path, http.StatusSeeOther)
	return nil
}

func draw(name string, data any) (template.HTML, error) {
	var part strings.Builder
	err := templates().ExecuteTemplate(&part, name, data)
	return template.HTML(part.String()), err
}
