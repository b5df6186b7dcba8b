package acquire

import (
	"fmt"
	"slices"
	"sort"

	"elicit/events"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// maxSurprises is how many unexplained noes are narrowed down. More would tell a user nothing new.
const maxSurprises = 5

// investigate deals with answers that fit no network of the language. It finds the mistake, if there is
// one. Otherwise it leaves a minimal no, which points to a rule that the language lacks.
func (t *turn) investigate() (bool, error) {
	if t.investigated {
		return false, nil
	}
	if againstKnown := t.space.AgainstKnown(); len(againstKnown) > 0 {
		broken, _ := t.space.BrokenKnown(againstKnown[0].Values)
		t.record(events.Ended{Status: events.Collapsed, Cause: events.KnownBroken, Reason: fmt.Sprintf("%s (%s) breaks the known constraint %s",
			t.space.Testimony(againstKnown[0]).Source, againstKnown[0].ID(), t.space.Problem().Format(broken))})
		return true, nil
	}
	if rule, counterexample := t.space.BrokenRule(); rule != nil {
		if t.vote(counterexample, t.lead(0)) && t.arbitrate([]*versionspace.Question{rule, counterexample}) {
			t.withdraw(rule, "", events.Withdrawn{Reason: "the yes to " + counterexample.ID().String() + " is a counterexample"})
		}
		return true, nil
	}
	unexplained := t.space.Unexplained()
	for _, no := range unexplained[:min(len(unexplained), maxSurprises)] {
		if !t.standsUp(no) {
			return true, nil
		}
	}
	t.investigated = true
	return false, nil
}

// standsUp reports whether an unexplained no is minimal, and has survived every check for a mistake.
func (t *turn) standsUp(no *versionspace.Question) bool {
	if !t.vote(no, t.lead(0)) {
		return false
	}
	next, accepted := t.narrow(no.Values)
	if next != nil && !t.settings().CompleteOnly && !t.space.Skipped(next) {
		t.putAssignment(next, events.Check, strategy.Step{Name: "narrow", Call: int(no.ID())})
		return false
	}
	conflict := append([]*versionspace.Question{no}, t.space.Against(no)...)
	if len(conflict) > 1 && !t.arbitrate(conflict) {
		return false
	}
	// A person who stands by the answers has confirmed them.
	return t.ruling(conflict).Verdict == events.Yes || t.voteAll(append(conflict, accepted...), t.lead(len(t.space.Questions())))
}

// narrow returns the next part of a no to ask about, or nil if the no is minimal, with the yeses that show it.
// It searches for the shortest rejected prefix, whose last variable must be needed, and repeats on the rest.
// A no to any part is a smaller unexplained no, from which the search starts again, so it needs no memory.
func (t *turn) narrow(no model.Assignment) (next model.Assignment, accepted []*versionspace.Question) {
	if t.space.Accepted(no) != nil {
		return nil, nil
	}
	for end := len(no); end > 0; end-- {
		part := func(prefix int) model.Assignment { return slices.Concat(no[:prefix], no[end:]) }
		// The parts with a prefix shorter than doubt are accepted. An empty part needs no asking.
		doubt := sort.Search(end, func(prefix int) bool { return len(part(prefix)) > 0 && t.space.Accepted(part(prefix)) == nil })
		switch {
		case doubt == 0:
			return part(0), nil
		case doubt < end:
			return part((doubt + end - 1) / 2), nil
		case len(no) > 1:
			accepted = append(accepted, t.space.Accepted(part(end-1)))
		}
	}
	return nil, accepted
}

// arbitrate shows a conflict to a person, and withdraws the answer that they call a mistake.
// It reports whether the conflict is left standing.
func (t *turn) arbitrate(conflict []*versionspace.Question) bool {
	if heard := t.crossExamine(conflict); !heard || !t.settings().Person {
		return heard
	}
	if t.shown(conflict) == nil {
		t.put(events.Asked{Purpose: events.Check, Question: events.Question{
			Form: events.Conflict, Between: t.space.Testimonies(conflict),
			Text: "These answers cannot all be right, unless a rule is missing from the language. Is one a mistake?",
		}})
		return false
	}
	ruling := t.ruling(conflict)
	if mistaken := t.space.Question(ruling.Mistaken); ruling.Verdict == events.No && slices.Contains(conflict, mistaken) {
		t.withdraw(mistaken, "", events.Withdrawn{By: ruling.Source, Ruling: ruling.Question, Reason: "named as the mistake in " + ruling.Question.String()})
		return false
	}
	return ruling.Verdict != "" || t.shown(conflict).SetAside
}

// shown returns the question that put a conflict to a person, or nil.
func (t *turn) shown(conflict []*versionspace.Question) *events.Entry {
	same := func(said events.Testimony, q *versionspace.Question) bool {
		return said.Question.ID == t.space.Testimony(q).Question.ID
	}
	for _, entry := range slices.Backward(t.conflicts) {
		abandoned := entry.Withdrawn || entry.Dropped && !entry.SetAside && len(entry.Answers) == 0
		if !abandoned && slices.EqualFunc(entry.Between, conflict, same) {
			return entry
		}
	}
	return nil
}

// ruling is what a person said of a conflict. Its verdict is empty if nobody has.
func (t *turn) ruling(conflict []*versionspace.Question) events.Answered {
	if entry := t.shown(conflict); entry != nil && entry.Verdict() != "" {
		return entry.Answers[0]
	}
	return events.Answered{}
}
