package web

import (
	"cmp"
	"context"
	"net/http"

	"elicit/coordinator"
	"elicit/events"
	"elicit/examples"
	"elicit/internal/fault"
	"elicit/internal/preference/prefer"
	"elicit/internal/preference/swaps"
	"elicit/internal/session"
	"elicit/internal/session/learners"
	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/model"
	"elicit/worker"
)

// A recipe turns a form into a session.
type recipe func(form) (coordinator.Submission, error)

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
	input, f := file{example.Input, data}, form{"session": {data: []byte(session.NewName(example.Name))}}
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
	submission, err := prepare(f)
	if err != nil {
		return err
	}
	name := cmp.Or(f.text("session"), session.NewName(cmp.Or(f["problem"].name, f["solutions"].name, f["table"].name)))
	submission.Started.Session = name
	if err := s.coordinator.Start(r.Context(), submission); err != nil {
		return err
	}
	if submission.Table != nil {
		if err := s.score(name); err != nil {
			return err
		}
	}
	path, err := s.SessionPath(r.Context(), name)
	if err != nil {
		return err
	}
	return redirect(w, r, path)
}

func askPeople(subject events.Subject, problem *model.Problem) coordinator.Submission {
	settings := learners.Defaults(subject)
	session.AnsweredBy(true, subject, &settings)
	return coordinator.Submission{Started: events.Started{Subject: subject, Settings: settings, Problem: problem.Spec()}}
}

func constraints(f form) (submission coordinator.Submission, err error) {
	var solutions *table.Table
	if f.has("solutions") {
		if solutions, err = table.Parse(f["solutions"].name, f["solutions"].data); err != nil {
			return submission, err
		}
	}
	problem, err := problemOf(f, solutions)
	if err != nil {
		return submission, err
	}
	submission = askPeople(events.Constraints, problem)
	if solutions != nil {
		submission.Examples, err = session.Examples(solutions, problem)
	}
	return submission, err
}

func problemOf(f form, solutions *table.Table) (*model.Problem, error) {
	switch {
	case f.has("problem"):
		return model.ParseProblem(f["problem"].name, f["problem"].data)
	case solutions == nil:
		return nil, fault.Inputf("no file was chosen").WithHint("give a table of past solutions, a problem file, or both")
	}
	drafted, err := draft.New(solutions)
	if err != nil {
		return nil, err
	}
	return drafted.Problem, nil
}

func preferences(f form) (submission coordinator.Submission, err error) {
	if f.has("problem") == f.has("table") {
		return submission, fault.Inputf("preferences are learned from one file").WithHint("give either a table or a problem file")
	}
	if f.has("problem") {
		problem, err := problemOf(f, nil)
		if err != nil {
			return submission, err
		}
		return askPeople(events.Preferences, problem), nil
	}
	options := swaps.Options{Score: f.text("score"), Order: f.list("order"), Ignore: f.list("ignore")}
	data, err := swaps.ParseTable(f["table"].name, f["table"].data, options)
	if err != nil {
		return submission, err
	}
	submission.Started = events.Started{Subject: events.Preferences, Settings: learners.Defaults(events.Preferences)}
	submission.Table = data.Encode()
	return submission, prefer.Suits(data, submission.Started.Settings)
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
