package web

import (
	"maps"
	"net/http"
	"sync"
	"time"
)

const (
	// A tab reports every 30 seconds, which browsers slow to once a minute while it is hidden.
	tabLifetime = 150 * time.Second
	maxTabs     = 10_000
	// reloadTime is how long it may take to get from one page to the next.
	reloadTime = 3 * time.Second
)

// tabs are the sessions' pages that are open in some browser, in view or not.
type tabs struct {
	mu   sync.Mutex
	open map[string]tab // By the id that each tab draws for itself.
	// used is when a session's link was last used. It is zero until then.
	used time.Time
}

// A visitor is a name in a session.
type visitor struct{ path, name string }

type tab struct {
	visitor
	seen time.Time
}

// edit runs under the lock, on the tabs that still report.
func (t *tabs) edit(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.open, func(_ string, b tab) bool { return time.Since(b.seen) > tabLifetime })
	do()
}

func (t *tabs) touch() { t.edit(func() { t.used = time.Now() }) }

// hold reports whether someone has a session open under a name.
func (t *tabs) hold(v visitor) (held bool) {
	t.edit(func() {
		for _, b := range t.open {
			held = held || b.visitor == v
		}
	})
	return held
}

func (t *tabs) release(v visitor) {
	t.edit(func() {
		maps.DeleteFunc(t.open, func(_ string, b tab) bool { return b.visitor == v })
	})
}

// tab takes a page's report that it is open, or has been closed.
func (v *request) tab() error {
	id := v.Get("tab")
	v.tabs.edit(func() {
		delete(v.tabs.open, id)
		if v.Get("state") == "open" && len(v.tabs.open) < maxTabs {
			v.tabs.open[id] = tab{visitor{v.path, v.name}, time.Now()}
		}
	})
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}

// Deserted reports whether a session's link has been used, and every page of it has since been closed.
func (s *Server) Deserted() (deserted bool) {
	s.tabs.edit(func() {
		deserted = len(s.tabs.open) == 0 && !s.tabs.used.IsZero() && time.Since(s.tabs.used) > reloadTime
	})
	return deserted && !s.live.anyInUse()
}
