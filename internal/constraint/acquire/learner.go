// Package acquire drives the learning of a constraint network. A strategy chooses most of the questions.
// The driver does what all algorithms share: it records conclusions, settles contradictions, asks about
// rules, checks the result and ends the session. It does no I/O, and keeps nothing that the log does not.
package acquire

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"elicit/events"
	"elicit/internal/constraint/limits"
	"elicit/internal/constraint/nogood"
	"elicit/internal/constraint/rules"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/session/learning"
)

// Options are what a learner takes from outside its log.
type Options struct {
	// Now is the clock for cutoffs on waiting time, and for the oracle's pace. By default it stands still.
	Now func() time.Time
	// Strategy stands in for the algorithm that the settings name.
	Strategy strategy.Constructor
}

// A Learner is one constraint session. It implements learning.Learner.
type Learner struct {
	ledger  *events.Ledger
	space   *versionspace.Space
	options Options

	// These follow the log.
	unsure     []*versionspace.Question // They may need a second opinion.
	unseen     []*versionspace.Question // Their first answers have come since the stages last got past second opinions.
	conflicts  []*events.Entry          // The conflicts put to people.
	inference  inference
	skipStreak int
	partial    partialAnswers
	// runStart is the first question since the session was last taken up unfinished.
	runStart  events.QuestionID
	converged bool
	// investigated says that nothing has come in to change what investigate last found.
	investigated bool

	// widest says that widen has found nothing more to look for.
	widest bool

	pace pace

	// These are derived from the space, for one epoch.
	epoch    int
	rng      *rand.Rand
	strategy strategy.Strategy
	bounds   *limits.Strategy
	nogoods  *nogood.Learner
	patterns *rules.Finder
	check    *closingCheck
	// How many learned relations isolateRelations and separateRelations have looked at.
	isolated, separated int
	swept               int
}

// New returns the learner for a ledger that holds just the Started event.
func New(ledger *events.Ledger, options Options) (*Learner, error) {
	if options.Now == nil {
		options.Now = func() time.Time { return time.Time{} }
	}
	if err := Validate(ledger.Start); err != nil {
		return nil, err
	}
	space, err := versionspace.New(ledger)
	if err != nil {
		return nil, err
	}
	return &Learner{ledger: ledger, space: space, options: options}, nil
}

// Apply implements learning.Learner.
func (l *Learner) Apply(event events.Event) error {
	epoch := l.space.Epoch()
	if err := l.space.Apply(event); err != nil {
		return err
	}
	l.inference.apply(event)
	l.investigated = l.investigated && epoch == l.space.Epoch() && l.expected(event)
	switch e := event.(type) {
	case events.Ended:
		l.converged = e.Status == events.Converged
	case events.Asked:
		l.converged = false
		if e.Form == events.Conflict {
			l.conflicts = append(l.conflicts, l.ledger.Entry(e.ID))
		}
	case events.Answered:
		l.noteAnswer(e)
		if l.epoch == epoch && epoch != l.space.Epoch() && l.space.Rewound() && slices.Contains(l.unseen, l.space.Question(e.Question)) {
			// The strategy never saw the answer that fell, and building another can take seconds.
			l.epoch, l.check = l.space.Epoch(), nil
		}
	case events.Reinstated:
		l.unsure = append(l.unsure, l.space.Question(e.Question))
	case events.Resumed:
		if l.skipStreak, l.epoch, l.nogoods = 0, 0, nil; !l.converged {
			l.runStart = l.ledger.NextID()
		}
	}
	return nil
}

// expected reports whether an event is a question, or the no that a recheck predicts.
func (l *Learner) expected(event events.Event) bool {
	answer, answered := event.(events.Answered)
	_, asked := event.(events.Asked)
	return asked || answered && answer.Verdict == events.No && l.ledger.Entry(answer.Question).Step == recheckStep
}

func (l *Learner) noteAnswer(e events.Answered) {
	if l.skipStreak++; e.Verdict != events.Skip {
		l.skipStreak = 0
	}
	q := l.space.Question(e.Question)
	if q == nil {
		return
	}
	if q.For+q.Against == 1 && e.Verdict != events.Skip && !l.ledger.Entry(e.Question).Withdrawn {
		l.unseen = append(l.unseen, q)
	}
	if l.deservesSecondOpinion(q) {
		l.unsure = append(l.unsure, q)
	}
	l.notePartial(q)
}

// A stage does one part of the work. It reports true while the later ones must wait.
type stage func(*turn) (busy bool, err error)

// Advance implements learning.Learner.
func (l *Learner) Advance(ctx context.Context, room int, emit learning.Emit) error {
	stages := []stage{
		(*turn).conjecture,
		(*turn).dropUnsuitable,
		(*turn).secondOpinions,
		(*turn).crossCheck,
		(*turn).deduce,
		(*turn).checkPartial,
		(*turn).investigate,
		(*turn).isolateRelations,
		(*turn).recheckLimits,
		(*turn).widen,
		(*turn).findNogoods,
		(*turn).askRule,
		(*turn).askOtherRelations,
		(*turn).learn,
		(*turn).findBounds,
		(*turn).separateRelations,
		(*turn).probe,
		(*turn).confirm,
		(*turn).end,
	}
	l.pace.observe(l.ledger, l.options.Now())
	l.space.Done = ctx.Done()
	defer func() { l.space.Done = nil }()
	t := &turn{Learner: l, ctx: ctx, room: room, emit: emit}
	for again := true; again && l.ledger.End == nil && ctx.Err() == nil; again = t.concluded {
		l.enterEpoch()
		t.concluded = false
		for _, run := range stages {
			busy, err := run(t)
			if err != nil {
				return err
			}
			if busy || t.concluded {
				break
			}
		}
	}
	return ctx.Err()
}

// enterEpoch drops what was derived from a space that has since been rebuilt.
func (l *Learner) enterEpoch() {
	if l.epoch != l.space.Epoch() {
		l.epoch, l.strategy, l.patterns, l.check, l.swept = l.space.Epoch(), nil, nil, nil, 0
		l.bounds, l.isolated, l.separated = nil, 0, 0
		l.rng = rand.New(rand.NewPCG(l.settings().Seed, uint64(l.ledger.NextID())))
	}
}

func (l *Learner) settings() events.Settings { return l.ledger.Start.Settings }

// Progress implements learning.Learner.
func (l *Learner) Progress() learning.Progress {
	progress := learning.Progress{Candidates: l.space.OpenCount() + l.space.Limits.OpenCount(), Constraints: len(l.space.Learned()) + len(l.space.Limits.Stated()) + len(l.space.Nogoods())}
	if l.ledger.End != nil {
		return progress
	}
	if limit, set := l.settings().ProbeLimit(); set {
		progress.Remaining = limit
	}
	if estimator, ok := l.strategy.(strategy.Estimator); ok && l.space.OpenCount() > 0 && l.epoch == l.space.Epoch() {
		progress.Remaining += estimator.Remaining()
	} else if l.bounds != nil && progress.Candidates > 0 {
		progress.Remaining += l.bounds.Remaining()
	} else if l.check != nil {
		progress.Remaining = max(0, progress.Remaining-l.check.asked)
	}
	return progress
}
