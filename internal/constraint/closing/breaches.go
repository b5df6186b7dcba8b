package closing

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// Beyond one for each of its ways, a constraint is broken in leastContexts wider assignments,
// and in its share of spareContexts, which at least leastSharing share.
const leastContexts, spareContexts, leastSharing = 3, 80, 10

// A target is a learned constraint, and how far it has been tested.
type target struct {
	model.Constraint
	// within lists the variables that it is to be broken among, where its ways alone would not do.
	within []model.Var
	bound  bool
	nogood *versionspace.Nogood

	started bool
	ways    []model.Assignment // Those still to be tried on its own variables, or else all.
	// contexts counts the wider assignments that have broken it alone, and wanted is how many should.
	contexts, wanted int
}

// listTargets lists the relations, then the nogoods, then the bounds.
func (d *Design) listTargets() []target {
	targets := make([]target, 0, len(d.Relations))
	for _, c := range d.Relations {
		targets = append(targets, target{Constraint: c})
	}
	for _, n := range d.Space.Nogoods() {
		if targets = append(targets, target{Constraint: n.Constraint, nogood: n}); len(n.Vars()) > len(n.Scope) {
			targets[len(targets)-1].within = n.Vars()
		}
	}
	for _, b := range d.Space.Limits.Stated() {
		flat := b.Constraints()
		if !b.Kind.Bans() || d.CompleteOnly {
			targets = append(targets, target{Constraint: b.Constraint(), within: b.Slice.Vars, bound: true})
			flat = flat[d.Rand.IntN(len(flat)):][:1]
		}
		// A ban may have exceptions at the places where it was not learned. Any other narrow bound is broken in every way
		// at one place, since its no may have been for a rule that only some of those ways break.
		for _, c := range flat {
			if !d.CompleteOnly && len(c.Scope) <= coverage.MaxWidth {
				targets = append(targets, target{Constraint: c})
			}
		}
	}
	return targets
}

// learned lists the targets that pass a test, or all.
func (d *Design) learned(keep func(*target) bool) []model.Constraint {
	constraints := make([]model.Constraint, 0, len(d.targets))
	for i := range d.targets {
		if t := &d.targets[i]; keep == nil || keep(t) {
			constraints = append(constraints, t.Constraint)
		}
	}
	return constraints
}

// breaches breaks each constraint alone: one way of each in turn, or if thorough, every way of one before the next.
func (d *Design) breaches(thorough bool) part {
	listed, queue := coverage.NewBreaches(d.problem, d.learned(func(t *target) bool { return !t.bound })), make([]*target, len(d.targets))
	for i := range queue {
		queue[i] = &d.targets[i]
	}
	queue = slices.DeleteFunc(queue, func(t *target) bool { return d.Challenged && t.nogood != nil })
	return func(ctx context.Context) (Probe, bool, error) {
		for tries := 0; len(queue) > 0 && tries < triesPerCall; tries++ {
			t := queue[0]
			if !t.started {
				d.start(t, listed, thorough)
			}
			a, err := d.breach(ctx, t)
			if a == nil && err == nil {
				queue = queue[1:]
				continue
			}
			if !thorough {
				queue = append(queue[1:], t)
			}
			return Probe{Values: a, Step: events.ExceptionProbe, Call: t.contexts}, true, err
		}
		return Probe{}, len(queue) > 0, nil
	}
}

// start finds what the log lacks about a constraint. Where only an earlier run has tried its ways, one is tried
// in a context, which puts the same to the present oracle without repeating a question.
func (d *Design) start(t *target, listed *coverage.Breaches, thorough bool) {
	if t.started = true; !t.bound {
		t.ways = listed.Of(t.Constraint)
		d.Rand.Shuffle(len(t.ways), func(i, j int) { t.ways[i], t.ways[j] = t.ways[j], t.ways[i] })
	}
	switch untried := slices.DeleteFunc(slices.Clone(t.ways), d.asked.Has); {
	case t.bound:
		t.wanted = 2 + spareContexts/max(len(d.targets), leastSharing) // The no that it was learned from is one.
	case d.CompleteOnly || t.within != nil:
		t.wanted = len(t.ways) + leastContexts + spareContexts/max(len(d.targets), leastSharing)
	case len(untried) > 0 || thorough || d.Since <= 1:
		t.ways = untried
		return
	default:
		t.wanted = 1
	}
	others := d.learned(func(other *target) bool { return other != t })
	for _, q := range d.noesFor(t.nogood) {
		if q.ID() >= d.Since && (t.bound || t.wanted == 1 || q.Asked.Step == events.ExceptionProbe) && t.Rejects(q.Values) && !rejects(others, q.Values) {
			t.contexts++
		}
	}
}

// noesFor lists the noes that a nogood accounts for, or for nil those that none does.
func (d *Design) noesFor(n *versionspace.Nogood) []*versionspace.Question {
	if d.blamed == nil {
		d.blamed = map[*versionspace.Nogood][]*versionspace.Question{}
		for _, q := range d.Space.Questions() {
			if q.Verdict == events.No && q.Values != nil {
				d.blamed[d.Space.Blame(q)] = append(d.blamed[d.Space.Blame(q)], q)
			}
		}
	}
	return d.blamed[n]
}

func rejects(network []model.Constraint, a model.Assignment) bool {
	return slices.ContainsFunc(network, func(c model.Constraint) bool { return c.Rejects(a) })
}

// breach returns the next assignment that breaks a target alone, or nil.
func (d *Design) breach(ctx context.Context, t *target) (model.Assignment, error) {
	if t.nogood != nil && t.nogood.Lapsed {
		return nil, nil
	}
	if t.wanted > 0 {
		return d.inContext(ctx, t)
	}
	for ; len(t.ways) > 0; t.ways = t.ways[1:] {
		if !d.asked.Has(t.ways[0]) {
			return t.ways[0], nil
		}
	}
	return nil, nil
}

// inContext breaks a constraint among the lowest values, the highest, and then random ones. A wide no may
// have had another cause, and the constraint then stands for a longer rule, which some other value satisfies.
func (d *Design) inContext(ctx context.Context, t *target) (model.Assignment, error) {
	whole := d.CompleteOnly || t.within == nil
	for t.contexts < t.wanted && (t.bound || len(t.ways) > 0) {
		options := solve.Options{Seed: d.Rand.Uint64(), Budget: solve.Quick}
		options.Assume = d.learned(func(other *target) bool { return other != t && (whole || model.Within(other.Scope, t.within)) })
		at := t.contexts % max(1, len(t.ways))
		switch {
		case t.bound:
			if options.BreakOneOf = []model.Constraint{t.Constraint}; t.contexts%2 == 1 {
				options.Hint, options.Nearest = d.anyYes(t.Scope), true
			}
		case t.contexts < len(directions):
			options.Fixed, options.Prefer = t.ways[at], directions[t.contexts]
		default:
			options.Fixed = t.ways[at]
		}
		a, outcome, err := d.bare.Find(ctx, options)
		if !whole {
			a = a.On(t.within)
		}
		if outcome != solve.Found && !t.bound && err == nil {
			t.ways = slices.Delete(t.ways, at, at+1)
		} else if t.contexts++; err != nil || outcome == solve.Found && !d.asked.Has(a) {
			return a, err
		}
	}
	return nil, nil
}

// anyYes returns a random yes that has some variables, or nil.
func (d *Design) anyYes(vars []model.Var) model.Assignment {
	questions := d.Space.Questions()
	for _, i := range d.Rand.Perm(len(questions)) {
		if q := questions[i]; q.Verdict == events.Yes && len(q.Values.On(vars)) == len(vars) {
			return q.Values
		}
	}
	return nil
}
