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
	room, values := int(min(work/literalWork, largestFormula)), a.preferredValues()
	var f sat.Formula
	takes := make([][]sat.Lit, len(values))
	for x := range takes {
		if room -= a.domain(model.Var(x)).Len(); room < 0 {
			return nil, Unknown, nil
		}
		for i := range a.domain(model.Var(x)).Len() {
			takes[x] = append(takes[x], f.NewLit(i == values[x]))
		}
		if a.fixed[x] != unset {
			f.Add(takes[x][a.fixed[x]])
		}
		f.Add(takes[x]...)
	}
	// forbid adds a demand's clauses, unless one of the excuses is true, and reports whether there was room.
	forbid := func(d demand, excuses ...sat.Lit) bool {
		tuples, listed := a.shape(d).forbidden(room / tupleWork)
		for i := 0; i < len(tuples); i += len(d.Scope) {
			clause := excuses
			for slot, x := range d.Scope {
				clause = append(clause, -takes[x][tuples[i+slot]])
			}
			f.Add(clause...)
		}
		return listed && f.Size() <= room
	}
	for _, c := range slices.Concat(a.parts, pairwise(a.problem, a.options.Assume...)) {
		if !forbid(demand{Constraint: c}) {
			return nil, Unknown, nil
		}
	}
	broken := make([]sat.Lit, len(a.targets))
	for i, c := range a.targets {
		if broken[i] = f.NewLit(c.Rejects(a.assignment(values))); !forbid(demand{c, true}, -broken[i]) {
			return nil, Unknown, nil
		}
	}
	if len(broken) > 0 {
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

// forbidden lists the tuples that break a shape, as positions, unless it has more in all than the limit.
func (s *shape) forbidden(limit int) (tuples []int, listed bool) {
	all := 1
	for _, d := range s.domains {
		if all *= d.Len(); all > limit {
			return nil, false
		}
	}
	if s.tuples == nil {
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
	return s.tuples, len(s.domains) > 0
}
