// Package web serves the page on which people start sessions, answer questions and watch a network grow.
//
// The page has no state of its own. Each person is an ordinary worker, and all that is shown is a fold
// of the session's log. A link's token is the only key, so a link outlives the server that signed it.
//
// A liveSession follows one log for all its visitors, and audits it into the board that they share. A visitor's screen is
// that board and their respondent's question, and a stream sends them whichever parts of it change.
package web

import (
	"embed"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/ui/html"
)

// Limits on what visitors can make the server hold.
const (
	MaxUpload = 64 << 20
	MaxPeople = 200 // In one session.
	MaxLive   = 200 // Sessions on show at once.
	MaxTables = 16  // Learned at once.
	maxForm   = 64 << 10

	uploadTime = 5 * time.Minute

	// A live session outlives its last visitor, so that a reload does not read the log again.
	liveLinger = 2 * time.Minute
	// A scorer leaves when its session converges, or else after this long.
	scorerLinger = 24 * time.Hour
)

//go:embed templates static
var files embed.FS

var templates = html.Templates(files, "templates/*.html")

// Options configure a Server.
type Options struct {
	// Secret signs the links, which work for as long as it stays the same.
	Secret []byte
	// Hosts are the names by which people reach the server, besides localhost and numeric addresses.
	Hosts []string
	// URL is where shared links lead. Without it, a link is shared as the browser has it.
	URL string
}

// A Server is the page's http.Handler.
type Server struct {
	http.Handler
	coordinator *coordinator.Coordinator
	journal     *journal.Journal
	logger      *slog.Logger
	secret      []byte
	hosts       []string
	url         string

	live    *pool[*liveSession]
	scorers *pool[scorer]
	tabs    *pool[tab]
	// used is when a session's link was last used, if it has been.
	used    atomic.Pointer[time.Time]
	uploads chan struct{} // Holds a token while an upload is read.
}

// New returns the page for the sessions that a coordinator can reach.
func New(c *coordinator.Coordinator, options Options) (*Server, error) {
	if len(options.Secret) < MinSecret {
		return nil, fmt.Errorf("the secret that signs the page's links has %d bytes, and needs %d", len(options.Secret), MinSecret)
	}
	s := &Server{
		coordinator: c, journal: c.Conn().Journal, logger: c.Logger(), secret: options.Secret,
		hosts: append([]string{"localhost"}, options.Hosts...), url: options.URL, uploads: make(chan struct{}, 2),
		tabs:    newPool[tab](tabLifetime, maxTabs, "pages open"),
		live:    newPool[*liveSession](liveLinger, MaxLive, "sessions on show"),
		scorers: newPool[scorer](scorerLinger, MaxTables, "tables being learned"),
	}
	s.Handler = s.guard(s.routes())
	return s, nil
}

// Close ends the pages' streams, and gives back the questions that people hold.
// Call it before shutting the HTTP server down, which would wait for those streams.
func (s *Server) Close() {
	s.live.close()
	s.scorers.close()
	s.tabs.close()
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, h := range map[string]handler{
		"/": func(*request) error { return errNoAccess },

		"GET /home/{token}/{$}":          atHome((*request).home),
		"POST /home/{token}/delete":      atHome((*request).remove),
		"POST /home/{token}/example":     atHome((*request).startExample),
		"POST /home/{token}/constraints": atHome(upload(events.Constraints)),
		"POST /home/{token}/preferences": atHome(upload(events.Preferences)),

		"GET /s/{token}/{$}":             withWorker((*request).page),
		"GET /s/{token}/stream":          withWorker((*request).stream),
		"GET /s/{token}/answers":         inSession((*request).answersPage),
		"GET /s/{token}/download/{file}": inSession((*request).download),
		"GET /s/{token}/plan":            withRules((*request).planPage),
		"POST /s/{token}/plan":           withRules((*request).plan),
		"GET /s/{token}/check":           withRules((*request).checkPage),
		"POST /s/{token}/check":          withRules((*request).check),
		"POST /s/{token}/tab":            inSession((*request).tab),
		"POST /s/{token}/join":           inSession((*request).join),
		"POST /s/{token}/leave":          inSession((*request).leave),
		"POST /s/{token}/answer":         joined((*request).answer),
		"POST /s/{token}/undo":           joined((*request).undo),
		"POST /s/{token}/retract":        joined((*request).retract),
		"POST /s/{token}/resume":         inSession((*request).resume),
	} {
		mux.Handle(pattern, s.handle(h))
	}
	mux.Handle("GET /static/view.css", http.StripPrefix("/static", http.FileServerFS(html.Files)))
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	return mux
}
