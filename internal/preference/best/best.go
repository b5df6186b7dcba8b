// Package best asks comparisons that aim at one person's best feasible outcome, and not at their whole net.
//
// A question is worth how much its answer is expected to raise the utility of the best outcome, less a charge for
// each attribute in which its two outcomes differ.
package best

import (
	"context"
	"fmt"
	"strings"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
	"elicit/internal/session/learning"
	"elicit/model"
)

// A Learner has one question open at a time, since each depends on all the answers before it.
type Learner struct {
	ledger    *events.Ledger
	interview *swaps.Interview
	// catalogue is nil until it is needed.
	catalogue *catalogue
}

// New returns the learner for a session that has just started.
func New(ledger *events.Ledger) (learning.Learner, error) {
	interview, err := swaps.NewInterview(ledger.Start)
	return &Learner{ledger: ledger, interview: interview}, err
}

// Apply implements learning.Learner.
func (l *Learner) Apply(event events.Event) error {
	if asked, ok := event.(events.Asked); ok {
		return l.interview.Add(asked.Question)
	}
	return nil
}

// Progress implements learning.Learner.
func (l *Learner) Progress() learning.Progress {
	remaining := l.ledger.Start.Settings.Comparisons
	for _, entry := range l.ledger.Entries() {
		if entry.Verdict() != "" || entry.SetAside {
			remaining--
		}
	}
	return learning.Progress{Remaining: max(0, remaining)}
}

// Advance implements learning.Learner.
func (l *Learner) Advance(ctx context.Context, room int, emit learning.Emit) error {
	switch {
	case l.ledger.End != nil || len(l.ledger.Open()) > 0:
		return nil
	case l.Progress().Remaining == 0:
		l.end(emit)
		return nil
	case room == 0:
		return nil
	}
	taste, err := utility.Believe(l.interview, l.ledger)
	if err == nil && l.catalogue == nil {
		l.catalogue, err = newCatalogue(ctx, l.interview.Problem, l.ledger.Start.Settings.Seed)
	}
	if err != nil {
		return err
	}
	if len(l.catalogue.outcomes) == 0 {
		emit(events.Ended{Status: events.Collapsed, Cause: events.NoSolution, Reason: "the constraints allow no outcome"})
		return nil
	}
	first, second := l.choose(ctx, taste)
	if err := ctx.Err(); err != nil {
		return err
	}
	if first == nil {
		l.end(emit)
		return nil
	}
	as := l.interview.Attributes
	emit(events.Asked{Question: events.Question{
		ID: l.ledger.NextID(), Form: events.Comparison, First: as.Values(first), Second: as.Values(second), Text: l.remark(taste, first, second),
	}})
	return nil
}

func (l *Learner) end(emit learning.Emit) {
	for range l.interview.Pairs(l.ledger) {
		emit(events.Ended{Status: events.Converged})
		return
	}
	reason := "no comparison was answered"
	if l.catalogue != nil && len(l.catalogue.outcomes) == 1 {
		reason = "there is nothing to compare: the constraints allow only " + l.interview.Attributes.Word(l.catalogue.outcomes[0])
	}
	emit(events.Ended{Status: events.Stopped, Cause: events.CannotTell, Reason: reason})
}

// remark gives the two outcomes' totals, such as their prices, and the best outcome so far.
func (l *Learner) remark(taste *utility.Taste, first, second model.Outcome) string {
	var lines []string
	for _, weight := range l.interview.Problem.Weights {
		total := func(o model.Outcome) (sum int) {
			for _, b := range l.interview.Assignment(o) {
				sum += weight.Of(b.Var, b.Value)
			}
			return sum
		}
		lines = append(lines, fmt.Sprintf("In all, %s: %d for the first, %d for the second.", weight.Name, total(first), total(second)))
	}
	if favourite := taste.Favourite(l.interview, l.ledger); favourite != nil {
		lines = append(lines, "Your best so far: "+l.interview.Attributes.Word(favourite)+".")
	}
	return strings.Join(lines, "\n")
}
