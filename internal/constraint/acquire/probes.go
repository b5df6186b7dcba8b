package acquire

import (
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/box"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const (
	// One probe in exceptionEvery breaks a constraint. The others are solutions.
	exceptionEvery = 4
	// extremes is how many of the solutions, the first ones, are by turns the lowest and the highest that can be found.
	extremes = 6
)

// nextProbe returns a probe and the name of its sort. It returns nil on finding that a sort has run out.
func (t *turn) nextProbe() (model.Assignment, string, error) {
	c := t.closing
	due := c.exceptions < t.settings().Probes/exceptionEvery && c.exceptions < c.solutions
	if !c.noExceptions && (c.noSolutions || due) {
		for ; len(c.suspects) > 0; c.suspects = c.suspects[1:] {
			if a := t.exception(c.suspects[0]); a != nil {
				c.suspects = append(c.suspects[1:], c.suspects[0])
				return a, events.ExceptionProbe, nil
			}
		}
		c.noExceptions = true
		return nil, "", nil
	}
	a, err := t.solution()
	c.noSolutions = a == nil
	return a, events.SolutionProbe, err
}

// solution returns an assignment that the network accepts and no yes contains: a solution if a fresh one
// comes quickly, else the largest part of one. The extremes are there
// because that is where sums and bounds bite.
func (t *turn) solution() (model.Assignment, error) {
	const tries = 12
	c, variables := t.closing, t.space.Problem().Variables
	if c.solver == nil {
		return nil, nil
	}
	for try := range tries {
		options := solve.Options{Seed: t.rng.Uint64(), Budget: solve.Quick}
		if try == 0 && c.solutions < extremes {
			options.Prefer = []solve.Order{solve.Low, solve.High}[c.solutions%2]
		}
		if try > 2 { // Solutions are few, so leave them.
			v := t.rng.IntN(len(variables))
			domain := variables[v].Domain
			options.Fixed = model.Assignment{{Var: model.Var(v), Value: domain.At(t.rng.IntN(domain.Len()))}}
		}
		a, err := c.solver.Largest(t.ctx, options)
		if err != nil {
			return nil, err
		}
		if len(a) < len(variables) || options.Fixed != nil { // The fixed value may itself be forbidden.
			a = t.acceptablePart(a)
		}
		if t.fresh(a) && (len(a) == len(variables) || !t.settings().CompleteOnly) {
			return a, nil
		}
	}
	return nil, nil
}

// acceptablePart drops variables until no live candidate is broken. A partial assignment can respect
// the network and still break a candidate that it implies, which the oracle is free to hold.
func (t *turn) acceptablePart(a model.Assignment) model.Assignment {
	dropped := map[model.Var]bool{}
	for term := range t.space.Bias.Violations(a, t.space.LiveSet()) {
		if vars := t.space.Bias.Vars(term.Scope); !slices.ContainsFunc(vars, func(v model.Var) bool { return dropped[v] }) {
			dropped[vars[t.rng.IntN(len(vars))]] = true
		}
	}
	return slices.DeleteFunc(a, func(b model.Binding) bool { return dropped[b.Var] })
}

func (t *turn) fresh(a model.Assignment) bool {
	return len(a) > 0 && !t.space.BreaksKnown(a) && t.space.Accepted(a) == nil && !t.space.Skipped(a) &&
		!t.inFlight(func(q *versionspace.Question) bool { return q.Values.Contains(a) })
}

// suspects orders the constraints by how likely they are to be too strict: those that leave no solution,
// then one of each rule, then those never asked on their own scope.
func (t *turn) suspects() []bias.Candidate {
	c := t.closing
	suspects := slices.Clone(c.core)
	t.rng.Shuffle(len(suspects), func(i, j int) { suspects[i], suspects[j] = suspects[j], suspects[i] })
	var clashing, untested, rest []bias.Candidate
	clash := map[bias.Candidate]bool{}
	for _, constraint := range c.clash {
		if candidate, ok := t.space.Bias.Find(constraint); ok {
			clash[candidate] = true
		}
	}
	for _, suspect := range suspects {
		wider := func(q *versionspace.Question) bool { return len(q.Values) != len(t.space.Bias.Vars(suspect.Scope)) }
		switch {
		case clash[suspect]:
			clashing = append(clashing, suspect)
		case slices.ContainsFunc(t.space.Proof(suspect).Answers, wider):
			untested = append(untested, suspect)
		default:
			rest = append(rest, suspect)
		}
	}
	if len(clashing) > 0 {
		return clashing
	}
	return slices.Concat(t.uncheckedRules(), untested, rest)
}

// exception returns values, not yet tried, that break a constraint and no other of the network; or nil.
func (t *turn) exception(c bias.Candidate) model.Assignment {
	if t.settings().CompleteOnly {
		return nil
	}
	constraint, vars := t.space.Bias.Constraint(c), t.space.Bias.Vars(c.Scope)
	neighbours, _ := box.NewNetwork(t.closing.network).Neighbours(constraint)
	f := box.Breaking(constraint, neighbours...)
	for _, q := range t.space.Questions() {
		if q.Verdict != events.Yes && len(q.Values) <= len(vars) && q.Values != nil && model.Within(q.Values.Vars(), vars) {
			f.Except = append(f.Except, q.Values)
		}
	}
	a, _ := f.Solve(t.space.Problem(), t.rng)
	return a
}
