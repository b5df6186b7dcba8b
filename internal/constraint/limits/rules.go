package limits

import (
	"cmp"
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// probable is the chance from which a row joins a rule that is put to a program.
	probable = 0.6
	// mostRuleBytes keeps a rule question well inside one message.
	mostRuleBytes = 600 << 10
)

// offerRule asks a program whether a bound that one row has turned out to have holds of the rows like it.
// A rule confirms in bulk and refutes only singly, so the first row is found by assignments, and a no is halved.
func (s *Strategy) offerRule(context.Context) (bool, error) {
	if !s.settings.Rules {
		return false, nil
	}
	for _, class := range s.limits.Classes {
		if s.ruleInFlight(class[0].Class) {
			continue
		}
		levels := s.beliefs.peersOf(class[0]).bounded
		if class[0].Kind == measures.Never { // One yes does more than any number of assignments.
			levels = []levelCount{{}}
		}
		for _, at := range levels {
			members := s.halved(s.probable(class, at.level))
			if len(members) > 1 || len(members) == 1 && members[0].Kind == measures.Never {
				asked, flat := s.rule(members)
				if asked.Text = words.Question(s.space.Problem(), flat); len(asked.Bounds) == 1 {
					asked.Denies = asked.Bounds
				}
				s.putRule(asked, members)
				return true, nil
			}
		}
	}
	return false, nil
}

// probable lists the bounds at one level that the open measures of a class probably have, the likeliest first.
func (s *Strategy) probable(class []*measures.Measure, level int) (members []measures.Bound) {
	chance := func(b measures.Bound) float64 { return s.beliefs.of(b.Measure).below(level + 1) }
	for _, m := range class {
		b := measures.Bound{Measure: m, Level: level}
		if in := s.limits.Of(m); in.Open() && in.Accepted <= level && level < in.Proved && chance(b) >= probable {
			members = append(members, b)
		}
	}
	slices.SortStableFunc(members, func(x, y measures.Bound) int { return cmp.Compare(chance(y), chance(x)) })
	return members
}

// halved leaves out half of what is in doubt of each rule that had no yes, unless another answer has shown why.
func (s *Strategy) halved(members []measures.Bound) []measures.Bound {
	for _, rule := range s.space.LimitRules() {
		if len(members) == 0 || rule.Verdict == events.Yes || len(rule.Bounds) == 0 || rule.Bounds[0].Class != members[0].Class {
			continue
		}
		doubtful := slices.DeleteFunc(slices.Clone(rule.Bounds), func(b measures.Bound) bool { return s.limits.Of(b.Measure).Stated <= b.Level })
		if rule.Verdict == events.No && slices.ContainsFunc(doubtful, s.limits.Refuted) {
			continue
		}
		kept := 0
		members = slices.DeleteFunc(members, func(b measures.Bound) bool {
			if slices.Contains(doubtful, b) {
				kept++
				return kept > len(doubtful)/2
			}
			return false
		})
	}
	return members
}

func (s *Strategy) ruleInFlight(class int) bool {
	ofClass := func(b measures.Bound) bool { return b.Class == class }
	return slices.ContainsFunc(s.space.InFlight(), func(q *versionspace.Question) bool {
		return slices.ContainsFunc(q.Bounds, ofClass) || slices.ContainsFunc(q.Denies, ofClass)
	})
}

// rule makes a question of as many of some bounds as fit in one, and returns their constraints too.
func (s *Strategy) rule(members []measures.Bound) (asked events.Asked, flat []model.Constraint) {
	asked.Form, asked.Step = events.Rule, "rule"
	size := 0
	for _, b := range members {
		if size > mostRuleBytes {
			break
		}
		asked.Bounds = append(asked.Bounds, b.String())
		for _, c := range b.Constraints() {
			text := s.space.Problem().Format(c)
			flat, asked.Constraints, size = append(flat, c), append(asked.Constraints, text), size+len(text)*5/4
		}
	}
	return asked, flat
}

func (s *Strategy) putRule(asked events.Asked, members []measures.Bound) {
	q := s.ask.Put(asked)
	for _, b := range members {
		if q != nil {
			s.flights[q] = append(s.flights[q], b.Slice)
		}
	}
}
