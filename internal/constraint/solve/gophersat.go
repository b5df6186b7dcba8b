package solve

import (
	"slices"

	"elicit/internal/constraint/solve/cdcl"
	"elicit/internal/constraint/solve/sat"
	"elicit/model"
)

const (
	// conflictWork is the least work that gophersat is taken to do for a conflict, and literalWork that of writing a literal.
	conflictWork, literalWork = 4_000, 20
	// tupleWork is how many literals' work a tuple is taken to be, so that no one constraint fills the formula.
	tupleWork = 32
)

// byGophersat writes a fresh formula, and hands it to the solver that the paper's algorithms use. It has a Boolean for each value,
// and a clause for each tuple that is forbidden. The outcome is Unknown if those are too many for the work.
func (a *attempt) byGophersat(work Budget) ([]int, Outcome, error) {
	var demands []demand
	for _, c := range slices.Concat(a.parts, pairwise(a.problem, a.options.Assume...)) {
		demands = append(demands, demand{Constraint: c})
	}
	for _, c := range a.targets {
		demands = append(demands, demand{c, true})
	}
	tuples, fits := a.forbidden(demands, int(min(work/literalWork, largestFormula)))
	if !fits {
		return nil, Unknown, nil
	}
	var f sat.Formula
	values := a.preferredValues()
	takes := make([][]sat.Lit, len(values))
	for x := range takes {
		for i := range a.domain(model.Var(x)).Len() {
			takes[x] = append(takes[x], f.NewLit(i == values[x]))
		}
		if f.Add(takes[x]...); a.fixed[x] != unset {
			f.Add(takes[x][a.fixed[x]])
		}
	}
	var broken, clause []sat.Lit
	for i, d := range demands {
		var excuses []sat.Lit
		if d.broken {
			l := f.NewLit(d.Rejects(a.assignment(values)))
			broken, excuses = append(broken, l), []sat.Lit{-l}
		}
		for tuple := range slices.Chunk(tuples[i], len(d.Scope)) {
			clause = append(clause[:0], excuses...)
			for slot, x := range d.Scope {
				clause = append(clause, -takes[x][tuple[slot]])
			}
			f.Add(clause...)
		}
	}
	if broken != nil {
		f.Add(broken...)
	}
	return a.runGophersat(&f, takes, values, work)
}

// runGophersat reads a model over the values that it was to try first. Where several Booleans of a variable hold, any will do.
func (a *attempt) runGophersat(f *sat.Formula, takes [][]sat.Lit, values []int, work Budget) ([]int, Outcome, error) {
	perConflict := conflictWork + f.Size()/50
	result, err := sat.Solve(a.ctx, f, int64(work)/int64(perConflict))
	a.spend(f.Size()*literalWork + int(result.Conflicts)*perConflict)
	switch result.Status {
	case cdcl.Satisfiable:
		for x, lits := range takes {
			for !result.Model.True(lits[values[x]]) {
				values[x] = (values[x] + 1) % len(lits)
			}
		}
		return values, Found, nil
	case cdcl.Unsatisfiable:
		a.untraced = true
		return nil, None, nil
	}
	return nil, Unknown, err
}

// forbidden lists the tuples that break each demand, unless they and the problem's values are too many for the room.
func (c *compiler) forbidden(demands []demand, room int) (tuples [][]int, fits bool) {
	for _, v := range c.problem.Variables {
		room -= v.Domain.Len()
	}
	for _, d := range demands {
		s, all := c.shape(d), 1
		for _, domain := range s.domains {
			all = min(all*domain.Len(), largestFormula)
		}
		if all > room/tupleWork || len(d.Scope) == 0 {
			return nil, false
		}
		if s.tuples == nil {
			s.list(all)
		}
		tuples, room = append(tuples, s.tuples), room-len(s.tuples)*3/2
	}
	return tuples, room >= 0
}

// list tries all of a shape's tuples, and notes the positions of those that break it.
func (s *shape) list(all int) {
	s.tuples = []int{}
	tuple, args := make([]int, len(s.domains)), make([]model.Value, len(s.domains))
	for rest := range all {
		for slot, d := range s.domains {
			tuple[slot], args[slot], rest = rest%d.Len(), d.At(rest%d.Len()), rest/d.Len()
		}
		if !s.holds(args...) {
			s.tuples = append(s.tuples, tuple...)
		}
	}
}
