package web

import (
	"bytes"
	"errors"
	"html/template"
	"net/http"
	"strings"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
)

// A refusal is an error in words for the page.
type refusal struct {
	Status        int
	Message, Hint string
}

func (r *refusal) Error() string { return r.Message }

// A handler leaves the reply to its caller if it returns an error.
type handler func(http.ResponseWriter, *http.Request) error

func (s *Server) handle(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := h(w, r); err != nil && r.Context().Err() == nil {
			refused := s.explain(err)
			if err := respond(w, refused.Status, "refusal", refused); err != nil {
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
	return &refusal{http.StatusInternalServerError, "Something went wrong on the server.", "Its log says what. Every recorded answer is kept."}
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
