package web

import (
	"bytes"
	"crypto/hmac"
	"html/template"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"
)

// A request is one visit to the page.
type request struct {
	*Server
	w http.ResponseWriter
	r *http.Request
	form

	// These are set on a session's page. The name is empty until the visitor joins.
	*liveSession
	path, name string
}

// A handler leaves the reply to its caller if it returns an error.
type handler func(*request) error

func (s *Server) handle(serve handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &request{Server: s, w: w, r: r}
		if err := serve(v); err != nil && r.Context().Err() == nil {
			refused := s.explain(err)
			if err := v.respond(refused.Status, "refusal", refused); err != nil {
				s.logger.Error("the page could not be drawn", "error", err)
			}
		}
	})
}

// atHome admits a request to the front page.
func atHome(serve handler) handler {
	return func(v *request) error {
		if !hmac.Equal([]byte(v.r.PathValue("token")), []byte(v.token("home", ""))) {
			return errNoAccess
		}
		return v.withForm(serve)
	}
}

// inSession admits a request to a session, and runs it once the live session has read the log as it stands.
func inSession(serve handler) handler {
	return func(v *request) error {
		session, err := v.admit(v.r.Context(), "/s/"+v.r.PathValue("token")+"/")
		if err != nil {
			return err
		}
		v.path, v.name = v.pathOf(session), nameOf(v.r)
		var release func()
		if v.liveSession, release, err = v.live.use(v.path, func() *liveSession { return v.newLiveSession(session.Session) }); err != nil {
			return err
		}
		defer release()
		defer func() { v.used.Store(new(time.Now())) }()
		if err := v.await(v.r.Context(), func() bool { return v.seq >= session.Events }); err != nil {
			return err
		}
		return v.withForm(serve)
	}
}

// respond draws a whole page before it sends any of it.
func (v *request) respond(status int, name string, data any) error {
	page, err := draw(name, data)
	if err == nil {
		v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
		v.w.WriteHeader(status)
		_, _ = io.WriteString(v.w, string(page)) // The visitor has left.
	}
	return err
}

// show replies with a page, whose template finds the session's name and the visitor's beside the data.
func (v *request) show(name string, data map[string]any) error {
	data["Session"], data["Name"] = v.session, v.name
	return v.respond(http.StatusOK, name, data)
}

// showPart replies with a part of a page. Bad input is shown within it, beside the controls that can mend it.
func (v *request) showPart(name string, data any, err error) error {
	if err == nil {
		return v.respond(http.StatusOK, name, map[string]any{"It": data})
	}
	refused := v.explain(err)
	return v.respond(refused.Status, name, map[string]any{"It": data, "Refusal": refused})
}

// attach makes the whole file before it sends any, so that a fault cannot pass for a short file.
func (v *request) attach(name string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/octet-stream")
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": v.session + "-" + name}))
	_, _ = content.WriteTo(v.w) // The visitor has left.
	return nil
}

// redirect sends the browser on after a form, so that a reload does not post it again.
func (v *request) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

func draw(name string, data any) (template.HTML, error) {
	var part strings.Builder
	err := templates().ExecuteTemplate(&part, name, data)
	return template.HTML(part.String()), err
}
