package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"elicit/events"
	"elicit/examples"
	"elicit/internal/session"
	"elicit/worker"
)

// A recipe turns a form into a session, and says how it read the files, even if it fails.
type recipe func(form) (*session.Start, preview, error)

// upload starts a session from files, or shows first how they read. The browser keeps them meanwhile, so the server holds nothing.
func (s *Server) upload(prepare recipe) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		return s.uploaded(w, r, func(f form) error {
			if !f.Has("preview") {
				return s.start(w, r, prepare, f)
			}
			_, read, err := prepare(f)
			return s.showPart(w, "preview", read, err)
		})
	}
}

func (s *Server) startExample(w http.ResponseWriter, r *http.Request) error {
	if err := readForm(w, r); err != nil {
		return err
	}
	example, err := examples.Find(events.Subject(r.PostFormValue("subject")), r.PostFormValue("example"))
	if err != nil {
		return err
	}
	f := form{url.Values{"example": {example.Name}, "score": {example.Score}}, map[string]file{}}
	prepare, field := preferences, "problem"
	if example.Subject == events.Constraints {
		prepare = constraints
	} else if example.Score != "" {
		field = "table"
	}
	inputs := map[string]string{field: example.Input}
	if example.FromSolutions {
		inputs["solutions"] = example.Solutions
	}
	for field, name := range inputs {
		data, err := examples.Files.ReadFile(name)
		if err != nil {
			return err
		}
		f.files[field] = file{name, data}
	}
	return s.start(w, r, prepare, f)
}

func (s *Server) start(w http.ResponseWriter, r *http.Request, prepare recipe, f form) error {
	start, _, err := prepare(f)
	if err != nil {
		return err
	}
	start.Session, start.Input = f.text("session"), cmp.Or(f.text("example"), f.files["problem"].name, f.files["solutions"].name, f.files["table"].name)
	if err := start.Submit(r.Context(), s.coordinator); err != nil {
		return err
	}
	if start.Problem == nil {
		if err := s.score(start.Session); err != nil {
			return err
		}
	}
	path, err := s.SessionPath(r.Context(), start.Session)
	if err != nil {
		return err
	}
	return redirect(w, r, path)
}

// A scorer works on one table for the page, since a serve need have no workers of its own.
type scorer struct {
	*Server
	session string
}

// score gives a session a scorer, which outlives the request.
func (s *Server) score(session string) error {
	_, release, err := s.scorers.use(session, func() scorer { return scorer{s, session} })
	if err == nil {
		release()
	}
	return err
}

func (s scorer) run(ctx context.Context) {
	config := worker.Config{Session: s.session, Source: worker.Names(1)[0], Logger: s.logger, Metrics: s.coordinator.Metrics()}
	if err := worker.Run(ctx, s.coordinator.Conn().Work, config); err != nil {
		s.logger.Error("scoring a table failed", "session", s.session, "error", err)
	}
}
