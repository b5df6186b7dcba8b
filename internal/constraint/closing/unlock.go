package closing

import (
	"context"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	unlockStep = "unlock"
	// The search gives up after triesPerValue noes in a row for each barred value,
	// or after one for every learningPerTry of the session's other questions, but not for that before leastTries.
	triesPerValue, learningPerTry, leastTries = 100, 5, 240
)

// Unlocks returns a design that looks for a yes with a value that is barred only because no yes has had it.
// Such a value may need others like it, a rare option, or the place of its alternative, so each question is a
// random draw of all three. The draws end at the first yes, after which there is more to learn.
func Unlocks(env Env) *Design {
	d := newDesign(env)
	barred := coverage.Barred(d.problem, d.learned(nil))
	u := &unlocker{Design: d, orders: orders(d.problem, barred)}
	u.on, u.yeses = d.options()
	for v, yeses := range u.on {
		if yeses != nil && yeses.Any() {
			u.seen = append(u.seen, model.Var(v))
		}
	}
	failed, learning := 0, 0
	for _, q := range d.Space.Questions() {
		switch {
		case q.Asked.Step == unlockStep && q.Verdict == events.Yes:
			failed = 0
		case q.Asked.Step == unlockStep:
			failed++
		case q.Asked.Purpose == "":
			learning++
		}
	}
	left, revision := min(triesPerValue*len(barred), max(leastTries, learning/learningPerTry))-failed, d.Space.Revision()
	draws := triesPerCall * left // A small problem runs out of new questions.
	d.parts = []*part{new(u.rareMembers())}
	d.last = func(ctx context.Context) (Probe, bool, error) {
		if draws--; left <= 0 || draws < 0 || revision != d.Space.Revision() {
			return Probe{}, false, nil
		}
		a, err := u.draw(ctx)
		if a == nil || d.asked.Has(a) {
			return Probe{}, true, err
		}
		left--
		return Probe{Values: a, Step: unlockStep}, true, err
	}
	return d
}

type unlocker struct {
	*Design
	// orders are the barred values, sorted in the ways that bring related ones together.
	orders [][]model.Binding
	// on has those of the yeses that have each option, and seen lists the options that have any.
	on    []*bitset.BitSet
	seen  []model.Var
	yeses *bitset.BitSet
}

// orders sorts values as they are declared, which counts twice, and by how their variables' names begin and end.
func orders(problem *model.Problem, values []model.Binding) [][]model.Binding {
	by := func(key func(string) string) []model.Binding {
		return slices.SortedStableFunc(slices.Values(values), func(a, b model.Binding) int {
			return strings.Compare(key(problem.Variables[a.Var].Name), key(problem.Variables[b.Var].Name))
		})
	}
	backwards := func(name string) string {
		letters := []rune(strings.ToLower(name))
		slices.Reverse(letters)
		return string(letters)
	}
	return [][]model.Binding{values, values, by(strings.ToLower), by(backwards)}
}

// draw returns an assignment with some barred values, which breaks nothing else but what they may stand in for; or nil.
func (u *unlocker) draw(ctx context.Context) (model.Assignment, error) {
	values := u.together()
	options := solve.Options{Prefer: solve.High, Seed: u.Rand.Uint64(), Budget: solve.Quick}
	if u.Rand.IntN(4) == 0 {
		options.Prefer = solve.Low
	}
	var anchor model.Binding
	standsIn := len(u.seen) > 0 && u.Rand.IntN(2) == 0
	if len(u.seen) > 0 {
		v := u.anchor(values[0].Var, standsIn)
		anchor = model.Binding{Var: v, Value: u.problem.Variables[v].Domain.Max()}
		options.Fixed = model.Assignment{anchor}
	}
	around, outcome, err := u.Solver.Find(ctx, options)
	if outcome != solve.Found {
		return nil, err
	}
	if standsIn {
		values = append(values, u.without(anchor.Var)...)
	}
	options.Fixed, options.Hint, options.Nearest = assignment(values), around, true
	// What stands in for an option meets the needs that the option met.
	replaced := assignment(slices.Concat(values, around))
	options.Assume = u.learned(func(t *target) bool {
		return !t.Rejects(options.Fixed) && (!standsIn || !slices.Contains(t.Scope, anchor.Var) || !t.Rejects(replaced))
	})
	a, _, err := u.bare.Find(ctx, options)
	return a, err
}

// together picks barred values that may need each other: one alone, a run, the ends of a run, or a part of one.
func (u *unlocker) together() []model.Binding {
	order := u.orders[u.Rand.IntN(len(u.orders))]
	length := 2 + u.distance(len(order))
	first := u.Rand.IntN(max(1, len(order)-length+1))
	run := slices.Clone(order[first:min(first+length, len(order))])
	switch u.Rand.IntN(6) {
	case 0, 1:
		return []model.Binding{order[u.Rand.IntN(len(order))]}
	case 2, 3:
		return []model.Binding{run[0], run[len(run)-1]}
	case 4:
		return append(run[:1], slices.DeleteFunc(run[1:], func(model.Binding) bool { return u.Rand.IntN(2) == 0 })...)
	default:
		return run
	}
}

// distance draws a number below a limit, each order of magnitude about as often as the next.
func (u *unlocker) distance(limit int) int {
	scales := 1
	for 1<<(scales-1) < limit {
		scales++
	}
	return u.Rand.IntN(min(limit, 1<<u.Rand.IntN(scales)))
}

// anchor picks an option to build a question around. An alternative to a variable is often declared near it.
// What it needs is likely to be rare, or an example would have had it.
func (u *unlocker) anchor(v model.Var, alternative bool) model.Var {
	if alternative && u.Rand.IntN(3) > 0 {
		at, _ := slices.BinarySearch(u.seen, v)
		step := u.distance(len(u.seen)/4 + 1)
		return u.seen[max(0, min(len(u.seen)-1, []int{at + step, at - 1 - step}[u.Rand.IntN(2)]))]
	}
	a, b := u.seen[u.Rand.IntN(len(u.seen))], u.seen[u.Rand.IntN(len(u.seen))]
	if !alternative && u.on[b].Count() < u.on[a].Count() {
		return b
	}
	return a
}

// without switches off an option and those that have only been on beside it. One that has always gone with it
// may be its parent or its child, so those that follow it in a run go too.
func (u *unlocker) without(option model.Var) (off []model.Binding) {
	followers := u.distance(smallGroup)
	for _, v := range u.seen {
		alike := u.on[option].SymmetricDifferenceCardinality(u.on[v]) == 0
		if alike && v > option {
			followers--
		}
		if v == option || alike && v > option && followers >= 0 || !alike && u.needs(v, option) {
			off = append(off, model.Binding{Var: v, Value: u.problem.Variables[v].Domain.Min()})
		}
	}
	return off
}

// needs reports whether every yes with one option has another, which some yes lacks.
func (u *unlocker) needs(v, other model.Var) bool {
	return u.on[other].IsSuperSet(u.on[v]) && u.on[other].Count() < u.yeses.Count()
}

// assignment keeps the first value of each variable.
func assignment(values []model.Binding) model.Assignment {
	sorted := slices.SortedStableFunc(slices.Values(values), func(a, b model.Binding) int { return int(a.Var - b.Var) })
	return slices.CompactFunc(sorted, func(a, b model.Binding) bool { return a.Var == b.Var })
}
