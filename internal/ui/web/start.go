package web

import (
	"cmp"
	"context"
	"net/http"

	"elicit/events"
	"elicit/examples"
	"elicit/internal/fault"
	"elicit/internal/preference/swaps"
	"elicit/internal/session"
	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/model"
	"elicit/worker"
)

// A recipe turns a form into a session.
type recipe func(form) (*session.Start, error)

// upload starts a session from files. Few are read at once, since each may take much memory.
func (s *Server) upload(prepare recipe) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		select {
		case s.uploads <- struct{}{}:
			defer func() { <-s.uploads }()
		case <-r.Context().Done():
			return r.Context().Err()
		}
		f, err := readUpload(w, r)
		if err != nil {
			return err
		}
		return s.start(w, r, prepare, f)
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
	data, err := examples.Files.ReadFile(example.Input)
	if err != nil {
		return err
	}
	input, f := file{example.Input, data}, form{"example": {data: []byte(example.Name)}}
	prepare, field := preferences, "problem"
	if example.Subject == events.Constraints {
		prepare = constraints
	} else if example.Score != "" {
		field, f["score"] = "table", file{data: []byte(example.Score)}
	}
	f[field] = input
	return s.start(w, r, prepare, f)
}

func (s *Server) start(w http.ResponseWriter, r *http.Request, prepare recipe, f form) error {
	start, err := prepare(f)
	if err != nil {
		return err
	}
	start.Session, start.Input = f.text("session"), cmp.Or(f.text("example"), f["problem"].name, f["solutions"].name, f["table"].name)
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

func constraints(f form) (start *session.Start, err error) {
	var solutions *table.File
	if f.has("solutions") {
		if solutions, err = table.Load(f["solutions"].name, f["solutions"].data); err != nil {
			return nil, err
		}
	}
	problem, err := problemOf(f, solutions)
	if err != nil {
		return nil, err
	}
	start = session.New(events.Constraints)
	if start.Ask(problem, true); solutions != nil {
		read, err := sheets.Read(solutions, problem, sheets.Options{})
		if err != nil {
			return nil, err
		}
		start.Examples = session.Examples(read, problem)
	}
	return start, err
}

func problemOf(f form, solutions *table.File) (*model.Problem, error) {
	switch {
	case f.has("problem"):
		return model.ParseProblem(f["problem"].name, f["problem"].data)
	case solutions == nil:
		return nil, fault.Inputf("no file was chosen").WithHint("give a table of past solutions, a problem file, or both")
	}
	drafted, err := draft.New(solutions, sheets.Options{})
	if err != nil {
		return nil, err
	}
	return drafted.Problem, nil
}

func preferences(f form) (*session.Start, error) {
	if f.has("problem") == f.has("table") {
		return nil, fault.Inputf("preferences are learned from one file").WithHint("give either a table or a problem file")
	}
	start := session.New(events.Preferences)
	if f.has("problem") {
		problem, err := problemOf(f, nil)
		if err == nil {
			start.Ask(problem, true)
		}
		return start, err
	}
	options := swaps.Options{Score: f.text("score"), Order: f.list("order"), Ignore: f.list("ignore")}
	data, err := swaps.ParseTable(f["table"].name, f["table"].data, options)
	if err != nil {
		return nil, err
	}
	return start, start.LearnFrom(data)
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
