package closing

import (
	"context"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/solve"
	"elicit/model"
)

const (
	// triesPerCall is how many searches may come to nothing before another part has its turn.
	triesPerCall = 16
	// maxMisses is how many pairs the solver may fail to decide, or to find a question for, before the rest are left.
	maxMisses = 64
	// randomSolutions end the design. A grid repeats each rule in every row, so one solution is worth several.
	randomSolutions = 200
	gridWorth       = 5
	// fewAssignments is how many complete ones a problem may have for all to be asked.
	fewAssignments = 1024
	sampleStep     = "sample"
)

// pairs covers every pair of values that some solution has.
func (d *Design) pairs() part {
	pairs := d.followed
	for _, q := range d.Space.Questions() {
		if q.Verdict == events.Yes && d.Space.Shows(q) {
			pairs.Show(q.Values)
		}
	}
	for _, c := range slices.Concat(d.problem.Known, d.learned(nil)) {
		pairs.Forbid(c, nil)
	}
	misses := 0
	return func(ctx context.Context) (Probe, bool, error) {
		for range triesPerCall {
			if pairs.Open() == 0 || misses == maxMisses {
				return Probe{}, false, nil
			}
			a, outcome, err := pairs.Extend(ctx, d.Solver, d.Rand)
			if err != nil {
				return Probe{}, false, err
			}
			if outcome == solve.None {
				continue
			}
			if outcome == solve.Unknown {
				a = d.acceptablePart(a)
			}
			if d.CompleteOnly && len(a) < len(d.problem.Variables) || pairs.Show(a) == 0 {
				misses++
			} else if d.fresh(a) {
				return Probe{Values: a, Step: events.PairsProbe}, true, nil
			}
			break
		}
		return Probe{}, true, nil
	}
}

// solutions draws solutions at random. Every other one leans, by a share that varies, to the lowest values or the highest.
func (d *Design) solutions(step string, left int) part {
	if slices.ContainsFunc(d.problem.Variables, inGrid) {
		left /= gridWorth
	}
	// One that had a no shows that rules were still to be met by chance, so only the yeses since then count.
	for _, q := range slices.Backward(d.Space.Questions()) {
		if q.Asked.Step == step && q.Verdict == events.No {
			break
		}
		if q.Asked.Step == step && q.Verdict == events.Yes {
			left--
		}
	}
	return func(ctx context.Context) (Probe, bool, error) {
		for try := 0; try < triesPerCall && left > 0; try++ {
			var options solve.Options
			if lean := 2*d.Rand.Float64() - 1; (left+try)%2 == 0 {
				options.Hint = d.hint(func(_ model.Var, domain *model.Domain) model.Value {
					switch roll := d.Rand.Float64(); {
					case roll < -lean:
						return domain.Min()
					case roll < lean:
						return domain.Max()
					}
					return domain.At(d.Rand.IntN(domain.Len()))
				})
			}
			if a, err := d.solution(ctx, options); a != nil || err != nil {
				left--
				return Probe{Values: a, Step: step}, true, err
			}
		}
		return Probe{}, false, nil
	}
}

// everything asks about every assignment that is left, which proves the network. It is nil where they are many.
func (d *Design) everything() part {
	left := 1
	for _, v := range d.problem.Variables {
		if left *= v.Domain.Len(); left > fewAssignments {
			return nil
		}
	}
	network := d.learned(nil)
	return func(context.Context) (Probe, bool, error) {
		for left--; left >= 0; left-- {
			digits := left
			a := d.hint(func(_ model.Var, domain *model.Domain) model.Value {
				at := digits % domain.Len()
				digits /= domain.Len()
				return domain.At(at)
			})
			switch {
			case d.asked.Has(a) || d.Space.BreaksKnown(a):
			case rejects(network, a):
				return Probe{Values: a, Step: events.ExceptionProbe}, true, nil
			default:
				return Probe{Values: a, Step: events.SolutionProbe}, true, nil
			}
		}
		return Probe{}, false, nil
	}
}

func inGrid(v model.Variable) bool { return len(v.Index) > 1 }

// hint gives every variable a value, unless it is not in its domain.
func (d *Design) hint(choose func(model.Var, *model.Domain) model.Value) (a model.Assignment) {
	for v, variable := range d.problem.Variables {
		if value := choose(model.Var(v), variable.Domain); variable.Domain.Has(value) {
			a = append(a, model.Binding{Var: model.Var(v), Value: value})
		}
	}
	return a
}

// solution returns a solution that is worth asking, or the largest part of one where they are hard to find; or nil.
func (d *Design) solution(ctx context.Context, options solve.Options) (model.Assignment, error) {
	options.Seed, options.Budget = d.Rand.Uint64(), solve.Quick
	a, outcome, err := d.Solver.Find(ctx, options)
	if outcome == solve.Unknown && err == nil && !d.CompleteOnly {
		a, err = d.Solver.Largest(ctx, options)
		a = d.acceptablePart(a)
	}
	if !d.fresh(a) {
		return nil, err
	}
	d.followed.Show(a)
	return a, err
}

func (d *Design) fresh(a model.Assignment) bool {
	return len(a) > 0 && !d.asked.Has(a) && d.Space.Accepted(a) == nil
}

// acceptablePart drops variables until neither the network nor a live candidate is broken. A partial assignment
// can respect the network and still break a candidate that it implies, which the oracle is free to hold.
func (d *Design) acceptablePart(a model.Assignment) model.Assignment {
	dropped := map[model.Var]bool{}
	mend := func(vars []model.Var) {
		if !slices.ContainsFunc(vars, func(v model.Var) bool { return dropped[v] }) {
			dropped[vars[d.Rand.IntN(len(vars))]] = true
		}
	}
	for term := range d.Space.Bias.Violations(a, d.Space.LiveSet()) {
		mend(d.Space.Bias.Vars(term.Scope))
	}
	for _, c := range slices.Concat(d.problem.Known, d.learned(nil)) {
		if c.Rejects(a) {
			mend(c.Scope)
		}
	}
	return slices.DeleteFunc(a, func(b model.Binding) bool { return dropped[b.Var] })
}
