package closing

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	// variantStep labels the probes that vary an option's lowest solution.
	variantStep = "variant"
	// Each option has leastVariants, and mostVariants once one of any option has had a no.
	leastVariants, mostVariants = 2, 6
)

// variants looks near the lowest yes that has each option, which is a variable with two values. The first drops the option,
// and so breaks a rule by which it follows from all that it needs. The others keep it, and drop what the network lets them,
// and so break a long clause that some other value there happened to satisfy. A probe's Call tells the option and the variant.
func (d *Design) variants() part {
	lowest, passed, rounds := d.lowestYeses(), map[int]bool{}, leastVariants
	for _, q := range d.Space.Questions() {
		if q.Asked.Step == variantStep {
			if passed[q.Asked.Call] = q.Verdict == events.Yes; q.Verdict == events.No {
				rounds = mostVariants
			}
		}
	}
	call := 0
	return func(ctx context.Context) (Probe, bool, error) {
		for tries := 0; call < rounds*len(lowest) && tries < triesPerCall; {
			v, round := model.Var(call%len(lowest)), call/len(lowest)
			if call++; lowest[v] == nil || passed[call] {
				continue
			}
			tries++
			if a, err := d.solution(ctx, d.variant(lowest[v], v, round)); a != nil || err != nil {
				return Probe{Values: a, Step: variantStep, Call: call}, true, err
			}
		}
		return Probe{}, call < rounds*len(lowest), nil
	}
}

func (d *Design) variant(yes model.Assignment, option model.Var, round int) solve.Options {
	if round == 0 {
		return solve.Options{Fixed: model.Assignment{d.lowest(option)}, Hint: yes, Nearest: true}
	}
	options := solve.Options{Fixed: model.Assignment{yes[option]}, Nearest: true, Prefer: solve.Low}
	for _, b := range d.raised(yes) {
		if round == 1 || d.Rand.IntN(2) == 0 {
			options.Hint = append(options.Hint, d.lowest(b.Var))
		}
	}
	return options
}

// lowestYeses returns, for each option, the complete yes that has it on with the fewest other values raised, or nil.
func (d *Design) lowestYeses() []model.Assignment {
	lowest, fewest := make([]model.Assignment, len(d.problem.Variables)), make([]int, len(d.problem.Variables))
	for _, q := range d.Space.Questions() {
		if q.Verdict != events.Yes || !d.Space.Complete(q) {
			continue
		}
		raised := d.raised(q.Values)
		for _, b := range raised {
			if v := d.problem.Variables[b.Var]; v.Domain.Len() == 2 && !inGrid(v) && (lowest[b.Var] == nil || len(raised) < fewest[b.Var]) {
				lowest[b.Var], fewest[b.Var] = q.Values, len(raised)
			}
		}
	}
	return lowest
}

func (d *Design) lowest(v model.Var) model.Binding {
	return model.Binding{Var: v, Value: d.problem.Variables[v].Domain.Min()}
}

// raised returns the values that are not their variable's lowest.
func (d *Design) raised(a model.Assignment) model.Assignment {
	return slices.DeleteFunc(slices.Clone(a), func(b model.Binding) bool { return b == d.lowest(b.Var) })
}

// childless seeks, for each option that others need, a solution that has it without them. That breaks a group of which
// one is needed, where the lowest solution with the option may happen to have a member for another rule's sake.
func (d *Design) childless() part {
	var parents []model.Binding
	children := map[model.Binding]model.Assignment{}
	for _, n := range d.Space.Nogoods() {
		way := n.Noes[0].Values.On(n.Scope)
		for i := 0; i < 2 && len(way) == 2; i++ {
			child, parent := d.problem.Variables[way[i].Var].Domain, d.problem.Variables[way[1-i].Var].Domain
			if child.Len() == 2 && parent.Len() == 2 && way[i].Value == child.Max() && way[1-i].Value == parent.Min() {
				on := model.Binding{Var: way[1-i].Var, Value: parent.Max()}
				if children[on] = append(children[on], model.Binding{Var: way[i].Var, Value: child.Min()}); len(children[on]) == 2 {
					parents = append(parents, on)
				}
			}
		}
	}
	return func(ctx context.Context) (Probe, bool, error) {
		if len(parents) == 0 {
			return Probe{}, false, nil
		}
		options := solve.Options{Fixed: parents[:1], Hint: children[parents[0]], Nearest: true, Prefer: solve.Low, Seed: d.Rand.Uint64(), Budget: solve.Quick}
		options.Hint.Sort()
		parents = parents[1:]
		a, _, err := d.Solver.Find(ctx, options)
		if a == nil || d.asked.Has(a) || d.Space.Accepted(a.On(append(options.Hint.Vars(), options.Fixed[0].Var))) != nil {
			a = nil
		}
		return Probe{Values: a, Step: events.ExtremeProbe}, true, err
	}
}
