// Package elicit learns constraint networks and preferences by asking Go functions or from tables,
// and audits the log that any session of Elicit leaves.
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
	"elicit/model"
)

// An Assignment gives values to some of a problem's variables, by name. Each is an int or a string.
type Assignment map[string]any

// ErrCannotTell lets a function that answers questions skip one.
var ErrCannotTell = errors.New("cannot tell")

// Options are all optional.
type Options struct {
	// Algorithm is one that `elicit learn` takes for the subject; by default the same as there.
	Algorithm string
	// Seed is 1 by default, as for the command.
	Seed uint64
	// Workers is how many calls of the oracle may run at once, or how many workers score a table; by default one.
	Workers int
	// Noise is the share of the oracle's answers that are expected to be wrong.
	Noise float64

	// CompleteOnly says that the oracle can judge only complete assignments.
	CompleteOnly bool
	// Rules, if set, is asked about whole rules, which saves many questions.
	Rules RuleOracle
	// Examples are known solutions.
	Examples []Assignment

	// Data is the folder that keeps the session, as for the command's --data. By default nothing is kept.
	Data string
	// Session names the session in Data; by default "session".
	Session string
	// Resume carries on with that session, under its own settings, instead of starting it.
	Resume bool
	// Log receives the session's events, as Replay reads them.
	Log io.Writer
}

func (o Options) start(subject events.Subject) *session.Start {
	s := session.New(subject)
	s.Session = cmp.Or(o.Session, "session")
	s.Settings.Algorithm, s.Settings.Seed = cmp.Or(o.Algorithm, s.Settings.Algorithm), cmp.Or(o.Seed, s.Settings.Seed)
	s.Settings.Noise, s.Insist = o.Noise, o.Algorithm != ""
	return s
}

// run takes a session to its end on a broker of its own. One that learns from a table has no oracle.
func (o Options) run(ctx context.Context, start *session.Start, ask oracle.Func) (*Result, error) {
	if o.Data == "" {
		scratch, err := os.MkdirTemp("", "elicit")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		o.Data = scratch
	}
	conn, err := broker.Open(ctx, broker.Options{Data: o.Data})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	c := coordinator.New(conn, coordinator.Options{})
	defer c.Close()

	plan := session.Plan{Name: start.Session, Start: start, Scorers: max(o.Workers, 1)}
	if ask != nil {
		plan.Oracles, plan.Scorers = slices.Repeat([]oracle.Oracle{ask}, plan.Scorers), 0
	}
	if o.Resume {
		plan.Start, plan.Resume = nil, coordinator.Resumption{Problem: start.Problem, Examples: start.Examples}
	}
	audited, err := session.Run(ctx, c, plan)
	if audited == nil {
		return nil, err
	}
	if audited.Status == Stopped {
		err = cmp.Or(err, ctx.Err())
	}
	if o.Log != nil {
		err = errors.Join(err, events.Write(o.Log, conn.Journal.Read(context.WithoutCancel(ctx), plan.Name)))
	}
	return newResult(audited), err
}

func assignmentOf(values model.Values) Assignment {
	a := make(Assignment, len(values))
	for _, named := range values {
		if named.Value.Name != "" {
			a[named.Variable] = named.Value.Name
		} else {
			a[named.Variable] = named.Value.Number
		}
	}
	return a
}

// verdict turns a function's reply into one of two verdicts, or a skip.
func verdict(holds bool, err error, ifSo, ifNot events.Verdict) (events.Verdict, error) {
	switch {
	case errors.Is(err, ErrCannotTell):
		return events.Skip, nil
	case err != nil:
		return "", err
	case holds:
		return ifSo, nil
	}
	return ifNot, nil
}
