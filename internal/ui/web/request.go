package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/wire"
)

// The cookie only saves retyping a name. It opens nothing.
const (
	nameCookie   = "elicit_name"
	nameLifetime = 90 * 24 * time.Hour
)

// A request is made to a session's page.
type request struct {
	*liveSession
	w    http.ResponseWriter
	r    *http.Request
	path string
	// name is empty until the visitor joins.
	name string
}

// inSession admits a request, and runs it once the live session has read the log as it stands.
func (s *Server) inSession(serve func(*request) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		session, err := s.admit(r)
		if err != nil {
			return err
		}
		if err := readForm(w, r); err != nil {
			return err
		}
		v := &request{w: w, r: r, path: s.pathOf(session), name: nameOf(r)}
		var release func()
		if v.liveSession, release, err = s.live.use(v.path, func() *liveSession { return s.newLiveSession(session.Session) }); err != nil {
			return err
		}
		defer release()
		defer s.tabs.touch()
		if err := v.await(r.Context(), func() bool { return v.seq >= session.Events }); err != nil {
			return err
		}
		return serve(v)
	}
}

func withFiles(serve func(*request, form) error) func(*request) error {
	return func(v *request) error { return v.uploaded(v.w, v.r, func(f form) error { return serve(v, f) }) }
}

func nameOf(r *http.Request) string {
	cookie, err := r.Cookie(nameCookie)
	if err != nil {
		return ""
	}
	name, err := url.QueryUnescape(cookie.Value)
	if err != nil || wire.CheckSource(name) != nil {
		return ""
	}
	return name
}

func (v *request) remember(name string, lifetime time.Duration) error {
	http.SetCookie(v.w, &http.Cookie{
		Name: nameCookie, Value: url.QueryEscape(name), Path: v.path, MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.r.TLS != nil,
	})
	return v.back()
}

func (v *request) back() error { return redirect(v.w, v.r, v.path) }

// respondent keeps the visitor's worker running until release is called. Someone who has not joined has none.
func (v *request) respondent() (s *respondent, release func(), err error) {
	if v.name == "" {
		return nil, func() {}, nil
	}
	return v.respondents.use(v.name, func() *respondent { return &respondent{live: v.liveSession, name: v.name} })
}

var errNotJoined = &refusal{http.StatusForbidden, "You have not joined this session.", "Give your name first, so that the record says who made the change."}

func (v *request) join() error {
	name := strings.TrimSpace(v.r.PostFormValue("name"))
	if err := wire.CheckSource(name); err != nil {
		return fault.Inputf("%v", err)
	}
	if name != v.name && (v.respondents.inUse(name) || v.tabs.hold(v.path, name)) {
		return &refusal{http.StatusConflict, fmt.Sprintf("Someone is answering as %s just now.", name), "Choose another name, or close that page first."}
	}
	return v.remember(name, nameLifetime)
}

func (v *request) leave() error {
	v.respondents.drop(v.name)
	v.tabs.release(v.path, v.name)
	return v.remember("", -time.Second)
}

func (v *request) question(field string) (id events.QuestionID, err error) {
	if err := id.UnmarshalText([]byte(v.r.PostFormValue(field))); err != nil {
		return 0, fault.Inputf("%v", err)
	}
	return id, nil
}

func (v *request) answer() error {
	id, err := v.question("question")
	answer := events.Answered{Question: id, Source: v.name, Verdict: events.Verdict(v.r.PostFormValue("verdict"))}
	if err == nil && v.r.PostForm.Has("mistaken") {
		answer.Verdict = events.No
		answer.Mistaken, err = v.question("mistaken")
	}
	if err == nil && answer.Verdict == events.Yes {
		answer.Amendment, err = v.amendment(id)
	}
	if err != nil {
		return err
	}
	if v.name == "" {
		return errNotJoined
	}
	if err := v.record(v.r.Context(), answer); err != nil {
		return err
	}
	return v.back()
}

// amendment reads how a yes changes a limit. The form always has the number, changed or not.
func (v *request) amendment(id events.QuestionID) (*events.Amendment, error) {
	a := events.Amendment{Exempt: v.r.PostForm["exempt"]}
	if number := v.r.PostFormValue("number"); number != v.r.PostFormValue("suggested") {
		n, err := strconv.Atoi(number)
		if err != nil {
			return nil, fault.Inputf("the limit in %s needs a whole number", id).WithHint("give one, or choose “No limit”")
		}
		a.Number = &n
	}
	if a.Number == nil && a.Exempt == nil {
		return nil, nil
	}
	return &a, nil
}

func (v *request) undo() error {
	if v.name == "" {
		return errNotJoined
	}
	if _, err := v.coordinator.Undo(v.r.Context(), v.session, v.name); err != nil {
		return err
	}
	return v.resume()
}

func (v *request) retract() error {
	id, err := v.question("question")
	if err == nil {
		err = v.withdraw(id)
	}
	if err != nil {
		return err
	}
	return v.resume()
}

func (v *request) withdraw(id events.QuestionID) error {
	if v.name == "" {
		return errNotJoined
	}
	return v.coordinator.Retract(v.r.Context(), v.session, events.Withdrawn{Question: id, By: v.name})
}
