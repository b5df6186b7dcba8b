package acquire

import (
	"elicit/events"
	"elicit/internal/constraint/infer"
)

// inference is the state of a session that starts by inferring rules from its examples.
type inference struct {
	samples []events.Sampled
	// breaches are the examples that break an inferred rule.
	breaches []events.QuestionID
	done     bool
}

func (n *inference) apply(event events.Event) {
	switch e := event.(type) {
	case events.Sampled:
		n.samples = append(n.samples, e)
	case events.Inferred:
		n.breaches = e.Breaches
	case events.Ended:
		n.done = n.done || e.Status == events.Conjectured
	}
}

// conjecture ends such a session without a question. Resumed, it is like any other, but for the examples
// that broke a rule: left standing, they would refute it unasked.
func (t *turn) conjecture() (bool, error) {
	// An example that breaks a known constraint is a collapse, as in any session.
	if !t.settings().Infer || t.inference.done || len(t.space.AgainstKnown()) > 0 {
		for _, id := range t.inference.breaches {
			t.withdraw(t.space.Question(id), "", events.Withdrawn{Reason: "it breaks a rule that nearly all the other examples keep"})
		}
		t.inference.breaches = nil
		return false, nil
	}
	inferred, err := infer.Rules(t.ctx, t.space, t.inference.samples, t.settings().Seed)
	if err == nil {
		t.record(inferred)
		t.record(events.Ended{Status: events.Conjectured})
	}
	return true, err
}
