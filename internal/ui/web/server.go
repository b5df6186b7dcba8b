// Package web serves the page on which people start sessions, answer questions and watch a network grow.
//
// The page has no state of its own. Each person is an ordinary worker, and all that is shown is a fold
// of the session's log. A link's token is the only key, so a link outlives the server that signed it.
package web

import (
	"embed"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"elicit/coordinator"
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
	tabs    tabs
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
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, h := range map[string]handler{
		"/":                    func(http.ResponseWriter, *http.Request) error { return errNoAccess },
		"GET /static/view.css": serveStyle,

		"GET /home/{token}/{$}":          s.atHome(s.home),
		"POST /home/{token}/delete":      s.atHome(s.remove),
		"POST /home/{token}/example":     s.atHome(s.startExample),
		"POST /home/{token}/constraints": s.atHome(s.upload(constraints)),
		"POST /home/{token}/preferences": s.atHome(s.upload(preferences)),

		"GET /s/{token}/{$}":             s.inSession((*request).page),
		"GET /s/{token}/stream":          s.inSession((*request).stream),
		"GET /s/{token}/answers":         s.inSession((*request).answers),
		"GET /s/{token}/download/{file}": s.inSession((*request).download),
		"GET /s/{token}/plan":            s.inSession((*request).planPage),
		"POST /s/{token}/plan":           s.inSession(withFiles((*request).plan)),
		"GET /s/{token}/check":           s.inSession((*request).checkPage),
		"POST /s/{token}/check":          s.inSession(withFiles((*request).check)),
		"POST /s/{token}/tab":            s.inSession((*request).tab),
		"POST /s/{token}/join":           s.inSession((*request).join),
		"POST /s/{token}/leave":          s.inSession((*request).leave),
		"POST /s/{token}/answer":         s.inSession((*request).answer),
		"POST /s/{token}/undo":           s.inSession((*request).undo),
		"POST /s/{token}/retract":        s.inSession((*request).retract),
		"POST /s/{token}/resume":         s.inSession((*request).resume),
	} {
		mux.Handle(pattern, s.handle(h))
	}
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	return mux
}

func serveStyle(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Content-Type", "text/css; charset=utf-8")
	_, err := io.WriteString(w, html.Style)
	return err
}
