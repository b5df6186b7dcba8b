package cdcl

// restartUnit is the conflicts in the shortest run of the Luby sequence.
const restartUnit = 64

// Status is what a solver made of a formula.
type Status int

// The statuses.
const (
	Undecided Status = iota // The budget ran out.
	Satisfiable
	Unsatisfiable
)

// A Call is one question to a solver.
type Call struct {
	Assume []Lit
	// Prefer lists literals to make true, the weightiest first. The search ends when they all have a value
	// and nothing conflicts, so they must settle whatever matters.
	Prefer []Lit
	// Strict gives up a preference only if the earlier ones rule it out. Otherwise variables in conflict come first.
	Strict bool
	// Spend is told of the work done, in steps of roughly ten nanoseconds, and says whether there may be more.
	Spend func(work int) bool
}

// Solve decides the clauses under the assumptions. If they are unsatisfiable, it returns the assumptions that it used.
func (s *Solver) Solve(c Call) (status Status, core []Lit) {
	s.backtrack(0)
	s.activity.reset(len(s.variables))
	s.work += len(s.variables) / 16
	for u, v := 1, 1; ; { // Knuth's form of the Luby sequence.
		status, core = s.descend(c, s.conflicts+v*restartUnit)
		if more := s.report(c); status != Undecided || !more {
			return status, core
		}
		s.restart()
		if u&-u == v {
			u, v = u+1, 1
		} else {
			v *= 2
		}
	}
}

func (s *Solver) report(c Call) bool {
	work := s.work
	s.work = 0
	return c.Spend(work)
}

func (s *Solver) restart() {
	s.backtrack(0)
	for _, sum := range s.busy {
		s.restate(sum)
	}
	if s.busy = s.busy[:0]; len(s.learned) > s.capacity {
		s.forget()
	}
}

// descend searches until the count of conflicts reaches a limit. The assumptions share the first level.
func (s *Solver) descend(c Call, limit int) (Status, []Lit) {
	for !s.refuted {
		conflict := s.propagate()
		switch {
		case conflict != nil && len(s.levels) == 0:
			s.refuted = true
		case conflict != nil && len(s.levels) == 1:
			return Unsatisfiable, s.core(conflict)
		case conflict != nil:
			s.learn(s.analyze(conflict))
			s.activity.age()
			if s.conflicts++; !s.report(c) || s.conflicts >= limit {
				return Undecided, nil
			}
		case len(s.levels) == 0:
			if core := s.assume(c.Assume); core != nil {
				return Unsatisfiable, core
			}
		case !s.decide(c):
			return Satisfiable, nil
		}
	}
	return Unsatisfiable, nil
}

// assume opens the first level, and returns a core if the assumptions conflict. Each is propagated
// before the next, so that a core leans on the earlier ones.
func (s *Solver) assume(assumptions []Lit) []Lit {
	s.levels, s.preference = append(s.levels, level{trail: len(s.trail)}), 0
	for _, l := range assumptions {
		if s.Holds(-l) {
			return append(s.core([]Lit{-l}), l)
		}
		if !s.Holds(l) {
			s.assign(l, reason{})
		}
		if conflict := s.propagate(); conflict != nil {
			return s.core(conflict)
		}
	}
	return nil
}

// decide opens a level, unless there is nothing left to decide.
func (s *Solver) decide(c Call) bool {
	for s.preference < len(c.Prefer) && !s.open(c.Prefer[s.preference]) {
		s.preference++
		s.work++
	}
	if s.preference == len(c.Prefer) {
		return false
	}
	next := c.Prefer[s.preference]
	for !c.Strict && s.activity.Len() > 0 {
		s.work += 8
		if v := s.activity.take(); s.open(v) {
			next = s.variables[v].last
			break
		}
	}
	s.levels = append(s.levels, level{len(s.trail), s.preference})
	s.assign(next, reason{})
	return true
}
