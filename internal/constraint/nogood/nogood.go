// Package nogood learns rules that no catalogue has, as the combinations of values that they forbid.
//
// A no that nothing explains is shrunk until it is minimal, then widened over values, and recorded as a clause.
// Nothing is enumerated. Where a problem has no other candidates, as with a product's options, it also searches for such noes.
//
// Complete questions cannot leave a value out, so there a no is isolated among nearby yeses instead, and gives only a conjecture.
// The search then challenges each nogood alone, and leaps over several at once to find those that cover for each other.
package nogood

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/measures"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/strategy"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// The steps that label questions in the log. A search also has those of the closing check.
const (
	stepPairs  = "likelyPairs"
	stepLower  = "lower"
	stepAlike  = "alike"
	stepShrink = "shrink"
	stepWiden  = "widen"
)

// variations are the steps whose questions differ little from an earlier one.
var variations = []string{stepShrink, stepWiden, stepLower, stepPairs}

// overBudget is the longest nogood that is learned although a budget may be its cause.
const overBudget = 4

// An Asker is how the learner acts. What it does is in the space by the time it returns.
type Asker interface {
	Room() int
	// Test asks about an assignment whatever the language predicts. It returns nil if it is in flight or was skipped.
	Test(model.Assignment, strategy.Step) *versionspace.Question
	Conclude(events.Event)
}

// A Learner lasts while it is Current. It keeps nothing that asking again could not replace.
type Learner struct {
	space      *versionspace.Space
	problem    *model.Problem
	settings   events.Settings
	rng        *rand.Rand
	overturned int
	catalogue  *measures.Catalogue

	// accepted has the yeses. For complete questions, rejected has the noes, and challenged those of them that were challenges.
	accepted, rejected *index
	challenged         bitset.BitSet
	// independent holds the yeses that are not variations on another, and examples those that were given.
	independent, examples bitset.BitSet
	// neighbours has, for each variable, those with which it has been in a nogood.
	neighbours []bitset.BitSet
	asked      map[string]*versionspace.Question // By the key of their values.
	// unread are the questions whose answers are still to be looked at; read is how many were put there.
	unread []*versionspace.Question
	read   int

	// solver holds the network as it was at revision.
	solver   *solve.Solver
	revision versionspace.Revision

	tasks []*task
	// guesses are combinations like a nogood, on other cells of its array.
	guesses []model.Assignment
	// about holds the part of each complete question of the search that the rest only completes.
	about map[*versionspace.Question]model.Assignment
	// left holds the noes that cannot be explained here.
	left map[*versionspace.Question]bool
	// foresight says that the oracle rejects a budget before all its variables are assigned.
	foresight bool
	// search is nil where only the noes of others are explained.
	search *search
}

// New returns a learner, which searches if nothing else would ask about the variables together.
func New(env strategy.Env, searches bool) *Learner {
	l := &Learner{space: env.Space, problem: env.Space.Problem(), settings: env.Settings, rng: env.Rand, left: map[*versionspace.Question]bool{}}
	l.overturned, l.catalogue, l.asked = l.space.Overturned(), l.space.Limits.Catalogue, map[string]*versionspace.Question{}
	l.about = map[*versionspace.Question]model.Assignment{}
	l.accepted, l.rejected = newIndex(l.problem), newIndex(l.problem)
	l.neighbours = make([]bitset.BitSet, len(l.problem.Variables))
	if searches {
		l.search = &search{odds: newOdds(l.problem), tries: map[[2]uint]int{}, lowered: map[uint][]*versionspace.Question{}, withstood: map[*versionspace.Nogood]bool{}}
	}
	return l
}

func (l *Learner) complete() bool { return l.settings.CompleteOnly }

// Current reports whether the learner is still of use: no answer has fallen, and the candidates are the same.
func (l *Learner) Current() bool {
	return l.overturned == l.space.Overturned() && l.catalogue == l.space.Limits.Catalogue
}

// catchUp reads what has happened in the space since the last call.
func (l *Learner) catchUp() {
	for _, q := range l.space.Questions()[l.read:] {
		l.asked[coverage.Key(q.Values)] = q
	}
	l.unread = slices.DeleteFunc(append(l.unread, l.space.Questions()[l.read:]...), func(q *versionspace.Question) bool {
		switch {
		case q.Values == nil || l.complete() && !l.space.Complete(q):
		case q.Verdict == events.Yes:
			l.examples.SetTo(uint(len(l.accepted.all)), q.Asked.Purpose == events.Example)
			l.independent.SetTo(uint(len(l.accepted.all)), len(l.accepted.all) == 0 || !slices.Contains(variations, q.Asked.Step))
			if l.accepted.add(q.Values); l.search != nil {
				l.search.odds.accept(q.Values)
			}
		case q.Verdict == events.No && l.complete():
			l.challenged.SetTo(uint(len(l.rejected.all)), q.Asked.Step == stepChallenge)
			l.rejected.add(q.Values)
		}
		return q.Verdict != "" || q.Skips > 0
	})
	l.read = len(l.space.Questions())

	now, before := l.space.Revision(), l.revision
	if l.revision = now; l.solver == nil || now.Concluded != before.Concluded || now.Lapsed != before.Lapsed || now.Epoch != before.Epoch {
		network := l.space.Network()
		if l.solver = solve.New(l.problem, network); l.search != nil {
			l.search.odds.restart(network)
		}
		return
	}
	for _, nogood := range l.space.Nogoods()[before.Nogoods:] {
		if l.solver.Add(nogood.Constraint); l.search != nil {
			l.search.odds.forbid(nogood.Constraint, true)
		}
	}
}

// Explain works on the noes that nothing explains, as many at a time as there is room for. It reports whether any is left.
func (l *Learner) Explain(ctx context.Context, ask Asker) (busy bool, err error) {
	if len(l.tasks)+len(l.guesses)+len(l.space.Strays()) == 0 {
		return false, nil
	}
	l.catchUp()
	for i := 0; ask.Room() > 0 && (i < len(l.tasks) || l.begin()); {
		t := l.tasks[i]
		if t.asked != nil && slices.Contains(l.space.InFlight(), t.asked) {
			i++
			continue
		}
		if done, err := l.advance(ctx, t, ask); err != nil || done {
			l.tasks = slices.Delete(l.tasks, i, i+1)
			if l.catchUp(); err != nil {
				return true, err
			}
		}
	}
	return len(l.tasks) > 0 || ask.Room() == 0, nil
}

// hurried reports whether complete questions are still after the pairs. Until those are known, most of the noes
// that come up on the way would be explained for nothing, and a mix of two solutions tells little.
func (l *Learner) hurried() bool {
	return l.complete() && l.search != nil && l.search.odds.pairs.Open() > 0
}

// begin adds a task for the smallest no that has none, or else for a guess.
func (l *Learner) begin() bool {
	if l.complete() && len(l.accepted.all) == 0 {
		return false // A complete no can be shrunk only towards a yes.
	}
	deferring := l.hurried()
	var smallest *versionspace.Question
	for _, no := range l.space.Strays() {
		owns := func(t *task) bool { return t.asked == no || slices.Contains(t.noes, no) }
		if l.foresight && l.space.Limits.Doubts(no) {
			continue
		}
		if !l.left[no] && (!deferring || l.about[no] != nil) && (smallest == nil || len(no.Values) < len(smallest.Values)) && !slices.ContainsFunc(l.tasks, owns) {
			smallest = no
		}
	}
	switch {
	case smallest != nil && l.complete() && !l.space.Complete(smallest):
		// It is from before the oracle changed, and can only be taken as it is.
		l.left[smallest] = true
		l.tasks = append(l.tasks, &task{no: smallest, skips: 2*maxSkips + 1})
	case smallest != nil:
		l.tasks = append(l.tasks, &task{noes: []*versionspace.Question{smallest}, no: smallest, isolation: isolation{focus: l.about[smallest]}})
		delete(l.about, smallest)
	case len(l.guesses) > 0:
		l.tasks, l.guesses = append(l.tasks, &task{needed: l.guesses[0]}), l.guesses[1:]
	default:
		return false
	}
	return true
}

// advance takes in the answer to a task's last question, and asks its next. It reports whether the task is over.
func (l *Learner) advance(ctx context.Context, t *task, ask Asker) (done bool, err error) {
	t.hear(l.space)
	var question model.Assignment
	step := stepAlike
	switch {
	case t.no == nil && (t.asked != nil || t.skips > 0 || l.accepted.contains(t.needed) || l.space.Forbids(t.needed)):
		return true, nil
	case t.no == nil:
		question, err = l.pose(ctx, t.needed, nil)
	case t.no.Verdict != events.No || l.space.Blame(t.no) != nil:
		return true, nil
	case l.accepted.contains(t.no.Values) || t.skips >= maxSkips && l.space.Accepted(t.no.Values) != nil:
		l.left[t.no] = true
		return true, nil
	default:
		step = stepShrink
		if question, err = l.narrow(ctx, t); question == nil && err == nil {
			var widest *model.Expr
			if step, t.aside = stepWiden, true; t.skips > 2*maxSkips {
				widest = boxOf(l.problem, t.cube).clause(l.problem)
			} else if widest, question, err = l.widen(ctx, t); question != nil || err != nil {
				break
			}
			l.forbid(t, widest, ask)
		}
	}
	if question == nil || err != nil {
		return true, err
	}
	l.catchUp()
	if t.asked = l.asked[coverage.Key(question)]; t.asked == nil || t.asked.Verdict == "" && !slices.Contains(l.space.InFlight(), t.asked) {
		t.asked = ask.Test(question, strategy.Step{Name: step})
	}
	if t.asked == nil {
		t.skips++
	}
	return false, nil
}

// narrow returns a task's next question, or nil once it has its cube.
func (l *Learner) narrow(ctx context.Context, t *task) (model.Assignment, error) {
	if t.cube != nil && l.accepted.contains(t.cube) {
		t.cube, t.focus = nil, nil
	}
	if t.skips >= maxSkips && (t.cube == nil || t.tests > 0) {
		t.cube, t.tests = t.no.Values, 0
	}
	if l.complete() {
		return l.isolate(ctx, t)
	}
	return l.shrink(t), nil
}

// forbid records a task's nogood, and guesses that it holds of the cells around too.
func (l *Learner) forbid(t *task, clause *model.Expr, ask Asker) {
	constraint := l.problem.MustConstrain(clause)
	// A long combination that is over budget shows an oracle that adds up as it goes. There would be no end to them.
	l.foresight = l.foresight || len(t.cube) > overBudget && l.space.Limits.Doubts(t.no)
	if !l.space.Admits(constraint) || l.foresight && l.space.Limits.Doubts(t.no) {
		for _, no := range t.noes {
			l.left[no] = true
		}
		return
	}
	for _, v := range constraint.Scope {
		for _, other := range constraint.Scope {
			l.neighbours[v].Set(uint(other))
		}
	}
	e := events.Forbidden{Constraint: l.problem.Format(constraint), Because: []events.QuestionID{t.no.ID()}}
	for _, no := range t.noes {
		if no != t.no && no.Verdict == events.No && constraint.Rejects(no.Values) {
			e.Because = append(e.Because, no.ID())
		}
	}
	if ask.Conclude(e); l.search == nil {
		l.guesses = append(l.guesses, shifted(l.problem, t.cube)...)
	}
}

// shifted moves a combination of cells along each of their axes: by one, by two to pass an exception, and by a week.
func shifted(problem *model.Problem, cube model.Assignment) (copies []model.Assignment) {
	array := problem.Variables[cube[0].Var].Array
	if array == nil {
		return nil
	}
	for axis, size := range array.Shape {
		for _, by := range []int{1, -1, 2, -2, 7, -7} {
			var moved model.Assignment
			for _, b := range cube {
				if v := problem.Variables[b.Var]; v.Array == array && v.Index[axis]+by >= 0 && v.Index[axis]+by < size {
					index := slices.Clone(v.Index)
					index[axis] += by
					moved = append(moved, model.Binding{Var: array.At(index...), Value: b.Value})
				}
			}
			if len(moved) == len(cube) {
				copies = append(copies, moved)
			}
		}
	}
	return copies
}
