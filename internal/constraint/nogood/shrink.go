package nogood

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/solve"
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
	// focus is the part of it in which a forbidden pair is looked for first.
	focus model.Assignment
	// needed are values of it that the rule is known to mention, and near the nearest yes that has them.
	needed, near model.Assignment
	chunk        int // How many parts of their difference have been tried.
	// cube is the minimal combination, once there is one. From complete questions it is a guess, with tests still to pass.
	cube  model.Assignment
	tests int
	// control says that the last question was the no without its suspect, which should have a yes.
	control bool

	asked *versionspace.Question
	// about is the part of the question asked that the rest only completes.
	about model.Assignment
	skips int
}

// hear takes in the answer to the last question. A no that another kind of rule may have caused is as good as a skip.
func (t *task) hear(space *versionspace.Space) {
	switch q := t.asked; {
	case q == nil:
	case q.Verdict == events.Yes:
		if t.near = nil; t.cube == nil && t.about == nil && q.Values.Contains(t.needed) {
			t.near, t.chunk = q.Values, 0
		}
	case q.Verdict != events.No || !space.Telling(q):
		t.skips++
	case t.cube != nil && !t.control, t.no != nil && t.needed != nil && len(q.Values) == len(t.no.Values):
		// Once a value is known to be needed, a complete no is not followed: it may be for another rule.
		t.noes, t.tests = append(t.noes, q), t.tests-1
	default:
		t.no, t.noes, t.focus, t.cube, t.chunk = q, append(t.noes, q), t.about, nil, 0
	}
	if t.about, t.control = nil, false; t.no != nil {
		t.asked = nil
	}
}

// shrink returns the next question that narrows a task's no, or nil once the task has its cube.
// While the no has pairs of values that no yes has, it halves the odds that one of them is the cause.
// Then it halves the difference from the nearest yes, which finds the values of a rule of any length one by one.
func (l *Learner) shrink(ctx context.Context, t *task) (model.Assignment, error) {
	if t.cube != nil && l.accepted.contains(t.cube) {
		t.cube, t.focus = nil, nil
	}
	if t.skips >= maxSkips && (t.cube == nil || t.tests > 0) {
		t.cube, t.tests = t.no.Values, 0
	}
	if t.cube == nil && t.needed == nil && l.search != nil {
		if question, err := l.halve(ctx, t); question != nil || err != nil {
			return question, err
		}
	}
	for t.cube == nil {
		if question, err := l.bisect(ctx, t); question != nil || err != nil {
			return question, err
		}
	}
	if t.tests <= 0 {
		return nil, nil
	}
	question, err := l.pose(ctx, t.cube, l.context(t))
	if t.rejected(question) {
		question = nil
	}
	if question == nil {
		t.tests = 0
	}
	return question, err
}

// halve returns a question about some of the suspect pairs of a task's no, or nil. Where a complete question about one alone
// has had a no, that is the cube, provided that the same question without it has a yes: a longer rule may be broken too.
func (l *Learner) halve(ctx context.Context, t *task) (model.Assignment, error) {
	part := l.search.odds.half(t.focus)
	if part == nil {
		part = l.search.odds.half(t.no.Values)
	}
	if part == nil || len(part) == len(t.no.Values) {
		return nil, nil
	}
	if !slices.Equal(part, t.focus) {
		t.about = part
		if question, err := l.pose(ctx, part, nil); !slices.Equal(question, t.no.Values) {
			return question, err
		}
	}
	t.cube, t.tests, t.control = part, 0, true
	question, err := l.pose(ctx, l.accepted.around(part, l.rng).On(part.Vars()), t.no.Values)
	if t.control = question != nil && !l.accepted.contains(question); !t.control {
		return nil, err
	}
	return question, err
}

// context is the values among which to test a cube: for the last test of a long one, any others than its no has.
func (l *Learner) context(t *task) (others model.Assignment) {
	if t.tests > 1 || len(t.cube) <= 2 {
		return nil
	}
	for _, b := range t.no.Values {
		domain := l.problem.Variables[b.Var].Domain
		at, _ := domain.Index(b.Value)
		others = append(others, model.Binding{Var: b.Var, Value: domain.At((at + 1 + l.rng.IntN(max(1, domain.Len()-1))) % domain.Len())})
	}
	return others
}

// bisect returns a question that lies between a task's no and its nearest yes. If there is none,
// it adds their difference to the needed values, or finds that those are enough.
func (l *Learner) bisect(ctx context.Context, t *task) (model.Assignment, error) {
	no := t.no.Values
	if t.near == nil {
		t.near, t.chunk = l.accepted.nearest(no, t.needed), 0
	}
	differing := l.accepted.byRarity(without(without(no, t.near), t.needed))
	if t.skips > 0 {
		l.rng.Shuffle(len(differing), func(i, j int) { differing[i], differing[j] = differing[j], differing[i] })
	}
	switch {
	case len(differing) == 0:
		t.cube = no
	case t.near == nil && l.complete():
		t.cube = l.minimal(t.needed)
		t.tests = min(2, max(1, len(t.cube)-1))
	case l.complete():
		if question, err := l.between(ctx, t); question != nil || err != nil {
			return question, err
		}
		fallthrough
	case len(differing) == 1 && (t.near != nil || len(no) == 1):
		t.needed, t.near = append(t.needed, differing...), nil
		t.needed.Sort()
	case t.near == nil && len(t.needed) > 0 && len(t.needed) <= shortClause && !l.space.Skipped(t.needed):
		return slices.Clone(t.needed), nil
	default:
		// The longer a rule has proved, the more of the rest it is likely to need.
		doubted := max(1, len(differing)/max(2, len(t.needed)-shortClause/2))
		dropped := model.Assignment(differing[len(differing)-doubted:])
		dropped.Sort()
		return without(no, dropped), nil
	}
	return nil, nil
}

// between returns a solution that takes some of the differing variables from the nearest yes and the others from the no; or nil.
// The rarest values go first, since they bring along those that they need.
func (l *Learner) between(ctx context.Context, t *task) (model.Assignment, error) {
	no, yes := t.no.Values, t.near
	agreed, differing := without(no, without(no, yes)), l.accepted.byRarity(without(yes, no))
	chunks := chunksOf(differing)
	for t.chunk < len(chunks) {
		fixed := slices.Concat(agreed, chunks[t.chunk])
		fixed.Sort()
		t.chunk++
		a, outcome, err := l.solver.Find(ctx, solve.Options{Fixed: fixed, Hint: no, Nearest: true, Seed: l.rng.Uint64(), Budget: solve.Quick})
		if err != nil || outcome == solve.Found && len(without(without(a, no), yes)) == 0 && !slices.Equal(a, yes) && !t.rejected(a) {
			return a, err
		}
	}
	return nil, nil
}

// chunksOf lists the parts of a difference to try, as in delta debugging. Halves do for one cause. All but a quarter or an
// eighth finds two. Ever smaller parts get past the rules that a large one would break on its own account.
func chunksOf(differing []model.Binding) (chunks [][]model.Binding) {
	const fewParts = 8
	var smaller [][]model.Binding
	for size, parts := len(differing), 2; size > 1; parts *= 2 {
		if size = (size + 1) / 2; parts == 2 {
			chunks = slices.Collect(slices.Chunk(differing, size))
			continue
		}
		smaller = slices.AppendSeq(smaller, slices.Chunk(differing, size))
		for from := 0; from < len(differing) && parts <= fewParts; from += size {
			chunks = append(chunks, slices.Concat(differing[:from], differing[min(from+size, len(differing)):]))
		}
	}
	return append(chunks, smaller...)
}

func (t *task) rejected(a model.Assignment) bool {
	return slices.ContainsFunc(t.noes, func(no *versionspace.Question) bool { return slices.Equal(no.Values, a) })
}

// minimal drops values, the commonest first, for as long as no yes contains the rest.
func (l *Learner) minimal(values model.Assignment) model.Assignment {
	for _, b := range slices.Backward(l.accepted.byRarity(values)) {
		if rest := without(values, model.Assignment{b}); !l.accepted.contains(rest) {
			values = rest
		}
	}
	return values
}

// pose returns a question about some values, or nil if the network rules them out. A complete question takes the other
// values from a hint, by default a yes, unless that makes pairs which no yes has: it should have no other reason for a no.
func (l *Learner) pose(ctx context.Context, part, hint model.Assignment) (model.Assignment, error) {
	if !l.complete() {
		if l.space.Forbids(part) || l.space.BreaksKnown(part) {
			return nil, nil
		}
		return slices.Clone(part), nil
	}
	if hint == nil {
		hint = l.accepted.around(part, l.rng)
	}
	options := solve.Options{Fixed: part, Hint: l.familiar(part, hint), Assume: l.space.Limits.Attained(), Nearest: true, Seed: l.rng.Uint64(), Budget: solve.Quick}
	a, _, err := l.solver.Find(ctx, options)
	return a, err
}

func (l *Learner) familiar(part, hint model.Assignment) model.Assignment {
	if l.search == nil {
		return hint
	}
	return l.search.odds.pairs.Familiar(part, hint, l.rng)
}

// without returns the values of a that other does not have.
func without(a, other model.Assignment) model.Assignment {
	return slices.DeleteFunc(slices.Clone(a), func(b model.Binding) bool {
		value, assigned := other.Value(b.Var)
		return assigned && value == b.Value
	})
}
