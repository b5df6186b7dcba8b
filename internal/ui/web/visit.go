package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/fault"
	"elicit/internal/oracle"
	"elicit/internal/wire"
)

// The cookie only saves retyping a name. It opens nothing.
const (
	nameCookie   = "elicit_name"
	nameLifetime = 90 * 24 * time.Hour
)

// A visit is one request to a session's page.
type visit struct {
	*room
	w    http.ResponseWriter
	r    *http.Request
	path string
	// name is empty until the visitor joins.
	name string
}

// inRoom admits a request, and runs it once the room has read the log as it stands.
func (s *Server) inRoom(serve func(*visit) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		session, err := s.admit(r)
		if err != nil {
			return err
		}
		if err := readForm(w, r); err != nil {
			return err
		}
		v := &visit{w: w, r: r, path: s.pathOf(session), name: nameOf(r)}
		var release func()
		if v.room, release, err = s.rooms.use(v.path, func() *room { return s.newRoom(session.Session) }); err != nil {
			return err
		}
		defer release()
		if err := v.await(r.Context(), func() bool { return v.seq >= session.Events }); err != nil {
			return err
		}
		return serve(v)
	}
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

func (v *visit) remember(name string, lifetime time.Duration) error {
	http.SetCookie(v.w, &http.Cookie{
		Name: nameCookie, Value: url.QueryEscape(name), Path: v.path, MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.r.TLS != nil,
	})
	return v.back()
}

func (v *visit) back() error { return redirect(v.w, v.r, v.path) }

// sit takes the visitor's seat until release is called. Someone who has not joined has none.
func (v *visit) sit() (s *seat, release func(), err error) {
	if v.name == "" {
		return nil, func() {}, nil
	}
	return v.seats.use(v.name, func() *seat { return &seat{room: v.room, name: v.name} })
}

var errNotJoined = &refusal{http.StatusForbidden, "You have not joined this session.", "Reload the page, and give your name."}

func (v *visit) join() error {
	name := strings.TrimSpace(v.r.PostFormValue("name"))
	if err := wire.CheckSource(name); err != nil {
		return fault.Inputf("%v", err)
	}
	if name != v.name && v.seats.inUse(name) {
		return &refusal{http.StatusConflict, fmt.Sprintf("Someone is answering as %s just now.", name), "Choose another name, or close that page first."}
	}
	return v.remember(name, nameLifetime)
}

func (v *visit) leave() error {
	v.seats.drop(v.name)
	return v.remember("", -time.Second)
}

func (v *visit) question(field string) (id events.QuestionID, err error) {
	if err := id.UnmarshalText([]byte(v.r.PostFormValue(field))); err != nil {
		return 0, fault.Inputf("%v", err)
	}
	return id, nil
}

func (v *visit) answer() error {
	id, err := v.question("question")
	answer := oracle.Answer{Verdict: events.Verdict(v.r.PostFormValue("verdict"))}
	if err == nil && v.r.PostForm.Has("mistaken") {
		answer.Verdict = events.No
		answer.Mistaken, err = v.question("mistaken")
	}
	if err != nil {
		return err
	}
	s, release, err := v.sit()
	if err != nil {
		return err
	}
	defer release()
	if s == nil {
		return errNotJoined
	}
	if err := s.answer(v.r.Context(), id, answer); err != nil {
		return err
	}
	return v.back()
}

func (v *visit) undo() error {
	if v.name == "" {
		return errNotJoined
	}
	if _, err := v.coordinator.Undo(v.r.Context(), v.session, v.name); err != nil {
		return err
	}
	return v.resume()
}

func (v *visit) retract() error {
	id, err := v.question("question")
	if err != nil {
		return err
	}
	withdrawal := events.Withdrawn{Question: id, By: cmp.Or(v.name, "a visitor to the page")}
	if err := v.coordinator.Retract(v.r.Context(), v.session, withdrawal); err != nil {
		return err
	}
	return v.resume()
}

func (v *visit) resume() error {
	if err := v.coordinator.Resume(v.r.Context(), v.session, coordinator.Resumption{}); err != nil {
		return err
	}
	if v.start().Table != "" {
		if err := v.score(v.session); err != nil {
			return err
		}
	}
	return v.back()
}
