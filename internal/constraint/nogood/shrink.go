package nogood

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// maxSkips is how many of a task's questions may go unanswered before its no is taken as it is.
	maxSkips = 3
	// shortClause is the length up to which a nogood is expected to end with each value that is found to be needed.
	shortClause = 6
)

// A task turns one no into a nogood.
type task struct {
	// no is the narrowest of the noes so far. A guess starts with none.
	no   *versionspace.Question
	noes []*versionspace.Question
	// needed are values of it that the rule is known to mention, and near the nearest yes that has them.
	needed, near model.Assignment
	// cube is the minimal combination, once there is one.
	cube model.Assignment

	asked *versionspace.Question
	// aside says that a no to the question asked does not take the place of the task's.
	aside bool
	skips int

	isolation
}

// hear takes in the answer to the last question. A no that another kind of rule may have caused is as good as a skip.
func (t *task) hear(space *versionspace.Space) {
	switch q := t.asked; {
	case q == nil:
	case q.Verdict == events.Yes:
		if t.near, t.tried = nil, 0; t.cube == nil && t.about == nil && q.Values.Contains(t.needed) {
			t.near, t.narrowed = q.Values, true
		}
	case q.Verdict != events.No || !space.Telling(q):
		t.skips++
	case t.aside:
		t.noes, t.tests = append(t.noes, q), t.tests-1
	default:
		t.no, t.noes, t.focus, t.cube, t.tried = q, append(t.noes, q), t.about, nil, 0
	}
	if t.about, t.aside = nil, false; t.no != nil {
		t.asked = nil
	}
}

// shrink returns the next part of a task's no to ask about, or nil once the task has its cube.
// While the no has pairs of values that no yes has, it halves the odds that one of them is the cause.
// Then it halves the difference from the nearest yes, which finds the values of a rule of any length one by one.
func (l *Learner) shrink(t *task) model.Assignment {
	no := t.no.Values
	if t.cube == nil && t.needed == nil && l.search != nil {
		if part := l.search.odds.half(no); part != nil && len(part) < len(no) {
			t.about = part
			return part
		}
	}
	for t.cube == nil {
		if t.near == nil {
			t.near = l.accepted.nearest(no, t.needed)
		}
		differing := l.accepted.byRarity(without(without(no, t.near), t.needed))
		if t.skips > 0 {
			l.rng.Shuffle(len(differing), func(i, j int) { differing[i], differing[j] = differing[j], differing[i] })
		}
		switch {
		case len(differing) == 0:
			t.cube = no
		case len(differing) == 1 && (t.near != nil || len(no) == 1):
			t.needed, t.near = joined(t.needed, differing), nil
		case t.near == nil && len(t.needed) > 0 && len(t.needed) <= shortClause && !l.space.Skipped(t.needed):
			return slices.Clone(t.needed)
		default:
			// The longer a rule has proved, the more of the rest it is likely to need.
			doubted := max(1, len(differing)/max(2, len(t.needed)-shortClause/2))
			return without(no, joined(differing[len(differing)-doubted:]))
		}
	}
	return nil
}
