// Package ask learns a CP-net by asking comparisons.
//
// For each attribute, the parent set that the fewest answers contradict leads, and the sets close
// behind it are its rivals. Each question is one on which many rivals could still differ from the
// leader. It ends when none could, without contradicting more answers than noise would explain.
package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"elicit/events"
	"elicit/internal/preference/acyclic"
	"elicit/internal/preference/swaps"
	"elicit/internal/session/learning"
	"elicit/model"
)

// A Learner keeps one question open for each attribute at most. The questions about one attribute
// depend only on the answers about it, so the number of workers changes none of them.
type Learner struct {
	ledger    *events.Ledger
	interview *swaps.Interview
	inquiries []*inquiry
	// arcs are those last recorded.
	arcs []events.Arc
}

// New returns the learner for a session that Validate accepts.
func New(ledger *events.Ledger) (learning.Learner, error) {
	interview, err := swaps.NewInterview(ledger.Start)
	if err != nil {
		return nil, err
	}
	l := &Learner{ledger: ledger, interview: interview}
	for attribute := range interview.Attributes {
		in := &inquiry{attributes: interview.Attributes, attribute: attribute}
		in.forget()
		l.inquiries = append(l.inquiries, in)
	}
	return l, nil
}

// Apply implements learning.Learner.
func (l *Learner) Apply(event events.Event) error {
	switch e := event.(type) {
	case events.Asked:
		if err := l.interview.Add(e.Question); err != nil {
			return err
		}
		in := l.about(e.ID)
		in.asked = append(in.asked, e.ID)
	case events.Answered:
		l.about(e.Question).changed(e.Question)
	case events.Dropped:
		if in := l.about(e.Question); e.Error != "" {
			in.setAside = append(in.setAside, e.Question)
			in.changed(e.Question)
		}
	case events.Withdrawn:
		l.about(e.Question).forget()
	case events.Resumed:
		for _, in := range l.inquiries {
			in.forget()
		}
		return Validate(l.ledger.Start)
	case events.Structured:
		l.arcs = e.Arcs
	}
	return nil
}

func (l *Learner) about(id events.QuestionID) *inquiry {
	return l.inquiries[l.interview.Asked[id-1].Attribute]
}

// Advance implements learning.Learner.
func (l *Learner) Advance(ctx context.Context, room int, emit learning.Emit) error {
	if l.ledger.End != nil {
		return nil
	}
	for _, in := range l.inquiries {
		if err := ctx.Err(); err != nil {
			return err
		}
		in.update(l.ledger, l.interview)
	}
	waiting := slices.DeleteFunc(slices.Clone(l.inquiries), func(in *inquiry) bool { return in.next == nil })
	if len(waiting) == 0 && len(l.ledger.Open()) == 0 {
		l.conclude(emit)
		return nil
	}
	if arcs := swaps.Arcs(swaps.Unruled(l.interview.Attributes, l.parents())); !slices.Equal(arcs, l.arcs) {
		emit(events.Structured{Arcs: arcs})
	}
	// Taking turns leaves the most useful net if the session stops early.
	slices.SortStableFunc(waiting, func(a, b *inquiry) int { return len(a.answers.list) - len(b.answers.list) })
	for _, in := range waiting {
		open := slices.ContainsFunc(l.ledger.Open(), func(id events.QuestionID) bool { return l.about(id) == in })
		if room > 0 && !open {
			room--
			emit(l.question(in))
		}
	}
	return nil
}

func (l *Learner) question(in *inquiry) events.Asked {
	first, second := in.next.First, in.next.Second
	asked := events.Asked{Question: events.Question{
		ID: l.ledger.NextID(), Form: events.Comparison, First: in.attributes.Values(first), Second: in.attributes.Values(second),
	}}
	for _, id := range in.asked {
		if c := l.interview.Asked[id-1]; slices.Equal(c.First, first) && slices.Equal(c.Second, second) {
			asked.Repeats = id
			break
		}
	}
	return asked
}

// parents gives each attribute its leader, less the arcs whose loss breaks the cycles at least cost.
func (l *Learner) parents() []events.ParentSet {
	parents, lists := make([]events.ParentSet, len(l.inquiries)), make([]events.Shortlist, len(l.inquiries))
	for attribute, in := range l.inquiries {
		parents[attribute], lists[attribute] = in.leader, in.fallbacks
	}
	if settings := l.ledger.Start.Settings; !settings.AllowCycles {
		parents, _, _ = acyclic.Select(lists, acyclic.Effort{Exactly: 10, Restarts: 1, Seed: settings.Seed})
	}
	return parents
}

func (l *Learner) conclude(emit learning.Emit) {
	parents, data := l.parents(), l.interview.Standing(l.ledger)
	net := data.Fit(parents, swaps.Whole)
	structure := events.Structured{Arcs: swaps.Arcs(net)}
	horizon := len(parents)
	var unfit, cyclic []string
	for attribute, in := range l.inquiries {
		horizon = min(horizon, in.horizon)
		name := model.Printable(in.attributes[attribute].Name)
		if in.unfit {
			unfit = append(unfit, name)
		} else if in.dissent(parents[attribute]) > in.cost {
			cyclic = append(cyclic, name)
		}
	}
	ending := events.Ended{Status: events.Converged}
	switch {
	case unfit != nil:
		ending = events.Ended{Status: events.Collapsed, Cause: events.TooFewParents, Reason: fmt.Sprintf(
			"no parents within the bound explain the answers about %s; raise --max-parents, or --noise if answers can be wrong", strings.Join(unfit, ", "))}
	case cyclic != nil:
		ending = events.Ended{Status: events.Collapsed, Cause: events.Cyclic, Reason: fmt.Sprintf(
			"only a net with a cycle explains the answers about %s; --allow-cycles accepts one", strings.Join(cyclic, ", "))}
	default:
		structure.UpTo, structure.Exact = horizon, l.ledger.Start.Settings.MaxParents != nil || horizon == len(parents)-1
	}
	emit(structure)
	data.State(net, emit)
	emit(ending)
}

// Progress implements learning.Learner.
func (l *Learner) Progress() learning.Progress {
	progress, stated, dissent := learning.Progress{Arcs: len(l.arcs)}, 0, 0
	for _, in := range l.inquiries {
		stated, dissent = stated+in.answers.stated, dissent+in.cost
		if in.next != nil {
			progress.Candidates += len(in.rivals)
			progress.Remaining += in.remaining()
		}
	}
	progress.Agreement = float64(stated-dissent) / float64(max(1, stated))
	return progress
}
