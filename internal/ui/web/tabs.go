package web

import (
	"context"
	"net/http"
	"time"
)

const (
	// A tab reports every 30 seconds, which browsers slow to once a minute while it is hidden.
	tabLifetime = 150 * time.Second
	maxTabs     = 10_000
	// reloadTime is how long it may take to get from one page to the next.
	reloadTime = 3 * time.Second
)

// A tab is a session's page that is open in some browser, in view or not. It holds its visitor's name for as long as it reports.
type tab struct{ path, name string }

func (tab) run(ctx context.Context) { <-ctx.Done() }

// tab takes a page's report that it is open, or has been closed.
func (v *request) tab() error {
	id := v.Get("tab")
	v.tabs.drop(id) // Its name may have changed.
	if v.Get("state") == "open" {
		if err := v.tabs.keep(id, func() tab { return tab{v.path, v.name} }); err != nil {
			return err
		}
	}
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}

// Deserted reports whether a session's link has been used, and every page of it has since been closed.
func (s *Server) Deserted() bool {
	used := s.used.Load()
	return used != nil && time.Since(*used) > reloadTime &&
		!s.tabs.has(func(tab, int) bool { return true }) && !s.live.has(func(_ *liveSession, users int) bool { return users > 0 })
}
