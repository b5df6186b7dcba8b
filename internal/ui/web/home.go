package web

import (
	"errors"
	"net/http"
	"slices"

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
		"Sessions": sessions, "More": len(all) - len(sessions), "Examples": examples.All(), "MaxUpload": MaxUpload >> 20,
	})
}
