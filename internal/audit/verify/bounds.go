package verify

import (
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/measures"
	"elicit/model"
)

// An interval is what is known of the oracle's bound on one measure. Each is a level, and the Top says nothing.
type interval struct {
	// accepted is the least that no answer refutes, and proved one that no solution passes.
	accepted, proved int
	// stated is that of the bound that a network must have, as the others do not imply it.
	stated int
}

func newIntervals(catalogue *measures.Catalogue) []interval {
	intervals := make([]interval, len(catalogue.Measures))
	for i, m := range catalogue.Measures {
		intervals[i] = interval{m.Floor, m.Top, m.Top}
	}
	return intervals
}

// widen refutes the bounds that an answer speaks against. A yes to an assignment counts only
// for the constraints that it gives every variable of, since a script may wait for all of them.
func (s *answers) widen(a *answer) {
	reach := func(m *measures.Measure, level int) {
		s.intervals[m.ID].accepted = max(s.intervals[m.ID].accepted, level)
	}
	_, denied := s.ruled(a)
	for _, b := range denied {
		reach(b.Measure, b.Level+1)
	}
	if a.verdict == events.Yes && len(s.intervals) > 0 {
		cells := s.catalogue.Cells(a.values)
		for _, m := range s.catalogue.Touching(a.values.Vars()) {
			_, shown := m.Level(cells)
			reach(m, shown)
		}
	}
}

// ruled returns the bounds that the answer to a rule about measures grants, and those that it denies.
func (s *answers) ruled(a *answer) (granted, denied []measures.Bound) {
	asked := a.askings[0]
	texts := map[events.Verdict][]string{events.Yes: asked.Bounds, events.No: asked.Denies}[a.verdict]
	for i, text := range texts {
		b, ok := s.catalogue.Parse(text)
		if !ok {
			continue
		}
		exempt := false
		if a.amendment != nil && asked.Limit != nil {
			exempt = i < len(asked.Limit.Rows) && slices.Contains(a.amendment.Exempt, asked.Limit.Rows[i])
			if a.amendment.Number != nil {
				b.Level = max(b.Floor, b.LevelOf(*a.amendment.Number))
			}
		}
		loosest := b.Top - 1
		if a.amendment != nil && i < len(asked.Denies) {
			inQuestion, _ := s.catalogue.Parse(asked.Denies[i])
			loosest = inQuestion.Level
		}
		if a.verdict == events.No || exempt || b.Level > loosest {
			b.Level = min(b.Level, loosest)
			denied = append(denied, b)
		} else {
			granted = append(granted, b)
		}
	}
	return granted, denied
}

func (s *answers) refuted(b measures.Bound) bool { return b.Level < s.intervals[b.ID].accepted }

// lostBounds lists, for each measure, the loosest unrefuted bound that every completion of a no breaks.
// A person may reject it for any of them.
func (s *answers) lostBounds(no *answer) (suspects []measures.Bound) {
	if len(s.intervals) == 0 {
		return nil
	}
	cells := s.catalogue.Cells(no.values)
	for _, m := range s.catalogue.Touching(no.values.Vars()) {
		if lost, _ := m.Level(cells); lost > s.intervals[m.ID].accepted {
			suspects = append(suspects, measures.Bound{Measure: m, Level: lost - 1})
		}
	}
	return suspects
}

// bounded checks that a bound is part of an accepted rule, or that whatever breaks it also breaks
// a premise, or loses all that one of the cited noes did.
func (c *Checker) bounded(e events.Bounded) error {
	goal, ok := c.catalogue.Parse(e.Bound)
	if !ok {
		return fmt.Errorf("%s is no bound on a measure of the problem", e.Bound)
	}
	if len(e.Because) > 0 && c.refuted(goal) {
		return fmt.Errorf("an answer refutes %s", e.Bound)
	}
	premises, needless, err := c.premisesOf(goal, e.By)
	if err != nil {
		return err
	}
	choices, granted, err := c.choicesFor(goal, e.Because)
	if err != nil {
		return err
	}
	if !granted && goal.Level < goal.Top && !c.boundFollows(goal, e.By, premises, choices) {
		return fmt.Errorf("%s does not follow from %q and the answers to %v", e.Bound, e.By, e.Because)
	}
	in := &c.intervals[goal.ID]
	if in.proved = min(in.proved, goal.Level); len(e.Because) > 0 {
		in.stated = min(in.stated, goal.Level)
		c.established.add(goal.Constraints()...)
	} else if needless && goal.Level <= in.stated {
		in.stated = goal.Top
	}
	return nil
}

// boundFollows is follows for a bound. Most need only other bounds on their own slice.
func (c *Checker) boundFollows(goal measures.Bound, by []string, premises []model.Constraint, suspects [][]measures.Bound) bool {
	var kept []measures.Bound
	for _, text := range by {
		if b, isBound := c.catalogue.Parse(text); isBound {
			kept = append(kept, b)
		}
	}
	if c.prover.Break(goal, kept, suspects).Proved {
		return true
	}
	choices := make([][]model.Constraint, len(suspects))
	for i := range suspects {
		for _, b := range suspects[i] {
			choices[i] = append(choices[i], c.conjunction(b))
		}
	}
	return c.follows(c.conjunction(goal), premises, choices)
}

// premisesOf reads established bounds and constraints. It reports whether a network has them all without the goal.
func (c *Checker) premisesOf(goal measures.Bound, texts []string) (premises []model.Constraint, stated bool, err error) {
	stated = true
	for _, text := range texts {
		b, isBound := c.catalogue.Parse(text)
		if isBound && c.intervals[b.ID].proved <= b.Level && b.Level < b.Top {
			premises, stated = append(premises, c.conjunction(b)), stated && b.Measure != goal.Measure && c.intervals[b.ID].stated <= b.Level
			continue
		}
		premise, err := c.problem.ParseConstraint(text)
		if err != nil || !c.established.has(premise) {
			return nil, false, fmt.Errorf("the premise %s is neither known, learned nor implied", text)
		}
		premises = append(premises, premise)
	}
	return premises, stated, nil
}

// spotChecks is at how many cells a value must be rejected to be taken as banned from a whole slice.
// Short of one at each cell no noes could force that, so it is part of the bias.
const spotChecks = 3

// choicesFor returns the suspects of each cited no, and whether a cited rule grants the goal.
func (c *Checker) choicesFor(goal measures.Bound, because []events.QuestionID) (choices [][]measures.Bound, granted bool, err error) {
	var lost, lostWhole [][]measures.Bound
	places := map[*measures.Measure]bool{}
	onCell := func(b measures.Bound) bool { return b.Kind == measures.Place }
	for _, id := range because {
		a := c.answer(id)
		if a == nil {
			return nil, false, fmt.Errorf("%s rests on %s, which has no standing answer", goal, id)
		}
		bounds, _ := c.ruled(a)
		granted = granted || slices.Contains(bounds, goal) && !slices.ContainsFunc(bounds, c.refuted) && c.wasShown(goal, a.askings[0])
		if a.verdict == events.No && !c.breaksKnown(a.values) {
			suspects := c.lostBounds(a)
			if lost = append(lost, suspects); len(a.values) == len(c.problem.Variables) {
				lostWhole = append(lostWhole, suspects)
			}
			for _, b := range suspects {
				if onCell(b) && b.When == goal.When && slices.Contains(goal.Slice.Vars, b.Slice.Vars[0]) {
					places[b.Measure] = true
				}
			}
		}
	}
	granted = granted || onlyBanFits(goal, lostWhole)
	for _, suspects := range lost {
		if goal.Kind == measures.Never && min(len(lost), len(places)) >= min(spotChecks, len(goal.Steps)) {
			suspects = slices.DeleteFunc(suspects, onCell)
		}
		choices = append(choices, suspects)
	}
	return choices, granted, nil
}

// onlyBanFits reports whether a ban on a value is the one bound that each of a few noes has lost.
// Complete questions can show no more: a value always comes in some run, and beside some others.
func onlyBanFits(ban measures.Bound, lost [][]measures.Bound) bool {
	if ban.Kind != measures.Never || len(lost) < min(spotChecks, len(ban.Steps)) {
		return false
	}
	times, same := map[*measures.Measure]int{}, map[*measures.Measure]bool{}
	for _, b := range slices.Concat(lost...) {
		same[b.Measure] = same[b.Measure] ||
			b.Slice == ban.Slice && b.When == ban.When && b.Level == 0 && (b.Kind == measures.Never || b.Kind == measures.Count)
		if times[b.Measure]++; times[b.Measure] == len(lost) && !same[b.Measure] {
			return false
		}
	}
	return times[ban.Measure] == len(lost)
}

// wasShown reports whether a rule question put a bound to the oracle. A program sees only the flat constraints.
func (c *Checker) wasShown(b measures.Bound, asked *events.Entry) bool {
	unseen := func(line model.Constraint) bool { return !slices.Contains(asked.Constraints, c.problem.Format(line)) }
	return asked.Limit != nil || !slices.ContainsFunc(b.Constraints(), unseen)
}

func (c *Checker) conjunction(b measures.Bound) model.Constraint {
	if _, built := c.conjunctions[b]; !built {
		c.conjunctions[b] = b.Constraint()
	}
	return c.conjunctions[b]
}

// statedBounds lists the constraints of the bounds that a network must have.
func (c *Checker) statedBounds() (constraints []model.Constraint) {
	for i, m := range c.catalogue.Measures {
		constraints = append(constraints, measures.Bound{Measure: m, Level: c.intervals[i].stated}.Constraints()...)
	}
	return constraints
}
