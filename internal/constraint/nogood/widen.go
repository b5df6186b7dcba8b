package nogood

import (
	"cmp"
	"context"
	"slices"

	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// maxNames is the most named values that are each tried in a nogood.
	maxNames = 64
	// maxCorners is how many combinations of the other variables' values a new value is tried with. Beyond it, only the two outermost.
	maxCorners = 4
)

// A term is the values of one variable that a nogood forbids, by their positions in its domain.
type term struct {
	v      model.Var
	domain *model.Domain
	// members are sorted. Of an integer, only the least and the greatest are listed, and all between them are in.
	members []int
}

// A box is a nogood: every combination of its terms' values is rejected.
type box []term

func boxOf(problem *model.Problem, cube model.Assignment) box {
	b := make(box, len(cube))
	for i, value := range cube {
		domain := problem.Variables[value.Var].Domain
		at, _ := domain.Index(value.Value)
		b[i] = term{value.Var, domain, []int{at}}
	}
	return b
}

func (t term) ends() (lo, hi int) { return t.members[0], t.members[len(t.members)-1] }

func (t term) has(at int) bool {
	lo, hi := t.ends()
	return lo <= at && at <= hi && (!t.domain.Named() || slices.Contains(t.members, at))
}

func (t term) with(at int) term {
	t.members = slices.Sorted(slices.Values(append(slices.Clip(t.members), at)))
	if lo, hi := t.ends(); !t.domain.Named() {
		t.members = []int{lo, hi}
	}
	return t
}

// clause says that some variable is outside its term.
func (b box) clause(p *model.Problem) *model.Expr {
	if escapes := b.escapes(p); escapes != nil {
		return model.Apply(model.OpOr, escapes...)
	}
	return model.Apply(model.OpNe, model.Cell(b[0].v), model.Cell(b[0].v)) // Every value is rejected.
}

func (b box) escapes(p *model.Problem) (escapes []*model.Expr) {
	for _, t := range b {
		escapes = append(escapes, t.escapes(p)...)
	}
	return escapes
}

func (t term) escapes(p *model.Problem) (escapes []*model.Expr) {
	lo, hi := t.ends()
	switch size := t.domain.Len(); {
	case lo == hi && size > 1 && (size > 2 || t.domain.Named()):
		return []*model.Expr{p.IsNot(t.v, t.domain.At(lo))}
	case size <= 2 || t.domain.Named():
		for at := range size {
			if !t.has(at) {
				escapes = append(escapes, p.Is(t.v, t.domain.At(at)))
			}
		}
		return escapes
	}
	if lo > 0 {
		escapes = append(escapes, model.Apply(model.OpLe, model.Cell(t.v), model.Number(t.domain.At(lo-1))))
	}
	if hi < t.domain.Len()-1 {
		escapes = append(escapes, model.Apply(model.OpGe, model.Cell(t.v), model.Number(t.domain.At(hi+1))))
	}
	return escapes
}

// A widening grows a task's cube into a box, as far as the answers so far allow.
type widening struct {
	*Learner
	ctx  context.Context
	task *task
	box  box
	// question is the first that it needed and that has no answer. Whatever it does after that is void.
	question model.Assignment
	err      error
}

// widen returns the widest clause that the answers support, or the next question for it. It starts afresh each time.
// Each name is tried in turn, and an integer's threshold is found by doubling and then halving.
func (l *Learner) widen(ctx context.Context, t *task) (*model.Expr, model.Assignment, error) {
	w := &widening{Learner: l, ctx: ctx, task: t, box: boxOf(l.problem, t.cube)}
	for i, start := range slices.Clone(w.box) {
		switch size := start.domain.Len(); {
		case size == 2 && (l.complete() || len(w.box) <= 2): // Shrinking has shown that the other value has a yes.
		case !start.domain.Named():
			w.stretch(i, start.members[0], -1, start.members[0])
			w.stretch(i, start.members[0], 1, size-1-start.members[0])
		case size <= maxNames:
			for at := range size {
				if at != start.members[0] {
					w.add(i, at)
				}
			}
		}
	}
	clause := w.box.clause(l.problem)
	if w.question == nil && w.err == nil && l.space.Unbounded() {
		clause = cmp.Or(w.slant(), clause)
	}
	return clause, w.question, w.err
}

// stretch moves one end of a term by as many of some steps as are rejected.
func (w *widening) stretch(i, from, direction, steps int) {
	for good, bad := 0, steps+1; good+1 < bad; {
		try := (good + bad) / 2
		if bad > steps {
			try = min(4*good+1, steps)
		}
		if w.add(i, from+direction*try) {
			good = try
		} else {
			bad = try
		}
	}
}

// add puts a value into a term, unless a yes lies in the wider box or comes from one of its new corners.
func (w *widening) add(i, at int) bool {
	wider := slices.Clone(w.box)
	wider[i] = wider[i].with(at)
	if w.question != nil || w.err != nil || w.accepted.within(wider).Any() {
		return false
	}
	for _, corner := range w.corners(i, at) {
		// What is already ruled out may join a range, which then reads better, but is no reason to drop a variable.
		if !w.rejects(corner) && (w.question != nil || w.err != nil || wider[i].domain.Len() == 2) {
			return false
		}
	}
	w.box = wider
	return true
}

// rejects reports whether the task has had a no with some values. If not, they are its next question, unless they are ruled out.
func (w *widening) rejects(part model.Assignment) bool {
	had := slices.ContainsFunc(w.task.noes, func(no *versionspace.Question) bool { return no.Values.Contains(part) })
	if !had && w.question == nil && w.err == nil {
		w.question, w.err = w.pose(w.ctx, part, nil)
	}
	return had
}

// corners combines one value of a term with the members of the others.
func (w *widening) corners(i, at int) []model.Assignment {
	corners := []model.Assignment{nil}
	for j, t := range w.box {
		if j == i {
			t.members = []int{at}
		}
		var longer []model.Assignment
		for _, corner := range corners {
			for _, member := range t.members {
				longer = append(longer, append(slices.Clip(corner), model.Binding{Var: t.v, Value: t.domain.At(member)}))
			}
		}
		if corners = longer; len(longer) > maxCorners {
			corners = []model.Assignment{longer[0], longer[len(longer)-1]}
		}
	}
	return corners
}
