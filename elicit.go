// Package elicit learns a constraint network by asking a Go function yes/no questions, and audits the
// log that any session of Elicit leaves.
package elicit

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/oracle"
	"elicit/internal/session"
	"elicit/internal/session/learners"
	"elicit/model"
)

// An Assignment gives values to some of a problem's variables, by name. Each is an int or a string.
type Assignment map[string]any

// An Oracle reports whether an assignment is acceptable: whether it breaks no constraint whose
// variables are all assigned. Any error but ErrCannotTell stops the session.
type Oracle func(ctx context.Context, a Assignment) (bool, error)

// ErrCannotTell lets an Oracle skip a question.
var ErrCannotTell = errors.New("cannot tell")

// Options are all optional.
type Options struct {
	// Algorithm is guided, the default, multiacq, macq-co or quacq.
	Algorithm string
	Seed      uint64
	// Workers is how many calls of the oracle may run at once; by default one.
	Workers int
	// Noise is the share of the oracle's answers that are expected to be wrong.
	Noise float64
	// CompleteOnly says that the oracle can judge only complete assignments.
	CompleteOnly bool

	// Data is the folder that keeps the session, as for the command's --data. By default nothing is kept.
	Data string
	// Session names the session in Data; by default "session".
	Session string
	// Resume carries on with that session, under its own settings, instead of starting it.
	Resume bool
	// Log receives the session's events, as Replay reads them.
	Log io.Writer
}

// Learn asks the oracle until the network is settled. If ctx ends or the oracle fails, it returns
// the error together with a Stopped result, which holds what was learned so far.
func Learn(ctx context.Context, problem *model.Problem, ask Oracle, options Options) (*Result, error) {
	if problem == nil || ask == nil {
		return nil, errors.New("learning needs a problem and an oracle")
	}
	if options.Data == "" {
		scratch, err := os.MkdirTemp("", "elicit")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		options.Data = scratch
	}
	conn, err := broker.Open(ctx, broker.Options{Data: options.Data})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	c := coordinator.New(conn, coordinator.Options{})
	defer c.Close()

	plan := options.plan(problem, ask)
	audited, err := session.Run(ctx, c, plan)
	if audited == nil {
		return nil, err
	}
	if audited.Status == Stopped {
		err = cmp.Or(err, ctx.Err())
	}
	if options.Log != nil {
		err = errors.Join(err, events.Write(options.Log, conn.Journal.Read(context.WithoutCancel(ctx), plan.Name)))
	}
	return newResult(audited), err
}

func (o Options) plan(problem *model.Problem, ask Oracle) session.Plan {
	plan := session.Plan{
		Name:    cmp.Or(o.Session, "session"),
		Oracles: slices.Repeat([]oracle.Oracle{oracle.Func(ask.verdict)}, max(o.Workers, 1)),
	}
	if o.Resume {
		plan.Resume.Problem = problem.Spec()
		return plan
	}
	settings := learners.Defaults(events.Constraints)
	settings.Algorithm = cmp.Or(o.Algorithm, settings.Algorithm)
	settings.Seed, settings.Noise, settings.CompleteOnly = o.Seed, o.Noise, o.CompleteOnly
	plan.Start = &coordinator.Submission{Started: events.Started{Subject: events.Constraints, Settings: settings, Problem: problem.Spec()}}
	return plan
}

func (ask Oracle) verdict(ctx context.Context, q events.Question) (events.Verdict, error) {
	if q.Form != events.Assignment {
		return events.Skip, nil // A resumed session may ask about rules.
	}
	a := make(Assignment, len(q.Values))
	for _, named := range q.Values {
		if named.Value.Name != "" {
			a[named.Variable] = named.Value.Name
		} else {
			a[named.Variable] = named.Value.Number
		}
	}
	switch acceptable, err := ask(ctx, a); {
	case errors.Is(err, ErrCannotTell):
		return events.Skip, nil
	case err != nil:
		return "", err
	case acceptable:
		return events.Yes, nil
	}
	return events.No, nil
}
