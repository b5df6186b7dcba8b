package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"elicit/events"
	"elicit/events/journal"
	"elicit/examples"
	"elicit/internal/lists"
	"elicit/internal/session"
	"elicit/worker"
)

const sessionsListed = 200

func (v *request) home() error {
	type listed struct {
		journal.Summary
		Path string
	}
	all, err := v.journal.List(v.r.Context())
	if _, damaged := errors.AsType[*journal.DamagedError](err); damaged {
		v.logger.Error("the store is damaged", "error", err) // The sessions that are whole still open.
	} else if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b journal.Summary) int { return b.Updated.Compare(a.Updated) })
	sessions := lists.Map(all[:min(len(all), sessionsListed)], func(s journal.Summary) listed { return listed{s, v.pathOf(s)} })
	return v.respond(http.StatusOK, "home", map[string]any{"Sessions": sessions, "More": len(all) - len(sessions), "Examples": examples.All()})
}

// remove deletes a session, even one that people are answering.
// It is named by its link, so that a stale page cannot delete a later session of the same name.
func (v *request) remove() error {
	ctx, cancel := context.WithTimeout(v.r.Context(), recordTimeout)
	defer cancel()
	doomed, err := v.admit(ctx, v.Get("session"))
	if err != nil {
		return err
	}
	v.scorers.drop(doomed.Session)
	for ; err == nil; sleep(ctx, rejoinPause) { // Its coordinator takes a moment to let go.
		if err = v.coordinator.Conn().Delete(ctx, doomed.Session); err == nil {
			v.live.drop(v.pathOf(doomed))
			return v.redirect(v.HomePath())
		}
		if _, busy := errors.AsType[*journal.BusyError](err); busy {
			err = v.coordinator.Stop(ctx, doomed.Session, "it is being deleted")
		}
	}
	return err
}

// startExample starts a session as if an example's files had been uploaded.
func (v *request) startExample() error {
	example, err := examples.Find(events.Subject(v.Get("subject")), v.Get("example"))
	if err != nil {
		return err
	}
	v.form = form{url.Values{"example": {example.Name}, "score": {example.Score}}, map[string]file{}}
	inputs := map[string]string{"problem": example.Input}
	if example.Score != "" {
		inputs = map[string]string{"table": example.Input}
	} else if example.FromSolutions {
		inputs["solutions"] = example.Solutions
	}
	for field, name := range inputs {
		data, err := examples.Files.ReadFile(name)
		if err != nil {
			return err
		}
		v.files[field] = file{name, data}
	}
	return v.start(session.New(example.Subject))
}

// upload starts a session from files, or shows first how they read. The browser keeps them meanwhile, so the server holds nothing.
func upload(subject events.Subject) handler {
	return func(v *request) error { return v.start(session.New(subject)) }
}

func (v *request) start(start *session.Start) error {
	read := &preview{Form: v.form}
	err := read.prepare(start)
	if v.Has("preview") {
		return v.showPart("preview", read, err)
	} else if err != nil {
		return err
	}
	start.Session, start.Input = v.text("session"), cmp.Or(v.text("example"), v.files["problem"].name, v.files["solutions"].name, v.files["table"].name)
	if err := start.Submit(v.r.Context(), v.coordinator); err != nil {
		return err
	}
	path, err := v.SessionPath(v.r.Context(), start.Session)
	if err == nil && start.Problem == nil {
		err = v.score(start.Session)
	}
	if err != nil {
		return err
	}
	return v.redirect(path)
}

// A scorer works on one table for the page, since a serve need have no workers of its own.
type scorer struct {
	*Server
	session string
}

// score gives a session a scorer, which outlives the request.
func (s *Server) score(session string) error {
	return s.scorers.keep(session, func() scorer { return scorer{s, session} })
}

func (s scorer) run(ctx context.Context) {
	config := worker.Config{Session: s.session, Source: worker.Names(1)[0], Logger: s.logger, Metrics: s.coordinator.Metrics()}
	if err := worker.Run(ctx, s.coordinator.Conn().Work, config); err != nil {
		s.logger.Error("scoring a table failed", "session", s.session, "error", err)
	}
}
