package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/rules"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
)

// maxRuleBytes keeps a rule question well inside one message.
const maxRuleBytes = 700 << 10

func (l *Learner) finder() *rules.Finder {
	if l.patterns == nil {
		l.patterns = rules.NewFinder(l.space)
	}
	return l.patterns
}

// askRule asks about a whole pattern at once, where learned constraints suggest one.
func (t *turn) askRule() (bool, error) {
	isRule := func(q *versionspace.Question) bool { return q.Asked.Form == events.Rule }
	if !t.suits(events.Question{Form: events.Rule}) || t.space.OpenCount() == 0 || t.Room() == 0 || t.inFlight(isRule) {
		return false, nil
	}
	if rule, found := t.finder().Next(maxRuleBytes); found {
		t.put(events.Asked{Question: events.Question{Form: events.Rule, Text: rule.Text, Constraints: t.space.Texts(rule.Members)}})
	}
	return false, nil
}

// uncheckedRules returns one constraint, at random, of each rule whose yes no question has tested.
func (t *turn) uncheckedRules() []bias.Candidate {
	tested := map[bias.Scope]bool{}
	for _, q := range t.space.Questions() {
		if scope, ok := t.space.Bias.Scope(q.Values.Vars()...); ok && q.Asked.Step == events.ExceptionProbe {
			tested[scope] = true
		}
	}
	var samples []bias.Candidate
	for _, rule := range t.space.Rules() {
		onItsWord := slices.DeleteFunc(slices.Clone(rule.Members), func(c bias.Candidate) bool {
			proof := t.space.Proof(c)
			return proof == nil || !slices.Contains(proof.Answers, rule)
		})
		if len(onItsWord) > 0 && !slices.ContainsFunc(onItsWord, func(c bias.Candidate) bool { return tested[c.Scope] }) {
			samples = append(samples, onItsWord[t.rng.IntN(len(onItsWord))])
		}
	}
	return samples
}

// spotCheck tests the rules that the probes left out. It reports whether there were any.
func (t *turn) spotCheck() (busy bool) {
	if len(t.space.Rules()) == 0 || t.settings().CompleteOnly {
		return false
	}
	breaches := coverage.NewBreaches(t.space.Problem(), t.check.env.Relations)
	for _, c := range t.uncheckedRules() {
		ways := slices.DeleteFunc(breaches.Of(t.space.Bias.Constraint(c)), t.space.Skipped)
		if len(ways) > 0 {
			t.putAssignment(ways[t.rng.IntN(len(ways))], events.Check, strategy.Step{Name: events.ExceptionProbe})
			busy = true
		}
	}
	return busy
}
