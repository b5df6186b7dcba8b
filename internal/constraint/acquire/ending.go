package acquire

import (
	"fmt"
	"strings"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/model"
)

// end closes the session once every answer is in.
func (t *turn) end() (bool, error) {
	if t.waiting() {
		return true, nil
	}
	if t.withdrawOutvoted(); !t.concluded {
		t.record(t.ending())
	}
	return true, nil
}

func (t *turn) ending() events.Ended {
	problem := t.space.Problem()
	collapse := func(cause events.Cause, format string, args ...any) events.Ended {
		return events.Ended{Status: events.Collapsed, Cause: cause, Reason: fmt.Sprintf(format, args...)}
	}
	if unexplained := t.space.Unexplained(); len(unexplained) > 0 {
		values := brief(unexplained[0].Values, func(b model.Binding) string {
			return problem.Variables[b.Var].Name + " = " + problem.Literal(b.Var, b.Value).String()
		})
		return collapse(events.OutsideLanguage, "the oracle rejects %s, and no constraint of the language explains that along with the other answers", values)
	}
	if rule := t.space.DeniedRule(); rule != nil {
		return collapse(events.RuleDenied, "the rule %s had a no, but other answers force each of its constraints", rule.ID())
	}
	if t.check.outcome == events.Unsatisfiable {
		reason := "the network has no solution: nothing satisfies " + brief(t.check.clash, problem.Format)
		if noes, _, _ := t.partial.sorted(); noes > 0 && !t.partial.accepted {
			return collapse(events.PartialRejected, "%s; and %s", reason, events.OnlyComplete)
		}
		return collapse(events.NoSolution, "%s", reason)
	}
	if undecided := t.space.Undecided(); len(undecided) > 0 {
		cause, reason := events.CannotTell, "the oracle could not tell whether these hold: "
		if t.settings().CompleteOnly {
			cause, reason = events.Inseparable, "complete questions did not separate these candidates, and more --examples may: "
		}
		return events.Ended{Status: events.Stopped, Cause: cause, Reason: reason + brief(undecided, t.space.Bias.Text)}
	}
	if undecided := t.space.Limits.Undecided(); len(undecided) > 0 {
		reason := "these bounds could be neither refuted nor proved: " + brief(undecided, measures.Bound.String)
		return events.Ended{Status: events.Stopped, Cause: events.CannotTell, Reason: reason}
	}
	return events.Ended{Status: events.Converged}
}

// brief lists the first few items.
func brief[T any](items []T, text func(T) string) string {
	const most = 8
	var texts []string
	for _, item := range items[:min(len(items), most)] {
		texts = append(texts, text(item))
	}
	if len(items) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(texts, ", ")
}
