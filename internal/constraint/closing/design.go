// Package closing designs the questions that test a finished network without trusting its language.
//
// The network predicts the answer to each. Solutions find a rule that is missing: they cover every pair of values,
// then go to the extremes, where counts, sums and long clauses bite. Breaches find a constraint that is too strict.
package closing

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// Env is what a design is made from.
type Env struct {
	Space *versionspace.Space
	// Relations are the learned candidates, the most doubtful first.
	Relations []model.Constraint
	// Solver holds the network. It is nil if there is no solution to look for.
	Solver       *solve.Solver
	CompleteOnly bool
	// Challenged says that the nogoods have been broken alone already.
	Challenged bool
	// Since is the first question of this run. The oracle of an earlier one may have had other rules.
	Since events.QuestionID
	Rand  *rand.Rand
}

// A Probe is a question of the design, with its labels for the log.
type Probe struct {
	Values model.Assignment
	Step   string
	Call   int
}

// A part makes one sort of probe. It may return none and yet have more, so that no call takes long.
type part func(context.Context) (probe Probe, more bool, err error)

// then makes a part once it is due, so that it sees the answers to the earlier ones, and follows it with another.
func then(plan func() part, next part) part {
	first := sync.OnceValue(plan)
	return func(ctx context.Context) (Probe, bool, error) {
		if probe, more, err := first()(ctx); more || err != nil {
			return probe, more, err
		}
		return next(ctx)
	}
}

// A Design yields the probes that the log still lacks. Its parts take turns, so that it can be cut short anywhere.
type Design struct {
	Env
	problem *model.Problem
	// targets are the learned constraints, and bare a solver of the known ones alone.
	targets []target
	bare    *solve.Solver
	// asked holds the assignments that need no asking again.
	asked  coverage.Set
	blamed map[*versionspace.Nogood][]*versionspace.Question
	// followed has the pairs that are still to be asked about.
	followed *coverage.Pairs
	// parts take turns, and last follows them.
	parts []*part
	last  part
}

// New returns the whole design.
func New(env Env) *Design {
	d := newDesign(env)
	d.planSolutions(events.SolutionProbe, randomSolutions)
	if all := d.everything(); all != nil && d.CompleteOnly && d.Space.Unbounded() {
		d.last = all
	}
	d.planBreaches()
	return d
}

// Solutions returns the half of the design that looks for missing rules, for a learner of nogoods.
// Its random solutions come on top of those of the whole design.
func Solutions(env Env) *Design {
	d := newDesign(env)
	if d.planSolutions(sampleStep, randomSolutions/2); d.Solver != nil {
		d.parts = append(d.parts, new(d.childless()))
		d.last = then(d.variants, d.last)
	}
	return d
}

// Breaches returns the half of the design that looks for constraints that are too strict.
func Breaches(env Env) *Design {
	d := newDesign(env)
	d.planBreaches()
	return d
}

func (d *Design) planSolutions(step string, count int) {
	if d.Solver != nil {
		d.followed = coverage.NewPairs(d.problem)
		pairs := d.pairs()
		d.parts, d.last = []*part{new(d.extremes(d.followed.Literals())), &pairs, &pairs}, d.solutions(step, count)
	}
}

func (d *Design) planBreaches() {
	d.parts = slices.Insert(d.parts, min(2, len(d.parts)), new(d.breaches(false)))
}

// Recheck returns the design for a network that is known to be wrong somewhere. It tries every breach of
// one constraint before the next, which leaves each either refuted or certain.
func Recheck(env Env) *Design {
	d := newDesign(env)
	if !env.CompleteOnly {
		d.last = d.breaches(true)
	}
	return d
}

func newDesign(env Env) *Design {
	d := &Design{Env: env, problem: env.Space.Problem(), asked: coverage.Set{}}
	d.targets, d.bare = d.listTargets(), solve.New(d.problem, d.problem.Known)
	for _, q := range env.Space.Questions() {
		if q.Verdict != "" || q.Skips > 0 {
			d.asked.Add(q.Values)
		}
	}
	return d
}

// Done reports whether the design has no more probes.
func (d *Design) Done() bool { return len(d.parts) == 0 && d.last == nil }

// Next returns a probe, which the caller must ask. It has no values if none came quickly.
func (d *Design) Next(ctx context.Context) (Probe, error) {
	next := &d.last
	if len(d.parts) > 0 {
		next = d.parts[0]
		d.parts = append(d.parts[1:], next)
	}
	probe, more, err := (*next)(ctx)
	if !more {
		*next, d.parts = nil, slices.DeleteFunc(d.parts, func(p *part) bool { return p == next })
	}
	if probe.Values != nil {
		d.asked.Add(probe.Values)
	}
	return probe, err
}
