package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"elicit/events/journal"
	"elicit/examples"
)

const sessionsListed = 200

func (s *Server) atHome(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := s.admitHome(r); err != nil {
			return err
		}
		return h(w, r)
	}
}

func (s *Server) home(w http.ResponseWriter, r *http.Request) error {
	type listed struct {
		journal.Summary
		Path string
	}
	all, err := s.journal.List(r.Context())
	if _, damaged := errors.AsType[*journal.DamagedError](err); damaged {
		s.logger.Error("the store is damaged", "error", err) // The sessions that are whole still open.
	} else if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b journal.Summary) int { return b.Updated.Compare(a.Updated) })
	sessions := make([]listed, min(len(all), sessionsListed))
	for i := range sessions {
		sessions[i] = listed{all[i], s.pathOf(all[i])}
	}
	return respond(w, http.StatusOK, "home", map[string]any{
		"Sessions": sessions, "More": len(all) - len(sessions), "Examples": examples.All(),
	})
}

// remove deletes a session, even one that people are answering.
func (s *Server) remove(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(w, r); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), recordTimeout)
	defer cancel()
	// It is named by its link, so that a stale page cannot delete a later session of the same name.
	path := r.PostFormValue("session")
	r.SetPathValue("token", strings.Trim(strings.TrimPrefix(path, "/s"), "/"))
	session, err := s.admit(r)
	if err != nil {
		return err
	}
	s.scorers.drop(session.Session)
	for { // Its coordinator takes a moment to let go.
		err = s.coordinator.Conn().Delete(ctx, session.Session)
		if _, busy := errors.AsType[*journal.BusyError](err); !busy {
			break
		}
		if err := s.coordinator.Stop(ctx, session.Session, "it is being deleted"); err != nil {
			return err
		}
		sleep(ctx, rejoinPause)
	}
	if err != nil {
		return err
	}
	s.live.drop(path)
	return redirect(w, r, s.HomePath())
}
