package versionspace

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/measures"
)

// LimitRules lists the rule questions about measures, in the order asked. Rules has the others.
func (s *Space) LimitRules() []*Question { return s.limitRules }

func (q *Question) aboutMeasures() bool { return len(q.Asked.Bounds)+len(q.Asked.Denies) > 0 }

// amended splits the bounds of a rule that had a yes into those that it grants, and those of the exempt rows.
func (q *Question) amended() (granted, exempt []measures.Bound) {
	if q.Verdict != events.Yes {
		return nil, nil
	}
	for i, b := range q.Bounds {
		if q.amendment != nil && q.amendment.Number != nil {
			b.Level = max(b.Floor, b.LevelOf(*q.amendment.Number))
		}
		loosest := b.Top - 1
		if q.amendment != nil && i < len(q.Denies) { // A number that is no stricter than what is known amounts to a no.
			loosest = q.Denies[i].Level
		}
		if rows := q.rows(); q.amendment != nil && i < len(rows) && slices.Contains(q.amendment.Exempt, rows[i]) || b.Level > loosest {
			b.Level = min(b.Level, loosest)
			exempt = append(exempt, b)
		} else {
			granted = append(granted, b)
		}
	}
	return granted, exempt
}

func (q *Question) rows() []string {
	if q.Asked.Limit == nil {
		return nil
	}
	return q.Asked.Limit.Rows
}

// Granted lists the bounds that a rule's yes vouches for.
func (q *Question) Granted() []measures.Bound {
	granted, _ := q.amended()
	return granted
}

// denied lists the bounds that the answer to a rule shows not to be the oracle's.
func (q *Question) denied() []measures.Bound {
	if q.Verdict == events.No {
		return q.Denies
	}
	_, exempt := q.amended()
	return exempt
}

// clear folds a person's word that there is no other relation. It reports false if one of those is held, which calls for a rebuild.
func (s *Space) clear(q *Question) bool {
	if q.Verdict != events.No {
		return true
	}
	for _, c := range q.cleared {
		s.live.Remove(c.Scope, bias.Bit(c.Index))
		s.close(termOf(c))
	}
	return !slices.ContainsFunc(q.cleared, s.held.Has)
}

// grant returns the conclusion of the next bound that a rule's yes proves, or nil.
func (s *Space) grant() events.Event {
	for a := &s.agenda; len(a.limitRules) > 0; a.limitRules = a.limitRules[1:] {
		rule := a.limitRules[0]
		granted := rule.Granted()
		i := slices.IndexFunc(granted, func(b measures.Bound) bool { return b.Level < s.Limits.Of(b.Measure).Proved })
		if i >= 0 && !slices.ContainsFunc(granted, s.Limits.Refuted) {
			return events.Bounded{Bound: granted[i].String(), Because: []events.QuestionID{rule.ID()}}
		}
	}
	return nil
}

// brokenLimit returns a rule about measures that had a yes, and an answer that refutes one of its bounds; or nil twice.
func (s *Space) brokenLimit() (rule, counterexample *Question) {
	for _, q := range s.limitRules {
		for _, b := range q.Granted() {
			if s.Limits.Refuted(b) {
				return q, s.Limits.Of(b.Measure).Witness
			}
		}
	}
	return nil, nil
}
